"""Reading the XLS files of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workshop.tables.number_formats import BUILT_IN, formatted, formatted_text, true_or_false
from workshop.tables.sheet import Area, Sheet, damaged, shown
from workshop.tables.table import Row

SIGNATURE = b"\xd0\xcf\x11\xe0"
TEXT, NUMBER, DATE, BOOLEAN, ERROR = 1, 2, 3, 4, 5


def read_sheets(path: Path, content: bytes) -> list[Sheet]:
    import xlrd  # type: ignore[import-untyped]

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd lets through whatever a damaged file causes
        raise damaged(path) from error
    return [_XlsSheet(path, sheet, xlrd.error_text_from_code) for sheet in book.sheets()]


class _XlsSheet(Sheet):
    def __init__(self, path: Path, sheet: Any, errors: dict[int, str]) -> None:
        super().__init__(path, sheet.name, hidden=bool(sheet.visibility))
        self.sheet, self.errors, book = sheet, errors, sheet.book
        codes = {key: one.format_str or "General" for key, one in book.format_map.items()} | BUILT_IN
        self.codes = [codes.get(style.format_key, "General") for style in book.xf_list]
        self.merged = [Area(top + 1, bottom, left, end - 1) for top, bottom, left, end in sheet.merged_cells]
        self.hidden_lines = {index + 1 for index, row in sheet.rowinfo_map.items() if row.hidden}
        self.hidden_places = {place for place, column in sheet.colinfo_map.items() if column.hidden}

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        for index in range(self.sheet.nrows):
            values = self.sheet.row_values(index)
            while values and values[-1] == "":
                values.pop()
            if values:
                yield index + 1, [self._text(self.sheet.cell(index, place)) for place in range(len(values))]

    def _text(self, cell: Any) -> str:
        if cell.ctype == TEXT:
            return formatted_text(cell.value, self.codes[cell.xf_index])
        if cell.ctype in (NUMBER, DATE):
            return formatted(cell.value, self.codes[cell.xf_index], self.sheet.book.datemode, exact=False)
        if cell.ctype == BOOLEAN:
            return true_or_false(bool(cell.value))
        return shown(self.errors[cell.value], "") if cell.ctype == ERROR else ""
