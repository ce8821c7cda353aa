"""Which of a web page's style rules count for which element, on a wide screen."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import filterfalse, groupby

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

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
