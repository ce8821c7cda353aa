"""A table as rows of text, whichever kind of file it came from.

A *line* is the number that a spreadsheet program shows beside a row. A *place* is a column, counted from 0.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from workshop.errors import WorkshopError

Row = list[str]


class NoSuchColumn(WorkshopError):
    """No header has the expected column, or several rows could be the header."""


class SeveralSheets(WorkshopError):
    """A sheet must be named: several have the expected column, or only a hidden one has."""


class Column(NamedTuple):
    """A column to add, with a cell for each row. With a `place`, it replaces the column that is there."""

    header: str
    cells: Sequence[str]
    place: int | None = None


@dataclass
class Table:
    """A header and the rows below it, with what is needed to write them again."""

    path: Path
    header: Row
    rows: list[Row]
    above: list[Row] = field(default_factory=list)  # a title or the like
    lines: Sequence[int] = ()  # the line of the header, and then that of each row
    width: int = 0  # merged cells can make a table wider than any of its rows
    separator: str = ""
    encoding: str = "utf-8-sig"  # for a CSV output
    sheet: str = ""
    other_sheets: Sequence[str] = ()
    hidden_lines: set[int] = field(default_factory=set)
    hidden_places: set[int] = field(default_factory=set)
    xlsx: bytes = field(default=b"", repr=False)  # the whole file, if it is an XLSX file

    def __post_init__(self) -> None:
        self.lines = self.lines or range(self.header_line, self.header_line + len(self.rows) + 1)
        self.width = max(self.width, len(self.header), max(map(len, self.rows), default=0))

    @property
    def header_line(self) -> int:
        return len(self.above) + 1

    def line(self, row: int) -> int:
        """The number that a spreadsheet program shows beside `rows[row]`."""
        return self.lines[row + 1]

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


def no_such_column(path: Path, wanted: str, rows: Iterable[Row]) -> NoSuchColumn:
    """An error that lists the cells of the fullest row, which is probably the header."""
    fullest = max(rows, key=lambda row: len(filled(row)), default=[])
    listed = ", ".join(repr(fullest[place][:40]) for place in filled(fullest)[:30])
    advice = f"Its columns seem to be: {listed}." if listed else "Its first rows are empty."
    return NoSuchColumn(f"{path.name} has no {wanted}. {advice}")


def plain(text: str) -> str:
    """The text without differences of letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def cell_at(row: Row, place: int | None) -> str:
    """The cell's text without spaces around it, or "" if the row has no such cell."""
    return row[place].strip() if place is not None and place < len(row) else ""


def filled(row: Row) -> list[int]:
    """The places of the cells that hold something."""
    return [place for place, cell in enumerate(row) if cell.strip()]


class ShownText(str):
    """The text that a cell shows, together with the different value that the file stores."""

    __slots__ = ("stored",)
    stored: str


def shown(text: str, stored: str) -> str:
    """A cell that shows `text`, and remembers what the file stores."""
    if text == stored:
        return text
    cell = ShownText(text)
    cell.stored = stored
    return cell


def stored(cell: str) -> str:
    """What the file stores: `0.5` for `50%`, and nothing in the lower rows of a merged cell."""
    return cell.stored if isinstance(cell, ShownText) else cell
