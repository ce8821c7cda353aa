"""A table as rows of text, whichever kind of file it came from."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.headers import NAME, SURNAME, is_called
from workshop.linking.options import option

Item = TypeVar("Item")
Row = list[str]
Column = tuple[int, Sequence[str]]
"""A place in the row, counted from 0, and the texts for it from the header down."""

HEADER_WITHIN = 50
MOST_ROWS = 1_000_000
MOST_COLUMNS = 1000


@dataclass(frozen=True)
class Table:
    path: Path
    content: bytes
    above: list[Row]
    """A title or the like, above the header."""
    header: Row
    rows: list[Row]
    named: str | None
    """The header of the names, unless it is a usual one."""
    separator: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        if len(self.rows) >= MOST_ROWS:
            raise WorkshopError(f"{self.path.name} has more than {MOST_ROWS:,} rows. Split it.")
        if self.width > MOST_COLUMNS:
            widest = [*map(len, [self.header, *self.rows])].index(self.width)
            raise too_wide(self.path, f"Row {self.line(widest - 1)}")

    @cached_property
    def column(self) -> int:
        """Where the names are."""
        if self.named:
            return self.place(self.named)
        for usual in (SURNAME, NAME):
            if places := [place for place, cell in enumerate(self.header) if is_called(cell, usual)]:
                return self.place(self.header[places[0]])
        raise no_such_column(self.path, None, [self.header])

    @cached_property
    def width(self) -> int:
        return max(map(len, [self.header, *self.rows]))

    def line(self, row: int) -> int:
        """The number that a spreadsheet program shows beside `rows[row]`."""
        return len(self.above) + row + 2

    def place(self, column: str) -> int:
        """Where the column is. Letter case counts only if it tells two columns apart."""
        alike = [place for place, cell in enumerate(self.header) if plain(cell) == plain(column)]
        places = [place for place in alike if self.header[place] == column] or alike
        if not places:
            raise no_such_column(self.path, column, [self.header])
        if len(places) > 1:
            raise WorkshopError(f"{self.path.name} has {len(places)} columns called {column!r}. Rename one.")
        return places[0]


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def cell_at(row: Row, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def no_such_column(path: Path, column: str | None, rows: Sequence[Row]) -> WorkshopError:
    header = max(rows, key=_filled, default=[])
    found = ", ".join(repr(cell[:40]) for cell in header[:30] if cell.strip())
    if not found:
        return WorkshopError(f"{path.name} has no column {column or 'name'!r}. It is empty.")
    lacking = f"{column!r}." if column else f"called name or surname. Choose one with {option('column')}."
    return WorkshopError(
        f"{path.name} has no column {lacking} Its columns seem to be: {found}. The names need a "
        "header above them."
    )


def too_wide(path: Path, where: str) -> WorkshopError:
    return WorkshopError(
        f"{where} of {path.name} has something beyond column {MOST_COLUMNS:,}. Delete it, and save again."
    )


def header_among(rows: Sequence[Row], column: str | None) -> int | None:
    """The fullest row that names the column: a line above the table may also say `Name`."""

    def names_it(cell: str) -> bool:
        return plain(cell) == plain(column) if column else is_called(cell, NAME) or is_called(cell, SURNAME)

    naming = [n for n, row in enumerate(rows[:HEADER_WITHIN]) if any(map(names_it, filter(None, row)))]
    return max(naming, key=lambda n: _filled(rows[n]), default=None)


def on_sheet(
    path: Path, content: bytes, sheets: dict[str, list[Row]], column: str | None, sheet: str | None
) -> Table:
    """The table on the one sheet that has the column."""
    if sheet is not None:
        if not (named := {title: rows for title, rows in sheets.items() if plain(title) == plain(sheet)}):
            raise WorkshopError(f"{path.name} has no sheet {sheet!r}. It has: {', '.join(sheets)}.")
        sheets = named
    headers = {title: n for title, rows in sheets.items() if (n := header_among(rows, column)) is not None}
    if not headers:
        raise no_such_column(path, column, [row for rows in sheets.values() for row in rows[:HEADER_WITHIN]])
    if len(headers) > 1:
        raise WorkshopError(
            f"Several sheets have a column {column or 'of names'!r}: {', '.join(headers)}. "
            f"Choose one with {option('sheet')}."
        )
    [(title, start)] = headers.items()
    rows = sheets[title]
    return Table(path, content, rows[:start], rows[start], rows[start + 1 :], column, sheet=title)


def trimmed(items: list[Item]) -> list[Item]:
    """Cells and rows that are only formatted are no part of the table."""
    while items and not items[-1]:
        items.pop()
    return items


def as_text(value: object) -> str:
    """A spreadsheet's value as it would be typed."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and value % 1 == 0:
        return str(int(value))
    return "" if value is None else str(value)


def free_header(name: str, table: Table) -> str:
    """The name for an added column, with a number if the table has such a column already."""
    taken = set(map(plain, table.header))
    if name not in taken:
        return name
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    free = next(header for header in numbered if header not in taken)
    show_notice(f"The table has a column {name} already. It stays as it is, and ours is called {free}.")
    return free
