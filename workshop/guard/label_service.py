"""Reading what a query asks of Wikidata's label service."""

import re
from typing import NamedTuple

from workshop.errors import ToolError
from workshop.guard.prefixes import WIKIDATA_PREFIXES, Query
from workshop.guard.scopes import Select, clause_at, selects
from workshop.guard.tokens import Token

PROPERTIES = {"Label": "rdfs:label", "Description": "schema:description"}
LANGUAGE_SETTING = {WIKIDATA_PREFIXES["bd"] + "serviceParam", WIKIDATA_PREFIXES["wikibase"] + "language"}
ONE_FORM = (
    "This endpoint has no label service. Its one form that works here is SERVICE wikibase:label "
    '{ bd:serviceParam wikibase:language "de,en" }, with ?xLabel or ?xDescription in SELECT.'
)
BY_HAND = 'For anything else, write OPTIONAL {{ ?x {} ?name FILTER(LANG(?name) = "de") }}.'


class Label(NamedTuple):
    """A variable that the service fills in: ?authorLabel is Label("author", "Label")."""

    item: str
    ending: str

    @property
    def name(self) -> str:
        return self.item + self.ending


def services(query: Query) -> list[list[Token]]:
    return [clause_at(query.body, index) for index, token in enumerate(query.body) if token.word == "SERVICE"]


def labels_among(names: list[str], items: list[str]) -> list[Label]:
    """Those of the names that are an item's name with an ending that the service knows."""
    for name in names:
        if name.endswith("AltLabel") and name.removesuffix("AltLabel") in items:
            raise ToolError(f"{ONE_FORM} It cannot give ?{name}. {BY_HAND.format('skos:altLabel')}")
    labels = [
        Label(name.removesuffix(end), end) for name in names for end in PROPERTIES if name.endswith(end)
    ]
    return [label for label in labels if label.item in items]


def selects_with_languages(query: Query) -> list[tuple[Select, list[str]]]:
    """Each SELECT, with the languages of its own service or else of the outermost one."""
    every_select = selects(query.body)
    asked: dict[Token, list[str]] = {}
    for service in services(query):
        innermost = [select for select in every_select if select.holds(service[0])][-1]
        languages = _languages(service, query)
        if asked.setdefault(innermost.opening, languages) != languages:
            raise ToolError(f"{ONE_FORM} Use it once, with one list of languages.")
    outermost = asked[min(asked, key=lambda opening: opening.depth)]
    return [(select, asked.get(select.opening, outermost)) for select in every_select]


def _languages(service: list[Token], query: Query) -> list[str]:
    """The languages that a service asks for, in order, then mul: the label for all languages."""
    terms = [token for token in service if token.depth > service[0].depth and token.kind != "sign"]
    if {query.iri(token) for token in terms if token.kind != "string"} != LANGUAGE_SETTING:
        raise ToolError(f"{ONE_FORM} {BY_HAND.format('rdfs:label')}")
    listed = ",".join(token.text.strip("\"'") for token in terms if token.kind == "string")
    entries = [entry.strip() for entry in listed.lower().split(",")]
    codes = [entry for entry in entries if re.fullmatch("[a-z]+(-[a-z0-9]+)*", entry)]
    # Wikidata's web page puts the reader's language in place of this. Here, English if there is no other.
    if "[auto_language]" in entries and set(codes) <= {"mul"}:
        codes.insert(0, "en")
    return list(dict.fromkeys([*codes, "mul"]))
