"""Web pages, as a browser shows them on a wide screen. The page's style sheets count."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import filterfalse, groupby
from pathlib import Path
from urllib.parse import unquote

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import ListLevel, Look, Numbering, is_bold, number_in, paragraph, with_marker
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART, kept_apart, tidied
from workshop.files import decoded

OTHER_MEDIA = re.compile(r"^\s*(?:only )?(?:print|speech)\s*$|max-(?:device-)?width", re.IGNORECASE)
INHERITED = ("visibility", "font-size", "font-weight", "white-space")
SAME_AS = {"overflow-y": "overflow", "text-decoration-line": "text-decoration"}


class Style(dict[str, str]):
    """Elements that are set alike share one, so that what follows from it is worked out once."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __missing__(self, name: str) -> str:
        return ""


def declaration_blocks(page: LexborHTMLParser, sheets: list[str]) -> dict[int, list[str]]:
    """For each element's `mem_id`, the weakest first. The more specific rule wins, and then the later."""
    rules = [([element], [1], element.attrs.sget("style")) for element in page.css("[style]")]
    for selector, block in (rule for sheet in sheets for rule in _rules(sheet)):
        with suppress(SelectolaxError):  # such as ::before, which is no element
            rules.append((page.css(selector), [0, *_specificity(selector)], block))
    blocks = defaultdict(list)
    for elements, _, block in sorted(rules, key=lambda rule: rule[1]):
        for element in elements:
            blocks[element.mem_id].append(block)
    return blocks


@lru_cache(maxsize=4096)
def computed_style(around: Style, *blocks: str) -> Style:
    style = Style({name: around[name] for name in INHERITED}, display="inline")
    own = dict(
        pair for important in (False, True) for block in blocks for pair in _declared(block, important)
    )
    for name, value in own.items():
        if value != "unset" and (value != "initial" or name in INHERITED):
            style[name] = around[name] if value == "inherit" else value
    return style


@lru_cache(maxsize=64)
def _rules(sheet: str) -> list[tuple[str, str]]:
    """Each selector with its block of declarations."""
    rules = []
    for rule in parse_stylesheet(sheet, skip_comments=True):
        if rule.type == "qualified-rule":
            block, parts = serialize(rule.content), groupby(rule.prelude, key=lambda token: token == ",")
            selectors = [serialize(part).strip() for is_comma, part in parts if not is_comma]
            # Bare tags are equally specific, so one search of the page finds them all.
            tags = ",".join(filter(str.isalnum, selectors))
            rules += [(one, block) for one in [tags, *filterfalse(str.isalnum, selectors)] if one]
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            rules += [] if OTHER_MEDIA.search(serialize(rule.prelude)) else _rules(serialize(rule.content))
    return rules


def _specificity(selector: str) -> list[int]:
    """How many ids it names, how many classes, attributes and states, and how many tags."""
    counted = re.sub(r"\\.|(?<=\[)[^\]]*|:where\([^()]*\)|:(?:not|is|has)\b", "", selector)
    return [len(re.findall(kind, counted)) for kind in ("#", r"[.:\[]", r"(?<![^\s>+~(])[a-zA-Z]")]


@lru_cache(maxsize=4096)
def _declared(block: str, important: bool) -> list[tuple[str, str]]:
    pairs = []
    for found in parse_blocks_contents(block.lower(), skip_comments=True):
        value = serialize(found.value).strip() if found.type == "declaration" else ""
        if value and found.important == important:
            pairs.append((SAME_AS.get(found.name, found.name), value))
            if found.name in ("margin", "padding"):
                sides = value.split()  # top, right, bottom, left; one that is left out is like its opposite
                right = sides[1] if len(sides) > 1 else sides[0]
                left = sides[3] if len(sides) > 3 else right
                pairs += [(f"{found.name}-left", left), (f"{found.name}-right", right)]
    return pairs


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
EXTRA_SPACES = re.compile(r" (?<=[\n ] )(?!\|) *")  # two before a | are an empty cell
CONTROLS, CONTROLS_AND_NEWLINE = re.compile(r"[\0-\t\v-\x1f]"), re.compile(r"[\0-\x1f]")
SPACE_BESIDE = ("margin-left", "margin-right", "padding-left", "padding-right")
NOTHING = re.compile(r"0+(?:\.0+)?[a-z%]*")
ABOVE_ZERO, TINY = re.compile(r"[0.]*[1-9]"), re.compile(r"(?:0[a-z%]*|1px)$")
OFF_SCREEN = re.compile(r"-(?:999|\d{4})")
BULLETS = Numbering([])
WIDEST_CELL = 100  # pages write colspan=999 for "all columns"


