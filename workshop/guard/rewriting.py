"""Rewriting a query that is meant for Wikidata's old engine, so that any other engine can run it.

Plain patterns take the label service's place. For ?itemLabel in "de,en" they are:

    BIND(COALESCE(?item, <urn:unbound>) AS ?item_key)
    OPTIONAL { ?item_key rdfs:label ?itemLabel_de FILTER(LANG(?itemLabel_de) = "de") }
    … the same for en and mul …
    BIND(COALESCE(?itemLabel_de, ?itemLabel_en, ?itemLabel_mul, the Q-id) AS ?itemLabel)

Without the first line, a row that has no ?item would be joined with every label there is.
"""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from typing import NamedTuple

from workshop.errors import ToolError
from workshop.guard.reading import STANDARD_PREFIXES, WIKIDATA_PREFIXES, Edit, SparqlQuery, Token, edited
from workshop.guard.scopes import Select, assigned, clause_at, outside_braces, selects, variables

HINTS = {WIKIDATA_PREFIXES["hint"] + scope for scope in ("Query", "SubQuery", "Group", "Prior")}
MAX_LOOK_UPS = 200
PROPERTIES = {"Label": "rdfs:label", "Description": "schema:description"}
LANGUAGE_SETTING = {WIKIDATA_PREFIXES["bd"] + "serviceParam", WIKIDATA_PREFIXES["wikibase"] + "language"}
ONE_FORM = (
    "This endpoint has no label service. Its one form that works here is SERVICE wikibase:label "
    '{ bd:serviceParam wikibase:language "de,en" }, with ?xLabel or ?xDescription in SELECT.'
)
TOO_MANY = (
    f"This endpoint has no label service, and at most {MAX_LOOK_UPS} patterns can replace it: "
    "one for each label in each language. Ask for fewer languages."
)
BY_HAND = 'For anything else, write OPTIONAL {{ ?x {} ?name FILTER(LANG(?name) = "de") }}.'


class Label(NamedTuple):
    """A variable that the service fills in: ?authorLabel is Label("authorLabel", "author", "Label")."""

    name: str
    item: str
    ending: str


def prepare(query: str, *, known_prefixes: Collection[str] = (), label_service: bool = False) -> str:
    """A guarded query as it is sent to an engine that has these prefixes, and the label service or not."""
    if not label_service:
        query = _without_label_service(SparqlQuery(_without_hints(SparqlQuery(query))))
    return _with_prefixes(SparqlQuery(query), known_prefixes)


def _with_prefixes(query: SparqlQuery, known_prefixes: Collection[str]) -> str:
    """The query with one declaration of each prefix that it uses and the endpoint does not know."""
    last = {line[1].prefix: line for line in query.declarations}
    overruled = [line for line in query.declarations if line not in last.values()]
    used = dict.fromkeys(token.prefix for token in query.body if token.kind == "name")
    missing = [name for name in used if name in STANDARD_PREFIXES and name not in {*last, *known_prefixes}]
    added = "".join(f"PREFIX {name}: <{STANDARD_PREFIXES[name]}>\n" for name in missing)
    return added + edited(query.text, [(line[0].start, line[-1].end, "") for line in overruled])


def _without_hints(query: SparqlQuery) -> str:
    """The query without triples like `hint:Prior hint:rangeSafe true`, which other engines take for data."""
    tokens, hints = query.body, []
    for i in (i for i, token in enumerate(tokens) if query.iri(token) in HINTS):
        if tokens[i - 1].word in ("{", "}", ".", ")") and tokens[i + 1].kind in ("name", "iri"):  # a subject
            hint = takewhile(lambda token: token.word in ("", ";", ",", "^^", "TRUE", "FALSE"), tokens[i:])
            hints.append(_removal(query, list(hint)))
    return edited(query.text, hints)


def _removal(query: SparqlQuery, pattern: list[Token]) -> Edit:
    """The edit that removes a pattern and the dot after it. It leaves {} where two triples would touch."""
    first, last = query.body.index(pattern[0]), query.body.index(pattern[-1])
    if query.body[last + 1].word == ".":
        last += 1
    could_run_together = query.body[first - 1].word not in ("{", ".") and query.body[last + 1].word != "}"
    return pattern[0].start, query.body[last].end, "{}" if could_run_together else ""


