"""Web pages, as a browser shows them on a wide screen. The page's style sheets count."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, groupby
from pathlib import Path
from urllib.parse import unquote

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import (
    PLAIN,
    ListLevel,
    Look,
    Numbering,
    count_in,
    is_bold,
    number_in,
    paragraph,
    with_marker,
)
from workshop.documents.rows import Cell, emphasis, table_text
from workshop.documents.tidying import APART, keep_apart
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
OTHER_MEDIA = re.compile(r"^\s*(?:only )?(?:print|speech)\s*$|max-(?:device-)?width", re.IGNORECASE)
INHERITED = ("visibility", "font-size", "font-weight", "white-space")
SAME_AS = {"overflow-y": "overflow", "text-decoration-line": "text-decoration"}
SIDES = ("margin-left", "margin-right", "padding-left", "padding-right")
ZERO, ABOVE_ZERO = re.compile(r"0+(?:\.0+)?[a-z%]*$"), re.compile(r"[0.]*[1-9]")
TINY, OFF_SCREEN = re.compile(r"(?:0[a-z%]*|1px)$"), re.compile(r"-(?:999|\d{4})")
EXTRA_SPACES = re.compile(r" (?<=[\n ] )(?!\|) *")  # two before a | are an empty cell
CONTROLS, CONTROLS_AND_NEWLINE = re.compile(r"[\0-\t\v-\x1f]"), re.compile(r"[\0-\x1f]")
WIDEST_CELL = 100  # pages write colspan=999 for "all columns"


class Style:
    """An element's CSS values, and what they mean for its text."""

    def __init__(self, values: dict[str, str], around: Look = PLAIN) -> None:
        self.values = css = defaultdict(str, values)
        self.display = css["display"] or "inline"
        is_inline = self.display == "inline"
        is_box = not is_inline or css["float"] not in ("", "none")
        self.has_space_beside = is_box or any(ABOVE_ZERO.match(css[side]) for side in SIDES)

        # What is meant for screen readers alone is pushed off the screen, or into a box of one pixel.
        is_off_screen = any(OFF_SCREEN.match(css[way]) for way in ("left", "top", "text-indent"))
        is_tiny = any(TINY.match(css[height]) for height in ("height", "max-height"))
        is_out_of_sight = is_off_screen or (is_tiny and css["overflow"].endswith("hidden"))
        self.is_left_out = self.display == "none" or ZERO.match(css["opacity"]) or is_out_of_sight

        alignment = css["vertical-align"] if is_inline else ""
        is_moved = is_inline and css["position"] == "relative"
        is_lifted = is_moved and (css["top"].startswith("-") or bool(ABOVE_ZERO.match(css["bottom"])))
        self.look = Look(
            hidden=css["visibility"] in ("hidden", "collapse") or bool(ZERO.match(css["font-size"])),
            raised=around.raised or alignment == "super" or bool(ABOVE_ZERO.match(alignment)) or is_lifted,
            lowered=around.lowered or alignment == "sub",
            struck=around.struck or "line-through" in css["text-decoration"],
            bold=is_bold(css["font-weight"]),
        )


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
    blocks, text = _declaration_blocks(page, folder), ""
    boxes = [Box(page.root.parent, Style({"display": "block"}))] if page.root and page.root.parent else []
    for box in boxes:  # from the outside in; the list grows on the way
        blanks = CONTROLS if box.style.values["white-space"].startswith("pre") else CONTROLS_AND_NEWLINE
        for node in box.node.iter(include_text=True):
            if (words := node.text_content) is not None:
                box.content.append(box.style.look.write(blanks.sub(" ", words)))
            elif node.is_element_node:
                style = _computed_style(box.style, *blocks.get(node.mem_id, ()))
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
    columns = min(count_in(box.node.attrs.get("colspan")), WIDEST_CELL)
    rows = min(abs(number_in(box.node.attrs.get("rowspan"))) or rows_left, rows_left)  # 0 means all the rest
    set_off = emphasis(box.begins_bold, _colour(box)) or emphasis(False, _colour(row))
    return Cell(keep_apart(box.text), columns, rows, group.tag == "thead" or box.tag == "th", set_off)


def _colour(box: Box) -> str:
    css = box.style.values
    return box.node.attrs.get("bgcolor") or css["background-color"] or css["background"]


@lru_cache(maxsize=4096)
def _computed_style(around: Style, *blocks: str) -> Style:
    """The style of an element that has these blocks of declarations, the weakest first."""
    values = {name: around.values[name] for name in INHERITED}
    for important in (False, True):
        values.update(pair for block in blocks for pair in _declarations(block, important))
    for name, value in values.items():
        if value in ("inherit", "unset", "initial"):
            inherits = value == "inherit" or (value == "unset" and name in INHERITED)
            values[name] = around.values[name] if inherits else ""
    return Style(values, around.look)


def _declaration_blocks(page: LexborHTMLParser, folder: Path) -> dict[int, list[str]]:
    """The blocks that apply to each element, by its `mem_id`. A more specific or later rule comes later."""
    sheets = [BROWSER_STYLES]
    for element in page.css("style, link[rel~=stylesheet]"):
        if not OTHER_MEDIA.search(element.attrs.sget("media")):
            sheets.append(element.text() or _saved_sheet(folder, element.attrs.sget("href")))
    rules = [rule for sheet in sheets for rule in _rules(sheet)]
    blocks = defaultdict(list)
    for selector, block in sorted(rules, key=lambda rule: _specificity(rule[0])):
        with suppress(SelectolaxError):  # such as ::before, which is no element
            for element in page.css(selector):
                blocks[element.mem_id].append(block)
    for element in page.css("[style]"):
        blocks[element.mem_id].append(element.attrs.sget("style"))
    return blocks


def _saved_sheet(folder: Path, address: str) -> str:
    """The style sheet, if it was saved inside the page's folder. Nothing is fetched."""
    name = unquote(re.sub(r"[?#].*", "", address))
    is_inside = re.fullmatch(r"(?:\./)?(?:[^/\\:.\0][^/\\:\0]*/)*[^/\\:\0]+", name)
    return decoded((folder / name).read_bytes()) if is_inside and (folder / name).is_file() else ""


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
def _declarations(block: str, important: bool) -> list[tuple[str, str]]:
    """The names and values in a block: those that are marked !important, or the others."""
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
