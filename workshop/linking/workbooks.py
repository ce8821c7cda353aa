"""The XLSX side of `tables`. Columns are added to the workbook itself, so other sheets and formats stay."""

import io
import re
import warnings
from collections.abc import Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from workshop.errors import WorkshopError
from workshop.linking.tables import (
    HEADER_WITHIN,
    MOST_ROWS,
    Column,
    Row,
    Table,
    check_length,
    header_among,
    no_such_column,
    plain,
)

LONGEST_CELL = 32_767


def read_workbook(path: Path, column: str, sheet: str | None) -> Table:
    content = path.read_bytes()
    sheets = _sheets(path, content)
    if sheet is not None:
        if not (named := {title: rows for title, rows in sheets.items() if plain(title) == plain(sheet)}):
            raise WorkshopError(f"{path.name} has no sheet {sheet!r}. It has: {', '.join(sheets)}.")
        sheets = named
    headers = {title: n for title, rows in sheets.items() if (n := header_among(rows, column)) is not None}
    if not headers:
        raise no_such_column(path, column, [row for rows in sheets.values() for row in rows[:HEADER_WITHIN]])
    if len(headers) > 1:
        raise WorkshopError(
            f"Several sheets have a column {column!r}: {', '.join(headers)}. Choose one with --sheet."
        )
    [(title, start)] = headers.items()
    rows = sheets[title]
    return Table(path, content, rows[:start], rows[start], rows[start + 1 :], sheet=title)


def _load(content: bytes, **options: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about features that a list of names does not need
        return load_workbook(io.BytesIO(content), **options)


def _sheets(path: Path, content: bytes) -> dict[str, list[Row]]:
    try:
        workbook = _load(content, read_only=True, data_only=True)
        sheets = {sheet.title: _rows(sheet) for sheet in workbook.worksheets}
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise WorkshopError(
            f"{path.name} is empty, damaged, locked with a password or not XLSX. Save it again as XLSX."
        ) from None
    check_length(path, max(map(len, sheets.values()), default=0))
    return sheets


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    rows = [[_text(cell) for cell in row] for row in islice(sheet.iter_rows(), MOST_ROWS + 1)]
    return _trimmed([_trimmed(row) for row in rows])


def _trimmed(items: list[Any]) -> list[Any]:
    """Cells and rows that are only formatted are no part of the table."""
    while items and not items[-1]:
        items.pop()
    return items


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        zeros = cell.number_format if re.fullmatch("0+", cell.number_format or "") else ""
        return str(int(value)).zfill(len(zeros))
    return "" if value is None else str(value)


def workbook_with(table: Table, columns: Sequence[Column]) -> bytes:
    workbook = _load(table.content, rich_text=True) if table.sheet else _new_workbook(table)
    sheet: Any = workbook[table.sheet] if table.sheet else workbook.worksheets[0]
    first, width = len(table.above) + 1, table.width
    # A formula without a result is not in `table`, and must not be written over.
    cells = sheet.iter_rows(first, first + len(table.rows), width + 1) if sheet.max_column > width else ()
    free = max((cell.column for row in cells for cell in row if cell.value is not None), default=width)
    for place, texts in columns:
        place += free - width if place >= width else 0
        _unmerge(sheet, first, place + 1)
        for line, text in enumerate(texts, first):
            _put(sheet.cell(line, place + 1), text)
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _unmerge(sheet: Any, first_row: int, column: int) -> None:
    """A cell inside a merged range cannot hold a value."""
    for merged in list(sheet.merged_cells.ranges):
        if merged.max_row >= first_row and merged.min_col <= column <= merged.max_col:
            sheet.unmerge_cells(str(merged))


def _new_workbook(table: Table) -> Workbook:
    workbook = Workbook()
    for line, row in enumerate([*table.above, table.header, *table.rows], 1):
        for place, text in enumerate(row, 1):
            _put(workbook.worksheets[0].cell(line, place), text)
    return workbook


def _put(cell: Any, text: str) -> None:
    """As text: `012274` keeps its zero and `=A1` is no formula, also when it is typed in later."""
    if len(text) > LONGEST_CELL:
        raise WorkshopError(f"Row {cell.row} has a cell that is too long for XLSX. Write to a CSV file.")
    cell.number_format = "@"
    cell.value = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", text) or None
    if text:
        cell.data_type = "s"
