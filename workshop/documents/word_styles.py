"""How Word sets a piece of text. Its own formatting overrules its style, which overrules its paragraph's."""

import re

from turbohtml import Axis, Element

from workshop.documents.elements import child_elements, outermost
from workshop.documents.markup import ListLevel, Look, Numbering, number_in

Properties = dict[str, str]
NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
CLEARLY_RAISED = 4  # in half points


def properties(parent: Element | None, *path: str) -> Properties:
    """The values in the element at this path: {"w:b": "1", "w:vertAlign": "superscript"}."""
    for tag in path:
        parent = parent.find(tag, axis=Axis.CHILDREN) if parent else None
    return {
        child.tag: child.attr("w:fill") or child.attr("w:val", "1") or "" for child in child_elements(parent)
    }


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def _paragraph_properties(element: Element) -> Properties:
    return properties(element, "w:pPr") | properties(element, "w:pPr", "w:numPr")


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self.elements = {style.attr("w:styleId") or "": style for style in styles.iter_elements("w:style")}
        self.default = styles.find("w:style", attrs={"w:type": "paragraph", "w:default": "1"})
        self.inherited: dict[str, Properties] = {}
        self.looks: dict[tuple[str, str], Look] = {}
        self.lists, self.restarts = _lists(numbering)

    def _of_style(self, name: str) -> Properties:
        """With all that the style inherits."""
        if name not in self.inherited:
            self.inherited[name] = {}  # in case it is based on itself
            if style := self.elements.get(name) if name else self.default:
                own = properties(style) | _paragraph_properties(style) | properties(style, "w:rPr")
                self.inherited[name] = self._of_style(own.get("w:basedOn", name)) | own
        return self.inherited[name]

    def of_paragraph(self, element: Element) -> Properties:
        own = _paragraph_properties(element)
        return self._of_style(own.get("w:pStyle", "")) | own

    def look(self, paragraph_style: str, run: Element) -> Look:
        formatting = run.find("w:rPr", axis=Axis.CHILDREN)
        key = (paragraph_style, formatting.html if formatting else "")
        if key not in self.looks:
            own = properties(formatting)
            of_style = self._of_style(own["w:rStyle"]) if "w:rStyle" in own else {}
            self.looks[key] = _look(self._of_style(paragraph_style) | of_style | own)
        return self.looks[key]

    def heading_level(self, paragraph: Properties) -> int:
        """0 for other text, which has the outline level 9 or none."""
        name = re.fullmatch(r"title|heading ([1-9])", paragraph.get("w:name", "").lower())
        level = number_in(paragraph.get("w:outlineLvl"), number_in(name[1]) - 1 if name else 9)
        return level + 1 if 0 <= level < 9 else 0

    def list_marker(self, paragraph: Properties) -> str:
        name, depth = paragraph.get("w:numId", ""), number_in(paragraph.get("w:ilvl"), 0)
        if name not in self.lists:
            return ""
        return self.lists[name].next_marker(depth, self.restarts.pop((name, depth), None))

    def emphasis(self, cell: Element, table: Element) -> str:
        """Its bold type and its colour, or what the table's style gives to a first row."""
        if cell.parent == table.find("w:tr") and self._sets_off_first_row(table):
            return "first row"
        looks = (
            self.look(self.of_paragraph(paragraph).get("w:pStyle", ""), run)
            for paragraph in outermost(cell, "w:p")
            for run in outermost(paragraph, "w:r")
            if run.text.strip()
        )
        colour = properties(cell, "w:tcPr").get("w:shd", "auto").lower()
        colour = "" if colour in ("auto", "clear", "nil", "ffffff") else colour
        return f"bold {colour}" if all(look.bold for look in looks) else colour

    def _sets_off_first_row(self, table: Element) -> bool:
        style = self.elements.get(properties(table, "w:tblPr").get("w:tblStyle", ""))
        switches = table.find("w:tblLook")
        if not style or (switches and switches.attr("w:firstRow") in ("0", "false")):
            return False
        return style.find("w:tblStylePr", attrs={"w:type": "firstRow"}) is not None


def _look(run: Properties) -> Look:
    height = number_in(run.get("w:position"), 0)
    return Look(
        hidden=is_on(run.get("w:vanish")),
        raised=run.get("w:vertAlign") == "superscript" or height >= CLEARLY_RAISED,
        lowered=run.get("w:vertAlign") == "subscript" or height <= -CLEARLY_RAISED,
        struck=is_on(run.get("w:strike")) or is_on(run.get("w:dstrike")),
        bold=is_on(run.get("w:b")),
    )


def _lists(numbering: Element) -> tuple[dict[str, Numbering], dict[tuple[str, int], int]]:
    """Each list by its id, and the number at which one starts anew. Lists of one design count together."""
    designs = {
        design.attr("w:abstractNumId"): Numbering(list(map(_list_level, design.iter_elements("w:lvl"))))
        for design in numbering.iter_elements("w:abstractNum")
    }
    lists, restarts = {}, {}
    for element in numbering.iter_elements("w:num"):
        name = element.attr("w:numId") or ""
        lists[name] = designs.get(properties(element).get("w:abstractNumId"), Numbering([]))
        for override in element.iter_elements("w:lvlOverride"):
            if start := properties(override).get("w:startOverride"):
                restarts[name, number_in(override.attr("w:ilvl"), 0)] = number_in(start)
    return lists, restarts


def _list_level(element: Element) -> ListLevel:
    level = properties(element)
    kind = level.get("w:numFmt", "decimal")
    if kind in ("bullet", "none"):
        return ListLevel("-" if kind == "bullet" else "")
    return ListLevel(level.get("w:lvlText", ""), NUMERALS.get(kind, "1"), number_in(level.get("w:start")))
