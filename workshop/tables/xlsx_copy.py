"""A copy of a workbook with our columns in it. A part that we do not change comes through byte for byte."""

import io
import posixpath
import re
from collections.abc import Iterator
from html import escape
from itertools import chain
from string import digits
from zipfile import ZipFile

from workshop.files import decoded
from workshop.tables.markup import Markup, attribute, with_attributes
from workshop.tables.sheet import Area
from workshop.tables.table import Column, Table, cell_at, plain
from workshop.tables.xlsx import Workbook, area_of, letters_of, links_part, place_of
from workshop.tables.xlsx_cells import (
    STYLES,
    TEXT_STYLE,
    TYPES,
    column_entry,
    content_type,
    link,
    new_part,
    text_cell,
)

CONTENT_TYPES = "[Content_Types].xml"
WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
WITHOUT_MACROS = f"{TYPES}.sheet.main+xml"


def workbook_with(table: Table, columns: dict[int, Column], keep_macros: bool) -> bytes:
    """`columns` are by their places, from left to right."""
    copy = _Copy(Workbook(ZipFile(io.BytesIO(table.content))))
    copy.set_macros(keep_macros)
    if columns:
        _Addition(copy, table, columns).make()
    return copy.content()


class _Copy:
    """The workbook's parts, some of them changed or removed."""

    def __init__(self, book: Workbook) -> None:
        self.book = book
        self.changed: dict[str, Markup] = {}
        self.removed: set[str] = set()

    def edit(self, part: str) -> Markup:
        if part not in self.changed:
            xml = decoded(self.book.packed.read(part))
            self.changed[part] = Markup(
                re.sub(r"(?i)^(<\?xml[^>]*encoding=.)(?!utf-8)[\w-]+", r"\1UTF-8", xml)
            )
        return self.changed[part]

    def styles(self) -> Markup:
        if self.book.styles_part:
            return self.edit(self.book.styles_part)
        part = posixpath.join(posixpath.dirname(self.book.part), "styles.xml")
        links, types = self.edit(links_part(self.book.part)), self.edit(CONTENT_TYPES)
        links.include(links.prefixed(link("styles", "styles", "styles.xml")), "Relationship", "Relationships")
        types.xml = re.sub(r"(?=</[\w:]*Types>)", types.prefixed(content_type(part, "styles")), types.xml)
        return self.changed.setdefault(part, Markup(STYLES))

    def remove(self, kind: str) -> None:
        """Remove the workbook's parts of this kind, and each mention of them."""
        for number, part in self.book.linked(self.book.part, kind).items():
            self.removed |= {part, links_part(part)}
            self.edit(links_part(self.book.part)).remove("Relationship", "Id", number)
            self.edit(CONTENT_TYPES).remove("Override", "PartName", f"/{part}")

    def set_macros(self, allowed: bool) -> None:
        """Excel opens no file whose suffix disagrees with what the file says about macros."""
        wrong, right = (WITHOUT_MACROS, WITH_MACROS) if allowed else (WITH_MACROS, WITHOUT_MACROS)
        if wrong.encode() in self.book.packed.read(CONTENT_TYPES):
            types = self.edit(CONTENT_TYPES)
            types.xml = types.xml.replace(wrong, right)
        if not allowed:
            self.remove("vbaProject")

    def content(self) -> bytes:
        content = io.BytesIO()
        with ZipFile(content, "w") as packed:
            for part in dict.fromkeys([*self.book.packed.namelist(), *self.changed]):
                if part not in self.removed:
                    data = self.changed[part].xml if part in self.changed else self.book.packed.read(part)
                    packed.writestr(new_part(part), data, compresslevel=3)
        return content.getvalue()