def _without_label_service(query: SparqlQuery) -> str:
    """The query with the same labels and descriptions, in standard SPARQL alone."""
    services = [clause_at(query.body, i) for i, token in enumerate(query.body) if token.word == "SERVICE"]
    if not services:
        return query.text
    every_select, asked = selects(query.body), dict[Select, list[str]]()
    for service in services:
        innermost = [select for select in every_select if service[0] in select.tokens][-1]
        languages = _languages(service, query)
        if asked.setdefault(innermost, languages) != languages:
            raise ToolError(f"{ONE_FORM} Use it once, with one list of languages.")
    outermost = min(asked, key=lambda select: select.depth)
    edits = [_removal(query, service) for service in services]
    used_names, label_names, look_ups = set(variables(query.body)), set[str](), 0
    for select in every_select:
        if labels := _labels_wanted(select):
            languages = asked.get(select, asked[outermost])
            look_ups += len(labels) * len(languages)
            if look_ups > MAX_LOOK_UPS:
                raise ToolError(TOO_MANY)
            label_names.update(label.name for label in labels)
            patterns = "".join(f"\n  {line}" for line in _patterns(labels, languages, query, used_names))
            edits += _add_patterns(select, labels, patterns, query)
    for select in every_select:
        edits += _sort_as_text(select, label_names)
    return edited(query.text, edits)


def _languages(service: list[Token], query: SparqlQuery) -> list[str]:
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


def _labels_wanted(select: Select) -> list[Label]:
    """The labels that a SELECT mentions and does not bind itself."""
    taken, items = select.bound + assigned(select.head + select.tail), select.available
    mentioned = dict.fromkeys(variables(select.head + select.tail) + select.filtered)
    labels = []
    for name in (name for name in mentioned if name not in taken):
        if name.endswith("AltLabel") and name.removesuffix("AltLabel") in items:
            raise ToolError(f"{ONE_FORM} It cannot give ?{name}. {BY_HAND.format('skos:altLabel')}")
        labels += [Label(name, name.removesuffix(end), end) for end in PROPERTIES if name.endswith(end)]
    return [label for label in labels if label.item in items]


def _patterns(labels: list[Label], languages: list[str], query: SparqlQuery, used: set[str]) -> Iterator[str]:
    """The lines of SPARQL that look up these labels, as shown at the top of this file."""
    items = dict.fromkeys(label.item for label in labels)
    keys = {item: _new_variable(f"{item}_key", used) for item in items}
    for item, key in keys.items():
        yield f"BIND(COALESCE(?{item}, <urn:unbound>) AS {key})"
    for name, item, ending in labels:
        choices = [_new_variable(f"{name}_{code.replace('-', '_')}", used) for code in languages]
        predicate = _name_or_iri(PROPERTIES[ending], query)
        for choice, code in zip(choices, languages, strict=True):
            yield f'OPTIONAL {{ {keys[item]} {predicate} {choice} FILTER(LANG({choice}) = "{code}") }}'
        if ending == "Label":  # an item without one shows its Q-id, and a date or number shows itself
            choices.append(f'REPLACE(STR(?{item}), "^{WIKIDATA_PREFIXES["wd"]}", "")')
        yield f"BIND(COALESCE({', '.join(choices)}) AS ?{name})"


def _new_variable(name: str, used: set[str]) -> str:
    while name in used:
        name += "_"
    used.add(name)
    return f"?{name}"


def _name_or_iri(name: str, query: SparqlQuery) -> str:
    """The name, or its full IRI if the query gives the prefix another meaning."""
    prefix, local = name.split(":")
    usual = WIKIDATA_PREFIXES[prefix]
    return name if query.prefixes[prefix] == usual else f"<{usual}{local}>"


def _add_patterns(select: Select, labels: list[Label], patterns: str, query: SparqlQuery) -> Iterator[Edit]:
    """The edits that put the patterns at the end of the WHERE, since the service runs last."""
    if star := select.star:  # SELECT * would also show the variables that are added
        yield (star.start, star.end, "".join(f" ?{name}" for name in select.available) + " ")
    names, values = {label.name for label in labels}, select.values
    listed = set(variables(values))
    if any(label.item in listed for label in labels) and names.isdisjoint(listed):
        start, end = values[0].start, values[-1].end  # a final VALUES would come too late, so it moves up
        patterns = f"\n  {query.text[start:end]}{patterns}"
        yield (start, end, "")
    if names.isdisjoint(select.filtered):  # in braces, the filters cut the rows down before any look-up
        patterns = "}" + patterns
        yield (select.opening.end, select.opening.end, " {")
    yield (select.closing.start, select.closing.start, patterns + "\n")


def _sort_as_text(select: Select, names: set[str]) -> Iterator[Edit]:
    """The edits that sort labels by their text. Some engines would put "Zeder"@de before "Birch"@en."""
    ordering = list(outside_braces(select.ordering))
    for function, token in zip(ordering, ordering[2:], strict=False):
        if token.kind == "variable" and token.text[1:] in names and function.word not in ("LANG", "BOUND"):
            yield (token.start, token.end, f' COALESCE(STR({token.text}), "")')
