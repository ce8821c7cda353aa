"""A CSV, TSV or XLSX file as rows of text, and the same file with columns added."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from workshop.errors import WorkshopError

Row = list[str]
Column = tuple[int, Sequence[str]]
"""A place in the row, counted from 0, and the texts for it from the header down."""

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50
MOST_ROWS = 1_000_000
MOST_MEGABYTES = 200
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Table:
    path: Path
    content: bytes
    above: list[Row]
    """A title or the like, above the header."""
    header: Row
    rows: list[Row]
    separator: str = ""
    sheet: str = ""

    @property
    def width(self) -> int:
        return max(map(len, [self.header, *self.rows]))

    def line(self, row: int) -> int:
        """The number that a spreadsheet program shows beside `rows[row]`."""
        return len(self.above) + row + 2

    def place(self, column: str) -> int:
        """Where the column is. Letter case counts only if it tells two columns apart."""
        alike = [place for place, cell in enumerate(self.header) if plain(cell) == plain(column)]
        places = [place for place in alike if self.header[place] == column] or alike
        if not places:
            raise no_such_column(self.path, column, [self.header])
        if len(places) > 1:
            raise WorkshopError(f"{self.path.name} has {len(places)} columns called {column!r}. Rename one.")
        return places[0]


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def cell_at(row: Row, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def _filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def no_such_column(path: Path, column: str, rows: Sequence[Row]) -> WorkshopError:
    header = max(rows, key=_filled, default=[])
    found = ", ".join(repr(cell[:40]) for cell in header[:30] if cell.strip())
    hint = (
        f"Its columns seem to be: {found}. The names need a header above them." if found else "It is empty."
    )
    return WorkshopError(f"{path.name} has no column {column!r}. {hint}")


def header_among(rows: Sequence[Row], column: str) -> int | None:
    """The fullest row that names the column: a line above the table may also say `Name`."""
    naming = [n for n, row in enumerate(rows[:HEADER_WITHIN]) if plain(column) in map(plain, row)]
    return max(naming, key=lambda n: _filled(rows[n]), default=None)


def read_table(path: Path, column: str, sheet: str | None = None) -> Table:
    """The table whose header names `column`."""
    if not path.is_file():
        raise WorkshopError(f"There is no file {path}.")
    if path.stat().st_size > MOST_MEGABYTES * 2**20:
        raise WorkshopError(f"{path.name} is larger than {MOST_MEGABYTES} MB. Split it.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise WorkshopError(f"{path.suffix} files cannot be read. Save {path.name} as XLSX or CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        from workshop.linking.workbooks import read_workbook

        return read_workbook(path, column, sheet)
    return _read_text(path, column)


def _read_text(path: Path, column: str) -> Table:
    content = path.read_bytes()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WorkshopError(
            f'{path.name} is not UTF-8 text. In your spreadsheet program, save it as "CSV UTF-8" or as XLSX.'
        ) from None
    tops = {separator: _top_rows(text, separator) for separator in SEPARATORS}
    headers = {sign: n for sign, top in tops.items() if (n := header_among(top, column)) is not None}
    if not headers:
        raise no_such_column(path, column, [row for top in tops.values() for row in top[:5]])
    separator = max(headers, key=lambda sign: len(tops[sign][headers[sign]]))
    start = headers[separator]
    # In a file of one column, the comma in `Keller, Gottfried` separates nothing.
    one_column = len(tops[separator][start]) == 1
    spaced = not one_column and all(cell[:1] == " " for cell in _top_rows(text, separator, False)[start][1:])
    rows = _all_rows(path, text, "\x1f" if one_column else separator, spaced)
    return Table(path, content, rows[:start], rows[start], rows[start + 1 :], separator)


def _top_rows(text: str, separator: str, spaced: bool = True) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced)
    with suppress(csv.Error):  # `_all_rows` reports it
        rows.extend(islice(reader, HEADER_WITHIN))
    return rows


def _all_rows(path: Path, text: str, separator: str, spaced: bool) -> list[Row]:
    rows: list[Row] = []
    lines = io.StringIO(text.rstrip("\r\n"), newline="")
    try:
        rows.extend(
            islice(
                csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True), MOST_ROWS + 1
            )
        )
    except csv.Error as error:
        raise WorkshopError(
            f"Row {len(rows) + 1} of {path.name} cannot be read ({error}). Look for a stray quotation mark."
        ) from None
    check_length(path, len(rows))
    return rows


def check_length(path: Path, rows: int) -> None:
    if rows > MOST_ROWS:
        raise WorkshopError(f"{path.name} has more than {MOST_ROWS:,} rows. Split it.")


def with_columns(table: Table, columns: Sequence[Column], suffix: str) -> bytes:
    """The content of a file that ends in `suffix`: all of the table, and these columns."""
    if suffix == ".xlsx":
        from workshop.linking.workbooks import workbook_with

        return workbook_with(table, columns)
    width = max(table.width, *(place + 1 for place, _ in columns))
    rows = [row + [""] * (width - len(row)) for row in [table.header, *table.rows]]
    for place, texts in columns:
        for row, text in zip(rows, texts, strict=True):
            row[place] = f"'{text}" if text.lstrip(" ").startswith(FORMULA_SIGNS) else text
    return _as_text(table, [*table.above, *rows], suffix)


def _as_text(table: Table, rows: list[Row], suffix: str) -> bytes:
    """With the input's separator and byte-order mark, so that the same program opens both."""
    separator = table.separator or ","
    if suffix == ".tsv":
        separator = "\t"
    elif suffix != table.path.suffix.lower():
        separator = separator.replace("\t", ",")
    if rows[0] and re.fullmatch("sep=.?", rows[0][0]):  # Excel's own line, which must match what follows
        rows = [["sep=", ""], *rows[1:]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    marked = table.sheet or table.content.startswith("\ufeff".encode())
    return text.getvalue().encode("utf-8-sig" if marked else "utf-8")