@dataclass(slots=True)
class Shown:
    """An element or a piece of text that is shown."""

    node: LexborNode
    tag: str
    style: Style
    look: Look
    text: str = ""
    children: list["Shown"] = field(default_factory=list)


def read(path: Path) -> Contents:
    page = _parsed(path)
    heading = page.css_first("head > title") or page.css_first("h1")
    title = heading.text() if heading else ""
    gaps = ["pages in frames"] if page.css_first("iframe, frame") else []
    return Contents(tidied(title), {"": tidied(page_text(page, path.parent))}, gaps)


def _parsed(path: Path) -> LexborHTMLParser:
    """A page may name its encoding. Where that is one of the usual ones, it is often the wrong one."""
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
    """Style sheets that were saved with the page are looked for in `folder`. Nothing is fetched."""
    page = LexborHTMLParser(page, scripting=True) if isinstance(page, str) else page
    sheets = [BROWSER_STYLES]
    for element in page.css("style, link[rel~=stylesheet]"):
        if not OTHER_MEDIA.search(element.attrs.sget("media")):
            sheets.append(element.text() or _saved_sheet(folder, element.attrs.sget("href")))
    boxes, text = _boxes(page, declaration_blocks(page, sheets)), ""
    while boxes:  # from the inside out, without recursion: old pages never close a tag, and so nest very deep
        box = boxes.pop()
        if box.tag not in ("thead", "tbody", "tfoot", "tr"):
            text = box.text = _table(box) if box.tag == "table" else _text(box)
            box.children.clear()
    return EXTRA_SPACES.sub("", text)


def _saved_sheet(folder: Path, address: str) -> str:
    name = unquote(re.sub(r"[?#].*", "", address))
    if not re.fullmatch(r"(?:\./)?(?:[^/\\:.\0][^/\\:\0]*/)*[^/\\:\0]+", name):
        return ""  # it is not inside the folder
    return decoded((folder / name).read_bytes()) if (folder / name).is_file() else ""


def _boxes(page: LexborHTMLParser, blocks: dict[int, list[str]]) -> list[Shown]:
    """The elements that are shown, each before its children."""
    root = page.root.parent if page.root else None
    boxes = [Shown(root, "", Style(), Look())] if root else []
    for box in boxes:  # the list grows on the way
        blanks = CONTROLS if box.style["white-space"].startswith("pre") else CONTROLS_AND_NEWLINE
        for node in box.node.iter(include_text=True):
            if (text := node.text_content) is not None:
                box.children.append(
                    Shown(node, "", box.style, box.look, box.look.shown(blanks.sub(" ", text)))
                )
            elif node.is_element_node:
                style = computed_style(box.style, *blocks.get(node.mem_id, ()))
                if not _is_hidden(style):
                    boxes.append(child := Shown(node, node.tag or "", style, _look(style, box.look)))
                    box.children.append(child)
    return boxes


def _text(box: Shown) -> str:
    if box.tag == "br":
        return _set_off(box.tag, box.style, ["\n"])
    pieces = [_entered(box.node) if box.tag == "input" else ""]
    numbering = _numbering(box.node) if box.tag == "ol" else BULLETS
    for child in box.children:
        if child.tag == "li":
            value = child.node.attrs.get("value")
            child.text = with_marker(
                child.text, numbering.next_marker(0, number_in(value) if value else None)
            )
        pieces.append(child.text)
    for child in box.children:  # a cell counts as bold if its first words are
        if child.text.strip():
            box.look = child.look
            break
    return _set_off(box.tag, box.style, pieces)


