"""Adding columns to one sheet in a copy of a workbook. The old cells stay byte for byte."""

import re
from html import escape
from itertools import chain
from string import digits

from workshop.tables.markup import attribute, with_attribute
from workshop.tables.sheet import Area
from workshop.tables.table import Column, Table, plain
from workshop.tables.xlsx_reading import area_of, place_of
from workshop.tables.xlsx_writing import WorkbookCopy, column_entry, letters_of, text_cell, zipped

NAMED_AREA = re.compile(r"(?<=!)[$A-Z\d:]+(?=<)")
LENGTH_HINT = re.compile(r""" spans=["'][\d: ]*["']""")  # it would be wrong once the row has grown


def workbook_with(table: Table, columns: dict[int, Column], keep_macros: bool) -> bytes:
    """The table's workbook with these columns, which are given by their places, from left to right."""
    book = WorkbookCopy(table.xlsx)
    book.allow_macros(keep_macros)
    if columns:
        _SheetEditor(book, table, columns).add_columns()
    return zipped(book.parts())


def _area(element: str) -> Area:
    return area_of(attribute(element, "ref"))


def _reference(area: Area, mark: str = "") -> str:
    """The area as Excel writes it: `A1:C9`, or with the mark `$`, `$A$1:$C$9`."""
    return f"{mark}{letters_of(area.left)}{mark}{area.top}:{mark}{letters_of(area.right)}{mark}{area.bottom}"


def _resized(element: str, **edges: int) -> str:
    return with_attribute(element, "ref", _reference(_area(element)._replace(**edges)))


