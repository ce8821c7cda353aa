"""Answering a batch of queries. Each is read and assessed like a row of a table."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from workshop.errors import LookupFailed
from workshop.linking.matching.assessment import Assessment, assess, sentence
from workshop.linking.matching.candidates import Candidate
from workshop.linking.matching.entries import Entry, read_entry
from workshop.linking.matching.search import Search
from workshop.linking.service.looking_up import record_with
from workshop.linking.service.vocabulary import DOCUMENT_DATE, FIELDS, type_named, values_of
from workshop.records.matching import fit_of
from workshop.records.record import ALL_TYPES, Record, Row
from workshop.records.words import Fit, fold
from workshop.sources import gnd
from workshop.sources.gnd.queries import queries

READ_BY_THE_MATCHER = ("name", "gnd", "birth", "death", "occupations")


class Entity(BaseModel):
    id: str
    name: str = ""


Value = str | bool | int | float | Entity


class Property(BaseModel):
    pid: str
    v: Value | list[Value]

    @property
    def texts(self) -> list[str]:
        values = self.v if isinstance(self.v, list) else [self.v]
        texts = [value.name or value.id if isinstance(value, Entity) else str(value) for value in values]
        return [text for text in texts if text.strip()]


class ReconcileQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str | None = None
    type: str | list[str] = []
    limit: int = Field(10, ge=0)
    properties: list[Property] = []
    type_strict: Literal["any", "should", "all"] = "should"

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.query is None and not self.properties:
            raise ValueError("it has neither a query nor properties")
        return self

    def texts(self, id: str) -> list[str]:
        """The values of one property, or of its twin that ends in AsLiteral."""
        return [
            text for one in self.properties if one.pid.removesuffix("AsLiteral") == id for text in one.texts
        ]


def reconcile(batch: dict[str, ReconcileQuery]) -> Row:
    """Raises LookupFailed, as an empty result would say that the GND has no such record."""
    search = Search()
    return {name: _answer(query, search) for name, query in batch.items()}


def _answer(query: ReconcileQuery, search: Search) -> Row:
    assessments = [assess(_entry(query, type), search) for type in _types(query)]
    for found in assessments:
        if found.status == "lookup_failed" or (found.unanswered and not found.suggestion):
            raise LookupFailed(found.reason)
    suggested = {found.suggestion.record.gnd for found in assessments if found.suggestion}
    results: dict[str, Row] = {}
    for found in assessments:
        for one in found.candidates:
            if not one.ruled_out:
                results.setdefault(one.record.gnd, _result(one, found, query, alone=len(suggested) == 1))
    ranked = sorted(results.values(), key=lambda result: -result["score"])
    return {"result": ranked[: query.limit or None], "note": " ".join(found.reason for found in assessments)}


def _entry(query: ReconcileQuery, type: str) -> Entry:
    name = query.query or "".join(query.texts("preferredName")[:1])
    numbers = "".join(f" (DE-588){number.rpartition('/')[2]}" for number in query.texts("gndIdentifier"))
    return read_entry(
        name + numbers,
        type,
        birth="/".join(query.texts("dateOfBirth")),
        death="/".join(query.texts("dateOfDeath")),
        dates=" ".join(query.texts("dateOfBirthAndDeath")),
        occupation="; ".join(query.texts("professionOrOccupation")),
        when=tuple(query.texts(DOCUMENT_DATE)),
    )


def _types(query: ReconcileQuery) -> list[str]:
    """Those that were asked for, or else those of the records that have the name."""
    asked = [query.type] if isinstance(query.type, str) else query.type
    asked = ["Person" if type.endswith("ifferentiatedPerson") else type for type in asked]
    if known := [type for type in ALL_TYPES if type in asked]:
        return known
    entry = _entry(query, "Work")
    if entry.number:
        record = record_with(entry.number)
        return [record.type if record and record.type in ALL_TYPES else "Person"]
    hits = gnd.first_page(queries(entry.name, "Work").first, "", fuzzy=False).rows if entry.words else []
    types = {
        record.type for record in map(Record.from_row, hits) if fit_of(entry.name, record) >= Fit.SURNAME
    }
    return [type for type in ALL_TYPES if type in types] or ["Person"]


def _result(one: Candidate, found: Assessment, query: ReconcileQuery, alone: bool) -> Row:
    """The suggestion scores 90, or 100 if `act` would link it. Any other candidate scores less than 80.

    `alone` says that no record of another type is suggested too.
    """
    agreeing = _further_properties(one.record, query)
    match = one is found.suggestion and found.may_link and alone and all(agreeing)
    details = min(3, sum(agreeing) + (one.occupation == "agrees"))
    score = (30 if one.possible else 0) + 10 * one.years + 3 * min(one.fit, Fit.SHORTER) + 4 * details
    return {
        "id": one.record.gnd,
        "name": one.record.name,
        "description": f"{one.record.label}. {sentence(one.reason)}",
        "type": [type_named(one.record.type)],
        "score": 100 if match else 90 if one is found.suggestion else score,
        "match": match,
    }


def _further_properties(record: Record, query: ReconcileQuery) -> list[bool]:
    """For each property such as placeOfBirth that both of them have, whether a value is the same."""
    agreeing = []
    for one in query.properties:
        if one.pid in FIELDS and FIELDS[one.pid] not in READ_BY_THE_MATCHER and one.texts:
            theirs = {fold(text) for value in values_of(record, one.pid) for text in value.values()}
            agreeing += [any(fold(text.strip()) in theirs for text in one.texts)] if theirs else []
    return agreeing
