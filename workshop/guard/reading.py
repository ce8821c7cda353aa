"""Reading a query as every engine will: its tokens, its prefixes, and the IRI that each name stands for.

Since the guard reads tokens, a word in a string or comment is never taken for a keyword.
"""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import urljoin

from workshop.errors import ToolError

_WIKIDATA = "http://www.wikidata.org"
WIKIDATA_PREFIXES = {
    "wd": f"{_WIKIDATA}/entity/",
    "wds": f"{_WIKIDATA}/entity/statement/",
    "wdv": f"{_WIKIDATA}/value/",
    "wdref": f"{_WIKIDATA}/reference/",
    "wdata": f"{_WIKIDATA}/wiki/Special:EntityData/",
    "wdt": f"{_WIKIDATA}/prop/direct/",
    "wdtn": f"{_WIKIDATA}/prop/direct-normalized/",
    "wdno": f"{_WIKIDATA}/prop/novalue/",
    "p": f"{_WIKIDATA}/prop/",
    "ps": f"{_WIKIDATA}/prop/statement/",
    "psv": f"{_WIKIDATA}/prop/statement/value/",
    "psn": f"{_WIKIDATA}/prop/statement/value-normalized/",
    "pq": f"{_WIKIDATA}/prop/qualifier/",
    "pqv": f"{_WIKIDATA}/prop/qualifier/value/",
    "pqn": f"{_WIKIDATA}/prop/qualifier/value-normalized/",
    "pr": f"{_WIKIDATA}/prop/reference/",
    "prv": f"{_WIKIDATA}/prop/reference/value/",
    "prn": f"{_WIKIDATA}/prop/reference/value-normalized/",
    "wikibase": "http://wikiba.se/ontology#",
    "wikibaseqs": "http://wikiba.se/queryService#",
    "wdsubgraph": "https://query.wikidata.org/subgraph/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "schema": "http://schema.org/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "geof": "http://www.opengis.net/def/geosparql/function/",
    "mediawiki": "https://www.mediawiki.org/ontology#",
    "mwapi": "https://www.mediawiki.org/ontology#API/",
    "bd": "http://www.bigdata.com/rdf#",
    "bds": "http://www.bigdata.com/rdf/search#",
    "gas": "http://www.bigdata.com/rdf/gas#",
    "hint": "http://www.bigdata.com/queryHints#",
    "sesame": "http://www.openrdf.org/schema/sesame#",
    "fn": "http://www.w3.org/2005/xpath-functions#",
}
STANDARD_PREFIXES = WIKIDATA_PREFIXES | {"cc": "http://creativecommons.org/ns#"}
# Virtuoso, the engine of data.bnf.fr, has these built in. No other engine has a use for them.
VIRTUOSO_PREFIXES = {"bif": "bif:", "sql": "sql:"}
OPENING, CLOSING = ("{", "(", "["), ("}", ")", "]")
ESCAPE = r"\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}"
# rdflib takes eight digits after \u if there are eight, and Java takes any number of u's.
POSSIBLE_ESCAPE = r"\\[uU]+([0-9A-Fa-f]{4})([0-9A-Fa-f]{4})?"
Edit = tuple[int, int, str]  # where a piece of the query begins and ends, and what takes its place


class Token(NamedTuple):
    kind: str  # the name of a group in `token_pattern`
    text: str
    start: int
    end: int
    depth: int  # how many brackets are around it

    @property
    def word(self) -> str:
        """The text in capitals, for comparing with a keyword or a sign."""
        return self.text.upper() if self.kind in ("word", "sign") else ""

    @property
    def prefix(self) -> str:
        """The part before the colon: `wdt` in `wdt:P227`."""
        return self.text.partition(":")[0]


