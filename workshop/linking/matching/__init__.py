"""Finding the GND record that a name means: `read_entry`, then `assess`."""

from dataclasses import replace

from workshop.linking import cells, entries
from workshop.linking.assessment import NAME_ALONE, Assessment, Status, assess, sentence
from workshop.linking.cells import clean, names_in
from workshop.linking.entries import LONGEST_NAME, Entry
from workshop.linking.numbers import Numbered, by_number
from workshop.linking.ranking import Candidate, compare, heading
from workshop.linking.search import Search

__all__ = [
    "LONGEST_NAME",
    "NAME_ALONE",
    "Assessment",
    "Candidate",
    "Entry",
    "Numbered",
    "Search",
    "Status",
    "assess",
    "by_number",
    "clean",
    "compare",
    "date_groups",
    "heading",
    "is_placeholder",
    "names_in",
    "read_entry",
    "sentence",
    "split_values",
]


def read_entry(
    text: str,
    type: str = "Person",
    *,
    birth: str = "",
    death: str = "",
    dates: str = "",
    occupation: str = "",
    when: tuple[str, ...] = (),
) -> Entry:
    entry = entries.read_entry(text, type).at(when)
    if entry.type != "Person":
        return entry
    entry = entry.with_dates(clean(birth), "birth").with_dates(clean(death), "death")
    entry = entry.with_dates(clean(dates), None)
    return replace(entry, occupation=f"{entry.occupation} {clean(occupation)}".strip())


def date_groups(entry: Entry, search: Search) -> list[tuple[str, ...]]:
    return [entry.when]


def is_placeholder(text: str) -> bool:
    return entries.letters(text) in entries.PLACEHOLDERS


def split_values(text: str) -> list[str]:
    return cells.BETWEEN_NAMES.split(text)[::2]
