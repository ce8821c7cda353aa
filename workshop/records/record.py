"""The one record, whichever catalogue or tool it came from."""

import re
from dataclasses import dataclass, fields, replace
from typing import Any

JsonDict = dict[str, Any]
"""Names with their values, as in JSON: a row of a tool's result, or a service's reply."""

GND_URI = "https://d-nb.info/gnd/"
TYPES = ("Person", "CorporateBody", "SubjectHeading", "PlaceOrGeographicName", "Work")
ALL_TYPES = (*TYPES, "ConferenceOrEvent", "Family")
"""Linking knows two more types than the tools offer a model."""
IDENTIFIERS = ("gnd", "wikidata", "hls", "viaf", "bnf", "isni", "lccn", "orcid")
LISTS = ("variants", "occupations", "places", "countries")


@dataclass(frozen=True)
class Record:
    """A person, body, place, subject or work. What is not known is empty.

    Dates are as the source writes them: `1908-05-23`, `1908`, `19XX`.
    """

    gnd: str = ""
    type: str = ""
    name: str = ""
    variants: tuple[str, ...] = ()
    birth: str = ""
    death: str = ""
    occupations: tuple[str, ...] = ()
    wikidata: str = ""
    hls: str = ""
    viaf: str = ""
    bnf: str = ""
    isni: str = ""
    lccn: str = ""
    orcid: str = ""
    published: str = ""
    birthplace: str = ""
    deathplace: str = ""
    places: tuple[str, ...] = ()
    """Where a person worked, or a body has its seat."""
    countries: tuple[str, ...] = ()
    description: str = ""
    gender: str = ""
    """`female` or `male`."""
    related: tuple[tuple[str, "Record"], ...] = ()
    """Other records, each under the field that leads to it: `author`, `works`, `relatives`."""
    role: str = ""
    """In a related record, what it is to the other: `spouse`."""
    other: tuple[tuple[str, str], ...] = ()
    """Any further field and its value: one of `records.fields`, or a learner's `shelfmark`."""
    whole: bool = False
    """Whether it was read from a whole GND record. Only then does an empty field show what the GND lacks."""

    @classmethod
    def from_row(cls, row: JsonDict) -> "Record":
        """The record that `as_row` gave this JSON object for. An `author` may also be a bare name."""
        stored: JsonDict = {}
        related, other = [], []
        for field, value in row.items():
            if field in STORED:
                stored[field] = tuple(value) if field in LISTS else value
                continue
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    related.append((field, cls.from_row(item)))
                elif field == "author":
                    related.append((field, cls(type="Person", name=item)))
                else:
                    other.append((field, item))
        return cls(**stored, related=tuple(related), other=tuple(other))

    def as_row(self) -> JsonDict:
        """A JSON object without the empty fields."""
        row = {field: list(value) if field in LISTS else value for field, value in self._non_empty()}
        for field, value in [*self.other, *((field, one.as_row()) for field, one in self.related)]:
            row.setdefault(field, []).append(value)
        return row

    def _non_empty(self) -> list[tuple[str, Any]]:
        return [(field, value) for field in STORED if (value := getattr(self, field))]

    def values(self, field: str) -> list[str]:
        """What it holds under one field: `values("hls")` gives `["012274"]` or `[]`."""
        if field not in STORED:
            return [value for name, value in self.other if name == field]
        value = getattr(self, field)
        if not value or isinstance(value, bool):
            return []
        return list(value) if field in LISTS else [part for part in value.split("; ") if part]

    def has(self, field: str) -> bool:
        return bool(self.values(field) or self.leads_to(field))

    def leads_to(self, field: str) -> list["Record"]:
        """The related records under one field: `leads_to("author")`."""
        return [one for name, one in self.related if name == field]

    @property
    def facts(self) -> list[tuple[str, str]]:
        """Each field with each of its values. The type and the related records are left out."""
        fields = [field for field, _ in self._non_empty() if field not in ("name", "type", "role")]
        stored = [(field, text) for field in fields for text in self.values(field)]
        return [("name", self.name), *stored, *self.other]

    @property
    def identifiers(self) -> set[tuple[str, str]]:
        """Its identifiers, each with its kind: `{("gnd", "118997718")}`."""
        return {(kind, value) for kind in IDENTIFIERS for value in self.values(kind)}

    @property
    def names(self) -> tuple[str, ...]:
        """The heading, then the variants and abbreviations."""
        return (self.name, *self.variants, *self.values("abbreviations"))

    @property
    def author(self) -> str:
        return "; ".join(one.name for one in self.leads_to("author"))

    @property
    def life(self) -> str:
        """The years of birth and death: `1906–1999`, `1979–` or ""."""
        return f"{year(self.birth)}–{year(self.death)}" if self.birth or self.death else ""

    @property
    def label(self) -> str:
        """The record in one line: `Schwarzenbach, Suzanne | 1906–1999 | Agrarwissenschaftlerin`."""
        seats = self.places if self.type == "CorporateBody" else ()
        composers = [one.name for one in self.leads_to("composer")]
        parts = [self.name, self.life, *map("; ".join, [self.occupations, seats, composers]), self.author]
        return " | ".join(part for part in parts if part)

    def merged_with(self, other: "Record") -> "Record":
        """This record, with what another source says about the same entity. The fuller date wins."""
        added: JsonDict = {field: value for field, value in other._non_empty() if not getattr(self, field)}
        for field in ("birth", "death", "published"):
            if getattr(other, field).startswith(getattr(self, field)):
                added[field] = getattr(other, field)
        for field in (*LISTS, "related", "other"):
            added[field] = tuple(dict.fromkeys(getattr(self, field) + getattr(other, field)))
        if self.name and other.name not in ("", self.name, *added["variants"]):
            added["variants"] += (other.name,)
        return replace(self, **added)


STORED = dict.fromkeys(["name", *(f.name for f in fields(Record) if f.name not in ("related", "other"))])
"""The fields that a `Record` has an attribute for, with `name` first."""


def year(date: str) -> str:
    """`1908-05-23` gives `1908`, and `-0043-03-15T00:00:00Z` gives `-0043`."""
    return re.sub(r"(?<=[\dX]{4})-[\dX]{2}(-.*)?$", "", date)


def one_date(dates: list[str]) -> str:
    """The fullest of a source's dates for one event. If they disagree, their common year or nothing."""
    exact = [date for date in dates if "X" not in year(date)] or dates
    fullest = max(exact, key=len, default="")
    if all(map(fullest.startswith, exact)):
        return fullest
    return year(fullest) if len(set(map(year, exact))) == 1 else ""


def forename_first(heading: str) -> str:
    """`Arendt, Hannah` gives `Hannah Arendt`, and `Arc, Jeanne d’` gives `Jeanne d’Arc`."""
    surname, _, forenames = heading.partition(", ")
    return heading if "," in forenames else re.sub(r"(?<=\bd['’]) ", "", f"{forenames} {surname}".strip())