@cache
def token_pattern() -> re.Pattern[str]:
    """The terminals of the standard's grammar (SPARQL 1.1 Query Language, section 19.8)."""
    letter = (
        "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
        "\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
    )
    first = f"{letter}_0-9"
    later = f"{first}\u00b7\u0300-\u036f\u203f\u2040"
    coded = r"%[0-9A-Fa-f]{2}|\\[-_~.!$&'()*+,;=/?#@%]"
    prefix = rf"[{letter}][{later}.-]{{0,200}}(?<!\.)"
    local = rf"(?:[{first}:]|{coded})(?:\.*+(?:[{later}:-]|{coded}))*"
    escaped = rf"""\\[tbnrf\\"']|{ESCAPE}"""
    strings = [rf"{q * 3}(?:{q}{{0,2}}(?:[^{q}\\]|{escaped}))*+{q * 3}" for q in "\"'"]
    strings += [rf"(?!{q * 3}){q}(?:[^{q}\\\r\n]|{escaped})*+{q}" for q in "\"'"]
    kinds = {
        "space": r"[ \t\r\n]+",
        "comment": r"#[^\r\n]*",
        "string": "|".join(strings),
        "iri": r'<[^<>"{}|^`\\\x00-\x20]*>',  # <http://schema.org/name>
        "variable": rf"[?$][{first}][{later}]*",
        "blank": rf"_:[{first}](?:\.*+[{later}-])*",
        "name": rf"(?:{prefix})?:(?:{local})?",  # wdt:P227
        "language": r"@[A-Za-z]+(?:-[A-Za-z0-9]+)*",
        "number": r"[+-]?(?:(?:[0-9]++\.?[0-9]*|\.[0-9]+)[eE][+-]?[0-9]+|[0-9]*\.[0-9]+|[0-9]+)",
        "word": r"(?i:MD5|SHA[0-9]+)|[A-Za-z][A-Za-z_]*",
        "sign": r"\^\^|&&|\|\||[<>!]=|[-{}()\[\].,;*+/|^?!=<>]",
        "stray": r"""["'][\s\S]*|[\s\S]""",  # after a quote that opens no string, nothing can be read
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items()))


def tokenize(query: str) -> list[Token]:
    """The query's tokens, without spaces and comments. What is not SPARQL gets the kind "stray"."""
    tokens, depth = [], 0
    for match in token_pattern().finditer(query):
        if match.lastgroup not in ("space", "comment"):
            if match[0] in CLOSING and depth > 0:
                depth -= 1
            tokens.append(Token(str(match.lastgroup), match[0], match.start(), match.end(), depth))
            if match[0] in OPENING:
                depth += 1
    return tokens


class SparqlQuery:
    """A query's text and tokens. Its `body` is the tokens after the BASE and PREFIX lines."""

    def __init__(self, text: str) -> None:
        self.text, self.base = text, ""
        self.prefixes = STANDARD_PREFIXES | VIRTUOSO_PREFIXES
        self.declarations: list[list[Token]] = []  # each is: PREFIX, wd:, <http://…>
        self.tokens = self.body = tokenize(text)
        while line := self._declaration():
            if line[0].word == "BASE":
                self.base = self.iri(line[1])
            else:
                self.prefixes[line[1].prefix] = self.iri(line[2])
                self.declarations.append(line)
            self.body = self.body[len(line) :]

    def _declaration(self) -> list[Token]:
        """The BASE or PREFIX line at the start of the body, if there is one."""
        match self.body[:3]:
            case [Token(word="BASE"), Token(kind="iri"), *_]:
                return self.body[:2]
            case [Token(word="PREFIX"), Token(kind="name") as name, Token(kind="iri")]:
                return self.body[:3] if name.text == f"{name.prefix}:" else []
        return []

    def iri(self, token: Token) -> str:
        """The full IRI that a token stands for, or "" if it stands for none."""
        if token.kind == "iri":
            return _absolute(token.text[1:-1], self.base)
        if token.kind == "name" and token.prefix in self.prefixes:
            return self.prefixes[token.prefix] + token.text.partition(":")[2].replace("\\", "")
        return ""


