"""Reading XLSX files: ZIP archives with a part in XML for each sheet, for the texts and for the styles."""

import io
import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from string import ascii_uppercase, digits
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from workshop.tables.markup import prefix_of
from workshop.tables.number_formats import BUILT_IN, formatted, formatted_text, true_or_false, unformatted
from workshop.tables.sheet import MOST_COLUMNS, Area, Sheet, put
from workshop.tables.table import Row, shown

LAST_LINE = 2**20
YES = ("1", "true")
ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")  # Excel writes a line break as _x000D_
EMPTY_CELLS = re.compile(rb'<c r="[^>]*+(?<=/)>(?=<c r=|</row>)')
EMPTY_ROWS = re.compile(rb'<row r="\d{3}[^>]*+>(?:(?<=/>)|</row>)(?=<row r=|</sheetData>)')
"""Formatting can leave millions of these. They are skipped if what follows says where it stands."""
FAR_CELL = re.compile(rb'c r="([A-Z]{3}\d++|[A-Z]++\d{7})"[^>]*+><(?:\w+:)?(?:v|is)>')


@cache
def place_of(letters: str) -> int:
    """0 for `A`, and 26 for `AA`."""
    before = place_of(letters[:-1]) + 1 if letters[:-1] else 0
    return before * 26 + ascii_uppercase.index(letters[-1].upper())


def area_of(reference: str) -> Area:
    """The area for `A1:C9` or `A1`, or for whole columns or rows: `A:C`, `1:9`."""
    corners = reference.replace("$", "").split(":")
    (left, top), (right, bottom) = (re.findall(r"(\D*)(\d*)", corners[end])[0] for end in (0, -1))
    return Area(int(top or 1), int(bottom or LAST_LINE), place_of(left or "A"), place_of(right or "XFD"))


def links_part(part: str) -> str:
    """The name of the part that lists the parts to which `part` refers."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Workbook:
    """An XLSX file, opened for reading its parts."""

    def __init__(self, content: bytes) -> None:
        self.content, self.archive = content, ZipFile(io.BytesIO(content))
        self.names = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        [self.main_part] = self.linked("", "officeDocument").values()
        root = fromstring(self.archive.read(self.main_part))
        self.namespace = root.tag.removesuffix("workbook")
        self.from_1904 = any(child.get("date1904") in YES for child in root)
        self.sheet_entries = root.findall("{*}sheets/{*}sheet")
        self._texts: list[str] = []
        self._unread_texts = self._read_texts()

    def linked(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind to which `part` refers, by the id of the link."""
        listing = self.names.get(links_part(part).lower())
        parts = {}
        for link in fromstring(self.archive.read(listing)).findall("*[@Type]") if listing else []:
            target = posixpath.join("/", posixpath.dirname(part), unquote(link.attrib["Target"]))
            name = self.names.get(posixpath.normpath(target).lstrip("/").lower())
            if name and link.attrib["Type"].endswith(f"/{kind}"):
                parts[link.attrib["Id"]] = name
        return parts

    def sheets(self) -> Iterator[tuple[Element, str]]:
        """Each sheet of cells: its entry in the workbook, and its part."""
        parts = self.linked(self.main_part, "worksheet")
        for entry in self.sheet_entries:
            for name, link in entry.items():
                if name.endswith("}id") and link in parts:
                    yield entry, parts[link]

    def format_codes(self) -> Iterator[tuple[str, str]]:
        """The number of each style that has a number format, and the code of that format."""
        for part in self.linked(self.main_part, "styles").values():
            styles = fromstring(self.archive.read(part))
            custom = styles.iterfind("{*}numFmts/{*}numFmt")
            codes = BUILT_IN | {int(form.attrib["numFmtId"]): form.attrib["formatCode"] for form in custom}
            for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if (code := codes.get(int(style.get("numFmtId", 0)), "")) not in ("General", "@"):
                    yield str(number), code

    def shared_text(self, number: int) -> str:
        """One of the texts that the sheets share. They are read only as far as they are needed."""
        while number >= len(self._texts) and (text := next(self._unread_texts, None)) is not None:
            self._texts.append(text)
        return self._texts[number]

    def _read_texts(self) -> Iterator[str]:
        entry = f"{self.namespace}si"
        for part in self.linked(self.main_part, "sharedStrings").values():
            for _, element in iterparse(self.archive.open(part)):
                if element.tag == entry:
                    text = self.text_of(element)
                    yield shown(_unescaped(text), text.replace("x005F_", "")) if "_x" in text else text
                    element.clear()

    def text_of(self, element: Element) -> str:
        """A text with all its styled parts, but without the phonetic aids of Japanese."""
        tag = f"{self.namespace}t"
        if len(element) == 1 and element[0].tag == tag:
            return element[0].text or ""
        parts = (part for part in element if not part.tag.endswith("rPh"))
        return "".join(piece.text or "" for part in parts for piece in part.iter(tag))


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def xlsx_sheets(path: Path, content: bytes) -> list[Sheet]:
    book = Workbook(content)
    codes = dict(book.format_codes())
    return [_XlsxSheet(path, book, codes, entry, part) for entry, part in book.sheets()]


