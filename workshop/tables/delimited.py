"""Reading CSV and TSV files. A stray quotation mark that would join two rows is an error."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables.header import Expected, expected_places
from workshop.tables.sheet import HEADER_WITHIN, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Sheet
from workshop.tables.table import Row, filled, shown

SEPARATORS = ",;\t|"
MOST_TOP_LINES = 5000
ENOUGH_PROPER_ROWS = 20  # with so many well-quoted rows of several lines, a program wrote the file
LINE_BREAK = re.compile(r"\r\n?|\n")
NEEDED_QUOTES = re.compile(rb'""|(?:^|\t)"[^"\t\n]*[,;][^"\t\n]*"', re.MULTILINE)
WRONG_LETTER = re.compile("[\ufffdŸŠŽ](?:(?<=\ufffd)|(?<=[A-Za-z].)[a-z])")
"""What becomes of `ü` and `é` when a file from DOS or a Mac is read as Windows-1252: `ZŸrich`."""


def text_sheet(path: Path, content: bytes, expected: Expected | None) -> Sheet:
    """The file's one sheet, divided by the separator that fits it best."""
    text = decoded(content)
    utf8 = text.encode()
    is_windows = b"\0" not in content and utf8 != content.removeprefix(BOM_UTF8)
    if is_windows and (wrong := WRONG_LETTER.search(text)):
        raise WorkshopError(
            f"Line {len(LINE_BREAK.split(text[: wrong.start()]))} of {path.name} has a letter that is "
            "neither UTF-8 nor Windows-1252. Save the table as XLSX or as CSV UTF-8."
        )
    csv.field_size_limit(2**30)  # a cell may hold a long abstract
    sheet = _best_reading([_TextSheet(path, utf8, separator, expected) for separator in SEPARATORS])
    if utf8 == content:  # any other output gets a byte-order mark, without which Excel reads no UTF-8
        sheet.encoding = "utf-8"
    return sheet


def _best_reading(readings: list["_TextSheet"]) -> "_TextSheet":
    """The one that fits best. Names have commas, so those may divide more rows than the real separator."""
    best = max(readings, key=lambda reading: reading.fit)
    rivals = []
    for reading in readings:
        divides_header = any(len(row) > 1 for row in reading.top[best.header_index : best.header_index + 1])
        divides_many_rows = 2 * reading.fit.divided_rows > best.fit.divided_rows
        # A space after the comma is a sign too, as in `Name, Vorname;Ort`.
        signs = [divides_header, divides_many_rows, reading.fit.has_word, best.is_spaced]
        if reading.separator != "," and sum(signs) >= 3:
            rivals.append(reading)
    return max(rivals, key=lambda reading: reading.fit, default=best)


class _SeparatorFit(NamedTuple):
    """What speaks for a separator, the weightiest first."""

    has_word: bool
    """Whether a cell is the expected header."""
    divided_rows: int
    width: int


