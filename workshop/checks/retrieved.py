"""One record that the tools returned, and the fields in which it holds a value."""

import re
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from workshop.records.dates import Date, find_dates
from workshop.records.identifiers import Identifier, find_identifiers, kinds_named, normalise
from workshop.records.languages import Term, find_terms, with_broader
from workshop.records.matching import fit_of
from workshop.records.record import IDENTIFIERS, STORED, Record
from workshop.records.words import Fit

Value = Identifier | Date | Term
NAME_FIELDS = ("name", "variants", "abbreviations")
EVENTS = ("birth", "death")
SHORT_SPAN = re.compile(r"\b(\d\d)(\d\d)[/–](\d\d)\b(?!\.\d)")  # 1939/40


class Source(NamedTuple):
    """Where a value stands."""

    retrieved: "Retrieved"
    field: str
    role: str = ""


class Retrieved:
    """All that the results say about one person, body, place or work. A passage or a row may have no name."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.facts: dict[tuple[str, str], None] = {}
        """Each field with one of its values, in order and once."""
        self.origins: dict[str, None] = {}
        self.linked_from: dict[Source, None] = {}
        """The records that name this one as a relative, an author or the like."""

    def add(self, record: Record, facts: list[tuple[str, str]], origin: str) -> None:
        if self.origins:
            self.record = self.record.joined(record)
        self.facts |= dict.fromkeys(facts)
        self.origins[origin] = None

    def __str__(self) -> str:
        """The name, with the years that tell it from its namesakes."""
        if not self.record.name:
            return "a result without a name"
        return f'"{self.record.name}" ({self.record.life})' if self.record.life else f'"{self.record.name}"'

    @cached_property
    def is_person(self) -> bool:
        if self.record.type:
            return self.record.type == "Person"
        return bool(self.record.life or re.match(r"[^(]+, \D", self.record.name))

    def fit(self, name: str) -> Fit:
        return fit_of(name, replace(self.record, type="Person") if self.is_person else self.record)

    def fields_with(self, value: Value) -> list[str]:
        if isinstance(value, Identifier):
            return [self.identifiers[value.value][0]] if value.value in self.identifiers else []
        if isinstance(value, Date):
            return list(dict.fromkeys(field for field, date in self.dates if value.agrees(date)))
        return list(dict.fromkeys(field for field, keys in self.terms if keys & value.keys))

    def identifiers_of(self, kind: str) -> list[str]:
        return [text for field, text in self.facts if field == kind and text]

    @cached_property
    def identifiers(self) -> dict[str, tuple[str, str]]:
        """The field and the authority of each. The authority is empty where the result does not tell."""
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
        """A record whose sources disagree has `birth_dates`. Each of them counts as its birth."""
        return [
            (field.removesuffix("_dates") if field.startswith(EVENTS) else field, date)
            for field, text in self.facts
            if field not in IDENTIFIERS
            for date in find_dates(SHORT_SPAN.sub(r"\1\2 \1\3", text))
        ]

    @cached_property
    def terms(self) -> list[tuple[str, set[str]]]:
        """Its occupations and countries, as keys that are the same in every language."""
        facts = [(field, text) for field, text in self.facts if field not in NAME_FIELDS]
        return [(field, with_broader(term.keys)) for field, text in facts for term in find_terms(text)]


def facts_of(record: Record) -> list[tuple[str, str]]:
    fields = [field for field in STORED if field not in ("name", "type")]
    own = [(field, text) for field in fields if getattr(record, field) for text in record.values(field)]
    return [("name", record.name), *own, *record.other]
