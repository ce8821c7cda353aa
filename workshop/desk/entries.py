"""A record's fields in words. Every value is copied from the record, beside the name of its field."""

import re

from workshop.desk.marc import marc_field
from workshop.records.languages import Wording
from workshop.records.record import IDENTIFIERS, Record, year
from workshop.transcript import Line

DATE_FIELDS = ("birth", "death", "founded", "dissolved", "held", "published", "birth_dates", "death_dates")
OUR_WORDS = ("type", "form", "gender")
MOST_VALUES = 15
LONGEST_VALUE = 600


def one_line(text: str) -> str:
    """So that a service's text cannot pose as a line of ours."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]} …"


def heading(record: Record, wording: Wording) -> str:
    """`Keller, Gottfried (1819–1890; Schriftsteller)`: enough to tell namesakes apart."""
    life = "–".join(wording.date(year(date)) for date in (record.birth, record.death)) if record.life else ""
    kind = wording.value(record.type) if record.type != "Person" else ""
    details = "; ".join(filter(None, [life, ", ".join(record.occupations[:2]), kind, record.author]))
    name = record.name or record.gnd or record.wikidata
    return one_line(f"{name} ({details})" if details else name)


def values_of(record: Record, field: str, wording: Wording) -> list[str]:
    if field == "marc":
        return [text for text in [marc_field(record)] if text]
    values = [record.description] if field == "description" and record.description else record.values(field)
    if field in DATE_FIELDS:
        values = list(map(wording.date, values))
    elif field in OUR_WORDS:
        values = list(map(wording.value, values))
    elif field == "orcid":
        values = ["-".join(re.findall("....", value)) for value in values]
    linked = record.leads_to(field)
    unlinked = [value for value in values if value not in [one.name for one in linked]]
    return list(dict.fromkeys([*unlinked, *(_link(one, wording) for one in linked)]))


def _link(linked: Record, wording: Wording) -> str:
    """`Grimm, Dorothea (spouse, GND …)`"""
    details = [wording.value(linked.role), year(linked.published), f"GND {linked.gnd}" if linked.gnd else ""]
    return f"{linked.name} ({', '.join(filter(None, details))})" if any(details) else linked.name


def entries(
    record: Record, fields: list[str], wording: Wording, most: int | None = MOST_VALUES
) -> list[Line]:
    """A line for each of these fields that the record has."""
    lines = []
    for field in dict.fromkeys(fields):
        if values := [one_line(str(value)) for value in values_of(record, field, wording)]:
            shown = values[:most]
            if len(shown) < len(values):
                shown.append(wording.sentence("and_more", count=len(values) - len(shown)))
            lines.append(Line("entry", "; ".join(shown), one_line(wording.field(field))))
    return lines


def all_fields(record: Record) -> list[str]:
    """Those that the record has: the identifiers first, and the long list of its other names last."""
    fields = [field for field in record.as_row() if field not in ("name", "whole", "role")]
    return sorted(fields, key=lambda field: (field not in IDENTIFIERS, field == "variants"))
