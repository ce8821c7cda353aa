"""What the service says about records: as one types, in a preview, and for new columns."""

import html

from pydantic import BaseModel

from workshop.errors import LookupFailed, ToolError
from workshop.linking.matching.candidates import heading
from workshop.linking.service.vocabulary import FIELDS, property_named, type_named, values_of
from workshop.records.identifiers import normalise_gnd
from workshop.records.languages import Wording
from workshop.records.matching import fit_of
from workshop.records.record import ALL_TYPES, Record, Row
from workshop.sources import gnd

PREVIEWED = ("gnd", "occupations", "birthplace", "deathplace", "places", "founded", "held", "description")


class Wanted(BaseModel):
    id: str


class Extension(BaseModel):
    ids: list[str]
    properties: list[Wanted]


def record_with(id: str) -> Record | None:
    """None for what is no GND number, or nobody's. Raises LookupFailed."""
    number = normalise_gnd(id[:200])
    return gnd.record(number) if number else None


def extend(request: Extension) -> Row:
    ids = [wanted.id for wanted in request.properties]
    if unknown := [id for id in ids if id not in FIELDS]:
        raise ToolError(f"A record has no property {unknown[0]!r:.60}.")
    records = {number: record_with(number) or Record() for number in request.ids}
    rows = {number: {id: values_of(record, id) for id in ids} for number, record in records.items()}
    return {"meta": [property_named(id) for id in ids], "rows": rows}


def suggest_records(prefix: str, type: str) -> list[Row]:
    """The record with this number, or those with words that begin so."""
    if record := record_with(prefix):
        records = [record]
    elif any(map(str.isalnum, prefix)):
        reply = gnd.first_page(prefix, type if type in ALL_TYPES else "", fuzzy=False)
        if reply.failure and not reply.rows:
            raise LookupFailed(reply.failure)
        records = sorted(map(Record.from_row, reply.rows), key=lambda one: -fit_of(prefix, one))
    else:
        records = []
    return [
        {"id": one.gnd, "name": one.name, "description": one.label, "notable": [type_named(one.type)]}
        for one in records
    ]


def preview(record: Record) -> str:
    lines = {Wording().field(field): "; ".join(record.values(field)) for field in (*PREVIEWED, "variants")}
    text = "".join(f"<br>{label}: {html.escape(value)}" for label, value in lines.items() if value)
    page = f'<body style="font:13px sans-serif"><strong>{html.escape(heading(record))}</strong>{text}</body>'
    return f'<!DOCTYPE html><meta charset="utf-8">{page}'
