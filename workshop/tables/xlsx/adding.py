"""Adding columns to a copy of a sheet. The old cells stay byte for byte."""

import io
import re
from html import escape
from itertools import chain
from string import digits
from zipfile import ZipFile

from workshop.tables.sheet import Area
from workshop.tables.table import Column, Table, plain
from workshop.tables.xlsx.markup import attribute, with_attributes
from workshop.tables.xlsx.new import column_entry, text_cell
from workshop.tables.xlsx.parts import WorkbookCopy
from workshop.tables.xlsx.workbook import Workbook, area_of, place_of, reference_of

NAMED_AREA = re.compile(r"(?<=!)[$A-Z\d:]+(?=<)")
LENGTH_HINT = re.compile(r""" spans=["'][\d: ]*["']""")
"""A row may say how long it is, which is wrong once it has grown."""


def workbook_with(table: Table, columns: dict[int, Column], keep_macros: bool) -> bytes:
    """`columns` are by their places, from left to right."""
    copy = WorkbookCopy(Workbook(ZipFile(io.BytesIO(table.content))))
    copy.set_macros(keep_macros)
    if columns:
        _Addition(copy, table, columns).make()
    return copy.content()


class _Addition:
    """The changes to the one sheet that gets new columns."""

    def __init__(self, copy: WorkbookCopy, table: Table, columns: dict[int, Column]) -> None:
        self.copy, self.table, self.columns = copy, table, columns
        self.part = next(part for entry, part in copy.book.sheets() if entry.get("name") == table.sheet)
        self.sheet = copy.edit(self.part)
        self.row_pattern, self.cell_pattern = self.sheet.pattern("row"), self.sheet.pattern("c")
        self.lines = [line for line, _ in table.numbered_rows()]
        self.area = Area(self.lines[0], self.lines[-1], min(columns), max(columns))
        self.text_style, self.header_style = copy.add_styles()
        self.replaces_formula = False

    def make(self) -> None:
        rows = self.sheet.take_out("sheetData")  # so that no search below has to pass through them
        self._set_widths()
        self._shorten_merged_cells()
        self.sheet.change("dimension", self._new_size)
        self.sheet.change("autoFilter", self._widened)
        self._widen_filter_name()
        for part in self.copy.book.linked(self.part, "table").values():
            self._widen_excel_table(part)
        self.sheet.fill("sheetData", self._rows(rows))
        if self.replaces_formula:
            self.copy.remove("calcChain")  # Excel's list of the formulas, which it makes anew

    def _rows(self, xml: str) -> list[str]:
        """The rows with the new cells in them. An empty row that the file leaves out is added."""
        rows, line, end = {}, 0, 0
        for row in self.row_pattern.finditer(xml):
            line = int(attribute(row[1], "r") or line + 1)
            if line > self.area.bottom:
                break
            rows[line], end = row[0], row.end()
        texts = zip(*(chain([column.header], column.cells) for column in self.columns.values()), strict=True)
        for line, ours in zip(self.lines, texts, strict=True):
            rows[line] = self._row(rows.get(line) or self.sheet.prefixed(f'<row r="{line}"/>'), line, ours)
        return [*(rows[line] for line in sorted(rows)), xml[end:]]

    def _row(self, xml: str, line: int, texts: tuple[str, ...]) -> str:
        [(tag, content)] = self.row_pattern.findall(xml)
        style = self.header_style if line == self.area.top else self.text_style
        before, cells, after = self._split(content)
        for place, text in zip(self.columns, texts, strict=True):
            own_style = self._replace(cells[place], place) if place in cells else ""
            cells[place] = self.sheet.prefixed(text_cell(place, line, text, own_style or style))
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

    def _replace(self, cell: str, place: int) -> str:
        """The style to keep: a reviewer may have coloured a cell of a column that we added earlier."""
        if f"<{self.sheet.prefix}f" in cell:
            self.replaces_formula = True
        return "" if self.columns[place].place is None else attribute(cell.lstrip(), "s")

    def _set_widths(self) -> None:
        """One entry can cover many columns, and hide them. It is divided around the new ones."""
        new = {place: column for place, column in self.columns.items() if column.place is None}
        if not new:
            return
        left, right = [], []
        for entry in self.sheet.all("col", "cols"):
            first, last = int(attribute(entry, "min")), int(attribute(entry, "max"))
            if first <= min(new):
                left.append(with_attributes(entry, max=min(last, min(new))))
            if last > max(new) + 1:
                right.append(with_attributes(entry, min=max(first, max(new) + 2)))
        ours = [
            column_entry(place, chain([one.header], one.cells), self.text_style) for place, one in new.items()
        ]
        if not self.sheet.all("cols"):
            self.sheet.change("sheetData", lambda rows: self.sheet.prefixed("<cols/>") + rows)
        self.sheet.fill("cols", [*left, *map(self.sheet.prefixed, ours), *right])

    def _shorten_merged_cells(self) -> None:
        """A merged cell would hide the new ones, so it ends before them."""
        entries = self.sheet.all("mergeCell", "mergeCells")
        kept = []
        for entry in entries:
            area = area_of(attribute(entry, "ref"))
            hidden = [
                place for place in self.columns if area.overlaps(self.area._replace(left=place, right=place))
            ]
            if not hidden:
                kept.append(entry)
            elif hidden[0] - area.left > 1 or (hidden[0] > area.left and area.bottom > area.top):
                kept.append(with_attributes(entry, ref=reference_of(area._replace(right=hidden[0] - 1))))
        if kept != entries:
            self.sheet.fill("mergeCells", kept)

    def _new_size(self, element: str) -> str:
        """Some programs read no further than the size that the sheet states."""
        area = area_of(attribute(element, "ref"))
        area = area._replace(
            bottom=max(area.bottom, self.area.bottom), right=max(area.right, self.area.right)
        )
        return with_attributes(element, ref=reference_of(area))

    def _is_too_narrow(self, area: Area) -> bool:
        """Sorting by a filter moves only the cells that it covers, so it must cover the new ones."""
        return area.right < self.area.right and area.overlaps(self.area._replace(left=0))

    def _widened(self, element: str) -> str:
        area = area_of(attribute(element, "ref"))
        if not self._is_too_narrow(area):
            return element
        return with_attributes(element, ref=reference_of(area._replace(right=self.area.right)))

    def _widen_filter_name(self) -> None:
        """LibreOffice takes a filter's area from a hidden name in the workbook, and not from the sheet."""
        book = self.copy.read(self.copy.book.part)
        titles = [attribute(entry, "name") for entry in book.all("sheet")]
        wanted = ("_xlnm._FilterDatabase", str(titles.index(self.table.sheet)))
        for name in book.all("definedName"):
            found = NAMED_AREA.search(name)
            if found and (attribute(name, "name"), attribute(name, "localSheetId")) == wanted:
                area = area_of(found[0])
                if self._is_too_narrow(area):
                    wider = reference_of(area._replace(right=self.area.right), "$")
                    markup = self.copy.edit(self.copy.book.part)
                    markup.xml = markup.xml.replace(name, NAMED_AREA.sub(wider, name))

    def _widen_excel_table(self, part: str) -> None:
        """What Excel calls a table has an entry for each column. One that cannot grow loses its filter."""
        [root] = self.copy.read(part).all("table")
        if self._widened(root) == root:
            return
        markup = self.copy.edit(part)
        if not (names := self._names_to_add(root)):
            markup.change("autoFilter", lambda _: "")
            return
        entries = markup.all("tableColumn", "tableColumns")
        first_id = max(int(attribute(entry, "id")) for entry in entries) + 1
        new = [f'<tableColumn id="{id}" name="{escape(name)}"/>' for id, name in enumerate(names, first_id)]
        markup.fill("tableColumns", [*entries, *map(markup.prefixed, new)])
        markup.change("table", self._widened)
        markup.change("autoFilter", self._widened)

    def _names_to_add(self, excel_table: str) -> list[str]:
        """Nothing if a header is unfit, a query fills the table, or another table may be in the way."""
        area = area_of(attribute(excel_table, "ref"))
        headers = dict(enumerate(self.table.header)) | {
            place: one.header for place, one in self.columns.items()
        }
        names = [headers.get(place, "") for place in range(area.left, self.area.right + 1)]
        added = names[area.right + 1 - area.left :]
        are_words = all(re.search(r"[^\W\d]", name) and name.isprintable() for name in added)
        are_distinct = len(set(map(plain, names))) == len(names)
        is_plain = attribute(excel_table, "tableType") in ("", "worksheet") and area.top == self.area.top
        is_clear = area.right + 1 >= self.area.left or len(self.copy.book.linked(self.part, "table")) == 1
        return added if are_words and are_distinct and is_plain and is_clear else []
