"""How Word sets a piece of text. Its own formatting overrules its style, which overrules its paragraph's."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from workshop.documents.markup import ListLevel, Look, Numbering, number_in
from workshop.documents.office import first

Properties = dict[str, str]
NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
CLEARLY_RAISED = 3  # in half points
LOOK_PROPERTIES = "rStyle|vanish|vertAlign|position|strike|dstrike|b"  # all that `Styles.look` reads


def properties(element: Element | None) -> Properties:
    """The values in an element: {"w:b": "1", "w:vertAlign": "superscript"}."""
    return {} if element is None else {one.tag: one.get("w:fill") or one.get("w:val", "1") for one in element}


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def _paragraph_properties(element: Element) -> Properties:
    settings = element.find("w:pPr")
    return {} if settings is None else properties(settings) | properties(settings.find("w:numPr"))


class ParagraphStyle(NamedTuple):
    look: Look
    heading_level: int
    list_id: str
    list_depth: int


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self.elements = {style.get("w:styleId", ""): style for style in styles.iter("w:style")}
        for style in styles.iter("w:style"):
            if style.get("w:type") == "paragraph" and is_on(style.get("w:default")):
                self.elements[""] = style  # for a paragraph that names none
        self.inherited: dict[str, Properties] = {}
        self.paragraphs: dict[tuple[tuple[str, str], ...], ParagraphStyle] = {}
        self.lists, self.restarts = _lists(numbering)

    def _of_style(self, name: str) -> Properties:
        """With all that the style inherits."""
        if name not in self.inherited:
            self.inherited[name] = {}  # in case it is based on itself
            if (style := self.elements.get(name)) is not None:
                own = properties(style) | _paragraph_properties(style) | properties(style.find("w:rPr"))
                self.inherited[name] = self._of_style(own.get("w:basedOn", name)) | own
        return self.inherited[name]

    def of_paragraph(self, paragraph: Element) -> ParagraphStyle:
        own = _paragraph_properties(paragraph)
        if (key := tuple(own.items())) not in self.paragraphs:
            style = self._of_style(own.get("w:pStyle", "")) | own
            in_list = style.get("w:numId", ""), number_in(style.get("w:ilvl"), 0)
            self.paragraphs[key] = ParagraphStyle(_restyled(Look(), style), _heading_level(style), *in_list)
        return self.paragraphs[key]

    def look(self, run: Element, around: Look) -> Look:
        own = properties(run.find("w:rPr"))
        return _restyled(around, self._of_style(own["w:rStyle"]) | own if "w:rStyle" in own else own)

    def list_marker(self, style: ParagraphStyle) -> str:
        if style.list_id not in self.lists:
            return ""
        restart = self.restarts.pop((style.list_id, style.list_depth), None)
        return self.lists[style.list_id].next_marker(style.list_depth, restart)

    def sets_off_first_row(self, table: Element) -> bool:
        style = self.elements.get(properties(table.find("w:tblPr")).get("w:tblStyle", "none"))
        if style is None or first(table, "w:tblLook").get("w:firstRow") in ("0", "false"):
            return False
        return any(part.get("w:type") == "firstRow" for part in style.iter("w:tblStylePr"))


def _restyled(look: Look, run: Properties) -> Look:
    """The look with what these properties change."""
    if "w:vanish" in run:
        look = look._replace(hidden=is_on(run["w:vanish"]))
    if "w:vertAlign" in run or "w:position" in run:
        height, alignment = number_in(run.get("w:position"), 0), run.get("w:vertAlign")
        look = look._replace(
            raised=alignment == "superscript" or height >= CLEARLY_RAISED,
            lowered=alignment == "subscript" or height <= -CLEARLY_RAISED,
        )
    if "w:strike" in run or "w:dstrike" in run:
        look = look._replace(struck=is_on(run.get("w:strike")) or is_on(run.get("w:dstrike")))
    return look._replace(bold=is_on(run["w:b"])) if "w:b" in run else look


def _heading_level(paragraph: Properties) -> int:
    """0 for other text, which has the outline level 9 or none."""
    name = re.fullmatch(r"title|heading ([1-9])", paragraph.get("w:name", "").lower())
    level = number_in(paragraph.get("w:outlineLvl"), number_in(name[1]) - 1 if name else 9)
    return level + 1 if 0 <= level < 9 else 0


def _lists(numbering: Element) -> tuple[dict[str, Numbering], dict[tuple[str, int], int]]:
    """Each list by its id, and the number at which one starts anew. Lists of one design count together."""
    designs = {
        design.get("w:abstractNumId"): Numbering(list(map(_list_level, design.iter("w:lvl"))))
        for design in numbering.iter("w:abstractNum")
    }
    lists, restarts = {}, {}
    for element in numbering.iter("w:num"):
        name = element.get("w:numId", "")
        lists[name] = designs.get(properties(element).get("w:abstractNumId"), Numbering([]))
        for override in element.iter("w:lvlOverride"):
            if start := properties(override).get("w:startOverride"):
                restarts[name, number_in(override.get("w:ilvl"), 0)] = number_in(start)
    return lists, restarts


def _list_level(element: Element) -> ListLevel:
    level = properties(element)
    kind = level.get("w:numFmt", "decimal")
    if kind in ("bullet", "none"):
        return ListLevel("-" if kind == "bullet" else "")
    return ListLevel(level.get("w:lvlText", ""), NUMERALS.get(kind, "1"), number_in(level.get("w:start")))