class _SheetEditor:
    def __init__(self, book: WorkbookCopy, table: Table, columns: dict[int, Column]) -> None:
        self.book, self.table, self.columns = book, table, columns
        self.entry, part = next(sheet for sheet in book.sheets() if sheet[0].get("name") == table.sheet)
        self.sheet, self.excel_tables = book.edit(part), book.linked(part, "table").values()
        self.row_pattern, self.cell_pattern = self.sheet.pattern("row"), self.sheet.pattern("c")
        self.area = Area(table.lines[0], table.lines[-1], min(columns), max(columns))  # of the new cells
        self.text_style, self.header_style = book.add_text_styles()
        self.replaces_formula = False

    def add_columns(self) -> None:
        rows = self.sheet.take_out("sheetData")  # so that no search below has to pass through them
        self._set_widths()
        self.sheet.change("mergeCell", self._narrow_merged_cell)
        self.sheet.fill("mergeCells", self.sheet.children("mergeCells"))
        self.sheet.change("dimension", self._with_new_size)
        self.sheet.change("autoFilter", self._widened)
        self._widen_filter_name()
        for part in self.excel_tables:
            self._widen_excel_table(part)
        self.sheet.fill("sheetData", self._rows(rows))
        if self.replaces_formula:
            self.book.remove("calcChain")  # Excel's list of the formulas, which it makes anew

    def _rows(self, xml: str) -> list[str]:
        """The rows with the new cells in them. An empty row that the file leaves out is added."""
        rows, line, end = {}, 0, 0
        for row in self.row_pattern.finditer(xml):
            line = int(attribute(row[1], "r") or line + 1)
            if line > self.area.bottom:
                break
            rows[line], end = row[0], row.end()
        columns = [chain([column.header], column.cells) for column in self.columns.values()]
        for line, *texts in zip(self.table.lines, *columns, strict=True):
            rows[line] = self._row(rows.get(line) or self.sheet.prefixed(f'<row r="{line}"/>'), line, texts)
        return [*(rows[line] for line in sorted(rows)), xml[end:]]

    def _row(self, xml: str, line: int, texts: list[str]) -> str:
        [(tag, content)] = self.row_pattern.findall(xml)
        usual_style = self.header_style if line == self.area.top else self.text_style
        before, cells, after = self._split(content)
        for place, text in zip(self.columns, texts, strict=True):
            style = ""
            if place in cells and self.columns[place].place is not None:  # the old cell may be coloured
                style = attribute(cells[place], "s")
                self.replaces_formula |= f"<{self.sheet.prefix}f" in cells[place]
            cells[place] = self.sheet.prefixed(text_cell(place, line, text, style or usual_style))
        in_order = "".join([cells[place] for place in sorted(cells)])
        return f"{LENGTH_HINT.sub('', tag)}>{before}{in_order}{after}</{self.sheet.prefix}row>"

    def _split(self, content: str) -> tuple[str, dict[int, str], str]:
        """A row's content: all to the left of the new columns, the cells from there on, and the rest."""
        last = attribute(content[content.rfind(f"<{self.sheet.prefix}c") :], "r").rstrip(digits)
        if last and place_of(last) < self.area.left and "extLst" not in content:
            return content, {}, ""
        cells, place, end = {}, -1, 0
        for cell in self.cell_pattern.finditer(content):
            letters = attribute(cell[1], "r").rstrip(digits)
            place = place_of(letters) if letters else place + 1
            cells[place], end = content[end : cell.end()], cell.end()
        return "", cells, content[end:]

    def _set_widths(self) -> None:
        """Give each new column an entry. An old entry that covers them, and may hide them, is divided."""
        new = {place: column for place, column in self.columns.items() if column.place is None}
        if not new:
            return
        if not self.sheet.first("cols"):
            self.sheet.change("sheetData", lambda rows: self.sheet.prefixed("<cols/>") + rows)
        left, right = [], []
        for entry in self.sheet.children("cols"):
            first, last = int(attribute(entry, "min")), int(attribute(entry, "max"))
            if first <= min(new):
                left.append(with_attribute(entry, "max", min(last, min(new))))
            if last > max(new) + 1:
                right.append(with_attribute(entry, "min", max(first, max(new) + 2)))
        for place, column in new.items():
            entry = column_entry(place, [column.header, *column.cells], self.text_style)
            left.append(self.sheet.prefixed(entry))
        self.sheet.fill("cols", left + right)

    def _narrow_merged_cell(self, merged: str) -> str:
        """A merged cell, made so narrow that it hides no new cell. Nothing if only one cell is left."""
        area = _area(merged)
        hidden = [place for place in self.columns if area.left <= place <= area.right]
        if not hidden or not area.shares_lines_with(self.area):
            return merged
        cells_left = (hidden[0] - area.left) * (area.bottom - area.top + 1)
        return _resized(merged, right=hidden[0] - 1) if cells_left > 1 else ""

    def _with_new_size(self, size: str) -> str:
        """The sheet's stated size, grown over the new cells. Some programs read no further than that."""
        old, new = _area(size), self.area
        return _resized(size, bottom=max(old.bottom, new.bottom), right=max(old.right, new.right))

    def _is_too_narrow(self, area: Area) -> bool:
        """Whether a filter's area leaves out new cells, which would then stay behind when it sorts."""
        return area.right < self.area.right and area.shares_lines_with(self.area)

    def _widened(self, element: str) -> str:
        return _resized(element, right=self.area.right) if self._is_too_narrow(_area(element)) else element

    def _widen_filter_name(self) -> None:
        """Widen the hidden name in the workbook from which LibreOffice takes a filter's area."""
        wanted = ("_xlnm._FilterDatabase", str(self.book.sheet_entries.index(self.entry)))
        for name in self.book.read(self.book.main_part).children("definedNames"):
            is_filter = (attribute(name, "name"), attribute(name, "localSheetId")) == wanted
            if is_filter and (found := NAMED_AREA.search(name)) and self._is_too_narrow(area_of(found[0])):
                wider = _reference(area_of(found[0])._replace(right=self.area.right), "$")
                main = self.book.edit(self.book.main_part)
                main.xml = main.xml.replace(name, NAMED_AREA.sub(wider, name))

    def _widen_excel_table(self, part: str) -> None:
        """Extend what Excel calls a table over the new columns. If it cannot grow, it loses its filter."""
        root = self.book.read(part).first("table")
        if not self._is_too_narrow(_area(root)):
            return
        markup, names = self.book.edit(part), self._names_to_add(root)
        markup.change("autoFilter", lambda old: self._widened(old) if names else "")
        last_id = max(int(attribute(entry, "id")) for entry in markup.children("tableColumns"))
        for number, name in enumerate(names, last_id + 1):
            markup.append(f'<tableColumn id="{number}" name="{escape(name)}"/>', "tableColumns")
        if names:
            markup.change("table", self._widened)

    def _names_to_add(self, excel_table: str) -> list[str]:
        """The headers that an Excel table gains.

        Empty if a header is unfit, a query fills the table, or another table may be in the way.
        """
        area = _area(excel_table)
        headers = dict(enumerate(self.table.header))
        headers |= {place: column.header for place, column in self.columns.items()}
        names = [headers.get(place, "") for place in range(area.left, self.area.right + 1)]
        added = names[area.right + 1 - area.left :]
        are_words = all(re.search(r"[^\W\d]", name) and name.isprintable() for name in added)
        are_distinct = len(set(map(plain, names))) == len(names)
        is_plain = attribute(excel_table, "tableType") in ("", "worksheet") and area.top == self.area.top
        has_room = area.right + 1 >= self.area.left or len(self.excel_tables) == 1
        return added if are_words and are_distinct and is_plain and has_room else []
