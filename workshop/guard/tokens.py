"""Cutting a query into the tokens of SPARQL 1.1, so that a word in a string or comment is never a keyword."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

OPENING, CLOSING = ("{", "(", "["), ("}", ")", "]")
ESCAPE = r"\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}"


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


class Edit(NamedTuple):
    start: int
    end: int
    text: str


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
    """Everything but spaces and comments. What is not SPARQL becomes a token of the kind "stray"."""
    tokens, depth = [], 0
    for match in token_pattern().finditer(query):
        if match.lastgroup not in ("space", "comment"):
            if match[0] in CLOSING and depth > 0:
                depth -= 1
            tokens.append(Token(str(match.lastgroup), match[0], match.start(), match.end(), depth))
            if match[0] in OPENING:
                depth += 1
    return tokens


def edited(query: str, edits: Iterable[Edit]) -> str:
    """The query with these changes, which must not overlap."""
    for start, end, text in sorted(edits, reverse=True):
        query = query[:start] + text + query[end:]
    return query


def line_and_column(query: str, position: int) -> str:
    """A position as a person looks for it: "line 2, column 14"."""
    lines = re.split(r"\r\n?|\n", query[:position])
    return f"line {len(lines)}, column {len(lines[-1]) + 1}"


def shortened(text: str) -> str:
    """A piece of the query that is fit to be quoted in a message."""
    text = re.sub(r"[ \t\r\n]+", " ", text)
    text = text if len(text) <= 60 else text[:60] + "…"
    return "".join(letter if letter.isprintable() else f"U+{ord(letter):04X}" for letter in text)