class _Addition:
    """Our columns on their way into the one sheet."""

    def __init__(self, copy: _Copy, table: Table, columns: dict[int, Column]) -> None:
        self.copy, self.table, self.columns = copy, table, columns
        self.part = next(part for entry, part in copy.book.sheets() if entry.get("name") == table.sheet)
        self.sheet = copy.edit(self.part)
        self.cell_pattern = self.sheet.pattern("c")
        self.lines = [line for line, _ in table.numbered_rows()]
        self.area = Area(self.lines[0], self.lines[-1], min(columns), max(columns))
        self.text_style, self.header_style = _add_styles(copy.styles())

    def make(self) -> None:
        """The rows are taken out while the rest changes, so that no search has to pass through them."""
        sheet = self.sheet
        [rows] = sheet.pattern("sheetData").finditer(sheet.xml)
        sheet.xml = sheet.xml[: rows.start(2)] + sheet.xml[rows.end(2) :]
        self._set_widths()
        self._unmerge()
        sheet.change("dimension", self._widened)
        sheet.change("autoFilter", self._widened)
        for part in self.copy.book.linked(self.part, "table").values():
            self._widen_excel_table(part)
        sheet.fill("sheetData", list(self._rows(rows[2])))

    def _rows(self, xml: str) -> Iterator[str]:
        """Her rows with our cells in them, and a new row wherever the file leaves an empty one out."""
        texts = zip(*(chain([column.header], column.cells) for column in self.columns.values()), strict=True)
        waiting = list(zip(self.lines, texts, strict=True))[::-1]
        line, end = 0, 0
        for row in self.sheet.pattern("row").finditer(xml):
            line = int(attribute(row[1], "r") or line + 1)
            yield xml[end : row.start()]
            end = row.end()
            while waiting and waiting[-1][0] < line:
                yield self._new_row(*waiting.pop())
            yield (
                self._row(row[1], row[2] or "", *waiting.pop())
                if waiting and waiting[-1][0] == line
                else row[0]
            )
            if not waiting:
                break
        yield from (self._new_row(*row) for row in reversed(waiting))
        yield xml[end:]

    def _new_row(self, line: int, texts: tuple[str, ...]) -> str:
        return self._row(f'<{self.sheet.prefix}row r="{line}"', "", line, texts)

    def _row(self, tag: str, content: str, line: int, texts: tuple[str, ...]) -> str:
        style = self.header_style if line == self.area.top else self.text_style
        before, cells, after = self._split(content)
        for (place, column), text in zip(self.columns.items(), texts, strict=True):
            own_style = self._replace(cells[place], column) if place in cells else ""
            cells[place] = self.sheet.prefixed(text_cell(place, line, text, own_style or style))
        tag = re.sub(r""" spans=["'][\d: ]*["']""", "", tag)  # a hint at the row's length, now wrong
        in_order = "".join([cells[place] for place in sorted(cells)])
        return f"{tag}>{before}{in_order}{after}</{self.sheet.prefix}row>"

    def _split(self, content: str) -> tuple[str, dict[int, str], str]:
        """A row's content: what is left of our columns, the cells from there on, and whatever follows."""
        last = attribute(content[content.rfind(f"<{self.sheet.prefix}c") :], "r").rstrip(digits)
        if last and place_of(last) < self.area.left and "extLst" not in content:
            return content, {}, ""
        cells, place, end = {}, -1, 0
        for cell in self.cell_pattern.finditer(content):
            letters = attribute(cell[1], "r").rstrip(digits)
            place = place_of(letters) if letters else place + 1
            cells[place], end = content[end : cell.end()], cell.end()
        return "", cells, content[end:]

    def _replace(self, cell: str, column: Column) -> str:
        """The style to keep: a reviewer may have coloured a cell of a column that we added earlier."""
        if re.search(rf"<{self.sheet.prefix}f[\s/>]", cell):
            self.copy.remove("calcChain")  # Excel's list of the formulas, which it makes anew
        return "" if column.place is None else attribute(cell.lstrip(), "s")

    def _set_widths(self) -> None:
        """Her entry for a run of columns, which may hide them, is divided around ours."""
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
        if not self.sheet.pattern("cols").search(self.sheet.xml):
            self.sheet.change("sheetData", lambda rows: self.sheet.prefixed("<cols/>") + rows)
        self.sheet.fill("cols", [*left, *map(self.sheet.prefixed, ours), *right])

    def _unmerge(self) -> None:
        """A merged cell would hide ours, so it ends before them."""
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
                kept.append(with_attributes(entry, ref=_reference(area._replace(right=hidden[0] - 1))))
        if kept != entries:
            self.sheet.fill("mergeCells", kept)

    def _widened(self, element: str) -> str:
        """Sorting by a filter moves only the cells that it covers, so it must cover ours."""
        area = area_of(attribute(element, "ref"))
        if area.right >= self.area.right or not area.overlaps(self.area._replace(left=0)):
            return element
        return with_attributes(element, ref=_reference(area._replace(right=self.area.right)))

    def _widen_excel_table(self, part: str) -> None:
        """What Excel calls a table has an entry for each column. One that cannot grow loses its filter."""
        before = Markup(decoded(self.copy.book.packed.read(part)))
        [root] = before.pattern("table").finditer(before.xml)
        if self._widened(root[0]) == root[0]:
            return
        markup, area = self.copy.edit(part), area_of(attribute(root[0], "ref"))
        names = [self._header(place) for place in range(area.left, self.area.right + 1)]
        added = names[area.right + 1 - area.left :]
        is_beside = len(self.copy.book.linked(self.part, "table")) > 1 and area.right + 1 < self.area.left
        can_name = all(re.search(r"[^\W\d]", name) and name.isprintable() for name in added)
        if area.top != self.area.top or is_beside or not can_name or len(set(map(plain, names))) < len(names):
            markup.change("autoFilter", lambda _: "")
            return
        entries = markup.all("tableColumn", "tableColumns")
        first_id = max(int(attribute(entry, "id")) for entry in entries) + 1
        new = [f'<tableColumn id="{id}" name="{escape(name)}"/>' for id, name in enumerate(added, first_id)]
        markup.fill("tableColumns", [*entries, *map(markup.prefixed, new)])
        markup.change("table", self._widened)
        markup.change("autoFilter", self._widened)

    def _header(self, place: int) -> str:
        if place in self.columns:
            return self.columns[place].header
        return self.table.header[place] if cell_at(self.table.header, place) else ""


def _add_styles(styles: Markup) -> tuple[int, int]:
    """The numbers of a style for text, and of the same in bold."""
    if not styles.all("xf", "cellXfs") or not (fonts := styles.all("font", "fonts")):
        return 0, 0
    usual = "".join(re.findall(rf"<{styles.prefix}(?:sz|name) [^>]*/>", fonts[0]))
    bold = styles.include(styles.prefixed("<font><b/>") + usual + styles.prefixed("</font>"), "font", "fonts")
    text, header = (styles.prefixed(TEXT_STYLE.format(font=font)) for font in (0, bold))
    return styles.include(text, "xf", "cellXfs"), styles.include(header, "xf", "cellXfs")


def _reference(area: Area) -> str:
    return f"{letters_of(area.left)}{area.top}:{letters_of(area.right)}{area.bottom}"
