"""A copy of a table, with added columns for proposals and for a person's decisions on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.files import write_file
from workshop.tables.reading import read_table
from workshop.tables.table import Column, NoSuchColumn, Table, cell_at
from workshop.tables.writing import with_columns


@dataclass(frozen=True)
class WorkingCopy:
    """A table, the cells that are added to its rows, and the file in which both are saved."""

    table: Table
    path: Path
    headers: Sequence[str]  # of the added columns
    rows: list[dict[str, str]]  # the added cells of each row, by their headers

    def cells(self, header: str) -> list[str]:
        """The cells of one of the table's own columns."""
        place = self.table.place(header)
        return [cell_at(row, place) for row in self.table.rows]

    def save(self) -> None:
        places = [self.table.place(header) if self.table.has(header) else None for header in self.headers]
        cells = [[row[header] for row in self.rows] for header in self.headers]
        columns = list(map(Column, self.headers, cells, places))
        write_file(self.path, with_columns(self.table, columns, self.path))


def open_copy(path: Path, headers: Sequence[str]) -> WorkingCopy:
    """Read a copy that was saved. The last of the headers must be one that only such a copy has."""
    table = read_table(path, headers[-1])
    places = {header: table.place(header) for header in headers}
    rows = [{header: cell_at(row, place) for header, place in places.items()} for row in table.rows]
    return WorkingCopy(table, path, headers, rows)


def copy_of(table: Table, out: Path, headers: Sequence[str], decisions: Sequence[str]) -> WorkingCopy:
    """A copy for `out`. Each row keeps the added cells that it has there, wherever it now stands.

    `decisions` are the headers of the cells that a person filled in, and that must never be lost.
    """
    if taken := [header for header in headers if table.has(header)]:
        raise WorkshopError(f"{table.path.name} has a column {taken[0]!r} already. Rename or delete it.")
    earlier = _earlier_rows(table, out, headers) if out.is_file() and out.stat().st_size else {}
    rows = []
    for key in _keys(table, range(table.width)):
        rows.append(earlier[key].pop(0) if earlier.get(key) else dict.fromkeys(headers, ""))
    if any(row[header] for unused in earlier.values() for row in unused for header in decisions):
        lacks = f"on rows that {table.path.name} lacks or has in another form"
        raise WorkshopError(f"{out.name} holds your decisions {lacks}. Choose another output.")
    return WorkingCopy(table, out, headers, rows)


def _earlier_rows(table: Table, out: Path, headers: Sequence[str]) -> dict[str, list[dict[str, str]]]:
    """The added cells of the rows in `out`, under each row's key."""
    other_work = WorkshopError(f"{out.name} holds other work, which would be lost. Choose another output.")
    try:
        earlier = open_copy(out, headers)
    except NoSuchColumn:
        raise other_work from None
    added = set(map(earlier.table.place, headers))
    original = [place for place in range(earlier.table.width) if place not in added]
    if len(original) > table.width:
        raise other_work
    rows = defaultdict(list)
    for key, row in zip(_keys(earlier.table, original), earlier.rows, strict=True):
        rows[key].append(row)
    return rows


def _keys(table: Table, places: Sequence[int]) -> list[str]:
    """A key for each row: its cells at these places, without the apostrophe that CSV output may add."""
    return ["\t".join(cell_at(row, place).lstrip("'") for place in places) for row in table.rows]
