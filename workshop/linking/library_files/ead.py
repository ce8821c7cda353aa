"""The names in an EAD finding aid. A number goes into `source="GND" authfilenumber="…"`."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from workshop.linking.library_files.names import (
    LONGEST_NOTE,
    FileName,
    add_to_attribute,
    at_the_latest,
    marked_number,
    start_tag,
    text_of,
)
from workshop.records.record import GND_URI
from workshop.tables.xml_stream import Element, read_elements

TYPES = {
    "persname": "Person",
    "corpname": "CorporateBody",
    "famname": "Family",
    "geogname": "PlaceOrGeographicName",
    "subject": "SubjectHeading",
    "name": "Person",
}
UNITS = ["archdesc", "c", *(f"c{level:02}" for level in range(1, 13))]
CORRESPONDENT = re.compile(
    r"verfasser|absender|adressat|empfänger|author|sender|addressee|recipient|aut$|rcp$"
)


def names_in_ead(path: Path) -> Iterator[FileName]:
    for unit in read_elements(path, UNITS):
        found_in = unit.get("id") or text_of(*_described(unit, "unitid")[:1]) or f"line {unit.line}"
        title = text_of(*_described(unit, "unittitle"))[:LONGEST_NOTE]
        dates = next(filter(None, (_described(one, "unitdate") for one in [unit, *unit.ancestors()])), [])
        when = "; ".join(_with_hyphens(date.get("normal")) or text_of(date) for date in dates)
        for element in unit.descendants(*TYPES):
            parent = element.parent.name if element.parent else ""
            if element.name != "name" or parent in ("origination", "indexentry", "controlaccess"):
                yield _name(element, found_in)._replace(when=_when_for(element, when), note=title)


def _described(unit: Element, name: str) -> list[Element]:
    return [element for description in unit.children("did") for element in description.descendants(name)]


def _with_hyphens(dates: str) -> str:
    return re.sub(r"\b(\d{4})(\d\d)(\d\d)\b", r"\1-\2-\3", dates)


def _when_for(name: Element, when: str) -> str:
    """Who wrote or got a letter was alive then. Papers go on after their owner, and donors come later."""
    if CORRESPONDENT.match((name.get("role") or name.get("relator")).lower()):
        return when
    around = {one.name for one in name.ancestors()}
    return at_the_latest(when) if around & {"origination", "unittitle", "controlaccess", "index"} else ""


def _name(element: Element, found_in: str) -> FileName:
    parts = element.children("part")  # EAD3
    written = ", ".join(map(text_of, parts)) or text_of(element)
    normal = element.get("normal")
    attribute = "identifier" if parts else "authfilenumber"
    source, number = element.get("source"), element.get(attribute)
    is_gnd = source.upper() in ("GND", "DE-588", "PND", "GKD", "SWD")
    return FileName(
        written if normal in written else normal,
        TYPES[element.name],
        found_in,
        number=marked_number(number) or (number if is_gnd else ""),
        slot=None if number else start_tag(element, _writer(attribute, bool(source), is_gnd)),
    )


@cache
def _writer(attribute: str, has_source: bool, is_gnd: bool) -> partial[str]:
    return partial(_with_number, attribute, has_source, is_gnd)


def _with_number(attribute: str, has_source: bool, is_gnd: bool, tag: str, number: str) -> str:
    """Another source stays, and the number beside it is then written as an address."""
    if not has_source:
        tag = add_to_attribute(tag, "source", "GND")
    return add_to_attribute(tag, attribute, GND_URI + number if has_source and not is_gnd else number)