@lru_cache(maxsize=4096)
def _is_hidden(style: Style) -> bool:
    """What is meant for screen readers alone is pushed off the screen, or into a box of one pixel."""
    if style["display"] == "none" or NOTHING.fullmatch(style["opacity"]):
        return True
    if style["overflow"].endswith("hidden") and (
        TINY.match(style["height"]) or TINY.match(style["max-height"])
    ):
        return True
    return any(OFF_SCREEN.match(style[way]) for way in ("left", "top", "text-indent"))


@lru_cache(maxsize=4096)
def _look(style: Style, around: Look) -> Look:
    is_inline = style["display"] == "inline"
    alignment = style["vertical-align"] if is_inline else ""
    is_moved = is_inline and style["position"] == "relative"
    is_lifted = is_moved and (style["top"].startswith("-") or bool(ABOVE_ZERO.match(style["bottom"])))
    return Look(
        hidden=style["visibility"] in ("hidden", "collapse") or bool(NOTHING.fullmatch(style["font-size"])),
        raised=around.raised or alignment == "super" or bool(ABOVE_ZERO.match(alignment)) or is_lifted,
        lowered=around.lowered or alignment == "sub",
        struck=around.struck or "line-through" in style["text-decoration"],
        bold=is_bold(style["font-weight"]),
    )


def _entered(element: LexborNode) -> str:
    if element.attrs.get("type") in ("checkbox", "radio"):
        return "☒" if "checked" in element.attrs else "☐"
    return "" if element.attrs.get("type") in ("submit", "button", "reset") else element.attrs.sget("value")


def _numbering(element: LexborNode) -> Numbering:
    return Numbering(
        [ListLevel("%1.", element.attrs.get("type") or "1", number_in(element.attrs.get("start")))]
    )


def _set_off(tag: str, style: Style, pieces: list[str]) -> str:
    """The text, with the breaks or the space that a browser leaves around it."""
    display = style["display"]
    text = APART.join(pieces) if display.endswith(("flex", "grid")) else "".join(pieces)
    if tag in ("h1", "h2", "h3", "h4", "h5", "h6"):
        return paragraph(text, level=int(tag[1]))
    if not display.startswith(("inline", "contents", "table-cell")):
        return paragraph(text)
    # A number that is a link, or that stands off the line, is a note's or a page's.
    is_own_number = text.isdecimal() and (tag == "a" or style["vertical-align"] not in ("", "baseline"))
    return APART + text + APART if _has_space_beside(style) or is_own_number else text


@lru_cache(maxsize=4096)
def _has_space_beside(style: Style) -> bool:
    is_box = style["display"] != "inline" or style["float"] not in ("", "none")
    return is_box or any(ABOVE_ZERO.match(style[side]) for side in SPACE_BESIDE)


def _table(table: Shown) -> str:
    rows = []
    for group in [*_children(table, "thead"), *_children(table, "tbody"), *_children(table, "tfoot")]:
        shown = _children(group, "tr")
        for number, row in enumerate(shown):
            rows.append([_cell(cell, row, group, len(shown) - number) for cell in _children(row, "td", "th")])
    return "".join(caption.text for caption in _children(table, "caption")) + table_text(rows)


def _children(parent: Shown, *tags: str) -> list[Shown]:
    return [child for child in parent.children if child.tag in tags]


def _cell(box: Shown, row: Shown, group: Shown, rows_left: int) -> Cell:
    columns = min(max(1, number_in(box.node.attrs.get("colspan"))), WIDEST_CELL)
    rows = min(abs(number_in(box.node.attrs.get("rowspan"))) or rows_left, rows_left)  # 0 means all the rest
    cell = Cell(kept_apart(box.text), columns, rows, is_header=group.tag == "thead" or box.tag == "th")
    cell.emphasis = emphasis(box.look.bold and bool(box.text.strip()), _colour(box)) or emphasis(
        False, _colour(row)
    )
    return cell


def _colour(box: Shown) -> str:
    return box.node.attrs.get("bgcolor") or box.style["background-color"]
