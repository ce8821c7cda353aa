"""Web pages, as a browser shows them."""

import re
from pathlib import Path

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from workshop.documents import Contents, Unreadable
from workshop.documents.css import Style, computed_style, declaration_blocks
from workshop.documents.markup import ListLevel, Numbering, number_in, paragraph, with_marker
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART, keep_apart
from workshop.files import decoded

EXTRA_SPACES = re.compile(r" (?<=[\n ] )(?!\|) *")  # two before a | are an empty cell
CONTROLS, CONTROLS_AND_NEWLINE = re.compile(r"[\0-\t\v-\x1f]"), re.compile(r"[\0-\x1f]")
WIDEST_CELL = 100  # pages write colspan=999 for "all columns"


class Box:
    """An element that is shown. Its text is filled in once those of its children are known."""

    def __init__(self, node: LexborNode, style: Style) -> None:
        self.node, self.tag, self.style = node, node.tag or "", style
        self.content: list[Box | str] = []
        self.text, self.begins_bold = "", style.look.bold

    def children(self, *tags: str) -> list["Box"]:
        return [part for part in self.content if isinstance(part, Box) and part.tag in tags]


def read(path: Path) -> Contents:
    page = _parse(path)
    heading = page.css_first("head > title") or page.css_first("h1")
    gaps = ["pages in frames"] if page.css_first("iframe, frame") else []
    return Contents(heading.text() if heading else "", {"": page_text(page, path.parent)}, gaps)


def _parse(path: Path) -> LexborHTMLParser:
    """A page may name its encoding. That is believed unless it is a usual one, which is often wrong."""
    data = path.read_bytes()
    if path.suffix.lower() == ".xhtml":  # there, <script/> is complete
        data = re.sub(rb"<(?!br\b)(\w+)([^<>]*)/>", rb"<\1\2></\1>", data)
    page = LexborHTMLParser(text := decoded(data), scripting=True)
    meta = page.css_first("meta[charset], meta[http-equiv][content*=charset i]")
    named = re.search(r"(?i)charset\W+([\w-]+)", meta.html or "") if meta else None
    encoding = webencodings.lookup(named[1]) if named else None
    if encoding and not encoding.name.startswith(("utf", "windows-1252")):
        page = LexborHTMLParser(text := webencodings.decode(data, encoding)[0], scripting=True)
    if "\0" in text:
        raise Unreadable("not text", "Save it again as UTF-8.")
    return page


def page_text(page: LexborHTMLParser | str, folder: Path) -> str:
    """All that the page shows. There is no recursion, since pages that never close a tag nest very deep."""
    page = LexborHTMLParser(page, scripting=True) if isinstance(page, str) else page
    blocks, text = declaration_blocks(page, folder), ""
    boxes = [Box(page.root.parent, Style({"display": "block"}))] if page.root and page.root.parent else []
    for box in boxes:  # from the outside in; the list grows on the way
        blanks = CONTROLS if box.style.values["white-space"].startswith("pre") else CONTROLS_AND_NEWLINE
        for node in box.node.iter(include_text=True):
            if (words := node.text_content) is not None:
                box.content.append(box.style.look.write(blanks.sub(" ", words)))
            elif node.is_element_node:
                style = computed_style(box.style, *blocks.get(node.mem_id, ()))
                if not style.is_left_out:
                    boxes.append(Box(node, style))
                    box.content.append(boxes[-1])
    while boxes:  # from the inside out
        box = boxes.pop()
        if box.tag not in ("thead", "tbody", "tfoot", "tr"):
            text = box.text = _table(box) if box.tag == "table" else _text(box)
            box.content.clear()
    return EXTRA_SPACES.sub("", text)


def _text(box: Box) -> str:
    """The text of what is in a box, with the breaks or the space that a browser leaves around it."""
    if box.children("li"):
        _number_items(box)
    pieces = [part if isinstance(part, str) else part.text for part in box.content]
    for part, piece in zip(box.content, pieces, strict=True):
        if piece.strip():
            box.begins_bold = (part if isinstance(part, Box) else box).begins_bold
            break
    if box.tag in ("br", "input"):
        pieces = ["\n" if box.tag == "br" else _field_text(box.node)]
    text = (APART if box.style.display.endswith(("flex", "grid")) else "").join(pieces)
    if box.tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
        return paragraph(text, level=int(box.tag[1]))
    if not box.style.display.startswith(("inline", "contents", "table-cell")):
        return paragraph(text)
    # A number that is a link, or that stands off the line, is a note's or a page's.
    is_mark = box.tag == "a" or box.style.values["vertical-align"] not in ("", "baseline")
    return APART + text + APART if box.style.has_space_beside or (is_mark and text.isdecimal()) else text


def _number_items(box: Box) -> None:
    numbers = ListLevel("%1.", box.node.attrs.sget("type"), number_in(box.node.attrs.get("start")))
    numbering = Numbering([numbers] if box.tag == "ol" else [])
    for item in box.children("li"):
        item.text = with_marker(item.text, numbering.next_marker(0, item.node.attrs.get("value")))


def _field_text(field: LexborNode) -> str:
    if field.attrs.get("type") in ("checkbox", "radio"):
        return "☒" if "checked" in field.attrs else "☐"
    return "" if field.attrs.get("type") in ("submit", "button", "reset") else field.attrs.sget("value")


def _table(table: Box) -> str:
    rows = []
    for group in [*table.children("thead"), *table.children("tbody"), *table.children("tfoot")]:
        shown = group.children("tr")
        for number, row in enumerate(shown):
            rows.append([_cell(cell, row, group, len(shown) - number) for cell in row.children("td", "th")])
    return "".join(caption.text for caption in table.children("caption")) + table_text(rows)


def _cell(box: Box, row: Box, group: Box, rows_left: int) -> Cell:
    columns = min(max(1, number_in(box.node.attrs.get("colspan"))), WIDEST_CELL)
    rows = min(abs(number_in(box.node.attrs.get("rowspan"))) or rows_left, rows_left)  # 0 means all the rest
    set_off = emphasis(box.begins_bold, _colour(box)) or emphasis(False, _colour(row))
    return Cell(keep_apart(box.text), columns, rows, group.tag == "thead" or box.tag == "th", set_off)


def _colour(box: Box) -> str:
    css = box.style.values
    return box.node.attrs.get("bgcolor") or css["background-color"] or css["background"]
