"""A table as rows of text, whichever kind of file it came from.

A *line* is the number that a spreadsheet program shows beside a row. A *place* is a column, counted from 0.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from workshop.errors import WorkshopError

Row = list[str]


class NoSuchColumn(WorkshopError):
    """No header has the expected column, or several rows could be the header."""


class SeveralSheets(WorkshopError):
    """A sheet must be named: several have the expected column, or only a hidden one has."""


class Column(NamedTuple):
    """A column to add, with one cell for each of the table's rows."""

    header: str
    cells: Sequence[str]
    place: int | None = None
    """Of the column that it replaces. Without it, the column comes after the last one."""


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    rows: list[Row]
    above: list[Row] = field(default_factory=list)
    """A title or the like, above the header."""
    lines: Sequence[int] = ()
    """The line of each row. Without it, the rows follow the header without a gap."""
    separator: str = ""
    sheet: str = ""
    other_sheets: Sequence[str] = ()
    hidden_lines: frozenset[int] = frozenset()
    hidden_places: frozenset[int] = frozenset()
    least_width: int = 0
    """Merged cells and formulas can take up columns in which no row has any text."""
    is_xlsx: bool = False
    content: bytes = field(default=b"", repr=False)

    @cached_property
    def width(self) -> int:
        return max(self.least_width, len(self.header), max(map(len, self.rows), default=0))

    @property
    def header_line(self) -> int:
        return len(self.above) + 1

    def line(self, row: int) -> int:
        """The number that a spreadsheet program shows beside `rows[row]`."""
        return self.lines[row] if self.lines else self.header_line + 1 + row

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        """The header and the rows, each with its line."""
        yield self.header_line, self.header
        for number, row in enumerate(self.rows):
            yield self.line(number), row

    def has(self, column: str) -> bool:
        return plain(column) in map(plain, self.header)

    def place(self, column: str) -> int:
        """Where the column is. Letter case counts only if it tells two columns apart."""
        alike = [place for place, cell in enumerate(self.header) if plain(cell) == plain(column)]
        places = [place for place in alike if self.header[place] == column] or alike
        if not places:
            raise no_such_column(self.path, f"column {column!r}", [self.header])
        if len(places) > 1:
            raise WorkshopError(f"{self.path.name} has {len(places)} columns called {column!r}. Rename one.")
        return places[0]


def plain(text: str) -> str:
    """The text without differences of letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def cell_at(row: Row, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def filled(row: Row) -> list[int]:
    """The places of the cells that hold something."""
    return [place for place, cell in enumerate(row) if cell.strip()]


def no_such_column(path: Path, wanted: str, rows: Iterable[Row]) -> NoSuchColumn:
    fullest = max(rows, key=lambda row: len(filled(row)), default=[])
    found = ", ".join(repr(fullest[place][:40]) for place in filled(fullest)[:30])
    instead = f"Its columns seem to be: {found}." if found else "Its first rows are empty."
    return NoSuchColumn(f"{path.name} has no {wanted}. {instead}")
