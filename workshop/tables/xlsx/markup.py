"""Changing a few tags of an XML part, while every other byte of it stays."""

import re
from collections.abc import Callable
from html import escape, unescape

from workshop.tables.xml_stream import prefix_of

ATTRIBUTES = r"""(?:\s+[^\s=>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"""


def attribute(tag: str, name: str) -> str:
    """The value in the first tag of this text, or ""."""
    found = re.match(rf"""<(?:[^>"']|"[^"]*"|'[^']*')*?\s{name}\s*=\s*(["'])(.*?)\1""", tag)
    return unescape(found[2]) if found else ""


def with_attributes(element: str, **values: object) -> str:
    """The element with these attributes set. None removes one."""
    end = next(re.finditer(rf"<[^\s>/]+{ATTRIBUTES}", element)).end()
    tag = element[:end]
    for name, value in values.items():
        new = "" if value is None else f' {name}="{value}"'
        tag, count = re.subn(rf"""\s{name}\s*=\s*(?:"[^"]*"|'[^']*')""", new, tag)
        tag = tag if count else tag.rstrip() + new
    return tag + element[end:]


class Markup:
    """Names are given, and new elements are written, without the prefix that the part may use."""

    def __init__(self, xml: str) -> None:
        self.xml = re.sub(r"(?s)<!--.*?-->|<!\[CDATA\[(.*?)]]>", _without_tags, xml) if "<!" in xml else xml
        self.prefix = prefix_of(self.xml)

    def pattern(self, name: str) -> re.Pattern[str]:
        """Finds whole elements. The first group is the opening tag up to its `>`, the second the content."""
        tag = re.escape(self.prefix + name)
        return re.compile(rf"(<{tag}{ATTRIBUTES})(?:/>|>((?:[^<]*+(?!</{tag}\s*>)<)*+[^<]*+)</{tag}\s*>)")

    def prefixed(self, elements: str) -> str:
        return re.sub("</?", rf"\g<0>{self.prefix}", elements) if self.prefix else elements

    def all(self, name: str, inside: str = "") -> list[str]:
        """The elements called `name`: all, or those in the first element that is called `inside`."""
        xml = "".join(self.all(inside)[:1]) if inside else self.xml
        return [found[0] for found in self.pattern(name).finditer(xml)]

    def take_out(self, name: str) -> str:
        """Empty the one element of this name, and give its content."""
        before, _, rest = self.xml.partition(f"<{self.prefix}{name}")
        content, closing, after = rest.partition(">")[2].rpartition(f"</{self.prefix}{name}")
        self.xml = f"{before}<{self.prefix}{name}>{closing}{after}"
        return content

    def change(self, name: str, new: Callable[[str], str]) -> None:
        self.xml = self.pattern(name).sub(lambda found: new(found[0]), self.xml)

    def remove(self, name: str, key: str, value: str) -> None:
        self.change(name, lambda element: "" if attribute(element, key) == value else element)

    def fill(self, name: str, elements: list[str]) -> None:
        """Make these the content of a list. A list may not be empty, so without any it is removed."""

        def refilled(found: re.Match[str]) -> str:
            tag = with_attributes(found[1], count=len(elements)) if "count" in found[1] else found[1]
            return f"{tag}>{''.join(elements)}</{self.prefix}{name}>" if elements else ""

        self.xml = self.pattern(name).sub(refilled, self.xml, 1)

    def include(self, element: str, name: str, inside: str) -> int:
        """The element's number in a list, to which it is added if it is not there."""
        elements = self.all(name, inside)
        if element not in elements:
            self.fill(inside, elements := [*elements, element])
        return elements.index(element)


def _without_tags(found: re.Match[str]) -> str:
    """A comment or a CDATA section can hold text that looks like a tag."""
    return escape(found[1] or "", quote=False) if "<" in found[0][1:] else found[0]
