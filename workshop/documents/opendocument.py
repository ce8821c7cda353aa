"""OpenDocument text, as LibreOffice writes it. Tracked changes count as accepted."""

import re
from collections.abc import Iterator
from copy import copy
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import (
    PLAIN,
    ListLevel,
    Look,
    Numbering,
    footnote,
    is_bold,
    number_in,
    paragraph,
    text_box,
    with_marker,
)
from workshop.documents.office import SAVE_AGAIN, Package, first, has_any, office_contents, outermost
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART

NOT_SHOWN = {"office:annotation", "office:binary-data", "svg:desc", "svg:title", "text:index-title-template"}
NOT_SHOWN |= {"text:note-citation", "text:number", "text:script", "text:tracked-changes"}
HIDING = {("text:display", "none"), ("text:is-hidden", "true"), ("style:display", "false")}
MOST_REPEATS = 100
CLEARLY_RAISED = 10  # in per cent of the type's height
CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}
# A style that inherits nothing, and sets nothing that `_restyled` reads.
PLAIN_STYLE = re.compile(
    rb'<style:style style:name="(\w+)" style:family="text"><style:text-properties '
    rb"(?![^>]*(?:display|text-position|line-through|font-weight))"
)
SPAN = re.compile(rb'<text:span text:style-name="(\w+)">([^<]*+)</text:span>')


def read(path: Path) -> Contents:
    package = Package(path)
    content, styles = package.tree("content.xml", _without_plain_spans), package.tree("styles.xml")
    if not has_any(content, "office:text"):
        raise Unreadable("damaged or not an OpenDocument text", SAVE_AGAIN)
    reader = OpenDocumentReader(styles, content)
    text = reader.text(first(content, "office:text"), PLAIN)
    margins = [reader.text(page, PLAIN) for page in _page_styles_in_use(styles, content)]
    return office_contents(text, margins, has_any(content, "draw:object", "draw:object-ole"))


def _without_plain_spans(markup: bytes) -> bytes:
    """Editing leaves a text in many spans. Reading is faster without those that cannot change its look."""
    plain = set(PLAIN_STYLE.findall(markup))
    return SPAN.sub(lambda span: span[2] if span[1] in plain else span[0], markup)


def _page_styles_in_use(styles: Element, content: Element) -> Iterator[Element]:
    pages = {page.get("style:name"): page for page in styles.iter("style:master-page")}
    named = [style.get("style:master-page-name") for style in content.iter("style:style")]
    for name in dict.fromkeys(["Standard", *named]):
        while name in pages:
            yield pages[name]
            name = pages.pop(name).get("style:next-style-name")


