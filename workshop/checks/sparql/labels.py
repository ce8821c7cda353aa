"""Plain patterns in place of Wikidata's label service, for the engines that lack it.

For ?itemLabel in "de,en" the patterns are:

    BIND(COALESCE(?item, <urn:unbound>) AS ?item_key)
    OPTIONAL { ?item_key rdfs:label ?itemLabel_de FILTER(LANG(?itemLabel_de) = "de") }
    … the same for en and mul …
    BIND(COALESCE(?itemLabel_de, ?itemLabel_en, ?itemLabel_mul, the Q-id) AS ?itemLabel)

Without the first line, a row that has no ?item would be joined with every label there is.
"""

import re
from collections.abc import Iterator

from workshop.checks.sparql.prefixes import WIKIDATA_PREFIXES, Query
from workshop.checks.sparql.scopes import (
    Select,
    assigned,
    bound_variables,
    clause_at,
    parts,
    removal,
    selects,
    variables,
)
from workshop.checks.sparql.tokens import Edit, Token, edited
from workshop.errors import ToolError

PROPERTIES = {"Label": "rdfs:label", "Description": "schema:description"}
LANGUAGE_SETTING = [WIKIDATA_PREFIXES["bd"] + "serviceParam", WIKIDATA_PREFIXES["wikibase"] + "language"]
ONE_FORM = (
    "This endpoint has no label service. It can be stood in for only as SERVICE wikibase:label "
    '{ bd:serviceParam wikibase:language "de,en" }, with ?xLabel or ?xDescription in SELECT.'
)
BY_HAND = 'Write OPTIONAL {{ ?x {} ?name FILTER(LANG(?name) = "de") }} instead.'


def without_label_service(query: Query) -> str:
    """The query with the same labels and descriptions, in standard SPARQL alone."""
    services = [clause_at(query.body, i) for i, token in enumerate(query.body) if token.word == "SERVICE"]
    if not services:
        return query.text
    edits = [removal(query, service) for service in services]
    patterns = _Patterns(query)
    for select, languages in _languages_by_select(query, services):
        edits += _supplied(select, languages, patterns)
    return edited(query.text, edits)


def _languages_by_select(query: Query, services: list[list[Token]]) -> Iterator[tuple[Select, list[str]]]:
    """Each SELECT with the languages of its own service, or else of the last one, which is outermost."""
    every_select = selects(query.body)
    asked: dict[Token, list[str]] = {}
    for service in services:
        *_, owner = (
            s for s in every_select if s.head[0].start < service[0].start <= [s.closing, *s.tail][-1].end
        )
        languages = _languages(service, query)
        if asked.setdefault(owner.opening, languages) != languages:
            raise ToolError(f"{ONE_FORM} Use it once, with one list of languages.")
    outermost = asked[min(asked, key=lambda opening: opening.depth)]
    return ((select, asked.get(select.opening, outermost)) for select in every_select)


def _languages(service: list[Token], query: Query) -> list[str]:
    """The languages that a service asks for, in order, then mul: the label for all languages."""
    inside = [token for token in service if token.depth > service[0].depth]
    others = [
        query.iri(token) for token in inside if token.kind != "string" and token.word not in (".", ";", ",")
    ]
    if set(others) != set(LANGUAGE_SETTING):
        raise ToolError(f"{ONE_FORM} {BY_HAND.format('rdfs:label')}")
    listed = (
        ",".join(token.text.strip("\"'") for token in inside if token.kind == "string").lower().split(",")
    )
    # [AUTO_LANGUAGE] is a blank that Wikidata's web page fills in. It names no language here.
    codes = [code.strip() for code in listed if re.fullmatch(r"\s*[a-z]+(-[a-z0-9]+)*\s*", code)]
    fallback = ["mul"] if set(codes) - {"mul"} or "[auto_language]" not in "".join(listed) else ["en", "mul"]
    return list(dict.fromkeys(codes + fallback))


