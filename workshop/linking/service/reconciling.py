"""Answering OpenRefine's queries. Each is read and assessed like a row of a table."""

from typing import Literal

from pydantic import BaseModel, Field

from workshop.errors import LookupFailed, ToolError
from workshop.linking.matching.assessment import Assessment, assess, sentence
from workshop.linking.matching.candidates import Candidate
from workshop.linking.matching.entries import Entry, read_entry
from workshop.linking.matching.search import Search
from workshop.linking.service.describing import FIELDS, describe_type, find_record, values_of
from workshop.records.matching import fit_of
from workshop.records.record import ALL_TYPES, JsonDict, Record
from workshop.records.words import Fit, fold
from workshop.sources import gnd
from workshop.sources.gnd.queries import queries

READ_BY_THE_MATCHER = ("name", "gnd", "birth", "death", "occupations")


class Entity(BaseModel):
    id: str
    name: str = ""


PropertyValue = str | bool | int | float | Entity


class Property(BaseModel):
    pid: str
    v: PropertyValue | list[PropertyValue]

    def texts(self) -> list[str]:
        values = self.v if isinstance(self.v, list) else [self.v]
        texts = [value.name or value.id if isinstance(value, Entity) else str(value) for value in values]
        return [text for text in texts if text.strip()]


class Query(BaseModel, extra="forbid"):
    query: str | None = None
    type: str | list[str] = []
    limit: int = Field(10, ge=0)
    properties: list[Property] = []
    type_strict: Literal["any", "should", "all"] = "should"

    def texts(self, id: str) -> list[str]:
        """The values of one property, whether or not its id ends in AsLiteral."""
        given = [one for one in self.properties if one.pid.removesuffix("AsLiteral") == id]
        return [text for one in given for text in one.texts()]


def reconcile(query: Query, search: Search) -> JsonDict:
    """The candidates, best first. Raises LookupFailed, as an empty list would say that the GND has none."""
    if query.query is None and not query.properties:
        raise ToolError("The request is not valid: a query has neither a name nor properties.")
    assessments = [assess(_entry(query, type), search) for type in _types(query)]
    suggested = {found.suggestion.record.gnd for found in assessments if found.suggestion}
    results: dict[str, JsonDict] = {}
    for found in assessments:
        if found.status == "lookup_failed" or (found.unanswered and not found.suggestion):
            raise LookupFailed(found.reason)
        for one in found.candidates:
            if not one.ruled_out:
                results.setdefault(one.record.gnd, _result(one, found, query, len(suggested) == 1))
    ranked = sorted(results.values(), key=lambda result: -result["score"])
    return {"result": ranked[: query.limit or None], "note": " ".join(found.reason for found in assessments)}


def _entry(query: Query, type: str) -> Entry:
    name = query.query or "".join(query.texts("preferredName")[:1])
    numbers = "".join(f" (DE-588){number.rpartition('/')[2]}" for number in query.texts("gndIdentifier"))
    return read_entry(
        name + numbers,
        type,
        birth="/".join(query.texts("dateOfBirth")),
        death="/".join(query.texts("dateOfDeath")),
        dates=" ".join(query.texts("dateOfBirthAndDeath")),
        occupation="; ".join(query.texts("professionOrOccupation")),
        when=tuple(query.texts("documentDate")),
    )


def _types(query: Query) -> list[str]:
    """The types that were asked for, or else those of the records that have the name or the number."""
    asked = [query.type] if isinstance(query.type, str) else query.type
    types = ["Person" if type.endswith("ifferentiatedPerson") else type for type in asked]
    if set(types).isdisjoint(ALL_TYPES):
        types = [record.type for record in _records_of_any_type(_entry(query, "Work"))]
    return [type for type in ALL_TYPES if type in types] or ["Person"]


def _records_of_any_type(entry: Entry) -> list[Record]:
    if entry.number:
        return [find_record(entry.number) or Record()]
    rows = gnd.first_page(queries(entry.name, "Work").first, "", fuzzy=False).rows if entry.words else []
    return [record for record in map(Record.from_row, rows) if fit_of(entry.name, record) >= Fit.SURNAME]


def _result(one: Candidate, found: Assessment, query: Query, only_one_suggested: bool) -> JsonDict:
    """The suggestion scores 90, or 100 if `act` would link it. Any other candidate scores less than 80."""
    agreeing = _compare_other_properties(one.record, query)
    match = one is found.suggestion and found.may_link and only_one_suggested and all(agreeing)
    details = min(3, sum(agreeing) + (one.occupation == "agrees"))
    score = (30 if one.possible else 0) + 10 * one.same_years + 3 * min(one.fit, Fit.SHORTER) + 4 * details
    return {
        "id": one.record.gnd,
        "name": one.record.name,
        "description": f"{one.record.label}. {sentence(one.reason)}",
        "type": [describe_type(one.record.type)],
        "score": 100 if match else 90 if one is found.suggestion else score,
        "match": match,
    }


def _compare_other_properties(record: Record, query: Query) -> list[bool]:
    """For each property such as placeOfBirth that both of them have, whether a value is the same."""
    agreeing = []
    for one in query.properties:
        if one.pid in FIELDS and FIELDS[one.pid] not in READ_BY_THE_MATCHER:
            in_record = {fold(text) for value in values_of(record, one.pid) for text in value.values()}
            if in_record and one.texts():
                agreeing.append(any(fold(text.strip()) in in_record for text in one.texts()))
    return agreeing
