"""OpenDocument text, as LibreOffice writes it. Tracked changes count as accepted."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path

from turbohtml import Element, Text

from workshop.documents.contents import Contents, Unreadable
from workshop.documents.elements import child_elements, outermost
from workshop.documents.markup import (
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
from workshop.documents.office import SAVE_AGAIN, Package, office_contents
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART

NOT_SHOWN = {"office:annotation", "office:binary-data", "svg:desc", "svg:title", "text:index-title-template"}
NOT_SHOWN |= {"text:note-citation", "text:number", "text:script", "text:tracked-changes"}
HIDING = {"text:display": "none", "text:is-hidden": "true", "style:display": "false"}
MOST_REPEATS = 100
CLEARLY_RAISED = 10  # in per cent of the type's height
CHARACTERS = {"text:s": " ", "text:tab": " ", "text:line-break": "\n"}


def read(path: Path) -> Contents:
    package = Package(path)
    content, styles = package.tree("content.xml"), package.tree("styles.xml")
    body = content.find("office:text")
    if body is None:
        raise Unreadable("damaged or not an OpenDocument text", SAVE_AGAIN)
    reader = OpenDocumentReader(styles, content)
    reader.simplify(body)
    text = reader.text(body, Look())
    margins = [reader.text(page, Look()) for page in _page_styles_in_use(styles, content)]
    return office_contents(text, margins, body.find(["draw:object", "draw:object-ole"]) is not None)


def _page_styles_in_use(styles: Element, content: Element) -> Iterator[Element]:
    pages = {page.attr("style:name"): page for page in styles.iter_elements("style:master-page")}
    named = [style.attr("style:master-page-name") for style in content.iter_elements("style:style")]
    for name in dict.fromkeys(["Standard", *named]):
        while name in pages:
            yield pages[name]
            name = pages.pop(name).attr("style:next-style-name")


class OpenDocumentReader:
    def __init__(self, *parts: Element) -> None:
        self.styles = {
            (style.attr("style:family"), style.attr("style:name")): style
            for part in parts
            for style in part.iter_elements("style:style")
        }
        self.list_levels = {
            style.attr("style:name"): _list_levels(style)
            for part in parts
            for style in part.iter_elements("text:list-style")
        }
        self.headings = Numbering(_list_levels(parts[0].find("text:outline-style")))
        based_on = {name: style.attr("style:parent-style-name") for (_, name), style in self.styles.items()}
        self.titles = {"Title", *(name for name in based_on if based_on[name] == "Title")} - {"Subtitle"}
        self.lists: dict[str | None, Numbering] = {}
        self.looks: dict[tuple[str | None, str, Look], Look] = {}
        self.note_count = 0

    def simplify(self, body: Element) -> None:
        """Editing leaves a text in many spans: those stay that may change its look."""
        names = (name for family, name in self.styles if family == "text")
        plain = {name for name in names if not any(map(_changes, self._styles("text", name)))}
        for span in body.iter_elements("text:span"):
            if span.attr("text:style-name") in plain:
                span.unwrap()
        body.normalize()

    def text(self, parent: Element, look: Look) -> str:
        pieces = []
        for node in parent.children:
            if isinstance(node, Text):
                pieces.append(look.shown(node.data.replace("\n", " ")))
            elif isinstance(node, Element) and node.tag == "text:span":
                pieces.append(self.text(node, self._look(node, "text", look)))
            elif isinstance(node, Element) and not _is_hidden(node):
                pieces.append(self._element(node, look))
        return "".join(pieces)

    def _element(self, element: Element, look: Look) -> str:
        match element.tag:
            case "text:p" | "text:h":
                return self._paragraph(element)
            case "text:list":
                return self._list(element, self._numbering(element), depth=0)
            case "table:table":
                rows = [row for row in outermost(element, "table:table-row") if not _is_hidden(row)]
                return table_text([self._cells(row) for row in rows])
            case "text:note" if not look.hidden:
                self.note_count += 1
                return footnote(self.note_count, self.text(element, Look()))
            case _ if look.hidden:
                return ""
        text = CHARACTERS.get(element.tag) or self.text(element, look)
        is_shape = element.tag.startswith("draw:") or element.tag == "text:ruby-text"
        return APART + text_box(text) if is_shape else text

    def _styles(self, family: str, name: str | None) -> list[Element]:
        """A style and those that it inherits from, the most general first."""
        found: list[Element] = []
        while (style := self.styles.get((family, name))) and style not in found:
            found.insert(0, style)
            name = style.attr("style:parent-style-name")
        return found

    def _look(self, element: Element, family: str, around: Look) -> Look:
        name = element.attr("text:style-name")
        if (name, family, around) not in self.looks:
            changes = [change for style in self._styles(family, name) for change in _changes(style).items()]
            self.looks[name, family, around] = around._replace(**dict(changes))
        return self.looks[name, family, around]

    def _paragraph(self, element: Element) -> str:
        text = self.text(element, self._look(element, "paragraph", Look()))
        if element.tag == "text:p":
            return paragraph(text, level=1 if element.attr("text:style-name") in self.titles else 0)
        level = min(max(number_in(element.attr("text:outline-level")), 1), 9)
        is_counted = self.headings.levels and not element.closest(r"text\:list")
        is_counted = is_counted and element.attr("text:is-list-header") != "true"
        return with_marker(paragraph(text, level), self.headings.next_marker(level - 1) if is_counted else "")

    def _numbering(self, element: Element) -> Numbering:
        """A new one, unless the list continues an earlier list."""
        style = element.attr("text:style-name")
        continued = (
            style if element.attr("text:continue-numbering") == "true" else element.attr("text:continue-list")
        )
        numbering = self.lists.get(continued or "") or Numbering(self.list_levels.get(style, []))
        self.lists[style] = self.lists[element.attr("xml:id")] = numbering
        return numbering

    def _list(self, element: Element, numbering: Numbering, depth: int) -> str:
        pieces = []
        for item in outermost(element, "text:list-item", "text:list-header"):
            start = item.attr("text:start-value")
            for place, part in enumerate(child_elements(item)):
                if part.tag == "text:list":
                    pieces.append(self._list(part, numbering, depth + 1))
                elif not _is_hidden(part) and (text := self._element(part, Look())).strip():
                    is_first = item.tag == "text:list-item" and not place
                    marker = (
                        numbering.next_marker(depth, number_in(start) if start else None) if is_first else ""
                    )
                    pieces.append(with_marker(text, marker))
        return "".join(pieces)

    def _cells(self, row: Element) -> list[Cell]:
        cells = []
        for element in outermost(row, "table:table-cell"):
            columns = max(1, number_in(element.attr("table:number-columns-spanned")))
            rows = max(1, number_in(element.attr("table:number-rows-spanned")))
            cell = Cell(self.text(element, Look()), columns, rows, emphasis=self._emphasis(element))
            cell.is_header = isinstance(row.parent, Element) and row.parent.tag == "table:table-header-rows"
            repeats = min(number_in(element.attr("table:number-columns-repeated")), MOST_REPEATS)
            cells += [cell, *(copy(cell) for _ in range(1, repeats))]
        return cells

    def _emphasis(self, cell: Element) -> str:
        colour = ""
        for style in self._styles("table-cell", cell.attr("table:style-name")):
            for properties in style.iter_elements("style:table-cell-properties"):
                colour = properties.attr("fo:background-color") or colour
        first = cell.find(["text:p", "text:h"]) or cell
        look = self._look(first, "paragraph", Look())
        if first.children and isinstance(span := first.children[0], Element):
            look = self._look(span, "text", look)
        return emphasis(look.bold, colour)


def _is_hidden(element: Element) -> bool:
    if element.tag in ("text:p", "text:h"):
        return element.find("text:hidden-paragraph", attrs={"text:is-hidden": "true"}) is not None
    return element.tag in NOT_SHOWN or any(element.attr(name) == value for name, value in HIDING.items())


def _changes(style: Element) -> dict[str, bool]:
    """The fields of a Look that this style sets."""
    properties, changes = style.find("style:text-properties") or Element("none"), {}
    if display := properties.attr("text:display"):
        changes["hidden"] = display == "none"
    if position := properties.attr("style:text-position"):
        height = number_in(position.replace("super", "33").replace("sub", "-33"), 0)
        changes |= {"raised": height >= CLEARLY_RAISED, "lowered": height <= -CLEARLY_RAISED}
    if line := properties.attr("style:text-line-through-style"):
        changes["struck"] = line != "none"
    if weight := properties.attr("fo:font-weight"):
        changes["bold"] = is_bold(weight)
    return changes


def _list_levels(style: Element | None) -> list[ListLevel]:
    levels: list[ListLevel] = []
    for depth, level in enumerate(child_elements(style), 1):
        shown = min(number_in(level.attr("text:display-levels")), depth)
        numbers = ".".join(f"%{number}" for number in range(depth - shown + 1, depth + 1))
        if numerals := level.attr("style:num-format"):
            pattern = f"{level.attr('style:num-prefix', '')}{numbers}{level.attr('style:num-suffix', '')}"
            levels.append(ListLevel(pattern, numerals, number_in(level.attr("text:start-value"))))
        else:
            levels.append(ListLevel("-" if level.tag.endswith(("bullet", "image")) else ""))
    return levels
