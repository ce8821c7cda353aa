"""The evidence: what the tools returned, without what the model itself put there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from workshop.checks.vocabulary import KnownWords
from workshop.records.dates import Date, find_dates
from workshop.records.identifiers import PROPERTIES, Identifier, find_identifiers, kinds_named, normalise
from workshop.records.languages import Term, find_terms, with_broader
from workshop.records.reading import records_in
from workshop.records.record import IDENTIFIERS, Record
from workshop.transcript import Call, Message, parsed, persons_words, results

Value = Identifier | Date | Term
Fact = tuple[str, str]
"""A field and one of its values."""

NAME_FIELDS = ("name", "variants", "abbreviations")
TWO_YEARS = re.compile(r"\b(\d\d)(\d\d)[/–](\d\d)\b(?!\.\d)")  # 1939/40
QUERY = re.compile(r"(?is)\b(?:SELECT|ASK)\b[^{]*\{")
SUPPLIED = re.compile(r"(?i)\bVALUES\s*(\([^)]*\)|[?$]\w+)|(?:\bBIND\s*|(?<=\s))\([^?${}]*\bAS\s+([?$]\w+)")
"""The variables whose values a query states itself."""
FAILURE = re.compile(r"(?i)\W*(?:\w*error|\w*exception|traceback)\b")
FIELD_OF_PROPERTY = PROPERTIES | {"P569": "birth", "P570": "death", "P577": "published"}


class Source(NamedTuple):
    """The record and the field in which a value stands."""

    retrieved: "Retrieved"
    field: str
    role: str = ""


class Retrieved:
    """All that the results say about one person, body, place or work. A passage or a row may have no name."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.facts: dict[Fact, None] = {}  # These three dicts are sets that keep their order.
        self.origins: dict[str, None] = {}
        self.linked_from: dict[Source, None] = {}
        """The records that name this one as a relative, an author or the like."""

    def __str__(self) -> str:
        if not self.record.name:
            return "a result without a name"
        return f'"{self.record.name}" ({self.record.life})' if self.record.life else f'"{self.record.name}"'

    @cached_property
    def is_person(self) -> bool:
        if self.record.type:
            return self.record.type == "Person"
        return bool(self.record.life or re.match(r"[^(]+, \D", self.record.name))

    def fields_with(self, value: Value) -> list[str]:
        if isinstance(value, Identifier):
            return [self.identifiers[value.value][0]] if value.value in self.identifiers else []
        if isinstance(value, Date):
            return list(dict.fromkeys(field for field, date in self.dates if value.agrees(date)))
        return list(dict.fromkeys(field for field, keys in self.terms if keys & value.keys))

    def identifiers_of(self, kind: str) -> list[str]:
        return [text for field, text in self.facts if field == kind]

    @cached_property
    def identifiers(self) -> dict[str, tuple[str, str]]:
        """The field and the authority of each identifier. The authority is empty if it is not known."""
        found = {}
        for field, text in sorted(self.facts, key=lambda fact: fact[0] in IDENTIFIERS):
            if field in IDENTIFIERS:  # the x that ends a BnF id is read as a GND number's X
                found[text] = found[normalise("", text)] = field, field
            elif re.search(r"[\d/]", text):
                kind = "gnd" if field == "former_numbers" else "".join(kinds_named(field)[:1])
                found[normalise("", text)] = field, kind
                for one in find_identifiers(text):
                    found[one.value] = field, one.kind if "/" in text[one.start : one.end] else kind
        return found

    @cached_property
    def dates(self) -> list[tuple[str, Date]]:
        """Each date with its field. Where sources disagree, each of the `birth_dates` counts as the birth."""
        return [
            (field.removesuffix("_dates") if field.startswith(("birth", "death")) else field, date)
            for field, text in self.facts
            if field not in IDENTIFIERS
            for date in find_dates(TWO_YEARS.sub(r"\1\2 \1\3", text))
        ]

    @cached_property
    def terms(self) -> list[tuple[str, set[str]]]:
        """Each occupation and country with its field, as keys that are the same in every language."""
        facts = [(field, text) for field, text in self.facts if field not in NAME_FIELDS + IDENTIFIERS]
        return [(field, with_broader(term.keys)) for field, text in facts for term in find_terms(text)]