class _TextSheet(Sheet):
    """The file as it reads with one separator. `fit` says how well that separator suits it."""

    def __init__(self, path: Path, utf8: bytes, separator: str, expected: Expected | None) -> None:
        super().__init__(path)
        self.utf8, self.separator = utf8, separator
        self.top = self._first_rows(skip_spaces=True)
        self.header_index, self.fit = _likely_header(self.top, expected)
        header = self._first_rows(skip_spaces=False)[self.header_index : self.header_index + 1]
        self.width = len(self.top[self.header_index]) if self.top else 0
        self.is_spaced = self.width > 1 and all(cell.startswith(" ") for row in header for cell in row[1:])

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.utf8), "utf-8", newline="")

    def _first_rows(self, skip_spaces: bool) -> list[Row]:
        lines = islice(self._lines(), MOST_TOP_LINES)
        rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=skip_spaces)
        return list(islice(rows, HEADER_WITHIN))

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        self._check_size_quickly()
        rows, problem = self._rows_with_quoting()
        may_be_data = self.separator == "\t" and b'"' in self.utf8 and (problem or not self._uses_quoting())
        if may_be_data and (literal := self._rows_without_quoting([] if problem else rows)):
            rows = literal
        elif problem:
            raise WorkshopError(
                f"Row {len(rows) + 1} of {self.path.name} has a quotation mark that {problem}. "
                "If it is a ditto mark, write the value out, or save the table as XLSX."
            )
        for line, row in enumerate(rows, 1):
            if len(row) > MOST_COLUMNS:  # Excel adds thousands of empty cells if a whole row was formatted
                row = row[: max(filled(row), default=0) + 1]
            if any(row):
                yield line, row

    def _check_size_quickly(self) -> None:
        """Refuse too large a file by counting its line breaks and separators, which is quick."""
        line_break, separator = max(b"\n", b"\r", key=self.utf8.count), self.separator.encode()
        if self.utf8.count(line_break) > MOST_ROWS or self.utf8.count(separator) > MOST_CELLS:
            others = bytes(set(range(256)) - set(b'"' + line_break + separator))
            signs = self.utf8.rstrip(b"\r\n" + separator).translate(None, others)
            if signs.count(b'"') % 2 == 0:  # an odd number of marks cannot all be quotes
                signs = b"".join(signs.replace(b'""', b"").split(b'"')[::2])
            self.check_size(signs.count(line_break) + 1, cells=signs.count(separator))

    def _rows_with_quoting(self) -> tuple[list[Row], str]:
        """The rows up to the first doubtful quotation mark, and what is wrong with that mark."""
        # In a file of one column, the comma in `Keller, Gottfried` separates nothing.
        separator = self.separator if self.width > 1 else "\x1f"
        reader = csv.reader(self._lines(), delimiter=separator, skipinitialspace=self.is_spaced, strict=True)
        rows: list[Row] = []
        suspects, lines_read, problem = [], 0, ""
        try:
            for row in reader:
                if reader.line_num > lines_read + 1 or (len(row) < self.width and self._has_ditto(row)):
                    suspects.append(len(rows))
                rows.append(row if any(row) else [])
                lines_read = reader.line_num
        except csv.Error:
            problem = "is not closed where the cell ends"
        doubtful = [index for index in suspects if self._may_be_joined_by_accident(rows[index])]
        if doubtful and len(suspects) - len(doubtful) < ENOUGH_PROPER_ROWS:
            return rows[: doubtful[0]], "joins several cells or rows into one"
        return rows, problem

    def _has_ditto(self, short_row: Row) -> bool:
        """Whether a ditto mark has joined cells: one holds as many separators as the row lacks."""
        sign, lacking = self.separator, self.width - len(short_row)
        return any(cell == sign or (cell[:1] == sign and cell.count(sign) == lacking) for cell in short_row)

    def _may_be_joined_by_accident(self, row: Row) -> bool:
        """Whether the row also makes sense as several. A comma before a space is taken for prose."""
        divider = re.compile(re.escape(self.separator) + ("" if self.is_spaced else "(?! )"))
        multiline = [cell for cell in row if LINE_BREAK.search(cell)]
        for cell in multiline:  # a ditto mark is followed by a separator, or by the end of the line
            first = cell.lstrip(" ")[0]
            if first == self.separator or (first in "\r\n" and (self.width == 1 or divider.search(cell))):
                return True
        outline = self.separator.join(f"x{cell}" if cell in multiline else "x" for cell in row)
        widths = [len(divider.split(line)) for line in LINE_BREAK.split(outline)]
        fits_as_rows = widths[-1] == self.width or len(row) != self.width
        return not multiline or (min(widths[0], widths[-1]) > 1 and fits_as_rows)

    def _uses_quoting(self) -> bool:
        """Whether a TSV file quotes cells, as seen in its header or around commas and quotation marks."""
        header = next(islice(self._lines(), self.header_index, None), "")
        return '"' in header or bool(NEEDED_QUOTES.search(self.utf8))

    def _rows_without_quoting(self, unquoted_rows: list[Row]) -> list[Row]:
        """The rows of a TSV file with its quotation marks as data, if every line is then a whole row."""
        rows = list(csv.reader(self._lines(), delimiter="\t", quoting=csv.QUOTE_NONE))
        if {len(row) for row in rows[self.header_index :] if any(row)} != {self.width}:
            return []
        for row, unquoted in zip(rows, unquoted_rows, strict=False):
            if len(row) == len(unquoted):  # older progress files know a cell without its marks
                row[:] = map(shown, row, unquoted)
        return rows


def _likely_header(top: list[Row], expected: Expected | None) -> tuple[int, _SeparatorFit]:
    """The index of a row that is as wide as the table, and how well the separator fits."""
    widths = Counter(len(row) for row in top if len(row) > 1)
    if with_word := [index for index, row in enumerate(top) if expected_places(row, expected)]:
        index = max(with_word, key=lambda index: (widths[len(top[index])], len(top[index])))
        width = len(top[index])
        return index, _SeparatorFit(True, sum(1 < len(row) <= width for row in top[index:]), width)
    if not widths:
        return 0, _SeparatorFit(False, 0, 0)
    width, count = widths.most_common(1)[0]
    return [len(row) for row in top].index(width), _SeparatorFit(False, count, width)
