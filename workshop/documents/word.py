"""Word files. Tracked changes count as accepted."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from turbohtml import Element

from workshop.documents.contents import Contents, Unreadable
from workshop.documents.elements import outermost
from workshop.documents.markup import (
    PLAIN_TYPE,
    Look,
    footnote,
    number_in,
    paragraph,
    text_box,
    with_marker,
)
from workshop.documents.office import SAVE_AGAIN, Package, office_contents
from workshop.documents.rows import Cell, table_text
from workshop.documents.tidying import APART
from workshop.documents.word_styles import Styles, is_on, properties

NOT_SHOWN = {"w:pPr", "w:rPr", "w:sdtPr", "w:del", "w:moveFrom"}
CHARACTERS = {
    **dict.fromkeys(["w:tab", "w:ptab", "w:sym"], " "),
    **dict.fromkeys(["w:br", "w:cr"], "\n"),
    "w:noBreakHyphen": "-",
}
SET_APART = {"w:drawing", "w:pict", "w:object", "w:rt", "m:e", "m:num", "m:sub", "m:sup"}
OBJECTS = ["w:object", "w:altChunk", "c:chart"]


def read(path: Path) -> Contents:
    reader = WordReader(Package(path))
    body = reader.text(reader.document)
    return office_contents(body, reader.margins(), reader.document.find(list(OBJECTS)) is not None)


class WordReader:
    def __init__(self, package: Package) -> None:
        self.package = package
        main = self._links("").get("officeDocument", "word/document.xml")
        self.document, self.links = package.tree(main), self._links(main)
        if self.document.tag != "w:document":
            raise Unreadable("damaged or not a Word file", SAVE_AGAIN)
        self.styles = Styles(self._part("styles"), self._part("numbering"))
        self.notes = {
            (f"{note.tag}Reference", note.attr("w:id")): note
            for kind in ("footnote", "endnote")
            for note in self._part(f"{kind}s").iter_elements(f"w:{kind}")
        }
        self.note_count = 0

    def _links(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by id and by kind: "rId3" and "styles" give word/styles.xml."""
        folder, file = posixpath.split(name)
        links = {}
        for link in self.package.tree(posixpath.join(folder, "_rels", f"{file}.rels")).iter_elements():
            target = posixpath.normpath(posixpath.join(folder, link.attr("Target") or "")).lstrip("/")
            links[link.attr("Id") or ""] = links[posixpath.basename(link.attr("Type") or "")] = target
        return links

    def _part(self, link: str | None) -> Element:
        return self.package.tree(self.links.get(link or "", ""))

    def margins(self) -> Iterator[str]:
        """Word keeps the headers of first and even pages even while they are switched off."""
        has_even = is_on(properties(self._part("settings")).get("w:evenAndOddHeaders"))
        for section in self.document.iter_elements("w:sectPr"):
            shown = {"default": True, "even": has_even, "first": is_on(properties(section).get("w:titlePg"))}
            for reference in section.iter_elements(["w:headerReference", "w:footerReference"]):
                if shown.get(reference.attr("w:type") or "default"):
                    yield self.text(self._part(reference.attr("r:id")))

    def text(self, parent: Element, style: str = "", look: Look = PLAIN_TYPE) -> str:
        """All that an element shows. `style` is its paragraph's, and `look` is its run's."""
        pieces = []
        for element in parent.children:
            if not isinstance(element, Element) or element.tag in NOT_SHOWN:
                continue
            if element.tag in ("w:t", "m:t", "a:t"):
                pieces.append(look.shown(element.text))
            elif element.tag == "w:r":
                own = self.styles.look(style, element)
                pieces.append("" if own.hidden else self.text(element, style, own))
            else:
                pieces.append(self._element(element, style, look))
        return "".join(pieces)

    def _element(self, element: Element, style: str, look: Look) -> str:
        match element.tag:
            case "w:p" | "a:p":
                return self._paragraph(element)
            case "w:tbl":
                return table_text([self._cells(row, element) for row in _rows(element)])
            case "w:footnoteReference" | "w:endnoteReference":
                return self._note(element)
            case "w:txbxContent":
                return text_box(self.text(element))
            case "dgm:relIds":  # a SmartArt diagram
                return text_box(self.text(self._part(element.attr("r:dm"))))
            case "v:textpath":  # WordArt
                return text_box(element.attr("string") or "")
            case "mc:AlternateContent":  # the same thing, for newer and for older programs
                versions = (
                    self.text(version, style, look)
                    for version in outermost(element, "mc:Choice", "mc:Fallback")
                )
                return next((text for text in versions if text.replace(APART, "").strip()), APART)
            case "w:ffData":
                return _form_field(element)
            case "m:den":
                return f"/{self.text(element)}{APART}"
        text = CHARACTERS.get(element.tag) or self.text(element, style, look)
        return APART + text + APART if element.tag in SET_APART else text

    def _paragraph(self, element: Element) -> str:
        settings = self.styles.of_paragraph(element)
        text = self.text(element, settings.get("w:pStyle", ""))
        if not text.strip() and element.find("w:r"):
            return "\n\n"  # it is deleted or hidden, and takes no number
        return with_marker(
            paragraph(text, self.styles.heading_level(settings)), self.styles.list_marker(settings)
        )

    def _note(self, reference: Element) -> str:
        note = self.notes.pop((reference.tag, reference.attr("w:id")), None)
        if note is None:
            return APART
        self.note_count += 1
        return footnote(self.note_count, self.text(note))

    def _cells(self, row: Element, table: Element) -> list[Cell]:
        of_row = properties(row, "w:trPr")
        cells = [Cell(columns=skipped)] if (skipped := number_in(of_row.get("w:gridBefore"), 0)) > 0 else []
        for element in outermost(row, "w:tc"):
            of_cell = properties(element, "w:tcPr")
            cell = Cell(self.text(element), max(1, number_in(of_cell.get("w:gridSpan"))))
            cell.continues = of_cell.get("w:vMerge", "restart") != "restart"
            cell.is_header = is_on(of_row.get("w:tblHeader"))
            cell.emphasis = self.styles.emphasis(element, table)
            cells.append(cell)
        return cells


def _rows(table: Element) -> list[Element]:
    return [row for row in outermost(table, "w:tr") if "w:del" not in properties(row, "w:trPr")]


def _form_field(field: Element) -> str:
    """A tick box, or the chosen entry of a list. What was typed into a field is ordinary text."""
    if box := field.find("w:checkBox"):
        state = properties(box)
        return "☒" if is_on(state.get("w:checked", state.get("w:default"))) else "☐"
    entries = [entry.attr("w:val") or "" for entry in field.iter_elements("w:listEntry")]
    chosen = number_in(properties(field, "w:ddList").get("w:result"), 0)
    return APART + entries[chosen] + APART if 0 <= chosen < len(entries) else ""
