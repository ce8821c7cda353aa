"""How a browser would show each element of a web page on a wide screen, by the page's style sheets."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, groupby
from pathlib import Path
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from workshop.documents.markup import PLAIN, Look, is_bold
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


@lru_cache(maxsize=4096)
def computed_style(around: Style, *blocks: str) -> Style:
    """The style of an element that has these blocks of declarations, the weakest first."""
    values = {name: around.values[name] for name in INHERITED}
    for important in (False, True):
        values.update(pair for block in blocks for pair in _declarations(block, important))
    for name, value in values.items():
        if value in ("inherit", "unset", "initial"):
            inherits = value == "inherit" or (value == "unset" and name in INHERITED)
            values[name] = around.values[name] if inherits else ""
    return Style(values, around.look)


def declaration_blocks(page: LexborHTMLParser, folder: Path) -> dict[int, list[str]]:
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
