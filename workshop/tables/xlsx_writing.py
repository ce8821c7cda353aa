"""Writing XLSX files: cells of text, a copy of a workbook with some parts changed, and a new workbook."""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import chain, islice, zip_longest
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile

from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.tables.markup import Markup
from workshop.tables.table import Row
from workshop.tables.xlsx_reading import LAST_LINE, Workbook, links_part

LONGEST_CELL = 32_767
ROWS_FOR_WIDTH = 200
SPECIAL = re.compile(r"[&<>_\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff](?:(?<!_)|(?=x[0-9a-fA-F]{4}_))")
"""What XML cannot hold as it is, and the `_` of a text that looks like an escape already."""
OTHER_ENCODING = re.compile(r"(?i)\A(<\?xml[^>]*encoding=.)(?!utf-8)[\w-]+")

# The pieces of XML that Excel needs around the cells.
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN, LINKS = f"{SCHEMAS}/spreadsheetml/2006/main", f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES, TYPES_PART = "application/vnd.openxmlformats-officedocument.spreadsheetml", "[Content_Types].xml"
WITH_MACROS, WITHOUT_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main", f"{TYPES}.sheet.main"
LINK = f'<Relationship Id="{{}}" Type="{LINKS}/{{}}" Target="{{}}"/>'
LISTING = f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
PART_TYPE = f'<Override PartName="/{{}}" ContentType="{TYPES}.{{}}+xml"/>'
STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="1"><xf xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
TEXT_STYLE = (  # format 49 is text: `012274` keeps its zero and `=A1` is no formula, also if typed in later
    '<xf numFmtId="49" fontId="{}" fillId="0" borderId="0" applyNumberFormat="1" applyFont="1" '
    'applyProtection="1"><protection locked="0"/></xf>'
)
NEW_SHEET = "xl/worksheets/sheet1.xml"
NEW_WORKBOOK = {
    TYPES_PART: f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f"{PART_TYPE.format('xl/workbook.xml', 'sheet.main')}{PART_TYPE.format(NEW_SHEET, 'worksheet')}</Types>",
    "_rels/.rels": LISTING.format(LINK.format("rId1", "officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": LISTING.format(LINK.format("rId1", "worksheet", "worksheets/sheet1.xml")),
    "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
    '<sheet name="{title}" sheetId="1" r:id="rId1"/></sheets></workbook>',
}


@cache
def letters_of(place: int) -> str:
    """`A` for 0, and `AA` for 26."""
    return (letters_of(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def text_cell(place: int, line: int, text: str, style: int | str) -> str:
    """The XML for a cell that holds text."""
    if not text:
        return f'<c r="{letters_of(place)}{line}" s="{style}"/>'
    if len(text) > LONGEST_CELL:
        raise WorkshopError(f"Row {line} has a cell that is too long for XLSX. Write to a CSV file.")
    tag = "<t>" if text == text.strip() and "\n" not in text else '<t xml:space="preserve">'
    text = SPECIAL.sub(_escaped, text)
    return f'<c r="{letters_of(place)}{line}" s="{style}" t="inlineStr"><is>{tag}{text}</t></is></c>'


def _escaped(found: re.Match[str]) -> str:
    """A special character as Excel writes it: `&#60;` for `<`, and `_x001B_` for a control character."""
    return f"&#{ord(found[0])};" if found[0] in "&<>\r" else f"_x{ord(found[0]):04X}_"


def column_entry(place: int, texts: Iterable[str], style: int) -> str:
    """The XML for a column that is wide enough for its first texts and a filter button, within reason."""
    width = min(max(8, *map(len, islice(texts, ROWS_FOR_WIDTH))) + 3, 60)
    return f'<col min="{place + 1}" max="{place + 1}" width="{width}" style="{style}" customWidth="1"/>'


class WorkbookCopy(Workbook):
    """A workbook in which parts can be changed or removed. All others come through byte for byte."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.changed: dict[str, Markup] = {}
        self.removed: set[str] = set()

    def read(self, part: str) -> Markup:
        return Markup(OTHER_ENCODING.sub(r"\1UTF-8", decoded(self.archive.read(part))))

    def edit(self, part: str) -> Markup:
        """The part's XML. Changes to it go into the copy, unlike changes to what `read` gives."""
        if part not in self.changed:
            self.changed[part] = self.read(part)
        return self.changed[part]

    def add_text_styles(self) -> tuple[int, int]:
        """Add a style for text, and the same in bold, and give their numbers."""
        part = next(iter(self.linked(self.main_part, "styles").values()), None)
        styles = self.edit(part or self._add_styles_part())
        if not styles.children("cellXfs") or not (fonts := styles.children("fonts")):
            return 0, 0
        size_and_name = "".join(f"<{tag}" for tag in re.findall(r"\b(?:sz|name) [^<>]*/>", fonts[0]))
        bold = styles.append(f"<font><b/>{size_and_name}</font>", "fonts")
        text, header = (styles.append(TEXT_STYLE.format(font), "cellXfs") for font in (0, bold))
        return text, header

    def _add_styles_part(self) -> str:
        part = posixpath.join(posixpath.dirname(self.main_part), "styles.xml")
        self.changed[part] = Markup(STYLES)
        link = LINK.format("rIdStyles", "styles", "styles.xml")
        self.edit(links_part(self.main_part)).append(link, "Relationships")
        self.edit(TYPES_PART).append(PART_TYPE.format(part, "styles"), "Types")
        return part

    def remove(self, kind: str) -> None:
        """Remove the workbook's parts of this kind, and each mention of them."""
        for number, part in self.linked(self.main_part, kind).items():
            self.removed |= {part, links_part(part)}
            self.edit(links_part(self.main_part)).remove("Relationship", "Id", number)
            self.edit(TYPES_PART).remove("Override", "PartName", f"/{part}")

    def allow_macros(self, allowed: bool) -> None:
        """Keep or remove the macros, and say so in the file: Excel refuses one whose suffix disagrees."""
        wrong, right = (WITHOUT_MACROS, WITH_MACROS) if allowed else (WITH_MACROS, WITHOUT_MACROS)
        if wrong in self.read(TYPES_PART).xml:
            self.edit(TYPES_PART).change("Types", lambda types: types.replace(wrong, right))
        if not allowed:
            self.remove("vbaProject")

    def parts(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        for part in dict.fromkeys([*self.archive.namelist(), *self.changed]):
            if part not in self.removed:
                data = self.changed[part].xml.encode() if part in self.changed else self.archive.read(part)
                yield part, [data]


def zipped(parts: Iterable[tuple[str, Iterable[bytes]]]) -> bytes:
    """A ZIP archive of parts that come in pieces. It has no dates, so equal parts give equal bytes."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for name, pieces in parts:
            with archive.open(name, "w") as part:
                part.writelines(pieces)
    return content.getvalue()


def new_workbook(title: str, rows: Iterator[tuple[int, Row]], header_line: int) -> bytes:
    title = escape(re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title)[:31].strip() or "Sheet1")
    empty = zipped((part, [xml.format(title=title).encode()]) for part, xml in NEW_WORKBOOK.items())
    book = WorkbookCopy(empty)
    sheet = _new_sheet(rows, header_line, *book.add_text_styles())
    return zipped([*book.parts(), (NEW_SHEET, map(str.encode, sheet))])


def _new_sheet(rows: Iterator[tuple[int, Row]], header_line: int, normal: int, bold: int) -> Iterator[str]:
    """The XML of a sheet, a row at a time. Empty cells are left out: they have their column's style."""
    first = list(islice(rows, ROWS_FOR_WIDTH))
    columns = zip_longest(*(row for line, row in first if line >= header_line), fillvalue="")
    entries = "".join(column_entry(place, texts, normal) for place, texts in enumerate(columns))
    yield f'<worksheet xmlns="{MAIN}">' + (f"<cols>{entries}</cols>" if entries else "") + "<sheetData>"
    for line, row in chain(first, rows):
        if line > LAST_LINE:
            raise WorkshopError(f"An XLSX file holds at most {LAST_LINE:,} rows. Write to a CSV file.")
        style = bold if line == header_line else normal
        cells = [text_cell(place, line, text, style) for place, text in enumerate(row) if text]
        yield f'<row r="{line}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"