class Evidence:
    """The records of a conversation, each once, and the words of the person."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.records: list[Retrieved] = []
        self.row_counts: set[int] = set()
        self._by_identifier: dict[Fact, Retrieved] = {}
        for call in results(messages):
            self._add_result(call)
        prompts = [str(message.get("content")) for message in messages if message.get("role") == "system"]
        self.typed = "\n".join([*prompts, *persons_words(messages)])
        self.background = "\n".join([self.typed, *{origin for one in self.records for origin in one.origins}])
        """What an answer may repeat although it is in no record."""
        self.retrieved_text = "\n".join(text for one in self.records for _, text in one.facts)
        self.text = f"{self.background}\n{self.retrieved_text}"

    @cached_property
    def words(self) -> KnownWords:
        return KnownWords([self.text])

    def _add_result(self, call: Call) -> None:
        arguments = list(texts_in(call.arguments))
        given = _possible_identifiers("\n".join(arguments))
        records, origin = records_of(call), _origin(call)
        self.row_counts.add(len(records))
        asked = {self._by_identifier.get((kind, value)) for value in given for kind in IDENTIFIERS} - {None}
        for record in records:
            same = None
            if len(asked) == 1 and not record.name and (len(records) == 1 or not record.identifiers):
                (same,) = asked  # the row {"hls": "012274"} is about the one whose identifier the call gave
            has_new_number = any(value not in given for _, value in record.identifiers)
            is_echo = bool(_query(call)) or (not has_new_number and record.name in ("", *arguments))
            self._add(record, origin, given, is_echo, same)

    def _add(
        self, record: Record, origin: str, given: set[str], is_echo: bool, same: Retrieved | None = None
    ) -> Retrieved:
        """Add a record and its related ones, or join it to one that is known already.

        An identifier that the model has `given` is no evidence in a description, or in a result that only
        repeats the call (`is_echo`).
        """
        facts = [
            (field, _without(given, text) if is_echo or field == "description" else text)
            for field, text in record.facts
        ]
        identifiers = [(field, text) for field, text in facts if field in IDENTIFIERS and text]
        if retrieved := same or self._same_as(record, identifiers):
            retrieved.record = retrieved.record.merged_with(record)
        else:
            retrieved = Retrieved(record)
            self.records.append(retrieved)
        retrieved.facts |= dict.fromkeys((field, text) for field, text in facts if text)
        retrieved.origins[origin] = None
        self._by_identifier |= dict.fromkeys(identifiers, retrieved)
        for field, related in record.related:
            linked = self._add(related, origin, given, is_echo)
            linked.linked_from[Source(retrieved, field, related.role)] = None
        return retrieved

    def _same_as(self, record: Record, identifiers: list[Fact]) -> Retrieved | None:
        """An earlier record with one of the identifiers. A pen name and its author may share a VIAF id."""
        for identifier in identifiers:
            known = self._by_identifier.get(identifier)
            if known and (not record.gnd or known.record.gnd in ("", record.gnd)):
                return known
        return None


def is_sourced(value: str, messages: Sequence[Message]) -> bool:
    """Whether the person typed an identifier, or a tool returned it."""
    evidence = Evidence(messages)
    in_records = any(value in one.identifiers for one in evidence.records)
    in_text = re.search(
        rf"(?i)(?<![\w-]){re.escape(value)}(?![\w-])", f"{evidence.typed}\n{evidence.retrieved_text}"
    )
    return in_records or bool(in_text) or value in _possible_identifiers(evidence.typed)


def records_of(call: Call) -> list[Record]:
    return [] if call.failed else _read(call.content, _query(call))


def texts_in(value: Any) -> Iterator[str]:
    """Every value inside some parsed JSON, as text."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)
    elif value is not None:
        yield str(value)


def _query(call: Call) -> str:
    """The SPARQL query among the arguments, if there is one."""
    return next(filter(QUERY.search, texts_in(call.arguments)), "")


@lru_cache(maxsize=512)
def _read(content: str, query: str) -> list[Record]:
    """The records in a tool's result. A value that the SPARQL query itself supplied is left out."""
    value = parsed(content)
    if isinstance(value, dict) and any(value.get(key) is False for key in ("ok", "found", "success")):
        return []
    if isinstance(value, str) and FAILURE.match(value):
        return []
    pairs = re.findall(r"\b(P\d+)>?\s+[?$](\w+)", query)  # in `wdt:P902 ?x`, ?x is an HLS id
    fields = {variable: FIELD_OF_PROPERTY[one] for one, variable in pairs if one in FIELD_OF_PROPERTY}
    if query and isinstance(value, dict) and isinstance(rows := value.get("results"), list):
        supplied = set(re.findall(r"\w+", " ".join(map(" ".join, SUPPLIED.findall(query)))))
        value = [
            {key: row[key] for key in row if key not in supplied} for row in rows if isinstance(row, dict)
        ]
    return [_as_passage(one) if one.values("passage") else one for one in records_in(value, fields)]


def _as_passage(record: Record) -> Record:
    """The record without a name: a passage may speak of anyone, whatever its title."""
    return replace(record, name="", birth="", death="", description=f"{record.name}\n{record.description}")


def _possible_identifiers(text: str) -> set[str]:
    numbers = {normalise("", word) for word in re.findall(r"[\w-]+", text) if re.search(r"\d", word)}
    return numbers | {identifier.value for identifier in find_identifiers(text)}


def _without(identifiers: set[str], text: str) -> str:
    """The text without these identifiers."""
    for found in reversed(find_identifiers(text) if identifiers else []):
        if found.value in identifiers:
            text = text[: found.start] + text[found.end :]
    return "" if normalise("", text) in identifiers else text


def _origin(call: Call) -> str:
    """The tool, and the source that its result names."""
    tool, result = call.tool or "a tool", parsed(call.content)
    source = result.get("source") if isinstance(result, dict) else None
    return f"{tool}: {source}" if isinstance(source, str) else tool
