"""OpenDocument text, as LibreOffice writes it. Tracked changes count as accepted."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from workshop.documents import Contents, Unreadable, markup, office
from workshop.documents.markup import PLAIN, ListLevel, Look, Numbering, count_in, number_in, with_marker
from workshop.documents.office import Properties, first, has_any, outermost
from workshop.documents.rows import Cell, emphasis, table_text

NOT_SHOWN = {"office:annotation", "office:binary-data", "svg:desc", "svg:title", "text:index-title-template"}
NOT_SHOWN |= {"text:note-citation", "text:number", "text:script", "text:tracked-changes"}
HIDING = {("text:display", "none"), ("text:is-hidden", "true"), ("style:display", "false")}
CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
MOST_REPEATS = 100
CLEARLY_RAISED = 10  # in per cent of the type's height
# A style that inherits nothing, and sets nothing that `_restyle` reads. Reading is faster without its spans.
PLAIN_STYLE = re.compile(
    rb'<style:style style:name="(\w+)" style:family="text"><style:text-properties '
    rb"(?![^>]*(?:display|text-position|line-through|font-weight))"
)
SPAN = re.compile(rb'<text:span text:style-name="(\w+)">([^<]*+)</text:span>')


def read(path: Path) -> Contents:
    parts = office.unzip(path)
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise Unreadable("protected by a password", "Save a copy without one.")
    xml = parts.get("content.xml", b"")
    plain = set(PLAIN_STYLE.findall(xml))
    content = office.parse(SPAN.sub(lambda span: span[2] if span[1] in plain else span[0], xml))
    if not has_any(content, "office:text"):
        raise Unreadable("damaged or not an OpenDocument text", office.SAVE_AGAIN)
    reader = OpenDocumentReader(office.parse(parts.get("styles.xml")), content)
    has_objects = has_any(content, "draw:object", "draw:object-ole")
    return office.office_contents(
        reader.text(first(content, "office:text")), reader.headers_and_footers(), has_objects
    )


class OpenDocumentReader:
    def __init__(self, design: Element, content: Element) -> None:
        styles = [*design.iter("style:style"), *content.iter("style:style")]
        self.styles = {family: _styles(styles, family) for family in ("paragraph", "text", "table-cell")}
        list_styles = [*design.iter("text:list-style"), *content.iter("text:list-style")]
        self.list_levels = {style.get("style:name"): _list_levels(style) for style in list_styles}
        self.headings = Numbering(_list_levels(first(design, "text:outline-style")))
        self.pages = {page.get("style:name"): page for page in design.iter("style:master-page")}
        self.pages_in_use = [style.get("style:master-page-name") for style in content.iter("style:style")]
        self.lists: dict[str | None, Numbering] = {}
        self.look = cache(self._look)
        self.note_count = 0

    def headers_and_footers(self) -> Iterator[str]:
        """The headers and footers of each page style that is in use, or follows one that is."""
        for name in ["Standard", *self.pages_in_use]:
            while (page := self.pages.pop(name, None)) is not None:
                yield self.text(page)
                name = page.get("style:next-style-name")

    def text(self, parent: Element, look: Look = PLAIN) -> str:
        """All that an element shows."""
        text = look.write(parent.text.replace("\n", " ")) if parent.text else ""
        for element in parent:
            if element.tag == "text:span":
                text += self.text(element, self.look("text", element.get("text:style-name", ""), look))
            elif not _is_hidden(element):
                text += self._element(element, look)
            if element.tail:
                text += look.write(element.tail.replace("\n", " "))
        return text

    def _element(self, element: Element, look: Look) -> str:
        match element.tag:
            case "text:h" if self.headings.levels and element.get("text:is-list-header") != "true":
                return with_marker(self._paragraph(element), self.headings.next_marker(_level(element) - 1))
            case "text:p" | "text:h":
                return self._paragraph(element)
            case _ if look.hidden:
                return ""
            case "text:list":
                return self._list(element, self._numbering(element), depth=0)
            case "table:table":
                rows = [row for row in outermost(element, "table:table-row") if not _is_hidden(row)]
                header = [row for group in element.findall("table:table-header-rows") for row in group]
                return table_text([list(self._cells(row, is_header=row in header)) for row in rows])
            case "text:note":
                self.note_count += 1
                return markup.footnote(self.note_count, self.text(element))
        text = CHARACTERS.get(element.tag) or self.text(element, look)
        return markup.text_box(text) if element.tag.startswith(("draw:", "text:ruby-text")) else text

    def _look(self, family: str, style: str, around: Look) -> Look:
        return _restyle(around, self.styles[family][style])

    def _paragraph(self, element: Element) -> str:
        name = element.get("text:style-name", "")
        text = self.text(element, self.look("paragraph", name, PLAIN))
        if element.tag == "text:h":
            return markup.paragraph(text, _level(element))
        parent = self.styles["paragraph"][name].get("style:parent-style-name")
        return markup.paragraph(text, 1 if "Title" in (name, parent) else 0)

    def _numbering(self, element: Element) -> Numbering:
        """A new one, unless the list continues an earlier list."""
        style = element.get("text:style-name")
        continues = element.get("text:continue-numbering") == "true"
        earlier = style if continues else element.get("text:continue-list")
        numbering = self.lists.get(earlier or "") or Numbering(self.list_levels.get(style, []))
        self.lists[style] = self.lists[element.get("xml:id")] = numbering
        return numbering

    def _list(self, element: Element, numbering: Numbering, depth: int) -> str:
        pieces = []
        for item in element:
            opening = next(outermost(item, "text:p", "text:h"), None)
            for part in item:
                if part.tag == "text:list":
                    pieces.append(self._list(part, numbering, depth + 1))
                elif not _is_hidden(part):
                    text = self._paragraph(part)
                    if part is opening and text.strip() and item.tag == "text:list-item":
                        text = with_marker(text, numbering.next_marker(depth, item.get("text:start-value")))
                    pieces.append(text)
        return "".join(pieces)

    def _cells(self, row: Element, is_header: bool) -> Iterator[Cell]:
        for element in row.findall("table:table-cell"):
            columns = count_in(element.get("table:number-columns-spanned"))
            rows = count_in(element.get("table:number-rows-spanned"))
            colour = self.styles["table-cell"][element.get("table:style-name", "")].get("fo:background-color")
            text, set_off = self.text(element), emphasis(self._begins_bold(element), colour or "")
            for _ in range(min(count_in(element.get("table:number-columns-repeated")), MOST_REPEATS)):
                yield Cell(text, columns, rows, is_header, set_off)

    def _begins_bold(self, cell: Element) -> bool:
        opening = cell[0] if len(cell) else cell
        look = self.look("paragraph", opening.get("text:style-name", ""), PLAIN)
        span_style = "" if opening.text else first(opening, "text:span").get("text:style-name", "")
        return self.look("text", span_style, look).bold


def _is_hidden(element: Element) -> bool:
    if element.tag in ("text:p", "text:h"):
        return any(mark.get("text:is-hidden") == "true" for mark in element.iter("text:hidden-paragraph"))
    return element.tag in NOT_SHOWN or not HIDING.isdisjoint(element.items())


def _level(heading: Element) -> int:
    return min(count_in(heading.get("text:outline-level")), 9)


def _styles(styles: list[Element], family: str) -> office.Styles:
    def own_properties(style: Element) -> Properties:
        of_text, of_cell = first(style, "style:text-properties"), first(style, "style:table-cell-properties")
        return style.attrib | of_text.attrib | of_cell.attrib

    elements = {style.get("style:name", ""): style for style in styles if style.get("style:family") == family}
    return office.Styles(elements, own_properties, based_on="style:parent-style-name")


def _restyle(look: Look, changes: Properties) -> Look:
    """The look with what these properties change."""
    if display := changes.get("text:display"):
        look = look._replace(hidden=display == "none")
    if position := changes.get("style:text-position"):
        height = number_in(position.replace("super", "33").replace("sub", "-33"), 0)
        look = look._replace(raised=height >= CLEARLY_RAISED, lowered=height <= -CLEARLY_RAISED)
    if line := changes.get("style:text-line-through-style"):
        look = look._replace(struck=line != "none")
    if weight := changes.get("fo:font-weight"):
        look = look._replace(bold=markup.is_bold(weight))
    return look


def _list_levels(style: Element) -> list[ListLevel]:
    levels = []
    for depth, level in enumerate(style, 1):
        shown = min(number_in(level.get("text:display-levels")), depth)
        numbers = ".".join(f"%{number}" for number in range(depth - shown + 1, depth + 1))
        if numerals := level.get("style:num-format"):
            pattern = f"{level.get('style:num-prefix', '')}{numbers}{level.get('style:num-suffix', '')}"
            levels.append(ListLevel(pattern, numerals, number_in(level.get("text:start-value"))))
        else:
            levels.append(ListLevel("-" if level.tag.endswith(("bullet", "image")) else ""))
    return levels
