"""Web pages, as a browser shows them on a wide screen. The page's style sheets count."""

import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from turbohtml import Document, Element, Text, parse
from turbohtml.cssom import ComputedStyle, computed_style

from workshop.documents.contents import Contents, Unreadable
from workshop.documents.markup import ListLevel, Look, Numbering, is_bold, number_in, paragraph, with_marker
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART, kept_apart, tidied
from workshop.files import decoded

BROWSER_STYLES = """
    head, script, style, template, noscript, iframe, xml, del, rp { display: none !important }
    nav, button, option:not([selected]), svg title, svg desc, svg defs { display: none !important }
    [hidden], dialog:not([open]), datalist, input[type=hidden], input[type=password] { display: none }
    address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, figcaption,
    figure, footer, form, header, hr, legend, li, main, ol, p, pre, section, summary, ul { display: block }
    img, input, textarea, option, text, tspan, rt, mn, mi, td, th { display: inline-block }
    b, strong, th, h1, h2, h3, h4, h5, h6 { font-weight: bold }  pre, textarea { white-space: pre }
    sup { vertical-align: super }  sub { vertical-align: sub }  s, strike { text-decoration: line-through }
"""
# The library passes over rules inside @media, and over those behind the <!-- that old pages begin with.
MEDIA_RULES = re.compile(r"@media([^{}@]*+)\{((?:[^{}@]*+\{[^{}]*+\})*+)\s*\}")
OTHER_MEDIA = re.compile(r"^\s*(?:only )?(?:print|speech)\s*$|max-(?:device-)?width", re.IGNORECASE)
EXTRA_SPACES = re.compile(r" (?<=[\n ] )(?!\|) *")  # two before a | are an empty cell
CONTROLS, CONTROLS_AND_NEWLINE = re.compile(r"[\0-\t\v-\x1f]"), re.compile(r"[\0-\x1f]")
SPACE_BESIDE = ("margin-left", "margin-right", "padding-left", "padding-right")
NOTHING = re.compile(r"0+(?:\.0+)?[a-z%]*")
ABOVE_ZERO, TINY = re.compile(r"[0.]*[1-9]"), re.compile(r"(?:0[a-z%]*|1px)$")
OFF_SCREEN = re.compile(r"-(?:999|\d{4})")
DECORATION = "outline-style"  # the library knows no text-decoration, so this property carries its value
WIDEST_CELL = 100  # pages write colspan=999 for "all columns"

_style_of = lru_cache(maxsize=64)(computed_style)


def read(path: Path) -> Contents:
    page = _parsed(path)
    heading = page.select_one("head > title") or page.find("h1")
    title = heading.text if heading else ""
    gaps = ["pages in frames"] if page.find(["iframe", "frame"]) else []
    return Contents(tidied(title), {"": tidied(page_text(page, path.parent))}, gaps)


def _parsed(path: Path) -> Document:
    """A page may name its encoding. Where that is one of the two usual ones, it is often the wrong one."""
    data = path.read_bytes()
    if path.suffix.lower() == ".xhtml":  # there, <script/> is complete
        data = re.sub(rb"<(?!br\b)(\w+)([^<>]*)/>", rb"<\1\2></\1>", data)
    page = parse(data)
    if page.encoding not in ("UTF-8", "windows-1252"):
        return page
    if b"\0" in data:
        raise Unreadable("not text", "Save it again as UTF-8.")
    return parse(decoded(data))


def page_text(page: Document | str, folder: Path) -> str:
    """Style sheets that were saved with the page are looked for in `folder`. Nothing is fetched."""
    page = parse(page) if isinstance(page, str) else page
    sheets = [BROWSER_STYLES]
    for element in page.select("style, link[rel~=stylesheet]"):
        if not OTHER_MEDIA.search(element.attr("media") or ""):
            sheets.append(element.text or _saved_sheet(folder, element.attr("href") or ""))
    page.remove("style")
    root = page.root or Element("html")
    root.extend(Element("style", children=[Text(_for_screen(sheet))]) for sheet in sheets)
    return EXTRA_SPACES.sub("", _text(root, Look()))


def _saved_sheet(folder: Path, address: str) -> str:
    name = unquote(re.sub(r"[?#].*", "", address))
    if not re.fullmatch(r"(?:\./)?(?:[^/\\:.\0][^/\\:\0]*/)*[^/\\:\0]+", name):
        return ""  # it is not inside the folder
    return decoded((folder / name).read_bytes()) if (folder / name).is_file() else ""


def _for_screen(sheet: str) -> str:
    sheet = sheet.replace("<!--", "").replace("-->", "")
    sheet = re.sub(r"text-decoration(?:-line)?", DECORATION, sheet)
    return MEDIA_RULES.sub(lambda rules: "" if OTHER_MEDIA.search(rules[1]) else rules[2], sheet)


