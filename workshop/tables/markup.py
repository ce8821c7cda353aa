"""Changing a few tags in the text of an XML file, while every other character stays as it is."""

import re
from collections.abc import Callable
from html import escape

ATTRIBUTE = r"""(?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))"""
START_TAG = re.compile(rf"\s*<[^\s>/]+{ATTRIBUTE}*")
ANY_ELEMENT = re.compile(rf"(?s)<([\w:.-]+){ATTRIBUTE}*\s*(?:/>|>.*?</\1\s*>)")
COMMENT_OR_CDATA = re.compile(r"(?s)<!--.*?-->|<!\[CDATA\[(.*?)]]>")


def prefix_of(xml: str) -> str:
    """The prefix of the first tag: `marc:` from `<marc:datafield …`. A new child needs the same."""
    tag = re.search(r"<(?![?!])([^\s/>:]+:)?", xml)
    return tag[1] if tag and tag[1] else ""


def _find_attribute(element: str, name: str) -> re.Match[str] | None:
    return re.match(rf"""(?s)\s*<[^\s>/]+{ATTRIBUTE}*?\s+{name}\s*=\s*(["'])(.*?)\1""", element)


def attribute(element: str, name: str) -> str:
    """The value of an attribute of the first tag, as it is written there, or ""."""
    found = _find_attribute(element, name)
    return found[2] if found else ""


def with_attribute(element: str, name: str, value: object) -> str:
    """The element with this value in an attribute of its first tag."""
    if found := _find_attribute(element, name):
        return f"{element[: found.start(2)]}{value}{element[found.end(2) :]}"
    return START_TAG.sub(lambda tag: f'{tag[0]} {name}="{value}"', element, count=1)


def add_to_attribute(element: str, name: str, value: str) -> str:
    """The element with this value in the attribute, after any value that is there."""
    old = attribute(element, name)
    return with_attribute(element, name, f"{old} {value}" if old else value)


class Markup:
    """The text of an XML file. Elements are named without the prefix that the file may use."""

    def __init__(self, xml: str) -> None:
        self.xml = COMMENT_OR_CDATA.sub(_without_false_tags, xml) if "<!" in xml else xml
        self.prefix = prefix_of(self.xml)

    def pattern(self, name: str) -> re.Pattern[str]:
        """A pattern for whole elements. Group 1 is the opening tag up to its `>`, group 2 the content."""
        tag = re.escape(self.prefix + name)
        return re.compile(rf"(<{tag}{ATTRIBUTE}*\s*)(?:/>|>((?:[^<]*+(?!</{tag}\s*>)<)*+[^<]*+)</{tag}\s*>)")

    def prefixed(self, elements: str) -> str:
        """The elements with the file's prefix in each tag."""
        return re.sub("</?", rf"\g<0>{self.prefix}", elements) if self.prefix else elements

    def first(self, name: str) -> str:
        """The first element of this name, or ""."""
        found = self.pattern(name).search(self.xml)
        return found[0] if found else ""

    def children(self, name: str) -> list[str]:
        """The elements directly inside the first element of this name."""
        found = self.pattern(name).search(self.xml)
        return [child[0] for child in ANY_ELEMENT.finditer(found[2] or "")] if found else []

    def take_out(self, name: str) -> str:
        """Empty the one element of this name, and give its content."""
        before, _, rest = self.xml.partition(f"<{self.prefix}{name}")
        content, closing, after = rest.partition(">")[2].rpartition(f"</{self.prefix}{name}")
        self.xml = f"{before}<{self.prefix}{name}>{closing}{after}"
        return content

    def change(self, name: str, new: Callable[[str], str]) -> None:
        """Replace each element of this name by what `new` makes of it."""
        self.xml = self.pattern(name).sub(lambda found: new(found[0]), self.xml)

    def remove(self, name: str, key: str, value: str) -> None:
        """Remove each element of this name whose attribute `key` has this value."""
        self.change(name, lambda element: "" if attribute(element, key) == value else element)

    def fill(self, name: str, elements: list[str]) -> None:
        """Put these elements into the list of this name. Without any, the list is removed."""

        def refilled(found: re.Match[str]) -> str:
            tag = with_attribute(found[1], "count", len(elements)) if "count" in found[1] else found[1]
            return f"{tag}>{''.join(elements)}</{self.prefix}{name}>" if elements else ""

        self.xml = self.pattern(name).sub(refilled, self.xml, count=1)

    def append(self, element: str, name: str) -> int:
        """Add an element to the list of this name unless it is there, and give its index."""
        elements, element = self.children(name), self.prefixed(element)
        if element not in elements:
            elements.append(element)
            self.fill(name, elements)
        return elements.index(element)


def _without_false_tags(found: re.Match[str]) -> str:
    """A comment or CDATA section as it is, unless it has text that looks like a tag."""
    return escape(found[1] or "", quote=False) if "<" in found[0][1:] else found[0]
