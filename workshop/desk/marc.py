"""A record's heading as a MARC 21 field, with its GND number."""

import re

from workshop.records.record import Record, year

TAGS = {
    "CorporateBody": "110 2_",
    "ConferenceOrEvent": "111 2_",
    "Work": "130 _0",
    "SubjectHeading": "150 __",
    "PlaceOrGeographicName": "151 __",
    "Family": "100 3_",
}


def marc_field(record: Record) -> str:
    """The field, or "" without a GND heading: `100 1_ $a Keller, Gottfried $d 1819-1890 $0 (DE-588)…`."""
    if not record.gnd or record.type not in (*TAGS, "Person"):
        return ""
    heading = _field_100(record) if record.type == "Person" else f"{TAGS[record.type]} $a {record.name}"
    return f"{heading} $0 (DE-588){record.gnd}"


def _field_100(record: Record) -> str:
    """A person's heading. A king has no surname: `100 0_ $a Leopold $b I. $c Baden, Großherzog`."""
    parts = record.name.split(", ")
    has_surname = len(parts) > 1 and "forename" not in record.values("form")
    name_parts = 2 if has_surname else 1
    name, addition = ", ".join(parts[:name_parts]), ", ".join(parts[name_parts:])
    numeral = ""
    if not has_surname and (counted := re.fullmatch(r"(.+) ([IVXL]+\.)", name)):
        name, numeral = counted.groups()
    dates = "-".join(re.sub("^-0*", "v", year(date)).lstrip("0") for date in (record.birth, record.death))
    subfields = {"a": name, "b": numeral, "c": addition, "d": dates if record.life else ""}
    return " ".join(
        [f"100 {int(has_surname)}_", *(f"${code} {text}" for code, text in subfields.items() if text)]
    )