class OpenDocumentReader:
    def __init__(self, *parts: Element) -> None:
        self.styles = {
            (style.get("style:family"), style.get("style:name")): style
            for part in parts
            for style in part.iter("style:style")
        }
        self.list_levels = {
            style.get("style:name"): _list_levels(style)
            for part in parts
            for style in part.iter("text:list-style")
        }
        self.headings = Numbering(_list_levels(first(parts[0], "text:outline-style")))
        based_on = {name: style.get("style:parent-style-name") for (_, name), style in self.styles.items()}
        self.titles = {"Title", *(name for name in based_on if based_on[name] == "Title")} - {"Subtitle"}
        self.lists: dict[str | None, Numbering] = {}
        self.look, self.colour = cache(self._look), cache(self._colour)
        self.note_count = 0

    def text(self, parent: Element, look: Look) -> str:
        text = look.shown(parent.text.replace("\n", " ")) if parent.text else ""
        for element in parent:
            if element.tag == "text:span":
                text += self.text(element, self.look("text", element.get("text:style-name"), look))
            elif not _is_hidden(element):
                text += self._element(element, look)
            if element.tail:
                text += look.shown(element.tail.replace("\n", " "))
        return text

    def _element(self, element: Element, look: Look) -> str:
        match element.tag:
            case "text:p" | "text:h":
                return self._paragraph(element, is_in_list=False)
            case "text:list":
                return self._list(element, self._numbering(element), depth=0)
            case "table:table":
                rows = [row for row in outermost(element, "table:table-row") if not _is_hidden(row)]
                header = [row for group in element.findall("table:table-header-rows") for row in group]
                return table_text([self._cells(row, is_header=row in header) for row in rows])
            case "text:note" if not look.hidden:
                self.note_count += 1
                return footnote(self.note_count, self.text(element, PLAIN))
            case _ if look.hidden:
                return ""
        text = CHARACTERS.get(element.tag) or self.text(element, look)
        is_shape = element.tag.startswith("draw:") or element.tag == "text:ruby-text"
        return APART + text_box(text) if is_shape else text

    def _styles(self, family: str, name: str | None) -> list[Element]:
        """A style and those that it inherits from, the most general first."""
        found: list[Element] = []
        while (style := self.styles.get((family, name))) is not None and style not in found:
            found.insert(0, style)
            name = style.get("style:parent-style-name")
        return found

    def _look(self, family: str, name: str | None, around: Look) -> Look:
        for style in self._styles(family, name):
            around = _restyled(around, style)
        return around

    def _colour(self, cell_style: str | None) -> str:
        colour = ""
        for style in self._styles("table-cell", cell_style):
            colour = first(style, "style:table-cell-properties").get("fo:background-color", colour)
        return colour

    def _paragraph(self, element: Element, is_in_list: bool) -> str:
        text = self.text(element, self.look("paragraph", element.get("text:style-name"), PLAIN))
        if element.tag == "text:p":
            return paragraph(text, level=1 if element.get("text:style-name") in self.titles else 0)
        level = min(max(number_in(element.get("text:outline-level")), 1), 9)
        is_counted = self.headings.levels and not is_in_list and element.get("text:is-list-header") != "true"
        return with_marker(paragraph(text, level), self.headings.next_marker(level - 1) if is_counted else "")

    def _numbering(self, element: Element) -> Numbering:
        """A new one, unless the list continues an earlier list."""
        style = element.get("text:style-name")
        continued = (
            style if element.get("text:continue-numbering") == "true" else element.get("text:continue-list")
        )
        numbering = self.lists.get(continued or "") or Numbering(self.list_levels.get(style, []))
        self.lists[style] = self.lists[element.get("xml:id")] = numbering
        return numbering

    def _list(self, element: Element, numbering: Numbering, depth: int) -> str:
        pieces = []
        for item in outermost(element, "text:list-item", "text:list-header"):
            start = item.get("text:start-value")
            for place, part in enumerate(item):
                if part.tag == "text:list":
                    pieces.append(self._list(part, numbering, depth + 1))
                elif not _is_hidden(part) and (text := self._paragraph(part, is_in_list=True)).strip():
                    is_first = item.tag == "text:list-item" and not place
                    marker = (
                        numbering.next_marker(depth, number_in(start) if start else None) if is_first else ""
                    )
                    pieces.append(with_marker(text, marker))
        return "".join(pieces)

    def _cells(self, row: Element, is_header: bool) -> list[Cell]:
        cells = []
        for element in outermost(row, "table:table-cell"):
            columns = max(1, number_in(element.get("table:number-columns-spanned")))
            rows = max(1, number_in(element.get("table:number-rows-spanned")))
            cell = Cell(self.text(element, PLAIN), columns, rows, is_header=is_header)
            cell.emphasis = emphasis(self._begins_bold(element), self.colour(element.get("table:style-name")))
            repeats = min(number_in(element.get("table:number-columns-repeated")), MOST_REPEATS)
            cells += [copy(cell) for _ in range(repeats)] if repeats > 1 else [cell]
        return cells

    def _begins_bold(self, cell: Element) -> bool:
        opening = cell[0] if len(cell) else cell
        look = self.look("paragraph", opening.get("text:style-name"), PLAIN)
        span_style = None if opening.text else first(opening, "text:span").get("text:style-name")
        return self.look("text", span_style, look).bold


def _is_hidden(element: Element) -> bool:
    if element.tag in ("text:p", "text:h"):
        return any(mark.get("text:is-hidden") == "true" for mark in element.iter("text:hidden-paragraph"))
    return element.tag in NOT_SHOWN or not HIDING.isdisjoint(element.items())


def _restyled(look: Look, style: Element) -> Look:
    """The look with what this style changes."""
    properties = first(style, "style:text-properties")
    if display := properties.get("text:display"):
        look = look._replace(hidden=display == "none")
    if position := properties.get("style:text-position"):
        height = number_in(position.replace("super", "33").replace("sub", "-33"), 0)
        look = look._replace(raised=height >= CLEARLY_RAISED, lowered=height <= -CLEARLY_RAISED)
    if line := properties.get("style:text-line-through-style"):
        look = look._replace(struck=line != "none")
    if weight := properties.get("fo:font-weight"):
        look = look._replace(bold=is_bold(weight))
    return look


def _list_levels(style: Element) -> list[ListLevel]:
    levels: list[ListLevel] = []
    for depth, level in enumerate(style, 1):
        shown = min(number_in(level.get("text:display-levels")), depth)
        numbers = ".".join(f"%{number}" for number in range(depth - shown + 1, depth + 1))
        if numerals := level.get("style:num-format"):
            pattern = f"{level.get('style:num-prefix', '')}{numbers}{level.get('style:num-suffix', '')}"
            levels.append(ListLevel(pattern, numerals, number_in(level.get("text:start-value"))))
        else:
            levels.append(ListLevel("-" if level.tag.endswith(("bullet", "image")) else ""))
    return levels
