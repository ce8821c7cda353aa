"""The prefixes that need no declaration, and the full IRI that a name such as wdt:P227 stands for."""

import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urljoin

from workshop.guard.tokens import Edit, Token, edited, tokenize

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


def prefix_of(name: Token) -> str:
    return name.text.partition(":")[0]


class SparqlQuery:
    """A query's text and tokens, with what its BASE and PREFIX lines declare."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.base = ""
        self.prefixes = STANDARD_PREFIXES | VIRTUOSO_PREFIXES
        self.declarations: list[list[Token]] = []  # each is: PREFIX, wd:, <http://…>
        self.body = self.tokens[self._read_prologue() :]

    def _read_prologue(self) -> int:
        """Take note of the declarations, and return how many tokens they fill."""
        count = 0
        while True:
            match line := self.tokens[count : count + 3]:
                case [Token(word="BASE"), Token(kind="iri") as iri, *_]:
                    self.base = self.iri(iri)
                    count += 2
                case [Token(word="PREFIX"), Token(kind="name") as name, Token(kind="iri") as iri] if (
                    name.text == prefix_of(name) + ":"
                ):
                    self.prefixes[prefix_of(name)] = self.iri(iri)
                    self.declarations.append(line)
                    count += 3
                case _:
                    return count

    def iri(self, token: Token) -> str:
        """The full IRI that a token stands for, or "" if it stands for none."""
        if token.kind == "iri":
            return _absolute(token.text[1:-1], self.base)
        prefix, _, local = token.text.partition(":")
        is_known = token.kind == "name" and prefix in self.prefixes
        return self.prefixes[prefix] + local.replace("\\", "") if is_known else ""


def _absolute(iri: str, base: str) -> str:
    if not base or re.match("[A-Za-z][A-Za-z0-9+.-]*:", iri):
        return iri
    address, mark, fragment = iri.partition("#")  # urljoin would drop a final #
    scheme, _, rest = base.partition("#")[0].partition(":")
    if rest.startswith("//"):
        with suppress(ValueError):  # urljoin knows only a few schemes
            return scheme + urljoin(f"http:{rest}", address).removeprefix("http") + mark + fragment
    return f"{scheme}:{address}{mark}{fragment}" if address else base + iri


def with_prefixes(query: SparqlQuery, known_prefixes: Collection[str]) -> str:
    """The query with one declaration of each prefix that it uses and the endpoint does not know."""
    last = {prefix_of(line[1]): line for line in query.declarations}
    overruled = [line for line in query.declarations if line not in last.values()]
    used = dict.fromkeys(prefix_of(token) for token in query.body if token.kind == "name")
    missing = [name for name in used if name in STANDARD_PREFIXES and name not in {*last, *known_prefixes}]
    added = "".join(f"PREFIX {name}: <{STANDARD_PREFIXES[name]}>\n" for name in missing)
    return added + edited(query.text, [Edit(line[0].start, line[-1].end, "") for line in overruled])
