"""The XML for cells of text, and a new workbook made of them."""

import io
import re
from collections.abc import Iterable
from html import escape
from itertools import chain, islice, zip_longest
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from workshop.errors import WorkshopError
from workshop.tables.table import Row
from workshop.tables.xlsx.workbook import LAST_LINE, letters_of

LONGEST_CELL = 32_767
ROWS_FOR_WIDTH = 200
SPECIAL = re.compile(r"[&<>_\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff](?:(?<!_)|(?=x[0-9a-fA-F]{4}_))")
"""What XML cannot hold as it is, and the `_` of a text that looks like an escape already."""
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"

TEXT_STYLE = (
    '<xf numFmtId="49" fontId="{font}" fillId="0" borderId="0" applyNumberFormat="1" applyFont="1" '
    'applyProtection="1"><protection locked="0"/></xf>'
)
"""Format 49 is text: `012274` keeps its zero and `=A1` is no formula, also when it is typed in later."""
FONT = '<sz val="11"/><name val="Calibri"/>'
STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts count="2"><font>{FONT}</font><font><b/>{FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3"><xf xfId="0"/>'
    f"{TEXT_STYLE.format(font=0)}{TEXT_STYLE.format(font=1)}</cellXfs>"
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
PLAIN, BOLD = 1, 2


def text_cell(place: int, line: int, text: str, style: int | str) -> str:
    if not text:
        return f'<c r="{letters_of(place)}{line}" s="{style}"/>'
    if len(text) > LONGEST_CELL:
        raise WorkshopError(f"Row {line} has a cell that is too long for XLSX. Write to a CSV file.")
    tag = "<t>" if text == text.strip() and "\n" not in text else '<t xml:space="preserve">'
    text = SPECIAL.sub(_escaped, text)
    return f'<c r="{letters_of(place)}{line}" s="{style}" t="inlineStr"><is>{tag}{text}</t></is></c>'


def _escaped(found: re.Match[str]) -> str:
    """XML cannot hold control characters, so Excel writes them as `_x001B_`."""
    return f"&#{ord(found[0])};" if found[0] in "&<>\r" else f"_x{ord(found[0]):04X}_"


def column_entry(place: int, texts: Iterable[str], style: int) -> str:
    """A column that is wide enough for its first texts and a filter button, within reason."""
    width = min(max(8, *map(len, islice(texts, ROWS_FOR_WIDTH))) + 3, 60)
    return f'<col min="{place + 1}" max="{place + 1}" width="{width}" style="{style}" customWidth="1"/>'


def link(number: str, kind: str, target: str) -> str:
    return f'<Relationship Id="{number}" Type="{LINKS}/{kind}" Target="{target}"/>'


def content_type(part: str, kind: str) -> str:
    return f'<Override PartName="/{part}" ContentType="{TYPES}.{kind}+xml"/>'


def new_part(name: str) -> ZipInfo:
    """Without a date, so that the same table always gives the same bytes."""
    part = ZipInfo(name)
    part.compress_type = ZIP_DEFLATED
    return part


def new_workbook(title: str, rows: Iterable[tuple[int, Row]], header_line: int) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as packed:
        for name, xml in _frame(re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title)[:31].strip() or "Sheet1").items():
            packed.writestr(new_part(name), xml)
        with io.TextIOWrapper(
            packed.open(new_part("xl/worksheets/sheet1.xml"), "w"), "utf-8", newline=""
        ) as part:
            part.writelines(_new_sheet(rows, header_line))
    return content.getvalue()


def _frame(title: str) -> dict[str, str]:
    """The parts around the one sheet."""
    listing = f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + content_type("xl/workbook.xml", "sheet.main")
        + content_type("xl/worksheets/sheet1.xml", "worksheet")
        + content_type("xl/styles.xml", "styles")
        + "</Types>",
        "_rels/.rels": listing.format(link("rId1", "officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>'
        f'<sheet name="{escape(title)}" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": listing.format(
            link("rId1", "worksheet", "worksheets/sheet1.xml") + link("rId2", "styles", "styles.xml")
        ),
        "xl/styles.xml": STYLES,
    }


def _new_sheet(rows: Iterable[tuple[int, Row]], header_line: int) -> Iterable[str]:
    """Empty cells are left out: they have their column's style."""
    rows = iter(rows)
    first = list(islice(rows, ROWS_FOR_WIDTH))
    columns = zip_longest(*(row for line, row in first if line >= header_line), fillvalue="")
    entries = "".join(column_entry(place, texts, PLAIN) for place, texts in enumerate(columns))
    yield f'<worksheet xmlns="{MAIN}">' + (f"<cols>{entries}</cols>" if entries else "") + "<sheetData>"
    for line, row in chain(first, rows):
        if line > LAST_LINE:
            raise WorkshopError(f"An XLSX file holds at most {LAST_LINE:,} rows. Write to a CSV file.")
        style = BOLD if line == header_line else PLAIN
        cells = [text_cell(place, line, text, style) for place, text in enumerate(row) if text]
        yield f'<row r="{line}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"
