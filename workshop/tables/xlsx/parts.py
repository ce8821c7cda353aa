"""A copy of a workbook. A part that is not changed comes through byte for byte."""

import io
import posixpath
import re
from zipfile import ZipFile

from workshop.files import decoded
from workshop.tables.xlsx.markup import Markup
from workshop.tables.xlsx.new import STYLES, TEXT_STYLE, TYPES, content_type, link, new_part
from workshop.tables.xlsx.workbook import Workbook, links_part

CONTENT_TYPES = "[Content_Types].xml"
OTHER_ENCODING = re.compile(r"(?i)\A(<\?xml[^>]*encoding=.)(?!utf-8)[\w-]+")
WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
WITHOUT_MACROS = f"{TYPES}.sheet.main+xml"


class WorkbookCopy:
    """The workbook's parts, some of them changed or removed."""

    def __init__(self, book: Workbook) -> None:
        self.book = book
        self.changed: dict[str, Markup] = {}
        self.removed: set[str] = set()

    def read(self, part: str) -> Markup:
        return Markup(OTHER_ENCODING.sub(r"\1UTF-8", decoded(self.book.packed.read(part))))

    def edit(self, part: str) -> Markup:
        if part not in self.changed:
            self.changed[part] = self.read(part)
        return self.changed[part]

    def add_styles(self) -> tuple[int, int]:
        """The numbers of a style for text, and of the same in bold."""
        styles = self.edit(self.book.styles_part) if self.book.styles_part else self._new_styles()
        if not styles.all("xf", "cellXfs") or not (fonts := styles.all("font", "fonts")):
            return 0, 0
        usual = "".join(re.findall(rf"<{styles.prefix}(?:sz|name) [^>]*/>", fonts[0]))
        font = styles.prefixed("<font><b/>") + usual + styles.prefixed("</font>")
        bold = styles.include(font, "font", "fonts")
        text, header = (styles.prefixed(TEXT_STYLE.format(font=number)) for number in (0, bold))
        return styles.include(text, "xf", "cellXfs"), styles.include(header, "xf", "cellXfs")

    def _new_styles(self) -> Markup:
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
