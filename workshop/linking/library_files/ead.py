"""The names in an EAD finding aid. A number goes into `source="GND" authfilenumber="…"`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from workshop.linking.library_files.names import NameInFile, Slot, at_the_latest, marked_number, text_of
from workshop.records.record import GND_URI
from workshop.tables.markup import add_to_attribute, attribute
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
GND_SOURCES = ("GND", "DE-588", "PND", "GKD", "SWD")
WROTE_OR_GOT = re.compile("verfasser|absender|adressat|empfänger|author|sender|addressee|recipient|aut$|rcp$")


def names_in_ead(path: Path) -> Iterator[NameInFile]:
    for unit in read_elements(path, UNITS):
        found_in = unit.get("id") or text_of(*_described(unit, "unitid")[:1]) or f"line {unit.line}"
        title, when = text_of(*_described(unit, "unittitle")), _dates(unit)
        for element in unit.descendants(*TYPES):
            parent = element.parent.name if element.parent else ""
            if element.name != "name" or parent in ("origination", "indexentry", "controlaccess"):
                yield _name(element, found_in)._replace(when=_when_for(element, when), note=title)


def _described(unit: Element, name: str) -> list[Element]:
    """The elements of this name in the unit's description."""
    return [element for description in unit.children("did") for element in description.descendants(name)]


def _dates(unit: Element) -> str:
    """The unit's dates, or those of the nearest unit above it that has some."""
    for level in [unit, *unit.ancestors()]:
        if dates := _described(level, "unitdate"):
            text = "; ".join(date.get("normal") or text_of(date) for date in dates)
            return re.sub(r"\b(\d{4})(\d\d)(\d\d)\b", r"\1-\2-\3", text)
    return ""


def _when_for(name: Element, when: str) -> str:
    """The date for a name. Only a writer or recipient must have been alive at the unit's date."""
    if WROTE_OR_GOT.match((name.get("role") or name.get("relator")).lower()):
        return when
    around = {ancestor.name for ancestor in name.ancestors()}
    return at_the_latest(when) if around & {"origination", "unittitle", "controlaccess", "index"} else ""


def _name(element: Element, found_in: str) -> NameInFile:
    parts = element.children("part")  # EAD3
    written, normal = ", ".join(map(text_of, parts)) or text_of(element), element.get("normal")
    key = "identifier" if parts else "authfilenumber"
    value = element.get(key)
    number = marked_number(value) or (value if element.get("source").upper() in GND_SOURCES else "")
    slot = None if value else Slot.in_tag_of(element, partial(_with_number, key))
    text = written if normal in written else normal
    return NameInFile(text, TYPES[element.name], found_in, number=number, slot=slot)


def _with_number(key: str, tag: str, number: str) -> str:
    """The tag with the number. Another source stays, and the number is then written as an address."""
    if not (source := attribute(tag, "source").strip()):
        tag, source = add_to_attribute(tag, "source", "GND"), "GND"
    return add_to_attribute(tag, key, number if source.upper() in GND_SOURCES else GND_URI + number)
