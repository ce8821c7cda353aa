"""Reading CSV and TSV files. A quotation mark never joins two rows in silence."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables.header import Expected, expected_places
from workshop.tables.sheet import HEADER_WITHIN, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Sheet, shown
from workshop.tables.table import Row, filled

SEPARATORS = ",;\t|"
MOST_TOP_LINES = 5000
ENOUGH_PROPER_ROWS = 20
"""With so many properly quoted rows of several lines, a program wrote the file, and its marks are trusted."""
NO_SEPARATOR = "\x1f"
LINE_BREAK = re.compile(r"\r\n?|\n")
NEEDED_QUOTES = re.compile(rb'""|(?:^|\t)"[^"\t\n]*[,;][^"\t\n]*"', re.MULTILINE)
WRONG_LETTER = re.compile("[\ufffdŸŠŽ](?:(?<=\ufffd)|(?<=[A-Za-z].)[a-z])")
"""What becomes of `ü` and `é` when a file from DOS or a Mac is read as Windows-1252: `ZŸrich`."""


def text_sheet(path: Path, content: bytes, expected: Expected | None) -> Sheet:
    """The text, divided by the separator that fits it best."""
    text = content if is_utf8(content) else _as_utf8(path, content)
    csv.field_size_limit(2**30)  # a cell may hold a long abstract
    return max((_TextSheet(path, text, sign, expected) for sign in SEPARATORS), key=lambda sheet: sheet.fit)


def _as_utf8(path: Path, content: bytes) -> bytes:
    text = decoded(content)
    is_utf16 = b"\0" in content
    if not is_utf16 and (wrong := WRONG_LETTER.search(text)):
        line = len(LINE_BREAK.split(text[: wrong.start()]))
        raise WorkshopError(
            f"Line {line} of {path.name} has a letter that is neither UTF-8 nor Windows-1252. "
            "Save the table as XLSX or as CSV UTF-8."
        )
    return text.encode()


def is_utf8(content: bytes) -> bool:
    try:
        return "\0" not in content.decode()
    except UnicodeDecodeError:
        return False


class _TextSheet(Sheet):
    def __init__(self, path: Path, text: bytes, separator: str, expected: Expected | None) -> None:
        super().__init__(path)
        self.text, self.separator = text, separator
        self.top = _top(text, separator, spaced=True)
        self.start, self.fit = _likely_header(self.top, expected)
        self.width = len(self.top[self.start]) if self.top else 0
        unstripped = _top(text, separator, spaced=False)[self.start : self.start + 1]
        self.spaced = self.width > 1 and all(cell.startswith(" ") for row in unstripped for cell in row[1:])

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        self._check_size_quickly()
        rows, problem = self._quoted_rows()
        may_be_data = self.separator == "\t" and b'"' in self.text and (problem or not self._uses_quotes())
        if may_be_data and (literal := self._literal_rows([] if problem else rows)):
            rows, problem = literal, ""
        if problem:
            raise WorkshopError(
                f"Row {len(rows) + 1} of {self.path.name} has a quotation mark that {problem}. "
                "If it is a ditto mark, write the value out, or save the table as XLSX."
            )
        return ((line, _trimmed(row)) for line, row in enumerate(rows, 1) if any(row))

    def _check_size_quickly(self) -> None:
        """Counting line breaks and separators outside quotation marks is much quicker than reading rows."""
        line_break, separator = max(b"\n", b"\r", key=self.text.count), self.separator.encode()
        if self.text.count(line_break) > MOST_ROWS or self.text.count(separator) > MOST_CELLS:
            others = bytes(set(range(256)) - set(b'"' + line_break + separator))
            signs = self.text.rstrip(b"\r\n" + separator).translate(None, others)
            if signs.count(b'"') % 2 == 0:  # an odd number of marks cannot all be quotes
                signs = b"".join(signs.replace(b'""', b"").split(b'"')[::2])
            self.check_size(signs.count(line_break) + 1, cells=signs.count(separator))

    def _quoted_rows(self) -> tuple[list[Row], str]:
        """The rows up to the first doubtful quotation mark, and what is wrong with that."""
        # In a file of one column, the comma in `Keller, Gottfried` separates nothing.
        separator = self.separator if self.width > 1 else NO_SEPARATOR
        reader = csv.reader(_lines(self.text), delimiter=separator, skipinitialspace=self.spaced, strict=True)
        rows: list[Row] = []
        suspects: list[int] = []
        lines_read, problem = 0, ""
        try:
            for row in reader:
                if reader.line_num > lines_read + 1 or (len(row) < self.width and separator in row):
                    suspects.append(len(rows))
                rows.append(row if any(row) else [])
                lines_read = reader.line_num
        except csv.Error:
            problem = "is not closed where the cell ends"
        doubtful = [index for index in suspects if self._joins_by_accident(rows[index])]
        if doubtful and len(suspects) - len(doubtful) < ENOUGH_PROPER_ROWS:
            return rows[: doubtful[0]], "joins several cells or rows into one"
        return rows, problem

    def _joins_by_accident(self, row: Row) -> bool:
        """Whether the lines also make sense as separate rows. A comma before a space is taken for prose."""
        divider = re.compile(re.escape(self.separator) + ("" if self.spaced else "(?! )"))
        multiline = [cell for cell in row if "\n" in cell or "\r" in cell]
        if not multiline or any(self._opens_with_ditto(cell, divider) for cell in multiline):
            return True
        outline = self.separator.join(f"x{cell}" if cell in multiline else "x" for cell in row)
        first, *_, last = (len(divider.split(line)) for line in LINE_BREAK.split(outline))
        return min(first, last) > 1 and (last == self.width or len(row) != self.width)

    def _opens_with_ditto(self, cell: str, divider: re.Pattern[str]) -> bool:
        """A mark that is alone in its cell is followed by a separator or by the end of the line."""
        first = cell.lstrip(" ")[0]
        return first == self.separator or (
            first in "\r\n" and (self.width == 1 or bool(divider.search(cell)))
        )

    def _uses_quotes(self) -> bool:
        """Programs that quote in a TSV file do it in the header, or around commas and quotation marks."""
        header = next(islice(_lines(self.text), self.start, None), "")
        return '"' in header or bool(NEEDED_QUOTES.search(self.text))

    def _literal_rows(self, quoted: list[Row]) -> list[Row]:
        """If every line is a whole row, the quotation marks in a TSV file are data."""
        rows = list(csv.reader(_lines(self.text), delimiter="\t", quoting=csv.QUOTE_NONE))
        if {len(row) for row in rows[self.start :] if any(row)} != {self.width}:
            return []
        for row, unquoted in zip(rows, quoted, strict=False):
            if len(row) == len(unquoted):
                row[:] = map(shown, row, unquoted)
        return rows


def _trimmed(row: Row) -> Row:
    """Excel writes thousands of empty cells after each row if a whole row was formatted."""
    return row if len(row) <= MOST_COLUMNS else row[: max(filled(row), default=0) + 1]


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", newline="")


def _top(text: bytes, separator: str, spaced: bool) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(islice(_lines(text), MOST_TOP_LINES), delimiter=separator, skipinitialspace=spaced)
    with suppress(csv.Error):  # reading all the rows reports it
        rows.extend(islice(reader, HEADER_WITHIN))
    return rows


def _likely_header(top: list[Row], expected: Expected | None) -> tuple[int, tuple[int, int]]:
    """The index of a row that is as wide as the table, and how well the separator fits."""
    widths = Counter(len(row) for row in top if len(row) > 1)
    naming = [index for index, row in enumerate(top) if expected and expected_places(row, expected)]
    if naming:
        index = max(naming, key=lambda index: (widths[len(top[index])], len(top[index])))
        return index, (HEADER_WITHIN + len(top[index]), widths[len(top[index])])
    for width, count in widths.most_common(1):
        index = [len(row) for row in top].index(width)
        return index, (count, width)
    return 0, (0, 0)
