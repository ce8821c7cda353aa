"""A sheet, as the reader of each format gives it, and the limits on its size."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from workshop.errors import WorkshopError
from workshop.tables.table import Row

HEADER_WITHIN = 50
MOST_ROWS = 1_000_000
MOST_COLUMNS = 1000
MOST_CELLS = 30_000_000
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError, OverflowError)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn the many errors that a broken file can cause into one clear message."""
    try:
        yield
    except DAMAGE as error:
        raise WorkshopError(
            f"{path.name} is empty, damaged, locked with a password or not a table. Save it again as XLSX."
        ) from error


class Area(NamedTuple):
    """A rectangle of cells: its first and last line, and its first and last place."""

    top: int
    bottom: int
    left: int
    right: int

    def shares_lines_with(self, other: "Area") -> bool:
        return self.top <= other.bottom and other.top <= self.bottom


class Sheet:
    """One sheet of a file. Each format has a subclass, which defines `numbered_rows`."""

    separator, encoding, xlsx = "", "utf-8-sig", b""  # as in a Table

    def __init__(self, path: Path, title: str = "", hidden: bool = False) -> None:
        self.path, self.title, self.hidden = path, title, hidden
        self.merged: list[Area] = []
        self.hidden_lines: set[int] = set()
        self.hidden_places: set[int] = set()
        self.uncalculated: dict[int, int] = {}  # for each place, the last line with a formula but no result

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        """Each row with its line. An empty row is `[]`, or is left out."""
        raise NotImplementedError

    @cached_property
    def top(self) -> list[Row]:
        """The first rows, among which the header must be."""
        rows = dict(takewhile(lambda numbered: numbered[0] <= HEADER_WITHIN, self.numbered_rows()))
        return [rows.get(line, []) for line in range(1, max(rows, default=0) + 1)]

    def read(self) -> dict[int, Row]:
        """All rows that hold something, by their lines."""
        rows, cells = {}, 0
        for line, row in self.numbered_rows():
            if row:
                cells += len(row)
                self.check_size(line, len(row), cells)
                rows[line] = row
        return rows

    def check_size(self, line: int, width: int = 0, cells: int = 0) -> None:
        """Refuse a sheet with too many rows, columns or cells."""
        if line > MOST_ROWS + 1:
            problem = f"has something in row {line:,}, and at most {MOST_ROWS:,} rows are read"
        elif width > MOST_COLUMNS:
            problem = f"has something beyond column {MOST_COLUMNS:,}, in row {line:,}"
        elif cells > MOST_CELLS:
            problem = f"spreads over more than {MOST_CELLS:,} cells"
        else:
            return
        raise WorkshopError(f"{self.path.name} {problem}. Delete what is stray, or split the table.")


def put(row: Row, place: int, text: str) -> None:
    """Set a cell, lengthening the row if need be. To save memory, the row ends just beyond the limit."""
    place = min(place, MOST_COLUMNS)
    row.extend([""] * (place + 1 - len(row)))
    row[place] = text
