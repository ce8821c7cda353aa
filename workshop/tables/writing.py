"""Writing a table with added columns, or a new one. No text becomes a formula."""

import csv
import glob
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.files import write_file
from workshop.tables.delimited import is_utf8
from workshop.tables.sheet import DAMAGE, damaged
from workshop.tables.table import Column, Row, Table, plain
from workshop.tables.xlsx.adding import workbook_with
from workshop.tables.xlsx.new import new_workbook

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
FORMULA = re.compile(r"(?!-[\d.,'’]* ?%?\Z)(?:\s*[=+\-@]| *[\t\r])")
"""How a formula can begin. A negative number or a lone dash is none."""


def output_path(source: Path, out: str | Path | None, ending: str) -> Path:
    """Unless it is named, the output lies beside the input: `names-linked.csv`."""
    stem, suffix = f"{source.stem}-{ending}", source.suffix.lower()
    # An earlier release wrote XLSX for an XLSM file, and a job that it began goes on there.
    is_begun_as_xlsx = suffix == ".xlsm" and any(source.parent.glob(f"{glob.escape(stem)}.xlsx*"))
    if suffix not in TEXT_SUFFIXES + WORKBOOK_SUFFIXES or is_begun_as_xlsx:
        suffix = ".xlsx"
    path = Path(out).expanduser() if out else source.with_name(stem + suffix)
    if path.exists() and source.exists() and path.samefile(source):
        raise WorkshopError(f"{path} is the input, which is never overwritten. Choose another output.")
    _suffix(path, source)
    return path


def _suffix(out: Path, source: Path | None) -> str:
    allowed = [*TEXT_SUFFIXES, ".xlsx"]
    if source and source.suffix.lower() == ".xlsm":
        allowed.append(".xlsm")
    if out.is_dir() or out.suffix.lower() not in allowed:
        raise WorkshopError(
            f"The output must be a file that ends in .csv, .tsv or .xlsx, which {out} is not."
        )
    return out.suffix.lower()


def free_header(table: Table, name: str) -> str:
    """The header for an added column: with a number, if the table has such a column already."""
    taken = set(map(plain, table.header))
    headers = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(header for header in headers if plain(header) not in taken)


def with_columns(table: Table, columns: Sequence[Column], out: Path) -> bytes:
    """The content for `out`: all of the table, and these columns."""
    suffix, placed = _suffix(out, table.path), _placed(table, columns)
    if suffix in TEXT_SUFFIXES:
        return _text_with(table, placed, suffix)
    if table.is_xlsx:
        try:
            return workbook_with(table, placed, keep_macros=suffix == ".xlsm")
        except DAMAGE as error:
            raise damaged(table.path) from error
    return new_workbook(table.sheet, _rows_with(table, placed), table.header_line)


def write_table(out: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(out, list(header), [list(row) for row in rows])
    _suffix(out, None)
    write_file(out, with_columns(table, [], out))


def left_behind(table: Table, out: Path) -> str:
    """A sentence on what the input has and `out` will not have, or ""."""
    suffix = out.suffix.lower()
    if table.is_xlsx and (table.path.suffix.lower(), suffix) == (".xlsm", ".xlsx"):
        return f"{out.name} leaves the macros behind. An output that ends in .xlsm keeps them."
    if not table.sheet or (table.is_xlsx and suffix in WORKBOOK_SUFFIXES):
        return ""
    others = f", and the other sheets ({', '.join(table.other_sheets)})" if table.other_sheets else ""
    hidden = " Hidden rows and columns become visible." if table.hidden_lines or table.hidden_places else ""
    cure = "write to XLSX" if table.is_xlsx else "save the input as XLSX first, and write to XLSX"
    return (
        f"{out.name} gets the values of the sheet {table.sheet!r}, as text. It leaves behind any formulas, "
        f"formatting, comments and pictures{others}.{hidden} To keep everything, {cure}."
    )


def _placed(table: Table, columns: Sequence[Column]) -> dict[int, Column]:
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
    """Every row with its line, from the title on."""
    yield from enumerate(table.above, 1)
    width = max([table.width, *(place + 1 for place in columns)])
    texts = [chain([column.header], column.cells) for column in columns.values()]
    for (line, row), *ours in zip(table.numbered_rows(), *texts, strict=True):
        row = row + [""] * (width - len(row))
        for place, text in zip(columns, ours, strict=True):
            row[place] = text
        yield line, row


def _text_with(table: Table, columns: dict[int, Column], suffix: str) -> bytes:
    """Cells of an input CSV file stay as they are. In any other, a formula is marked as text."""
    content = io.BytesIO()
    text = io.TextIOWrapper(content, _encoding(table), errors="replace", newline="")
    writer = csv.writer(text, delimiter=_separator(table, suffix))
    marked = {place: _column_as_text(column) for place, column in columns.items()}
    previous = 0
    for line, row in _rows_with(table, marked):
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


def _column_as_text(column: Column) -> Column:
    header, *cells = _as_text([column.header, *column.cells])
    return Column(header, cells)


def _as_text(cells: Row) -> Row:
    """An apostrophe before a cell that begins like a formula marks it as text."""
    return [cell if cell[:1].isalnum() or not FORMULA.match(cell) else f"'{cell}" for cell in cells]


def _separator(table: Table, suffix: str) -> str:
    if suffix == ".tsv":
        return "\t"
    if table.separator == "\t" and suffix != table.path.suffix.lower():
        return ","
    return table.separator or ","


def _encoding(table: Table) -> str:
    """Excel reads UTF-8 only after a byte-order mark. An input without one gets none."""
    if table.separator and is_utf8(table.content) and not table.content.startswith(BOM_UTF8):
        return "utf-8"
    return "utf-8-sig"
