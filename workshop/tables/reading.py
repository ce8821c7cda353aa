"""From a file to a table: the kind of file, the sheet, the header and the rows."""

import io
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables.delimited import text_sheet
from workshop.tables.header import Expected, expected_places, find_header, guess_header
from workshop.tables.ods import ods_sheets
from workshop.tables.sheet import MOST_COLUMNS, Area, Sheet, put, reporting_damage
from workshop.tables.table import Row, SeveralSheets, Table, cell_at, no_such_column, plain, shown, stored
from workshop.tables.xls import xls_sheets
from workshop.tables.xlsx_reading import xlsx_sheets

MOST_MEGABYTES = 200
MOST_UNPACKED_BYTES = 2**30
LONGEST_GAP = 20  # a longer run of empty rows is left out of a table's rows
OTHER_FORMATS = {
    r"\s*<(?s:.*?)(?:MARC21/slim|<(?:\w+:)?(?:leader|datafield)\b)": "MARCXML",
    r"(?i)\s*<(?:!doctype html|html|table)\b": "a web page (HTML)",
    r"\s*<(?:\?xml|!--|[\w:]+(?:\s+[\w:]+=|>\s*<))": "XML",
    r"\d{5}[a-z ]{3}[a-z ]{2}22\d{5}": "MARC (ISO 2709)",
    r"\s*(?:\[\s*)?\{\s*\"": "JSON",
    r"%PDF": "a PDF",
    r"(?s).?(?:\x00.){4}": "binary, or UTF-16 without a byte-order mark",
}


def read_table(path: Path, expected: Expected, sheet: str | None = None) -> Table:
    """The table whose header has the expected column. `sheet` is needed only if several sheets have it."""
    with reporting_damage(path):
        sheets = _sheets(path, expected)
        named = [each for each in sheets if not sheet or plain(each.title) in ("", plain(sheet))]
        if sheet and not named:
            raise WorkshopError(f"{path.name} has no sheet {sheet!r}. It has: {_titles(sheets)}.")
        return _table(_sheet_with(expected, path, named), sheets, expected)


def read_tables(path: Path) -> list[Table]:
    """A table for each visible sheet that holds something. Its header is `[]` unless one is evident."""
    with reporting_damage(path):
        sheets = _sheets(path, None)
        tables = [_table(sheet, sheets, None) for sheet in sheets if not sheet.hidden]
    return [table for table in tables if table.rows]


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise WorkshopError(f"There is no file {path}.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise WorkshopError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise WorkshopError(f"{path} cannot be read ({error.strerror}). If it is open, close it.") from None


def _sheets(path: Path, expected: Expected | None) -> Sequence[Sheet]:
    """The file's sheets. Its first bytes tell the format, since exports often have the wrong suffix."""
    content = _read_bytes(path)
    if content.startswith(b"PK\x03\x04"):  # XLSX and ODS files are ZIP archives of XML parts
        archive = ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise WorkshopError(f"{path.name} unpacks to more than 1 GB. Split it.")
        if "content.xml" in archive.namelist():
            return ods_sheets(path, archive.read("content.xml"))
        return xlsx_sheets(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return xls_sheets(path, content)
    opening = decoded(content[:20_000])
    for pattern, kind in OTHER_FORMATS.items():
        if re.match(pattern, opening):
            raise WorkshopError(f"{path.name} is {kind}, not a table. Export it to CSV or XLSX.")
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        raise ValueError("The file is no ZIP archive.")
    return [text_sheet(path, content, expected)]


def _sheet_with(expected: Expected, path: Path, sheets: Sequence[Sheet]) -> Sheet:
    """The one sheet that has the expected column."""
    column = "column with a usual header" if callable(expected) else f"column {expected!r}"
    fitting = [sheet for sheet in sheets if any(expected_places(row, expected) for row in sheet.top)]
    visible = [sheet for sheet in fitting if not sheet.hidden or len(sheets) == 1]
    if len(visible) == 1:
        return visible[0]
    if visible:
        raise SeveralSheets(f"Several sheets of {path.name} have a {column}: {_titles(visible)}.")
    if fitting:
        raise SeveralSheets(f"Only a hidden sheet of {path.name} has a {column}: {_titles(fitting)}.")
    if any(any(sheet.top) or sheet.read() for sheet in sheets):
        raise no_such_column(path, column, [row for sheet in sheets for row in sheet.top])
    raise WorkshopError(f"The table in {path.name} is empty.")


def _titles(sheets: Sequence[Sheet]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _table(sheet: Sheet, sheets: Sequence[Sheet], expected: Expected | None) -> Table:
    """The sheet as a table: its header, the rows below it and the rows above it."""
    header_line = find_header(sheet.path, sheet.top, expected) if expected else guess_header(sheet.top)
    rows = sheet.read()
    merged = [area for area in sheet.merged if area.bottom >= header_line]
    _repeat_merged(rows, merged)
    # A header has two or three rows if its cells are merged downward. The lowest one names the columns.
    bottoms = [area.bottom for area in merged if area.top == header_line and area.bottom <= header_line + 2]
    if bottoms and (not expected or expected_places(rows.get(max(bottoms), []), expected)):
        header_line = max(bottoms)
    lines = _lines_from(header_line, rows)
    header, *body = (rows.get(line, []) for line in lines)
    for place in expected_places(header, expected):
        if sheet.uncalculated.get(place, 0) > header_line:
            raise WorkshopError(
                f"Row {sheet.uncalculated[place]} of {sheet.path.name} has a formula that was never "
                "calculated. Open the file in a spreadsheet program, and save it."
            )
    widths = [area.right + 1 for area in merged if area.top <= lines[-1] and area.right < MOST_COLUMNS]
    widths += [len(row) for line, row in rows.items() if line > lines[-1]]  # formulas that show nothing
    return Table(
        sheet.path,
        header,
        body,
        above=[rows.get(line, []) for line in range(1, header_line)],
        lines=lines,
        width=max(widths, default=0),
        separator=sheet.separator,
        encoding=sheet.encoding,
        sheet=sheet.title,
        other_sheets=[other.title for other in sheets if other is not sheet],
        hidden_lines=sheet.hidden_lines,
        hidden_places=sheet.hidden_places,
        xlsx=sheet.xlsx,
    )


def _repeat_merged(rows: dict[int, Row], merged: list[Area]) -> None:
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


def _lines_from(header_line: int, rows: dict[int, Row]) -> list[int]:
    """The lines from the header to the last row with text, without the long gaps."""
    lines = [header_line]
    for line in sorted(line for line, row in rows.items() if line > header_line and any(row)):
        if 1 < line - lines[-1] <= LONGEST_GAP + 1:
            lines.extend(range(lines[-1] + 1, line))
        lines.append(line)
    return lines