def _text(element: Element, around: Look) -> str:
    """This calls itself directly, since old pages never close a tag, and so nest very deep."""
    style = _style_of(element)
    if _is_hidden(style):
        return ""
    look = _look(element, style, around)
    if element.tag == "table":
        return _table(element, look)
    pieces, numbering = [_own_text(element)], _numbering(element)
    for node in element.children:
        if isinstance(node, Text):
            blanks = CONTROLS if style["white-space"].startswith("pre") else CONTROLS_AND_NEWLINE
            pieces.append(look.shown(blanks.sub(" ", node.data)))
        elif isinstance(node, Element) and (text := _text(node, look)):
            if node.tag == "li":
                value = node.attr("value")
                text = with_marker(text, numbering.next_marker(0, number_in(value) if value else None))
            pieces.append(text)
    return _set_off(element, style, pieces)


def _is_hidden(style: ComputedStyle) -> bool:
    """What is meant for screen readers alone is pushed off the screen, or into a box of one pixel."""
    if style["display"].lower() == "none" or NOTHING.fullmatch(style["opacity"]):
        return True
    if style["overflow-y"] == "hidden" and (TINY.match(style["height"]) or TINY.match(style["max-height"])):
        return True
    return any(OFF_SCREEN.match(style[way]) for way in ("left", "top", "text-indent"))


def _look(element: Element, style: ComputedStyle, around: Look) -> Look:
    is_inline = style["display"] == "inline"
    alignment = style["vertical-align"].lower() if is_inline else ""
    is_moved = is_inline and style["position"] == "relative"
    is_lifted = is_moved and (style["top"].startswith("-") or bool(ABOVE_ZERO.match(style["bottom"])))
    return Look(
        hidden=style["visibility"].lower() != "visible" or bool(NOTHING.fullmatch(style["font-size"])),
        raised=around.raised or alignment == "super" or bool(ABOVE_ZERO.match(alignment)) or is_lifted,
        lowered=around.lowered or alignment == "sub",
        struck=around.struck or "line-through" in f"{style[DECORATION]} {element.attr('style')}",
    )


def _own_text(element: Element) -> str:
    if element.tag == "input" and element.attr("type") in ("checkbox", "radio"):
        return "☒" if element.checked else "☐"
    if element.tag == "input" and element.attr("type") not in ("submit", "button", "reset"):
        return element.attr("value") or ""
    return "\n" if element.tag == "br" else ""


def _numbering(element: Element) -> Numbering:
    if element.tag != "ol":
        return Numbering([])
    return Numbering([ListLevel("%1.", element.attr("type") or "1", number_in(element.attr("start")))])


def _set_off(element: Element, style: ComputedStyle, pieces: list[str]) -> str:
    """The text, with the breaks or the space that a browser leaves around it."""
    display = style["display"].lower()
    text = APART.join(pieces) if display.endswith(("flex", "grid")) else "".join(pieces)
    if re.fullmatch("h[1-6]", element.tag):
        return paragraph(text, level=int(element.tag[1]))
    if not display.startswith(("inline", "contents", "table-cell")):
        return paragraph(text)
    has_space = style["float"] != "none" or any(ABOVE_ZERO.match(style[side]) for side in SPACE_BESIDE)
    # A number that is a link, or that stands off the line, is a note's or a page's.
    is_own_number = text.isdecimal() and (element.tag == "a" or style["vertical-align"] != "baseline")
    return APART + text + APART if display != "inline" or has_space or is_own_number else text


def _table(table: Element, look: Look) -> str:
    rows = []
    for group in [*_shown(table, "thead"), *_shown(table, "tbody"), *_shown(table, "tfoot")]:
        shown = _shown(group, "tr")
        for number, row in enumerate(shown):
            rows.append([_cell(cell, look, len(shown) - number) for cell in _shown(row, "td", "th")])
    return "".join(_text(caption, look) for caption in _shown(table, "caption")) + table_text(rows)


def _shown(parent: Element, *tags: str) -> list[Element]:
    children = (child for child in parent.children if isinstance(child, Element) and child.tag in tags)
    return [child for child in children if not _is_hidden(_style_of(child))]


def _cell(element: Element, look: Look, rows_left: int) -> Cell:
    columns = min(max(1, number_in(element.attr("colspan"))), WIDEST_CELL)
    rows = min(abs(number_in(element.attr("rowspan"))) or rows_left, rows_left)  # 0 means all that are left
    row = element.parent if isinstance(element.parent, Element) else element
    in_head = isinstance(row.parent, Element) and row.parent.tag == "thead"
    cell = Cell(kept_apart(_text(element, look)), columns, rows, is_header=in_head or element.tag == "th")
    texts = (node.parent for node in element.descendants if isinstance(node, Text) and node.data.strip())
    begins_bold = isinstance(first := next(texts, None), Element) and is_bold(_style_of(first)["font-weight"])
    cell.emphasis = emphasis(begins_bold, _colour(element)) or emphasis(False, _colour(row))
    return cell


def _colour(element: Element) -> str:
    return element.attr("bgcolor") or _style_of(element)["background-color"]
