"""Writing a table with added columns, or a new one. No text becomes a formula."""

import csv
import glob
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.files import write_file
from workshop.tables.sheet import reporting_damage
from workshop.tables.table import Column, Row, Table
from workshop.tables.xlsx_adding import workbook_with
from workshop.tables.xlsx_writing import new_workbook

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
FORMULA = re.compile(r"(?!-[\d.,'’]* ?%?\Z)(?:\s*[=+\-@]| *[\t\r])")  # but not a negative number or a dash


def output_path(source: Path, out: str | Path | None, ending: str) -> Path:
    """Where the output goes. Unless it is named, it lies beside the input: `names-linked.csv`."""
    stem, suffix = f"{source.stem}-{ending}", source.suffix.lower()
    # An earlier release wrote XLSX for an XLSM file, and a job that it began goes on there.
    is_begun_as_xlsx = suffix == ".xlsm" and any(source.parent.glob(f"{glob.escape(stem)}.xlsx*"))
    if suffix not in TEXT_SUFFIXES + WORKBOOK_SUFFIXES or is_begun_as_xlsx:
        suffix = ".xlsx"
    path = Path(out).expanduser() if out else source.with_name(stem + suffix)
    refuse_overwriting(source, path)
    _checked_suffix(path, source.suffix)
    return path


def refuse_overwriting(source: Path, out: Path) -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise WorkshopError(f"{out} is the input, which is never overwritten. Choose another output.")


def _checked_suffix(out: Path, source_suffix: str = "") -> str:
    """The output's suffix, if it can be written. Only an XLSM file can become one."""
    suffix = out.suffix.lower()
    is_allowed = suffix in (*TEXT_SUFFIXES, ".xlsx") or suffix == source_suffix.lower() == ".xlsm"
    if out.is_dir() or not is_allowed:
        raise WorkshopError(f"The output must be a file that ends in .csv, .tsv or .xlsx, unlike {out}.")
    return suffix


def free_header(table: Table, name: str) -> str:
    """The header for an added column: with a number, if the table has such a column already."""
    headers = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(header for header in headers if not table.has(header))


def with_columns(table: Table, columns: Sequence[Column], out: Path) -> bytes:
    """The content for `out`: all of the table, and these columns."""
    suffix, by_place = _checked_suffix(out, table.path.suffix), _by_place(table, columns)
    if suffix in TEXT_SUFFIXES:
        return _text_with(table, by_place, suffix)
    if not table.xlsx:
        return new_workbook(table.sheet, _rows_with(table, by_place), table.header_line)
    with reporting_damage(table.path):
        return workbook_with(table, by_place, keep_macros=suffix == ".xlsm")


def write_table(out: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a new table, in the format that the suffix names."""
    _checked_suffix(out)
    write_file(out, with_columns(Table(out, list(header), [list(row) for row in rows]), [], out))


def left_behind(table: Table, out: Path) -> str:
    """A sentence on what the input has and `out` will not have. Empty if nothing is lost."""
    suffix = out.suffix.lower()
    if table.xlsx and (table.path.suffix.lower(), suffix) == (".xlsm", ".xlsx"):
        return f"{out.name} leaves the macros behind. An output that ends in .xlsm keeps them."
    if not table.sheet or (table.xlsx and suffix in WORKBOOK_SUFFIXES):
        return ""
    others = f", and the other sheets ({', '.join(table.other_sheets)})" if table.other_sheets else ""
    hidden = " Hidden rows and columns become visible." if table.hidden_lines or table.hidden_places else ""
    cure = "write to XLSX" if table.xlsx else "save the input as XLSX first, and write to XLSX"
    return (
        f"{out.name} gets the values of the sheet {table.sheet!r}, as text. It leaves behind any formulas, "
        f"formatting, comments and pictures{others}.{hidden} To keep everything, {cure}."
    )


def _by_place(table: Table, columns: Sequence[Column]) -> dict[int, Column]:
    """The columns by their places, from left to right."""
    placed, new_places = {}, count(table.width)
    for column in columns:
        if len(column.cells) != len(table.rows):
            raise ValueError(f"{column.header} has {len(column.cells)} cells for {len(table.rows)} rows.")
        if column.place is None:
            placed[next(new_places)] = column._replace(header=free_header(table, column.header))
        else:
            placed[column.place] = column
    return dict(sorted(placed.items()))


def _rows_with(table: Table, columns: dict[int, Column]) -> Iterator[tuple[int, Row]]:
    """Every row of the output with its line, from the title on."""
    yield from enumerate(table.above, 1)
    width = max([table.width, *(place + 1 for place in columns)])
    added = [chain([column.header], column.cells) for column in columns.values()]
    for line, row, *texts in zip(table.lines, [table.header, *table.rows], *added, strict=True):
        row = row + [""] * (width - len(row))
        for place, text in zip(columns, texts, strict=True):
            row[place] = text
        yield line, row


def _text_with(table: Table, columns: dict[int, Column], suffix: str) -> bytes:
    """The content of a CSV or TSV file. Cells that come from such a file stay exactly as they are."""
    separator = "\t" if suffix == ".tsv" else table.separator or ","
    if separator == "\t" and suffix not in (".tsv", table.path.suffix.lower()):
        separator = ","
    content = io.BytesIO()
    text = io.TextIOWrapper(content, table.encoding, errors="replace", newline="")
    writer, previous = csv.writer(text, delimiter=separator), 0
    safe = {place: Column(_as_text([new.header])[0], _as_text(new.cells)) for place, new in columns.items()}
    for line, row in _rows_with(table, safe):
        if not table.separator:
            row = _as_text(row)
        elif line == 1 and row and re.fullmatch("sep=.?", row[0]):  # Excel's line, which names the separator
            row = ["sep=", ""]
        if line > previous + 1:
            text.write("\r\n" * (line - previous - 1))
        writer.writerow(row)
        previous = line
    text.flush()
    return content.getvalue()


def _as_text(cells: Sequence[str]) -> Row:
    """The cells, with an apostrophe before each that begins like a formula."""
    return [cell if cell[:1].isalnum() or not FORMULA.match(cell) else f"'{cell}" for cell in cells]
