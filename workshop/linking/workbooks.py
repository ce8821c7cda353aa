"""XLSX files. Columns are added to the workbook itself, so other sheets and formats stay."""

import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn

from workshop.errors import WorkshopError
from workshop.linking.tables import MOST_ROWS, Column, Row, Table, as_text, trimmed

LONGEST_CELL = 32_767
MOST_UNPACKED = 2**30


def _load(content: bytes, **options: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about features that a list of names does not need
        return load_workbook(io.BytesIO(content), **options)


def read_sheets(path: Path, content: bytes) -> dict[str, list[Row]]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) < MOST_UNPACKED:
            workbook = _load(content, read_only=True, data_only=True)
            return {sheet.title: _rows(sheet) for sheet in workbook.worksheets}
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise WorkshopError(
            f"{path.name} is empty, damaged, locked with a password or not XLSX. Save it again as XLSX."
        ) from None
    raise WorkshopError(f"{path.name} unpacks to more than 1 GB. Split it.")


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return trimmed([_texts(row) for row in islice(sheet.iter_rows(), MOST_ROWS + 1)])


def _texts(cells: Sequence[Any]) -> Row:
    filled = [cell for cell in cells if cell.value is not None]
    return trimmed([_text(cell) for cell in cells[: filled[-1].column]]) if filled else []


def _text(cell: Any) -> str:
    text = as_text(cell.value)
    padded = isinstance(cell.value, int | float) and re.fullmatch("0+", cell.number_format or "")
    return text.zfill(len(cell.number_format)) if padded and re.fullmatch(r"-?\d+", text) else text


def workbook_with(table: Table, columns: Sequence[Column]) -> bytes:
    own = table.path.suffix.lower() in (".xlsx", ".xlsm")
    workbook = _load(table.content, rich_text=True) if own else _new_workbook(table)
    sheet: Any = workbook[table.sheet] if own else workbook.worksheets[0]
    first = len(table.above) + 1
    lines = range(first, first + len(table.rows) + 1)
    shift = _last_column(sheet, lines, table.width) - table.width
    places = [place + 1 + (shift if place >= table.width else 0) for place, _ in columns]
    for place, (_, texts) in zip(places, columns, strict=True):
        _unmerge(sheet, first, place)
        for line, text in zip(lines, texts, strict=True):
            _put(sheet.cell(line, place), text)
    _widen_filters(sheet, CellRange(None, table.column + 1, first, max(places), lines[-1]))
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _last_column(sheet: Any, lines: range, width: int) -> int:
    """A formula without a result is not in the table, and must not be written over."""
    cells = sheet._cells.values()  # `iter_rows` would make every cell up to the last coloured one
    return max([width, *(cell.column for cell in cells if cell.value is not None and cell.row in lines)])


def _widen_filters(sheet: Any, ours: CellRange) -> None:
    """Sorting by a filter moves only the cells that it covers. `ours` runs from the names to our end."""
    if sheet.auto_filter.ref and not ours.isdisjoint(covered := _range(sheet.auto_filter.ref)):
        sheet.auto_filter.ref = covered.union(ours).coord if covered.min_col <= ours.min_col else None
    touched = [one for one in sheet.tables.values() if not ours.isdisjoint(_range(one.ref))]
    for one in touched:
        covered = _range(one.ref)
        if len(touched) > 1 or covered.min_row != ours.min_row or covered.min_col > ours.min_col:
            one.autoFilter = None  # it cannot grow over our columns, so it must not sort
        elif covered.max_col < ours.max_col:
            _widen_table(sheet, one, covered, ours.max_col)


def _range(reference: str) -> CellRange:
    """A filter on whole columns has no row numbers."""
    return CellRange(re.sub(r"^([A-Z]+):([A-Z]+)$", r"\g<1>1:\g<2>1048576", reference.replace("$", "")))


def _widen_table(sheet: Any, table: Any, covered: CellRange, last: int) -> None:
    """What Excel calls a table: each of its columns needs a header, and an entry with the same name."""
    for place in range(covered.max_col + 1, last + 1):
        cell = sheet.cell(covered.min_row, place)
        _put(cell, as_text(cell.value) or f"column_{place}")
        id = 1 + max(column.id for column in table.tableColumns)
        table.tableColumns.append(TableColumn(id=id, name=cell.value))
    for part in [table] if table.autoFilter is None else [table, table.autoFilter]:
        widened = _range(part.ref)
        widened.max_col = last
        part.ref = widened.coord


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
