"""The names in MARC records. A number goes into `$0 (DE-588)…`, after the field's other subfields."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pymarc import Field, Record

from workshop.errors import WorkshopError
from workshop.linking.library_files.names import NameInFile, Slot, at_the_latest, marked_number
from workshop.linking.matching.cells import clean
from workshop.records.identifiers import normalise_gnd
from workshop.tables.marc import FIELDS, binary_records, field_from, xml_records
from workshop.tables.markup import prefix_of

PLACE = "PlaceOrGeographicName"
TYPES = {
    **dict.fromkeys(["100", "600", "700", "689p"], "Person"),
    **dict.fromkeys(["110", "610", "710", "689b"], "CorporateBody"),
    **dict.fromkeys(["111", "611", "711", "689f"], "ConferenceOrEvent"),
    **dict.fromkeys(["651", "751", "689g"], PLACE),
    **dict.fromkeys(["650", "689s"], "SubjectHeading"),
}
"""By tag. A link in a chain of subjects (689) has its type in `$D`."""
USED_TAGS = {"001", "008", "245", *(tag[:3] for tag in TYPES)}
LONGEST_BINARY_RECORD = 99_999


def names_in_xml(path: Path) -> Iterator[NameInFile]:
    for position, record in enumerate(xml_records(path), 1):
        elements = [child for child in record.children(*FIELDS) if child.get("tag") in USED_TAGS]
        leader = "".join(child.text for child in record.children("leader"))
        for index, name in _names(leader, list(map(field_from, elements)), position):
            yield name._replace(slot=Slot(elements[index].start, elements[index].end, _xml_with_number))


def names_in_binary(path: Path) -> Iterator[NameInFile]:
    for position, (record, start) in enumerate(binary_records(path), 1):
        end = start + int(record.leader[:5])
        for index, name in _names(str(record.leader), record.fields, position):
            yield name._replace(slot=Slot(start, end, partial(_binary_with_number, index)))


def _names(leader: str, fields: list[Field], position: int) -> Iterator[tuple[int, NameInFile]]:
    """Each name, with the index of its field."""
    is_authority_record = leader[6:7] == "z"  # its own heading takes no $0, and its 008 has no year
    control = {field.tag: field.data or "" for field in fields if field.control_field}
    found_in = control.get("001", "").strip() or f"record {position}"
    when = "" if is_authority_record else _published(control.get("008", ""))
    title = next((clean(field.get("a", "")) for field in fields if field.tag == "245"), "")
    for index, field in enumerate(fields):
        if (type := _type(field)) and not (is_authority_record and field.tag < "200"):
            text, dates = _name_and_dates(field, type)
            yield index, NameInFile(text, type, found_in, dates, when, title, _number(field))


def _published(field_008: str) -> str:
    """`before 1851` for a book of 1850. Empty for a serial or a set, which goes on after its year."""
    return at_the_latest(field_008[7:11]) if field_008[6:7] in ("s", "e", "r", "t") else ""


def _type(field: Field) -> str:
    """The name's type. Empty if the field holds no name that a GND number would stand for."""
    type = TYPES.get(field.tag + field.get("D", "") if field.tag == "689" else field.tag, "")
    if not type or not field.get("a") or field.get_subfields(*"tkvxyz"):  # a work, or a subdivision
        return ""
    if field.tag in ("650", "651") and field.get("2") != "gnd":  # a term of another vocabulary
        return ""
    if field.tag.endswith("00") and field.indicator1 == "3":
        return "Family"
    if field.tag.endswith("10") and field.indicator1 == "1" and not field.get("b"):
        return PLACE
    return type


def _name_and_dates(field: Field, type: str) -> tuple[str, str]:
    codes = {"Person": "abcq", "ConferenceOrEvent": "acdegn"}.get(type, "abcdgn")
    text = " ".join(f"${code} {value}" for code, value in field.subfields if code and code in codes)
    dates = field.get("d", "") if type == "Person" else ""
    return clean(text).rstrip(" ,;:"), dates.strip(" ,.")


def _number(field: Field) -> str:
    """The field's GND number. `(DE-588)` wins, as some systems put another number into the address."""
    values = sorted(field.get_subfields("0", "1"), key=lambda value: not value.startswith("("))
    return marked_number(*values) or next(filter(normalise_gnd, values), "")


def _xml_with_number(field: str, number: str) -> str:
    """The field with one more subfield, which is indented like the first."""
    content, prefix = field.rstrip(), prefix_of(field)
    indent = re.search(r">(\s*)<", field)
    subfield = f'<{prefix}subfield code="0">(DE-588){number}</{prefix}subfield>'
    return content + (indent[1] if indent else "") + subfield + field[len(content) :]


def _binary_with_number(index: int, data: str, number: str) -> str:
    """The record with one more subfield. It is not decoded, so MARC-8 stays MARC-8."""
    record = Record(data.encode("latin-1"), to_unicode=False)
    record.fields[index].add_subfield("0", f"(DE-588){number}".encode())  # type: ignore[arg-type]
    if len(changed := record.as_marc()) > LONGEST_BINARY_RECORD:
        raise WorkshopError(f"With the number {number}, a record is too long for binary MARC. Use MARCXML.")
    return changed.decode("latin-1")