def _absolute(iri: str, base: str) -> str:
    if not base or re.match("[A-Za-z][A-Za-z0-9+.-]*:", iri):
        return iri
    address, mark, fragment = iri.partition("#")  # urljoin would drop a final #
    scheme, _, rest = base.partition("#")[0].partition(":")
    if rest.startswith("//"):
        with suppress(ValueError):  # urljoin knows only a few schemes
            return scheme + urljoin(f"http:{rest}", address).removeprefix("http") + mark + fragment
    return f"{scheme}:{address}{mark}{fragment}" if address else base + iri


def unambiguous(query: str) -> str:
    r"""The query with escapes outside strings written out, and comments ended by a line feed.

    The standard replaces an escape such as \u0022 before it reads anything else; some engines do so only
    inside strings. It ends a comment at a carriage return; some engines read on to the next line feed.
    Either difference could hide a SERVICE from the guard.
    """
    if "\\" in query or "\r" in query:
        escaped_iri = rf'<(?:[^<>"{{}}|^`\\\x00-\x20]|{ESCAPE})*+>'  # a # in it starts no comment
        pieces, kept = re.compile(f"{escaped_iri}|{ESCAPE}|{token_pattern().pattern}"), ("string", "comment")
        query = pieces.sub(lambda match: match[0] if match.lastgroup in kept else unescaped(match[0]), query)
        ends = [match.end() for match in token_pattern().finditer(query) if match.lastgroup == "comment"]
        lone = [end for end in ends if query.startswith("\r", end) and not query.startswith("\r\n", end)]
        query = edited(query, [(end, end + 1, "\n") for end in lone])
        for match in token_pattern().finditer(query):
            if match.lastgroup in kept:
                _check_escapes(match)
    if found := re.search("[\x00\ud800-\udfff]", query):
        raise error_at(query, found.start(), f"U+{ord(found[0]):04X} is no character of a text. Remove it.")
    return query


def _check_escapes(token: re.Match[str]) -> None:
    """Refuse an escape that would end its string or comment for some engines only, or is half a character."""
    endings = r"\r\n" if token.lastgroup == "comment" else rf"\r\n\\{token[0][0]}\ud800-\udfff"
    for escape in re.finditer(POSSIBLE_ESCAPE, token[0]):
        readings = _character(escape[1]) + _character(escape[1] + (escape[2] or ""))
        if re.search(f"[{endings}]", readings):
            advice = "Write the character itself, or \\n, \\\", \\' or \\\\ in a string."
            reason = f"engines read the escape {escape[0][:10]} in different ways. {advice}"
            raise error_at(token.string, token.start() + escape.start(), reason)


def unescaped(text: str) -> str:
    r"""The text with ü for \u00FC. An escape that stands for no character is left as it is."""
    return re.sub(rf"\\\\|{ESCAPE}", lambda match: _character(match[0][2:]) or match[0], text)


def _character(digits: str) -> str:
    return chr(int(digits, 16)) if digits and int(digits, 16) <= sys.maxunicode else ""


def edited(query: str, edits: Iterable[Edit]) -> str:
    """The query with these changes, which must not overlap."""
    for start, end, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[end:]
    return query


def line_and_column(query: str, position: int) -> str:
    """A position as a person looks for it: "line 2, column 14"."""
    lines = re.split(r"\r\n?|\n", query[:position])
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def error_at(query: str, position: int, reason: str) -> ToolError:
    return ToolError(f"The query does not parse as SPARQL: at {line_and_column(query, position)}, {reason}")


def for_message(text: str) -> str:
    """A piece of the query that is fit to be quoted in a message."""
    text = re.sub(r"[ \t\r\n]+", " ", text)
    text = text if len(text) <= 60 else text[:60] + "…"
    return "".join(letter if letter.isprintable() else f"U+{ord(letter):04X}" for letter in text)
