"""What the reader of each format gives: the rows that hold something, within the limits."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from workshop.errors import WorkshopError
from workshop.tables.table import Row, cell_at

HEADER_WITHIN = 50
MOST_ROWS = 1_000_000
MOST_COLUMNS = 1000
MOST_CELLS = 30_000_000
LONGEST_GAP = 20
"""A longer run of empty rows is not among a table's rows."""
DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ParseError, LookupError, ValueError, OverflowError)
"""The errors from a file that is cut off, locked or not what it should be."""


def damaged(path: Path) -> WorkshopError:
    return WorkshopError(
        f"{path.name} is empty, damaged, locked with a password or not a table. Save it again as XLSX."
    )


class _Shown(str):
    """The text of a cell that shows something other than it stores."""

    __slots__ = ("stored",)
    stored: str


def shown(text: str, stored: str) -> str:
    """The text, from which `stored` can get back what the file holds."""
    if text == stored:
        return text
    cell = _Shown(text)
    cell.stored = stored
    return cell


def stored(cell: str) -> str:
    """What the file holds there: `0.5` for `50%`, and nothing in the lower rows of a merged cell."""
    return cell.stored if isinstance(cell, _Shown) else cell


def put(row: Row, place: int, text: str) -> None:
    """Set a cell. One that is too far to the right makes the row just too long, which costs no memory."""
    place = min(place, MOST_COLUMNS)
    row.extend([""] * (place + 1 - len(row)))
    row[place] = text


class Area(NamedTuple):
    """A rectangle of cells: its first and last line, and its first and last place."""

    top: int
    bottom: int
    left: int
    right: int

    def overlaps(self, other: "Area") -> bool:
        share_lines = self.top <= other.bottom and other.top <= self.bottom
        return share_lines and self.left <= other.right and other.left <= self.right


def top_of(numbered_rows: Iterator[tuple[int, Row]]) -> list[Row]:
    """The rows among which the header is sought."""
    rows = dict(takewhile(lambda numbered: numbered[0] <= HEADER_WITHIN, numbered_rows))
    return [rows.get(line, []) for line in range(1, max(rows, default=0) + 1)]


class Sheet:
    """One sheet of a file. `top` reads only its first rows, and `read` all of them."""

    separator = ""

    def __init__(self, path: Path, title: str = "", hidden: bool = False) -> None:
        self.path, self.title, self.hidden = path, title, hidden
        self.merged: list[Area] = []
        self.hidden_lines: set[int] = set()
        self.hidden_places: set[int] = set()
        self.without_result: dict[int, int] = {}
        """For each place, the last line with a formula that was never calculated."""

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        """Each row with its line. An empty one is `[]`, or is left out."""
        raise NotImplementedError

    @cached_property
    def top(self) -> list[Row]:
        return top_of(self.numbered_rows())

    def read(self) -> dict[int, Row]:
        """The rows that hold something, by their lines, or a refusal."""
        rows: dict[int, Row] = {}
        cells = 0
        for line, row in self.numbered_rows():
            if row:
                cells += len(row)
                self.check_size(line, len(row), cells)
                rows[line] = row
        return rows

    def check_size(self, line: int, width: int = 0, cells: int = 0) -> None:
        if line > MOST_ROWS + 1:
            problem = f"has something in row {line:,}, and at most {MOST_ROWS:,} rows are read"
        elif width > MOST_COLUMNS:
            problem = f"has something beyond column {MOST_COLUMNS:,}, in row {line:,}"
        elif cells > MOST_CELLS:
            problem = f"spreads over more than {MOST_CELLS:,} cells"
        else:
            return
        raise WorkshopError(f"{self.path.name} {problem}. Delete what is stray, or split the table.")


def repeat_merged(rows: dict[int, Row], merged: list[Area]) -> None:
    """Put a merged cell into each of its rows. A very tall one goes only into rows that hold something."""
    used = sorted(rows)
    for area in merged:
        if not cell_at(rows.get(area.top, []), area.left):
            continue
        lines = used[bisect_right(used, area.top) : bisect_right(used, area.bottom)]
        is_tall = area.bottom - area.top > LONGEST_GAP
        for line in lines if is_tall else range(area.top + 1, area.bottom + 1):
            row = rows[line] = list(rows.get(line, []))
            covered = stored(row[area.left]) if area.left < len(row) else ""
            put(row, area.left, shown(str(rows[area.top][area.left]), covered))
