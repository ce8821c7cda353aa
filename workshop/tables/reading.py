"""From a file to a table: the kind of file, the sheet, the header and the rows."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZipFile

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables import ods, xls
from workshop.tables.delimited import text_sheet
from workshop.tables.header import Expected, evident_header, expected_places, find_header
from workshop.tables.sheet import DAMAGE, LONGEST_GAP, MOST_COLUMNS, Sheet, damaged, repeat_merged
from workshop.tables.table import Row, SeveralSheets, Table, no_such_column, plain
from workshop.tables.xlsx import reading as xlsx

MOST_MEGABYTES = 200
MOST_UNPACKED_BYTES = 2**30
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
    content = _content(path)
    try:
        sheets = _sheets(path, content, expected)
        chosen = _choose(path, _with_title(path, sheets, sheet) if sheet else sheets, expected)
        return _table(chosen, sheets, content, expected)
    except DAMAGE as error:
        raise damaged(path) from error


def read_tables(path: Path) -> list[Table]:
    """A table for each visible sheet that holds something. Its header is `[]` unless one is evident."""
    content = _content(path)
    try:
        sheets = _sheets(path, content, None)
        tables = [_table(sheet, sheets, content, None) for sheet in sheets if not sheet.hidden]
    except DAMAGE as error:
        raise damaged(path) from error
    return [table for table in tables if table.rows]


def _content(path: Path) -> bytes:
    if not path.is_file():
        raise WorkshopError(f"There is no file {path}.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise WorkshopError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise WorkshopError(f"{path} cannot be read ({error.strerror}). If it is open, close it.") from None


def _sheets(path: Path, content: bytes, expected: Expected | None) -> Sequence[Sheet]:
    """The format is told by the content, since exports often have the wrong suffix."""
    if content.startswith(b"PK\x03\x04"):  # XLSX and ODS files are ZIP archives of XML parts
        packed = ZipFile(io.BytesIO(content))
        if sum(part.file_size for part in packed.infolist()) > MOST_UNPACKED_BYTES:
            raise WorkshopError(f"{path.name} unpacks to more than 1 GB. Split it.")
        reader = ods if ods.CONTENT in packed.namelist() else xlsx
        return list(reader.read_sheets(path, packed))
    if content.startswith(xls.SIGNATURE):
        return xls.read_sheets(path, content)
    opening = decoded(content[:20_000])
    for pattern, kind in OTHER_FORMATS.items():
        if re.match(pattern, opening):
            raise WorkshopError(
                f"{path.name} is {kind}, not a table that can be read. Export it to CSV or XLSX."
            )
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        raise damaged(path)
    return [text_sheet(path, content, expected)]


def _with_title(path: Path, sheets: Sequence[Sheet], title: str) -> Sequence[Sheet]:
    if not sheets[0].title:
        return sheets
    if called := [sheet for sheet in sheets if plain(sheet.title) == plain(title)]:
        return called
    raise WorkshopError(f"{path.name} has no sheet {title!r}. It has: {_titles(sheets)}.")


def _choose(path: Path, sheets: Sequence[Sheet], expected: Expected) -> Sheet:
    fitting = [sheet for sheet in sheets if any(expected_places(row, expected) for row in sheet.top)]
    if fitting and len(sheets) > 1 and all(sheet.hidden for sheet in fitting):
        raise SeveralSheets(
            f"Only a hidden sheet of {path.name} has a {_described(expected)}: {_titles(fitting)}."
        )
    fitting = [sheet for sheet in fitting if not sheet.hidden] or fitting
    if not fitting and not any(any(sheet.top) or sheet.read() for sheet in sheets):
        raise WorkshopError(f"The table in {path.name} is empty.")
    if not fitting:
        raise no_such_column(path, _described(expected), [row for sheet in sheets for row in sheet.top])
    if len(fitting) > 1:
        raise SeveralSheets(
            f"Several sheets of {path.name} have a {_described(expected)}: {_titles(fitting)}."
        )
    return fitting[0]


def _described(expected: Expected) -> str:
    return "column with a usual header" if callable(expected) else f"column {expected!r}"


def _titles(sheets: Sequence[Sheet]) -> str:
    return ", ".join(sheet.title for sheet in sheets)


def _table(sheet: Sheet, sheets: Sequence[Sheet], content: bytes, expected: Expected | None) -> Table:
    index = evident_header(sheet.top) if expected is None else find_header(sheet.path, sheet.top, expected)
    start = 0 if index is None else index + 1
    rows = sheet.read()
    merged = [area for area in sheet.merged if area.bottom >= start]
    repeat_merged(rows, merged)
    start = _end_of_header(sheet, rows, start, expected)
    header = rows.get(start, [])
    _refuse_missing_results(sheet, start, expected_places(header, expected) if expected else [])
    lines = _lines(rows, start)
    ends = [area.right + 1 for area in merged if area.top <= max(lines[-1:], default=start)]
    ends += [len(row) for line, row in rows.items() if line >= start]
    return Table(
        sheet.path,
        header,
        [rows.get(line, []) for line in lines],
        above=[rows.get(line, []) for line in range(1, start)],
        lines=lines,
        separator=sheet.separator,
        sheet=sheet.title,
        other_sheets=[other.title for other in sheets if other is not sheet],
        hidden_lines=frozenset(sheet.hidden_lines),
        hidden_places=frozenset(sheet.hidden_places),
        least_width=max((end for end in ends if end <= MOST_COLUMNS), default=0),
        is_xlsx=isinstance(sheet, xlsx.XlsxSheet),
        content=content,
    )


def _end_of_header(sheet: Sheet, rows: dict[int, Row], start: int, expected: Expected | None) -> int:
    """A header has two or three rows if its cells are merged downward. The lowest names the columns."""
    bottoms = [area.bottom for area in sheet.merged if area.top == start and area.bottom <= start + 2]
    end = max(bottoms, default=start)
    return end if expected is None or expected_places(rows.get(end, []), expected) else start


def _refuse_missing_results(sheet: Sheet, start: int, places: list[int]) -> None:
    for place in places:
        if (line := sheet.without_result.get(place, 0)) > start:
            raise WorkshopError(
                f"Row {line} of {sheet.path.name} has a formula that was never calculated. "
                "Open the file in a spreadsheet program, and save it."
            )


def _lines(rows: dict[int, Row], start: int) -> list[int]:
    """The lines below the header, up to the last that has text, and without the long gaps."""
    lines: list[int] = []
    previous = start
    for line in sorted(line for line, row in rows.items() if line > start and any(row)):
        if 1 < line - previous <= LONGEST_GAP + 1:
            lines.extend(range(previous + 1, line))
        lines.append(line)
        previous = line
    return lines
