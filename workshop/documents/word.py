"""Word files. Tracked changes count as accepted."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import (
    PLAIN,
    ListLevel,
    Look,
    Numbering,
    footnote,
    number_in,
    paragraph,
    text_box,
    with_marker,
)
from workshop.documents.office import SAVE_AGAIN, Package, first, has_any, office_contents, outermost
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART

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


NOT_SHOWN = {"w:pPr", "w:rPr", "w:sdtPr", "w:tcPr", "w:del", "w:moveFrom"}
CHARACTERS = {
    **dict.fromkeys(["w:tab", "w:ptab", "w:sym"], " "),
    **dict.fromkeys(["w:br", "w:cr"], "\n"),
    "w:noBreakHyphen": "-",
}
SET_APART = {"w:drawing", "w:pict", "w:object", "w:rt", "m:e", "m:num", "m:sub", "m:sup"}
# Editing leaves a text in many runs. Reading is twice as fast without those that cannot change its look.
PLAIN_RUN = re.compile(
    rb"<w:r(?: [^<>/]*+)?>(?:<w:rPr>(?:<w:(?!(?:%b)\b)[^<>/]*+/>)*+</w:rPr>)?(<w:t[ >][^<]*+</w:t>)</w:r>"
    % LOOK_PROPERTIES.encode()
)
OBJECTS = ["w:object", "w:altChunk", "c:chart"]


def read(path: Path) -> Contents:
    reader = WordReader(Package(path))
    body = reader.text(reader.document, PLAIN)
    return office_contents(body, reader.margins(), has_any(reader.document, *OBJECTS))


class WordReader:
    def __init__(self, package: Package) -> None:
        self.package = package
        main = self._links("").get("officeDocument", "word/document.xml")
        self.document = package.tree(main, _prepared)
        self.links = self._links(main)
        if self.document.tag != "w:document":
            raise Unreadable("damaged or not a Word file", SAVE_AGAIN)
        self.styles = Styles(self._part("styles"), self._part("numbering"))
        self.notes = {
            (f"{note.tag}Reference", note.get("w:id")): note
            for kind in ("footnote", "endnote")
            for note in self._part(f"{kind}s").iter(f"w:{kind}")
        }
        self.note_count = 0

    def _links(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by id and by kind: "rId3" and "styles" give word/styles.xml."""
        folder, file = posixpath.split(name)
        links = {}
        for link in self.package.tree(posixpath.join(folder, "_rels", f"{file}.rels")).iter():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            links[link.get("Id", "")] = links[posixpath.basename(link.get("Type", ""))] = target
        return links

    def _part(self, link: str | None) -> Element:
        """Each part is given once, however often it is referred to."""
        return self.package.tree(self.links.pop(link or "", ""), _prepared)

    def margins(self) -> Iterator[str]:
        """Word keeps the headers of first and even pages even while they are switched off."""
        has_even = is_on(properties(self._part("settings")).get("w:evenAndOddHeaders"))
        for section in self.document.iter("w:sectPr"):
            shown = {"default": True, "even": has_even, "first": is_on(properties(section).get("w:titlePg"))}
            for reference in outermost(section, "w:headerReference", "w:footerReference"):
                if shown.get(reference.get("w:type", "default")):
                    yield self.text(self._part(reference.get("r:id")), PLAIN)

    def text(self, parent: Element, look: Look) -> str:
        """All that an element shows."""
        pieces = []
        for element in parent:
            if (tag := element.tag) in ("w:t", "m:t", "a:t"):
                pieces.append(look.shown(element.text or ""))
            elif tag in ("w:p", "a:p"):
                pieces.append(self._paragraph(element))
            elif tag not in NOT_SHOWN:
                pieces.append(self._element(element, look))
        return "".join(pieces)

    def _element(self, element: Element, look: Look) -> str:
        match element.tag:
            case "w:r":
                return self.text(element, self.styles.look(element, look))
            case _ if look.hidden:  # a run in it may be shown all the same
                return "".join(self._element(run, look) for run in outermost(element, "w:r"))
            case "w:tbl":
                return self._table(element)
            case "w:footnoteReference" | "w:endnoteReference":
                return self._note(element)
            case "w:txbxContent":
                return text_box(self.text(element, PLAIN))
            case "dgm:relIds":  # a SmartArt diagram
                return text_box(self.text(self._part(element.get("r:dm")), PLAIN))
            case "v:textpath":  # WordArt
                return text_box(element.get("string", ""))
            case "mc:AlternateContent":  # the same thing, for newer and for older programs
                versions = (self.text(one, look) for one in outermost(element, "mc:Choice", "mc:Fallback"))
                return next((text for text in versions if text.replace(APART, "").strip()), APART)
            case "w:ffData":
                return _form_field(element)
            case "m:den":
                return f"/{self.text(element, look)}{APART}"
        text = CHARACTERS.get(element.tag) or self.text(element, look)
        return APART + text + APART if element.tag in SET_APART else text

    def _paragraph(self, element: Element) -> str:
        style = self.styles.of_paragraph(element)
        text = self.text(element, style.look)
        if not text.strip() and has_any(element, "w:t", "w:delText"):
            return "\n\n"  # it is deleted or hidden, and takes no number
        return with_marker(paragraph(text, style.heading_level), self.styles.list_marker(style))

    def _note(self, reference: Element) -> str:
        note = self.notes.pop((reference.tag, reference.get("w:id")), None)
        if note is None:
            return APART
        self.note_count += 1
        return footnote(self.note_count, self.text(note, PLAIN))

    def _table(self, table: Element) -> str:
        rows = [
            self._cells(row)
            for row in outermost(table, "w:tr")
            if "w:del" not in properties(row.find("w:trPr"))
        ]
        if rows and self.styles.sets_off_first_row(table):
            for cell in rows[0]:
                cell.emphasis = "first row"
        return table_text(rows)

    def _cells(self, row: Element) -> list[Cell]:
        of_row = properties(row.find("w:trPr"))
        cells = [Cell(columns=skipped)] if (skipped := number_in(of_row.get("w:gridBefore"), 0)) > 0 else []
        for element in outermost(row, "w:tc"):
            of_cell = properties(element.find("w:tcPr"))
            if "w:cellDel" in of_cell:
                continue
            cell = Cell(self.text(element, PLAIN), max(1, number_in(of_cell.get("w:gridSpan"))))
            cell.continues = of_cell.get("w:vMerge", "restart") != "restart"
            cell.is_header = is_on(of_row.get("w:tblHeader"))
            cell.emphasis = emphasis(self._begins_bold(element), of_cell.get("w:shd", ""))
            if cells and of_cell.get("w:hMerge", "restart") != "restart":
                cells[-1].columns += cell.columns
            else:
                cells.append(cell)
        return cells

    def _begins_bold(self, cell: Element) -> bool:
        look = self.styles.of_paragraph(opening := first(cell, "w:p")).look
        texts = (one for one in outermost(opening, "w:r", "w:t") if has_any(one, "w:t"))
        return self.styles.look(next(texts, Element("missing")), look).bold


def _prepared(markup: bytes) -> bytes:
    """Word calls its elements w:p and w:r. Other programs may choose another prefix."""
    found = re.search(rb'xmlns:(\w+)="[^"]*/wordprocessingml/(?:2006/)?main"', markup[:10_000])
    if found and found[1] != b"w":
        markup = re.sub(rb"(?<=[<\s/])%b:" % found[1], b"w:", markup)
    return b"".join(PLAIN_RUN.split(markup))


def _form_field(field: Element) -> str:
    """A tick box, or the chosen entry of a list. What was typed into a field is ordinary text."""
    if has_any(field, "w:checkBox"):
        state = properties(field.find("w:checkBox"))
        return "☒" if is_on(state.get("w:checked", state.get("w:default"))) else "☐"
    entries = [entry.get("w:val", "") for entry in field.iter("w:listEntry")]
    chosen = number_in(properties(field.find("w:ddList")).get("w:result"), 0)
    return APART + entries[chosen] + APART if 0 <= chosen < len(entries) else ""