def _supplied(select: Select, languages: list[str], patterns: "_Patterns") -> list[Edit]:
    """The edits that give one SELECT the labels that it mentions."""
    values = _final_values(select)
    bound = bound_variables(select.where)
    filters = [
        token for part in parts(select.where) if part[0].word == "FILTER" for token in _outside_braces(part)
    ]
    mentioned = variables(select.head + select.tail + filters)
    taken = bound + assigned(select.head + select.tail)
    wanted = _wanted([name for name in mentioned if name not in taken], bound + variables(values))
    if not wanted:
        return []
    text, edits = patterns.text(wanted, languages), []
    if select.star:  # which would show the variables that we add
        shown = " ".join(f"?{name}" for name in dict.fromkeys(bound + variables(values)))
        edits.append(Edit(select.star.start, select.star.end, f" {shown} "))
    if any(item in variables(values) for item, _ in wanted.values()) and wanted.keys().isdisjoint(
        variables(values)
    ):
        text = f"\n  {patterns.query.text[values[0].start : values[-1].end]}{text}"  # it has to come first
        edits.append(Edit(values[0].start, values[-1].end, ""))
    # In braces of their own, the query's filters cut the rows down before any label is looked up.
    if wanted.keys().isdisjoint(variables(filters)) or select.where[0].word == "SELECT":
        text = "}" + text
        edits.append(Edit(select.opening.end, select.opening.end, " {"))
    return [*edits, Edit(select.closing.start, select.closing.start, text + "\n")]


def _final_values(select: Select) -> list[Token]:
    """The VALUES clause that ends a SELECT, if one does."""
    starts = [
        i
        for i, token in enumerate(select.tail)
        if token.word == "VALUES" and token.depth == select.closing.depth
    ]
    return select.tail[starts[0] :] if starts else []


def _outside_braces(tokens: list[Token]) -> Iterator[Token]:
    """Leaves out the patterns of an EXISTS, whose variables are its own."""
    braces = 0
    for token in tokens:
        braces += (token.word == "{") - (token.word == "}")
        if not braces:
            yield token


def _wanted(names: list[str], items: list[str]) -> dict[str, tuple[str, str]]:
    """The names that the service would fill in: {"authorLabel": ("author", "Label")}."""
    wanted = {}
    for name in names:
        if name.endswith("AltLabel") and name.removesuffix("AltLabel") in items:
            raise ToolError(f"{ONE_FORM} It cannot give ?{name}. {BY_HAND.format('skos:altLabel')}")
        for ending in PROPERTIES:
            if name.endswith(ending) and name.removesuffix(ending) in items:
                wanted[name] = (name.removesuffix(ending), ending)
    return wanted


class _Patterns:
    """Writes the patterns, with variables that the query does not use."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.names = set(variables(query.body))

    def text(self, wanted: dict[str, tuple[str, str]], languages: list[str]) -> str:
        keys = {item: self._new_variable(f"{item}_key") for item in dict(wanted.values())}
        lines = [f"BIND(COALESCE(?{item}, <urn:unbound>) AS {key})" for item, key in keys.items()]
        for item, ending in wanted.values():
            lines += self._look_up(item, ending, keys[item], languages)
        return "".join(f"\n  {line}" for line in lines)

    def _look_up(self, item: str, ending: str, key: str, languages: list[str]) -> Iterator[str]:
        choices = [
            self._new_variable(f"{item}{ending}_{language.replace('-', '_')}") for language in languages
        ]
        predicate = self._spelled(PROPERTIES[ending])
        for choice, language in zip(choices, languages, strict=True):
            yield f'OPTIONAL {{ {key} {predicate} {choice} FILTER(LANG({choice}) = "{language}") }}'
        if ending == "Label":  # an item without a label shows its Q-id, and a date or number shows itself
            choices.append(f'REPLACE(STR(?{item}), "^{WIKIDATA_PREFIXES["wd"]}", "")')
        yield f"BIND(COALESCE({', '.join(choices)}) AS ?{item}{ending})"

    def _spelled(self, name: str) -> str:
        """The name, or its full IRI if the query gives the prefix another meaning."""
        prefix, local = name.split(":")
        usual = WIKIDATA_PREFIXES[prefix]
        return name if self.query.prefixes[prefix] == usual else f"<{usual}{local}>"

    def _new_variable(self, name: str) -> str:
        while name in self.names:
            name += "_"
        self.names.add(name)
        return f"?{name}"
