"""Reading the XLS files of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from pathlib import Path

import xlrd

from workshop.tables.number_formats import BUILT_IN, formatted, formatted_text, true_or_false
from workshop.tables.sheet import Area, Sheet
from workshop.tables.table import Row, shown


def xls_sheets(path: Path, content: bytes) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd lets through whatever a damaged file causes
        raise ValueError("The file is no XLS workbook.") from error
    return [_XlsSheet(path, sheet) for sheet in book.sheets()]


class _XlsSheet(Sheet):
    def __init__(self, path: Path, sheet: xlrd.sheet.Sheet) -> None:
        super().__init__(path, sheet.name, hidden=bool(sheet.visibility))
        self.sheet = sheet
        codes = {key: form.format_str or "General" for key, form in sheet.book.format_map.items()} | BUILT_IN
        self.codes = [codes.get(style.format_key, "General") for style in sheet.book.xf_list]
        self.merged = [Area(top + 1, bottom, left, end - 1) for top, bottom, left, end in sheet.merged_cells]
        self.hidden_lines = {index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden}
        self.hidden_places = {place for place, column in sheet.colinfo_map.items() if column.hidden}

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        for index in range(self.sheet.nrows):
            values = self.sheet.row_values(index)
            while values and values[-1] == "":
                values.pop()
            yield index + 1, [self._text(self.sheet.cell(index, place)) for place in range(len(values))]

    def _text(self, cell: xlrd.sheet.Cell) -> str:
        if cell.ctype == xlrd.XL_CELL_TEXT:
            return formatted_text(cell.value, self.codes[cell.xf_index])
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return formatted(cell.value, self.codes[cell.xf_index], self.sheet.book.datemode, exact=False)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return true_or_false(bool(cell.value))
        return shown(xlrd.error_text_from_code[cell.value], "") if cell.ctype == xlrd.XL_CELL_ERROR else ""
