"""Word files. A paragraph (w:p) holds runs (w:r), and a run holds text (w:t) with one look."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from workshop.documents import Contents, Unreadable, markup, office
from workshop.documents.markup import PLAIN, ListLevel, Look, Numbering, count_in, number_in, text_box
from workshop.documents.office import MISSING, Properties, first, has_any, outermost
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART

# Settings, and what a tracked change has taken away.
NOT_SHOWN = {"w:pPr", "w:rPr", "w:sdtPr", "w:tcPr", "w:del", "w:moveFrom"}
CHARACTERS = {"w:tab": " ", "w:ptab": " ", "w:sym": " ", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
SET_APART = {"w:drawing", "w:pict", "w:object", "w:rt", "m:e", "m:num", "m:sub", "m:sup"}
NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
HEADING_LEVELS = {"title": 1} | {f"heading {level}": level for level in range(1, 10)}
CLEARLY_RAISED = 3  # in half points
# A run without any of the properties that `_restyle` reads. Reading is twice as fast without its tags.
PLAIN_RUN = re.compile(
    rb"<w:r(?: [^<>/]*+)?>(?:<w:rPr>(?:<w:(?!(?:rStyle|vanish|vertAlign|position|d?strike|b)\b)[^<>/]*+/>)*+"
    rb"</w:rPr>)?(<w:t[ >][^<]*+</w:t>)</w:r>"
)


def read(path: Path) -> Contents:
    reader = WordReader(office.unzip(path))
    has_objects = has_any(reader.document, "w:object", "w:altChunk", "c:chart")
    return office.office_contents(reader.text(reader.document), reader.headers_and_footers(), has_objects)


class WordReader:
    def __init__(self, parts: dict[str, bytes]) -> None:
        self.parts = parts
        main = self._links("").get("officeDocument", "word/document.xml")
        self.links = self._links(main) | {"document": main}
        self.document = self._part("document")
        if self.document.tag != "w:document":
            raise Unreadable("damaged or not a Word file", office.SAVE_AGAIN)
        self.styles = _styles(self._part("styles"))
        self.lists, self.restarts = _lists(self._part("numbering"))
        notes = [*self._part("footnotes"), *self._part("endnotes")]
        self.notes = {(f"{note.tag}Reference", note.get("w:id")): note for note in notes}
        self.note_count = 0

    def _links(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by id and by kind: "rId3" and "styles" give word/styles.xml."""
        folder, file = posixpath.split(name)
        links = {}
        for link in office.parse(self.parts.get(posixpath.join(folder, "_rels", f"{file}.rels"))):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            links[link.get("Id", "")] = links[posixpath.basename(link.get("Type", ""))] = target
        return links

    def _part(self, link: str) -> Element:
        """The linked part. It is given only once, however often it is referred to."""
        xml = self.parts.get(self.links.pop(link, ""), b"")
        prefix = re.search(rb'xmlns:(\w+)="[^"]*/wordprocessingml/(?:2006/)?main"', xml[:10_000])
        if prefix and prefix[1] != b"w":  # other programs than Word may choose another
            xml = re.sub(rb"(?<=[<\s/])%b:" % prefix[1], b"w:", xml)
        return office.parse(b"".join(PLAIN_RUN.split(xml)).replace(b"</w:t><w:t>", b""))

    def headers_and_footers(self) -> Iterator[str]:
        """The page headers and footers. Those of first and even pages may be switched off."""
        has_even = _is_on(_properties(self._part("settings")), "w:evenAndOddHeaders")
        for section in self.document.iter("w:sectPr"):
            shown = {"default": True, "even": has_even, "first": _is_on(_properties(section), "w:titlePg")}
            for reference in outermost(section, "w:headerReference", "w:footerReference"):
                if shown.get(reference.get("w:type", "default")):
                    yield self.text(self._part(reference.get("r:id", "")))

    def text(self, parent: Element, look: Look = PLAIN) -> str:
        """All that an element shows."""
        pieces = []
        for element in parent:
            if element.tag in ("w:t", "m:t", "a:t"):
                pieces.append(look.write(element.text or ""))
            elif element.tag not in NOT_SHOWN:
                pieces.append(self._element(element, look))
        return "".join(pieces)

    def _element(self, element: Element, look: Look) -> str:
        match element.tag:
            case "w:p" | "a:p":
                return self._paragraph(element)
            case "w:r":
                return self.text(element, self._run_look(element, look))
            case _ if look.hidden:  # a run in it may be shown all the same
                return "".join(self._element(run, look) for run in outermost(element, "w:r"))
            case "w:tbl":
                return self._table(element)
            case "w:footnoteReference" | "w:endnoteReference":
                if (note := self.notes.pop((element.tag, element.get("w:id")), None)) is None:
                    return APART
                self.note_count += 1
                return markup.footnote(self.note_count, self.text(note))
            case "w:txbxContent":
                return text_box(self.text(element))
            case "dgm:relIds":  # a SmartArt diagram
                return text_box(self.text(self._part(element.get("r:dm", ""))))
            case "v:textpath":  # WordArt
                return text_box(element.get("string", ""))
            case "mc:AlternateContent":  # the same thing, for newer and for older programs
                versions = (self.text(version, look) for version in element)
                return next((text for text in versions if text.replace(APART, "").strip()), APART)
            case "w:checkBox":
                state = _properties(element)
                return "☒" if _is_on(state, "w:checked" if "w:checked" in state else "w:default") else "☐"
            case "w:ddList":  # a list to choose from
                entries = dict(enumerate(entry.get("w:val", "") for entry in element.iter("w:listEntry")))
                return APART + entries.get(number_in(_properties(element).get("w:result"), 0), "") + APART
            case "m:den":  # the lower half of a fraction
                return f"/{self.text(element, look)}{APART}"
        text = CHARACTERS.get(element.tag) or self.text(element, look)
        return APART + text + APART if element.tag in SET_APART else text

    def _paragraph(self, element: Element) -> str:
        style = self._paragraph_style(element)
        text = self.text(element, _restyle(PLAIN, style))
        if not text.strip() and has_any(element, "w:t", "w:delText"):
            return "\n\n"  # it is deleted or hidden, and takes no number
        text = markup.paragraph(text, _heading_level(style))
        if (name := style.get("w:numId")) not in self.lists:
            return text
        depth = number_in(style.get("w:ilvl"), 0)
        marker = self.lists[name].next_marker(depth, self.restarts.pop((name, depth), None))
        return markup.with_marker(text, marker)

    def _paragraph_style(self, paragraph: Element) -> Properties:
        own = _properties(paragraph.find("w:pPr"))
        return self.styles[own.get("w:pStyle", "")] | own

    def _run_look(self, run: Element, around: Look) -> Look:
        """A run's own formatting overrules its style, which overrules the paragraph's."""
        own = _properties(run.find("w:rPr"))
        return _restyle(around, self.styles[own["w:rStyle"]] | own if "w:rStyle" in own else own)

    def _table(self, table: Element) -> str:
        kept = [row for row in outermost(table, "w:tr") if "w:del" not in _properties(row.find("w:trPr"))]
        rows = [self._cells(row) for row in kept]
        style = self.styles.elements.get(_properties(table.find("w:tblPr")).get("w:tblStyle", ""), MISSING)
        has_header_look = any(part.get("w:type") == "firstRow" for part in style)
        if rows and has_header_look and first(table, "w:tblLook").get("w:firstRow") not in ("0", "false"):
            for cell in rows[0]:
                cell.emphasis = "first row"
        return table_text(rows)

    def _cells(self, row: Element) -> list[Cell]:
        of_row = _properties(row.find("w:trPr"))
        skipped = number_in(of_row.get("w:gridBefore"), 0)
        cells = [Cell(columns=skipped)] if skipped > 0 else []
        for element in outermost(row, "w:tc"):
            of_cell = _properties(element.find("w:tcPr"))
            if "w:cellDel" in of_cell:
                continue
            cell = Cell(self.text(element), count_in(of_cell.get("w:gridSpan")))
            cell.continues = of_cell.get("w:vMerge", "restart") != "restart"
            cell.is_header = _is_on(of_row, "w:tblHeader")
            cell.emphasis = emphasis(self._begins_bold(element), of_cell.get("w:shd", ""))
            if cells and of_cell.get("w:hMerge", "restart") != "restart":
                cells[-1].columns += cell.columns
            else:
                cells.append(cell)
        return cells

    def _begins_bold(self, cell: Element) -> bool:
        opening = first(cell, "w:p")
        runs = (run for run in outermost(opening, "w:r", "w:t") if has_any(run, "w:t"))
        return self._run_look(next(runs, MISSING), _restyle(PLAIN, self._paragraph_style(opening))).bold


