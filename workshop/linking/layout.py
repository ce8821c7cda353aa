"""Which column of a table holds what, and the entries that its rows give."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workshop.linking import cells
from workshop.linking.entries import LONGEST_NAME, Entry, letters, read_entry
from workshop.linking.headers import FORENAME, NAME, SURNAME, TYPE, TYPE_NAMES, USUAL_HEADERS, is_called
from workshop.linking.tables import Item, Row, Table, cell_at
from workshop.records.dates import Event
from workshop.records.names import key, words_of
from workshop.records.record import ALL_TYPES
from workshop.sources.arguments import one_of

EVENTS: dict[str, Event | None] = {"birth": "birth", "death": "death", "dates": None}
MOST_NAMES = 100
NOT_WHOSE = "The row's {} column was not used, as it does not say whom it means."


class Mention(NamedTuple):
    """One name in one row."""

    row: int
    text: str
    part: int = 0
    parts: int = 1
    """How many names the cell holds."""


@dataclass(frozen=True)
class Layout:
    table: Table
    type: str
    """Of the rows that state none."""
    details: Mapping[str, int]
    """Where birth, death, dates and occupation are."""
    surname: int
    """Or the whole name."""
    forename: int | None = None
    type_place: int | None = None

    def described(self) -> str:
        places = {"forenames": self.forename, "types": self.type_place, **self.details}
        if self.forename is not None or not self.table.named:
            places = {"names" if self.forename is None else "surnames": self.surname, **places}
        used = {what: place for what, place in places.items() if place is not None}
        listed = ", ".join(
            f"{what} from {self.table.header[place].strip()!r}" for what, place in used.items()
        )
        return f"Reading {listed}." if listed else ""

    def names(self, mentions: Sequence[Mention]) -> list[str]:
        """One text for each row."""
        return ["; ".join(one.text for one in row) for row in by_row(mentions, mentions)]

    def mentions(self) -> Iterator[Mention]:
        for row, values in enumerate(self.table.rows):
            names = self._names(values)
            for part, text in enumerate(names):
                yield Mention(row, text, part, len(names))

    def _names(self, row: Row) -> list[str]:
        cell, type = cell_at(row, self.surname), self._type(row) or self.type
        if len(cell) > MOST_NAMES * LONGEST_NAME:
            return [cell]
        if type == "Person" and (forenames := cell_at(row, self.forename)):
            pairs = [cells.BETWEEN_NAMES.split(cells.clean(text))[::2] for text in (cell, forenames)]
            evenly = len(pairs[0]) == len(pairs[1])
            return list(map(_whole_name, *pairs)) if evenly else [_whole_name(cell, forenames)]
        names = cells.names_in(cells.clean(cell), type)
        return names if 1 < len(names) <= MOST_NAMES else [cell]

    def _type(self, row: Row) -> str | None:
        """None if the row's own type is not understood."""
        stated = letters(cell_at(row, self.type_place))
        return TYPE_NAMES.get(stated) if stated else self.type

    def entry(self, mention: Mention) -> Entry:
        row = self.table.rows[mention.row]
        entry = read_entry(mention.text, self._type(row) or self.type)
        if not self._type(row):
            entry = entry.doubting(f"The type {cell_at(row, self.type_place)[:40]!r} was not understood.")
        for detail in self.details if entry.type == "Person" else ():
            entry = _with_detail(entry, detail, cell_at(row, self.details[detail])[:LONGEST_NAME], mention)
        if self.table.separator and any(cell.strip() for cell in row[len(self.table.header) :]):
            sign = self.table.separator
            return entry.doubting(
                f"The row has more cells than the header: does a {sign!r} lack quotation marks?"
            )
        return entry


def _whole_name(surname: str, forenames: str) -> str:
    """Either column may hold the whole name already."""
    ours, theirs = (set(map(key, words_of(text))) for text in (surname, forenames))
    if theirs < ours and ("," in surname or " " in surname):
        return surname
    return forenames if ours < theirs and (not ours or " " in forenames) else f"{surname}, {forenames}"


def _with_detail(entry: Entry, detail: str, cell: str, mention: Mention) -> Entry:
    if not cell:
        return entry
    text = cells.clean(cell)
    if mention.parts > 1:
        values = cells.BETWEEN_NAMES.split(text)[::2]
        if len(values) != mention.parts:
            return replace(entry, remarks=(*entry.remarks, NOT_WHOSE.format(detail)))
        text = values[mention.part]
    if detail in EVENTS:
        return entry.with_dates(text, EVENTS[detail])
    return replace(entry, occupation=f"{entry.occupation} {text}".strip())


def find_layout(table: Table, type: str | None, named: Mapping[str, str | None]) -> Layout:
    """Each column as it is named, or else under a usual header. `""` turns one off."""

    def place(what: str, usual: int | None) -> int | None:
        column = named.get(what)
        return usual if column is None else table.place(column) if column else None

    type = type and one_of(type, ALL_TYPES, "type")
    surname, forename = _name_places(table) if named.get("forename") is None else (table.column, None)
    type_place = place("type", None if type else _type_place(table))
    details = {what: place(what, _first_called(table, usual)) for what, usual in USUAL_HEADERS.items()}
    persons = (type or "Person") == "Person" or type_place is not None
    used = {what: place for what, place in details.items() if place is not None and persons}
    forename = place("forename", forename) if persons else None
    return Layout(table, type or "Person", used, surname, forename, type_place)


def _first_called(table: Table, usual: re.Pattern[str]) -> int | None:
    return next((place for place, cell in enumerate(table.header) if is_called(cell, usual)), None)


def _name_places(table: Table) -> tuple[int, int | None]:
    """`Name` holds surnames beside `Vorname`, and forenames beside `Surname`."""
    header = table.header[table.column]
    surname, forename = _first_called(table, SURNAME), _first_called(table, FORENAME)
    if is_called(header, FORENAME) or (is_called(header, NAME) and forename is None):
        return (table.column, None) if surname is None else (surname, table.column)
    if is_called(header, SURNAME):
        return table.column, _first_called(table, NAME) if forename is None else forename
    return table.column, forename if is_called(header, NAME) else None


def _type_place(table: Table) -> int | None:
    """A column called `Typ` may as well hold `Brief` and `Postkarte`."""
    for place in (place for place, cell in enumerate(table.header) if is_called(cell, TYPE)):
        stated = [letters(text) for row in table.rows if (text := cell_at(row, place))]
        if 2 * sum(text in TYPE_NAMES for text in stated) > len(stated):
            return place
    return None


def by_row(mentions: Sequence[Mention], values: Sequence[Item]) -> list[Sequence[Item]]:
    """One value for each mention, gathered by the table's rows."""
    return [values[n : n + one.parts] for n, one in enumerate(mentions) if not one.part]
