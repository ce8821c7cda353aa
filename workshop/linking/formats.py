"""Reading and writing a table, by the kind of its file."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.linking.delimited import read_delimited, text_with
from workshop.linking.tables import MOST_COLUMNS, Column, Row, Table, as_text, on_sheet, too_wide, trimmed

MOST_MEGABYTES = 200
OUTPUT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
NO_TABLES = {
    r"\s*<(?s:.*?)(?:MARC21/slim|<(?:\w+:)?(?:leader|datafield)\b)": "MARCXML",
    r"(?i)\s*<(?:!doctype html|html|table)\b": "a web page (HTML)",
    r"\s*<(?:\?xml|!--|[\w:]+(?:\s+[\w:]+=|>\s*<))": "XML",
    r"\d{5}[a-z ]{3}[a-z ]{2}22\d{5}": "MARC (ISO 2709)",
    r"\s*(?:\[\s*)?\{\s*\"": "JSON",
    r"%PDF": "a PDF",
    r"PK\x03\x04": "a workbook or another packed file under a wrong name",
}


def read_table(path: Path, column: str | None, sheet: str | None = None) -> Table:
    """The table whose header names `column`, or has a usual header for names."""
    if not path.is_file():
        raise WorkshopError(f"There is no file {path}.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise WorkshopError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it.")
    content, suffix = path.read_bytes(), path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        from workshop.linking.workbooks import read_sheets

        return on_sheet(path, content, read_sheets(path, content), column, sheet)
    if suffix in (".ods", ".xls"):
        return on_sheet(path, content, _other_sheets(path, content), column, sheet)
    text = decoded(content) if content else ""
    _refuse_other_formats(path, text[:5000])
    return read_delimited(path, content, text, column)


def _other_sheets(path: Path, content: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
        }
    except CalamineError:
        _refuse_other_formats(path, decoded(content[:5000]).removeprefix("PK") if content else "")
        raise WorkshopError(
            f"{path.name} is empty, damaged or locked with a password. Save it again as XLSX."
        ) from None
    return {name: _rows(path, sheet) for name, sheet in sheets.items()}


def _rows(path: Path, sheet: Any) -> list[Row]:
    if sheet.width > MOST_COLUMNS:
        raise too_wide(path, f"The sheet {sheet.name!r}")
    return trimmed([trimmed([*map(as_text, row)]) for row in sheet.to_python(skip_empty_area=False)])


def _refuse_other_formats(path: Path, opening: str) -> None:
    for pattern, kind in NO_TABLES.items():
        if re.match(pattern, opening):
            raise WorkshopError(
                f"{path.name} is {kind}, not a table that can be read. Export the names to CSV or XLSX, "
                "with a header above them."
            )


def output_path(source: Path, out: str | Path | None, ending: str) -> Path:
    """Unless it is named, the output lies beside the input: `names-linked.csv`."""
    suffix = source.suffix.lower() if source.suffix.lower() in OUTPUT_SUFFIXES else ".xlsx"
    path = Path(out).expanduser() if out else source.with_name(f"{source.stem}-{ending}{suffix}")
    if path.exists() and path.samefile(source):
        raise WorkshopError(f"{path} is the input, which is never overwritten. Choose another output.")
    if path.is_dir() or path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise WorkshopError(
            f"The output must be a file that ends in .csv, .tsv or .xlsx, which {path} is not."
        )
    return path


def with_columns(table: Table, columns: Sequence[Column], out: Path) -> bytes:
    """The content for `out`: all of the table, and these columns."""
    if out.suffix.lower() == ".xlsx":
        from workshop.linking.workbooks import workbook_with

        return workbook_with(table, columns)
    return text_with(table, columns, out.suffix.lower())