def _properties(element: Element | None) -> Properties:
    """The values in an element of settings: {"w:b": "1", "w:vertAlign": "superscript"}."""
    if element is None:
        return {}
    values = {child.tag: child.get("w:fill") or child.get("w:val", "1") for child in element}
    return values | _properties(element.find("w:numPr")) if "w:numPr" in values else values


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name) in ("1", "true", "on")


def _styles(part: Element) -> office.Styles:
    def own_properties(style: Element) -> Properties:
        return _properties(style) | _properties(style.find("w:pPr")) | _properties(style.find("w:rPr"))

    elements = {style.get("w:styleId", ""): style for style in part.iter("w:style")}
    for style in part.iter("w:style"):
        if style.get("w:type") == "paragraph" and _is_on(style.attrib, "w:default"):
            elements[""] = style  # for a paragraph that names none
    return office.Styles(elements, own_properties, based_on="w:basedOn")


def _restyle(look: Look, changes: Properties) -> Look:
    """The look with what these properties change."""
    if "w:vanish" in changes:
        look = look._replace(hidden=_is_on(changes, "w:vanish"))
    if "w:vertAlign" in changes or "w:position" in changes:
        height, alignment = number_in(changes.get("w:position"), 0), changes.get("w:vertAlign")
        look = look._replace(raised=alignment == "superscript" or height >= CLEARLY_RAISED)
        look = look._replace(lowered=alignment == "subscript" or height <= -CLEARLY_RAISED)
    if "w:strike" in changes or "w:dstrike" in changes:
        look = look._replace(struck=_is_on(changes, "w:strike") or _is_on(changes, "w:dstrike"))
    return look._replace(bold=_is_on(changes, "w:b")) if "w:b" in changes else look


