"""Small workbooks for tests, with exactly the XML that a test is about."""

import io
import zipfile
from pathlib import Path

from openpyxl import Workbook

from workshop.tables import Column, read_table, with_columns, write_file

FILES = Path(__file__).parent / "files"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
SHEET = "xl/worksheets/sheet1.xml"


def parts(path):
    with zipfile.ZipFile(path) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def pack(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in contents.items():
            packed.writestr(name, content)
    return path


def xlsx(path, rows, prepare=lambda sheet: None):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    prepare(workbook.active)
    workbook.save(path)
    return path


def raw_xlsx(path, rows, before="", after=""):
    sheet = f'<worksheet xmlns="{MAIN}">{before}<sheetData>{rows}</sheetData>{after}</worksheet>'
    return pack(path, parts(xlsx(io.BytesIO(), [])) | {SHEET: sheet})


def cell(text, reference=""):
    where = f' r="{reference}"' if reference else ""
    return f'<c{where} t="inlineStr"><is><t>{text}</t></is></c>'


def raw_ods(path, rows):
    kinds = ("office", "table", "text")
    spaces = " ".join(f'xmlns:{kind}="urn:oasis:names:tc:opendocument:xmlns:{kind}:1.0"' for kind in kinds)
    body = f'<office:spreadsheet><table:table table:name="Letters">{rows}</table:table></office:spreadsheet>'
    xml = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
    return pack(path, {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": xml})


def ods_row(text, rows=1, columns=1):
    paragraph = f"<text:p>{text}</text:p>"
    one = f'<table:table-cell table:number-columns-repeated="{columns}">{paragraph}</table:table-cell>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{one}</table:table-row>'


def added(path, out, place=None):
    """Write a copy with a column `gnd`, which holds each row's line with a zero before it."""
    table = read_table(path, "name")
    cells = [f"0{table.line(number)}" for number in range(len(table.rows))]
    write_file(out, with_columns(table, [Column("gnd", cells, place)], out))
    return out
