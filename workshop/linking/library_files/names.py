"""A name in a library file, and the place where its GND number goes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from workshop.tables.xml_stream import Element

MARKED_NUMBER = re.compile(r"(?:\(DE-588[abc]?\)|\bgnd[:/_-])\s*([^\s/#]+)", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""\s+([^\s=>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
TAG_NAME = re.compile(r"<[^\s/>]+")
LONGEST_NOTE = 150


class Slot(NamedTuple):
    """The bytes from `start` to `end` of the file, and a function that gives them with a number in them."""

    start: int
    end: int
    with_number: Callable[[str, str], str]


class FileName(NamedTuple):
    text: str
    type: str
    found_in: str
    """The id of its record, letter or unit."""
    dates: str = ""
    when: str = ""
    note: str = ""
    number: str = ""
    """The GND number that it has already."""
    slot: Slot | None = None
    """None if the only place for a number is taken."""


def marked_number(*values: str) -> str:
    """The first number that is marked as the GND's: `(DE-588)…`, `https://d-nb.info/gnd/…` or `gnd:…`."""
    found = MARKED_NUMBER.search(" ".join(values))
    return found[1] if found else ""


def text_of(*elements: Element) -> str:
    return " ".join(" ".join(element.text for element in elements).split())


def at_the_latest(when: str) -> str:
    """For someone whom a document only mentions: they were born by then, but may be long dead."""
    years = re.findall(r"[12]\d{3}", when)
    return f"before {int(max(years)) + 1}" if years else ""


def start_tag(element: Element, with_number: Callable[[str, str], str]) -> Slot:
    """The element up to its first child, so that no two slots overlap."""
    children = (part for part in element.content if isinstance(part, Element))
    return Slot(element.start, next((child.start for child in children), element.end), with_number)


def add_to_attribute(tag: str, name: str, value: str) -> str:
    """The start tag with the value in this attribute, after any value that is there."""
    end = TAG_NAME.match(tag).end()  # type: ignore[union-attr]
    while attribute := ATTRIBUTE.match(tag, end):
        end = attribute.end()
        if attribute[1] == name:
            gap = " " if attribute[2] or attribute[3] else ""
            return f"{tag[: end - 1]}{gap}{value}{tag[end - 1 :]}"
    return f'{tag[:end]} {name}="{value}"{tag[end:]}'
