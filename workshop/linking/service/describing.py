"""Describing types, properties and records to OpenRefine. The ids are lobid's, so its recipes work here."""

import html

from workshop.errors import LookupFailed, ToolError
from workshop.linking.matching.candidates import heading
from workshop.records.fields import FIELD_OF, LINKS, ROLES, TEXTS
from workshop.records.identifiers import normalise_gnd
from workshop.records.languages import Wording
from workshop.records.matching import fit_of
from workshop.records.record import ALL_TYPES, IDENTIFIERS, JsonDict, Record
from workshop.sources import gnd

TYPES = {
    "Person": "Person",
    "CorporateBody": "Corporate body",
    "ConferenceOrEvent": "Conference or event",
    "Family": "Family",
    "PlaceOrGeographicName": "Place",
    "SubjectHeading": "Subject heading",
    "Work": "Work",
    "AuthorityResource": "Any type",
}
FIELDS = {"preferredName": "name", "gndIdentifier": "gnd", "type": "type"}
FIELDS |= {kind: kind for kind in IDENTIFIERS[1:]} | FIELD_OF
"""The field of a `Record` for each property."""
PREVIEWED = ("gnd", "occupations", "birthplace", "deathplace", "places", "founded", "held", "description")


def describe_type(id: str) -> JsonDict:
    return {"id": id, "name": TYPES.get(id, id)}


def describe_property(id: str) -> JsonDict:
    """Where several of lobid's properties fill one field of ours, they share its name."""
    own = {"preferredName": "Heading", "documentDate": "Date of the document"}
    if id in ROLES:
        return {"id": id, "name": Wording().value(ROLES[id]).capitalize()}
    return {"id": id, "name": own.get(id) or Wording().field(FIELDS[id])}


def main_properties() -> list[JsonDict]:
    """One for each field, and one for each kind of relative or acquaintance."""
    general = [next(id for id in ids.split() if id not in ROLES) for ids in (TEXTS | LINKS).values()]
    return [describe_property(id) for id in ["preferredName", *IDENTIFIERS[1:], *general, *ROLES]]


def values_of(record: Record, id: str) -> list[JsonDict]:
    """A property's values: another record with its number, and anything else as text."""
    field = FIELDS[id]
    if field not in LINKS:
        return [{"str": text} for text in record.values(field) or record.values(f"{field}_dates")]
    linked = [one for one in record.leads_to(field) if id not in ROLES or one.role == ROLES[id]]
    return [{"id": one.gnd, "name": one.name} if one.gnd else {"str": one.name} for one in linked]


def find_record(text: str) -> Record | None:
    """The record with this GND number. None if the text is no such number, or no record has it."""
    number = normalise_gnd(text[:200])
    return gnd.record(number) if number else None


def new_columns(numbers: list[str], ids: list[str]) -> JsonDict:
    """The values of these properties for each of the records."""
    if unknown := [id for id in ids if id not in FIELDS]:
        raise ToolError(f"A record has no property {unknown[0]!r:.60}.")
    records = {number: find_record(number) or Record() for number in numbers}
    rows = {number: {id: values_of(record, id) for id in ids} for number, record in records.items()}
    return {"meta": [describe_property(id) for id in ids], "rows": rows}


def completions(kind: str, typed: str, type: str) -> list[JsonDict]:
    """The types, properties or records that someone may mean who has typed this much."""
    if kind == "entity":
        return [
            {"id": one.gnd, "name": one.name, "description": one.label, "notable": [describe_type(one.type)]}
            for one in _records_beginning(typed, type)
        ]
    properties = [id for id in ["documentDate", *FIELDS] if not id.endswith("AsLiteral")]
    choices = map(describe_type, TYPES) if kind == "type" else map(describe_property, properties)
    return [one for one in choices if typed.lower() in f"{one['id']} {one['name']}".lower()]


def _records_beginning(typed: str, type: str) -> list[Record]:
    if record := find_record(typed):
        return [record]
    if not any(map(str.isalnum, typed)):
        return []
    reply = gnd.first_page(typed, type if type in ALL_TYPES else "", fuzzy=False)
    if reply.failure and not reply.rows:
        raise LookupFailed(reply.failure)
    return sorted(map(Record.from_row, reply.rows), key=lambda one: -fit_of(typed, one))


def preview(record: Record) -> str:
    """A small web page about the record."""
    lines = {Wording().field(field): "; ".join(record.values(field)) for field in (*PREVIEWED, "variants")}
    text = "".join(f"<br>{label}: {html.escape(value)}" for label, value in lines.items() if value)
    page = f'<body style="font:13px sans-serif"><strong>{html.escape(heading(record))}</strong>{text}</body>'
    return f'<!DOCTYPE html><meta charset="utf-8">{page}'
