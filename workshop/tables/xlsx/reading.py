"""What the cells of an XLSX sheet show."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from string import digits
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from workshop.tables.number_formats import formatted, formatted_text, truth, typed
from workshop.tables.packed import damaged
from workshop.tables.sheet import MOST_COLUMNS, MOST_ROWS, Sheet, put, shown
from workshop.tables.table import Row
from workshop.tables.xlsx.markup import prefix_of
from workshop.tables.xlsx.workbook import Workbook, area_of, place_of, unescaped


def read_sheets(path: Path, packed: ZipFile) -> Iterator[Sheet]:
    book = Workbook(packed)
    return (XlsxSheet(path, book, entry, part) for entry, part in book.sheets())


class XlsxSheet(Sheet):
    def __init__(self, path: Path, book: Workbook, entry: Element, part: str) -> None:
        super().__init__(path, entry.attrib["name"], hidden=entry.get("state", "visible") != "visible")
        self.book, self.part = book, part
        self.tags = {name: book.namespace + name for name in ("row", "col", "mergeCell", "v", "f", "is")}

    def read(self) -> dict[int, Row]:
        self.check_size(_last_line(self.book.packed, self.part))
        self.merged.clear()  # reading the top of a short sheet has listed them already
        return super().read()

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        row_tag, column_tag, merge_tag = (self.tags[name] for name in ("row", "col", "mergeCell"))
        line = 0
        for _, element in iterparse(self.book.packed.open(self.part)):
            if element.tag == row_tag:
                previous, line = line, int(element.get("r", line + 1))
                if line <= previous:
                    raise damaged(self.path)
                if row := self._row(element, line):
                    if _is_hidden(element):
                        self.hidden_lines.add(line)
                    yield line, row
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
            text = shown(unescaped(text), text) if "_x" in text else text
        return formatted_text(text, code) if code and text else text

    def _value(self, kind: str, value: str, code: str) -> str:
        """A number, a truth value, or a date that is written out."""
        if kind == "b":
            return truth(value not in ("0", "false"))
        if kind == "d":
            return typed(datetime.fromisoformat(value).replace(tzinfo=None)) if value[4:5] == "-" else value
        if value.isdigit() and not code:
            return value
        return formatted(float(value), code, self.book.from_1904, exact=True)


def _is_hidden(element: Element) -> bool:
    return element.get("hidden") in ("1", "true")


def _last_line(packed: ZipFile, part: str) -> int:
    """Of the last row with a value. Searching the bytes is much quicker than reading a million rows."""
    if packed.getinfo(part).file_size < 20 * MOST_ROWS:
        return 0
    xml = packed.read(part)
    opening = b"<" + prefix_of(xml[:10_000].decode(errors="ignore")).encode()
    value = max(xml.rfind(opening + b"v>"), xml.rfind(opening + b"is>"), 0)
    start = max(xml.rfind(opening + b"row", 0, value), 0)
    number = re.match(rb"""[^>]*\sr=["'](\d+)""", xml[start:value])
    return int(number[1]) if number else xml.count(opening + b"row", 0, value)
