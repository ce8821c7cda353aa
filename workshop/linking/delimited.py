"""CSV and TSV files."""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.linking.tables import HEADER_WITHIN, MOST_ROWS, Column, Row, Table, header_among, no_such_column

SEPARATORS = ",;\t|"
FORMULA = re.compile(r" *[=+\-@\t\r]")
NUMBER = re.compile(r"-?\d*(?:[.,]\d+)?")


def read_delimited(path: Path, content: bytes, text: str, column: str | None) -> Table:
    tops = {separator: _top_rows(text, separator) for separator in SEPARATORS}
    headers = {sign: n for sign, top in tops.items() if (n := header_among(top, column)) is not None}
    if not headers:
        raise no_such_column(path, column, [row for top in tops.values() for row in top[:5]])
    separator = max(headers, key=lambda sign: len(tops[sign][headers[sign]]))
    start = headers[separator]
    # In a file of one column, the comma in `Keller, Gottfried` separates nothing.
    one_column = len(tops[separator][start]) == 1
    spaced = not one_column and all(cell[:1] == " " for cell in _top_rows(text, separator, False)[start][1:])
    rows = _all_rows(path, text.rstrip("\r\n"), "\x1f" if one_column else separator, spaced, start)
    return Table(path, content, rows[:start], rows[start], rows[start + 1 :], column, separator)


def _top_rows(text: str, separator: str, spaced: bool = True) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced)
    with suppress(csv.Error):  # `_all_rows` reports it
        rows.extend(islice(reader, HEADER_WITHIN))
    return rows


def _all_rows(path: Path, text: str, separator: str, spaced: bool, start: int) -> list[Row]:
    rows, fault = _quoted_rows(text, separator, spaced)
    broken = [n for n, row in enumerate(rows) if any("\n" in cell or "\r" in cell for cell in row)]
    if separator == "\t" and (fault or broken) and (lines := _plain_rows(text, start)):
        return lines
    if fault:
        raise WorkshopError(
            f"Row {len(rows) + 1} of {path.name} cannot be read ({fault}). Look for a stray quotation mark."
        )
    for n in broken:
        if any(_between_ditto_marks(cell, separator) for cell in rows[n]):
            raise WorkshopError(
                f"Row {n + 1} of {path.name} has a lone quotation mark, which joins it to the next row. "
                "If it is a ditto mark, write the value out, or save the table as XLSX."
            )
    return rows


def _quoted_rows(text: str, separator: str, spaced: bool) -> tuple[list[Row], csv.Error | None]:
    rows: list[Row] = []
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    try:
        rows.extend(islice(reader, MOST_ROWS + 1))
    except csv.Error as error:
        return rows, error
    return rows, None


def _plain_rows(text: str, start: int) -> list[Row]:
    """If every line is a whole row, the quotation marks in a TSV file are data."""
    lines = [line.split("\t") if line else [] for line in re.split(r"\r\n?|\n", text)]
    return lines if len({len(row) for row in lines[start:] if row}) == 1 else []


def _between_ditto_marks(cell: str, separator: str) -> bool:
    """Two ditto marks in one column enclose the end of a row and the beginning of another."""
    edges = separator + "\r\n"
    return bool(re.search(r"[\r\n]", cell)) and separator in cell and cell[0] in edges and cell[-1] in edges


def text_with(table: Table, columns: Sequence[Column], suffix: str) -> bytes:
    """A workbook's text that begins like a formula is marked as text, and so is ours."""
    width = max(table.width, *(place + 1 for place, _ in columns))
    kept = [*table.above, *(row + [""] * (width - len(row)) for row in [table.header, *table.rows])]
    rows = (
        [[cell if NUMBER.fullmatch(cell) else _inert(cell) for cell in row] for row in kept]
        if table.sheet
        else kept
    )
    for place, texts in columns:
        for row, text in zip(rows[len(table.above) :], texts, strict=True):
            row[place] = _inert(text)
    return _encoded(table, rows, suffix)


def _inert(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def _encoded(table: Table, rows: list[Row], suffix: str) -> bytes:
    """With the input's separator. Excel reads UTF-8 only after a byte-order mark."""
    separator = table.separator or ","
    if suffix == ".tsv":
        separator = "\t"
    elif suffix != table.path.suffix.lower():
        separator = separator.replace("\t", ",")
    if rows[0] and re.fullmatch("sep=.?", rows[0][0]):  # Excel's own line, which must match what follows
        rows = [["sep=", ""], *rows[1:]]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    as_utf8 = table.content.decode("utf-8", "replace")
    unmarked_utf8 = not table.sheet and not re.search("[\ufeff\ufffd\0]", as_utf8)
    return text.getvalue().encode("utf-8" if unmarked_utf8 else "utf-8-sig")
