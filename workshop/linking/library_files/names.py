"""A name in a library file, and the place where its GND number goes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from workshop.tables.xml_stream import Element

MARKED_NUMBER = re.compile(r"(?:\(DE-588[abc]?\)|\bgnd[:/_-])\s*([^\s/#]+)", re.IGNORECASE)


class Slot(NamedTuple):
    """Where a number goes: a stretch of the file's bytes, and the function that adds a number to it."""

    start: int
    end: int
    with_number: Callable[[str, str], str]

    @staticmethod
    def in_tag_of(element: Element, with_number: Callable[[str, str], str]) -> "Slot":
        """The slot from the element's start to its first child, so that no two slots overlap."""
        children = (part for part in element.content if isinstance(part, Element))
        return Slot(element.start, next((child.start for child in children), element.end), with_number)


class NameInFile(NamedTuple):
    """A name, with what the file says about it."""

    text: str
    type: str
    found_in: str  # the id of its record, letter or unit
    dates: str = ""
    when: str = ""
    note: str = ""
    number: str = ""  # the GND number that it has already
    slot: Slot | None = None  # None if the only place for a number is taken


def marked_number(*values: str) -> str:
    """The first number that is marked as the GND's: `(DE-588)…`, `https://d-nb.info/gnd/…` or `gnd:…`."""
    found = MARKED_NUMBER.search(" ".join(values))
    return found[1] if found else ""


def text_of(*elements: Element) -> str:
    """The text of the elements, with single spaces."""
    return " ".join(" ".join(element.text for element in elements).split())


def at_the_latest(when: str) -> str:
    """`before 1851` for 1850. Someone whom a document mentions was born by then, but may be long dead."""
    years = re.findall(r"[12]\d{3}", when)
    return f"before {int(max(years)) + 1}" if years else ""