def _heading_level(style: Properties) -> int:
    """From 1 to 9, or 0 for other text. Word's outline levels count from 0, and 9 means none."""
    if "w:outlineLvl" in style:
        return (number_in(style["w:outlineLvl"]) + 1) % 10
    return HEADING_LEVELS.get(style.get("w:name", "").lower(), 0)


def _lists(part: Element) -> tuple[dict[str | None, Numbering], dict[tuple[str | None, int], str | None]]:
    """Each list by its id, and by id and depth where one starts anew. Lists of one design count together."""
    designs = {
        design.get("w:abstractNumId"): Numbering([_list_level(level) for level in design.iter("w:lvl")])
        for design in part.iter("w:abstractNum")
    }
    lists, restarts = {}, {}
    for element in part.iter("w:num"):
        name = element.get("w:numId")
        lists[name] = designs.get(_properties(element).get("w:abstractNumId"), Numbering([]))
        for level in element.iter("w:lvlOverride"):
            restarts[name, number_in(level.get("w:ilvl"), 0)] = _properties(level).get("w:startOverride")
    return lists, restarts


def _list_level(element: Element) -> ListLevel:
    level = _properties(element)
    kind = level.get("w:numFmt", "decimal")
    pattern = {"bullet": "-", "none": ""}.get(kind, level.get("w:lvlText", ""))
    return ListLevel(pattern, NUMERALS.get(kind, "1"), number_in(level.get("w:start")))
