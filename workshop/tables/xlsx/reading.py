"""What the cells of an XLSX sheet show."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path
from string import digits
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from workshop.tables.number_formats import formatted, formatted_text, true_or_false, typed
from workshop.tables.sheet import MOST_COLUMNS, Sheet, damaged, put, shown, top_of
from workshop.tables.table import Row
from workshop.tables.xlsx.workbook import Workbook, area_of, place_of, unescaped
from workshop.tables.xml_stream import prefix_of

EMPTY_CELLS = re.compile(rb'<c r="[^>]*+(?<=/)>(?=<c r=|</row>)')
EMPTY_ROWS = re.compile(rb'<row r="[^>]*+>(?:(?<=/>)|</row>)(?=<row r=|</sheetData>)')
"""Formatting can leave millions of these. They are skipped if what follows says where it stands."""
FAR_CELL = re.compile(rb'<c r="([A-Z]{3})(\d+)"[^>]*+><(?:v>|is>)')
PIECE_BYTES = 2**20


def read_sheets(path: Path, packed: ZipFile) -> Iterator[Sheet]:
    book = Workbook(packed)
    return (XlsxSheet(path, book, entry, part) for entry, part in book.sheets())


class _WithoutEmptyCells(NamedTuple):
    xml: IO[bytes]

    def read(self, size: int = -1) -> bytes:
        return EMPTY_ROWS.sub(b"", EMPTY_CELLS.sub(b"", self.xml.read(size)))


class XlsxSheet(Sheet):
    def __init__(self, path: Path, book: Workbook, entry: Element, part: str) -> None:
        super().__init__(path, entry.attrib["name"], hidden=entry.get("state", "visible") != "visible")
        self.book, self.part = book, part
        self.tags = {name: book.namespace + name for name in ("row", "col", "mergeCell", "v", "f", "is")}
        self.texts: dict[str, str] = {}
        """A text that comes again and again is kept in memory once."""

    @cached_property
    def top(self) -> list[Row]:
        return top_of(self._parse(self.book.packed.open(self.part)))

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        self._refuse_too_large()
        self.merged.clear()  # reading the top of a short sheet has listed them already
        return self._parse(_WithoutEmptyCells(self.book.packed.open(self.part)))

    def _refuse_too_large(self) -> None:
        """Searching the bytes is much quicker than reading a million rows."""
        with self.book.packed.open(self.part) as xml:
            piece, rows_before = xml.read(PIECE_BYTES), 0
            opening = b"<" + prefix_of(piece[:10_000].decode(errors="ignore")).encode()
            while piece:
                self.check_size(_last_line(piece, opening, rows_before))
                for far in FAR_CELL.finditer(piece):
                    self.check_size(int(far[2]), width=place_of(far[1].decode()) + 1)
                rows_before += piece.count(opening + b"row")
                piece = xml.read(PIECE_BYTES)

    def _parse(self, xml: IO[bytes] | _WithoutEmptyCells) -> Iterator[tuple[int, Row]]:
        row_tag, column_tag, merge_tag = (self.tags[name] for name in ("row", "col", "mergeCell"))
        line = 0
        for _, element in iterparse(xml):
            if element.tag == row_tag:
                previous, line = line, int(element.get("r", line + 1))
                if line <= previous:
                    raise damaged(self.path)
                if _is_hidden(element):
                    self.hidden_lines.add(line)
                yield line, self._row(element, line)
                element.clear()
            elif element.tag == merge_tag:
                self.merged.append(area_of(element.attrib["ref"]))
            elif element.tag == column_tag and _is_hidden(element):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                self.hidden_places.update(range(first - 1, min(last, MOST_COLUMNS)))

    def _row(self, element: Element, line: int) -> Row:
        row: Row = []
        place = -1
        for cell in element:
            reference = cell.get("r")
            place = place_of(reference.rstrip(digits)) if reference else place + 1
            text = self._text(cell) if len(cell) else ""
            if text and place == len(row):
                row.append(text)
            elif text or cell.find(self.tags["f"]) is not None:
                put(row, place, text)
                if not text and cell.get("t", "n") == "n":
                    self.without_result[place] = line
        return row

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(self.tags["v"], "")
        code = self.book.codes.get(cell.get("s", "0"), "")
        if kind in ("n", "b", "d"):
            return self._value(kind, value, code) if value else ""
        if kind == "s" and value:
            text = self.book.string(int(value))
        else:
            inline = cell.find(self.tags["is"])
            text = value if inline is None else self.book.words(inline)
            text = self.texts.setdefault(text, text)
            text = shown(unescaped(text), text) if "_x" in text else text
        return formatted_text(text, code) if code and text else text

    def _value(self, kind: str, value: str, code: str) -> str:
        """A number, a truth value, or a date that is written out."""
        if kind == "b":
            return true_or_false(value not in ("0", "false"))
        if kind == "d":
            return typed(datetime.fromisoformat(value).replace(tzinfo=None)) if value[4:5] == "-" else value
        if value.isdigit() and not code:
            return value
        return formatted(float(value), code, self.book.from_1904, exact=True)


def _is_hidden(element: Element) -> bool:
    return element.get("hidden") in ("1", "true")


def _last_line(piece: bytes, opening: bytes, rows_before: int) -> int:
    """The last line with a value in this piece of a sheet, or 0. A row need not state its number."""
    value = max(piece.rfind(opening + b"v>"), piece.rfind(opening + b"is>"), 0)
    if (start := piece.rfind(opening + b"row", 0, value)) < 0:
        return 0
    number = re.match(rb"""[^>]*\sr=["'](\d+)""", piece[start:value])
    return int(number[1]) if number else rows_before + piece.count(opening + b"row", 0, value)