class _WithoutEmptyCells(NamedTuple):
    """A file that gives a sheet's XML without its empty cells and rows."""

    xml: IO[bytes]

    def read(self, size: int = -1) -> bytes:
        return EMPTY_ROWS.sub(b"", EMPTY_CELLS.sub(b"", self.xml.read(size)))


class _XlsxSheet(Sheet):
    def __init__(self, path: Path, book: Workbook, codes: dict[str, str], entry: Element, part: str) -> None:
        super().__init__(path, entry.attrib["name"], hidden=entry.get("state", "visible") != "visible")
        self.book, self.codes, self.part, self.xlsx = book, codes, part, book.content
        self.tags = {name: book.namespace + name for name in ("row", "col", "mergeCell", "v", "f", "is")}
        self.texts: dict[str, str] = {}  # a text that comes again and again is kept in memory once

    def read(self) -> dict[int, Row]:
        self._check_size_quickly()
        self.merged.clear()  # reading the top of a short sheet has listed them already
        return super().read()

    def _check_size_quickly(self) -> None:
        """Refuse too large a sheet by searching its bytes, which is much quicker than reading it."""
        xml = self.book.archive.open(self.part)
        row_end, rows = f"</{prefix_of(xml.read(4096).decode('latin-1'))}row>".encode(), 0
        xml.seek(0)
        while piece := xml.read(2**20):
            for far in (area_of(reference.decode()) for reference in FAR_CELL.findall(piece)):
                self.check_size(far.top, width=far.left + 1)
            rows += piece.count(row_end)
            if (last_value := max(piece.rfind(b"v>"), piece.rfind(b"is>"))) > 0:
                self.check_size(rows - piece.count(row_end, last_value) + 1)

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        row_tag, column_tag, merge_tag = (self.tags[name] for name in ("row", "col", "mergeCell"))
        line = 0
        for _, element in iterparse(_WithoutEmptyCells(self.book.archive.open(self.part))):
            if element.tag == row_tag:
                previous, line = line, int(element.get("r", line + 1))
                if line <= previous:
                    raise ValueError("The rows are out of order.")
                if element.get("hidden") in YES:
                    self.hidden_lines.add(line)
                yield line, self._row(element, line)
                element.clear()
            elif element.tag == merge_tag:
                self.merged.append(area_of(element.attrib["ref"]))
            elif element.tag == column_tag and element.get("hidden") in YES:
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                self.hidden_places.update(range(first - 1, min(last, MOST_COLUMNS)))

    def _row(self, element: Element, line: int) -> Row:
        row: Row = []
        place = -1
        for cell in element:
            reference = cell.get("r")
            place = place_of(reference.rstrip(digits)) if reference else place + 1
            text = self._cell_text(cell) if len(cell) else ""
            if text and place == len(row):
                row.append(text)
            elif text or cell.find(self.tags["f"]) is not None:
                put(row, place, text)
                if not text and cell.get("t", "n") == "n":
                    self.uncalculated[place] = line
        return row

    def _cell_text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext(self.tags["v"], "")
        code = self.codes.get(cell.get("s", "0"), "")
        if kind == "n" and value:
            is_plain = value.isdigit() and not code
            return value if is_plain else formatted(float(value), code, self.book.from_1904, exact=True)
        if kind == "b" and value:
            return true_or_false(value in YES)
        if kind == "d" and value[4:5] == "-":  # a date that is written out
            return unformatted(datetime.fromisoformat(value).replace(tzinfo=None))
        if kind == "s" and value:
            text = self.book.shared_text(int(value))
        else:
            inline = cell.find(self.tags["is"])
            text = value if inline is None else self.book.text_of(inline)
            text = shown(_unescaped(text), text) if "_x" in text else self.texts.setdefault(text, text)
        return formatted_text(text, code) if code and text else text
