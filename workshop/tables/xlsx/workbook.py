"""What the sheets of a workbook share: its parts, texts and number formats, and references like `A1:C9`."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from string import ascii_uppercase
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from workshop.tables.number_formats import BUILT_IN
from workshop.tables.sheet import Area, shown

LAST_LINE, LAST_PLACE = 2**20, 2**14 - 1
ESCAPE = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")


@cache
def place_of(letters: str) -> int:
    """0 for `A`, and 26 for `AA`."""
    before = place_of(letters[:-1]) + 1 if letters[:-1] else 0
    return before * 26 + ascii_uppercase.index(letters[-1].upper())


@cache
def letters_of(place: int) -> str:
    return (letters_of(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]


def area_of(reference: str) -> Area:
    """From `A1:C9` or `A1`, or from whole columns or rows: `A:C`, `1:9`."""
    corners = reference.replace("$", "").split(":")
    (left, top), (right, bottom) = (re.findall(r"(\D*)(\d*)", corners[end])[0] for end in (0, -1))
    last_place = place_of(right) if right else LAST_PLACE
    return Area(int(top or 1), int(bottom or LAST_LINE), place_of(left or "A"), last_place)


def reference_of(area: Area, mark: str = "") -> str:
    """`A1:C9`, or with a mark `$A$1:$C$9`."""
    left, right = letters_of(area.left), letters_of(area.right)
    return f"{mark}{left}{mark}{area.top}:{mark}{right}{mark}{area.bottom}"


def links_part(part: str) -> str:
    """The part that lists the parts to which `part` refers."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Workbook:
    def __init__(self, packed: ZipFile) -> None:
        self.packed = packed
        self.names = {name.lower().replace("\\", "/"): name for name in packed.namelist()}
        [self.part] = self.linked("", "officeDocument").values()
        self.root = fromstring(packed.read(self.part))
        self.namespace = self.root.tag.removesuffix("workbook")
        self.from_1904 = any(one.get("date1904") in ("1", "true") for one in self.root)
        self.styles_part = next(iter(self.linked(self.part, "styles").values()), None)
        self.codes = self._format_codes()
        self._strings: list[str] = []
        self._unread_strings = self._read_strings()

    def linked(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind to which `part` refers, by the id of the link."""
        listing = self.names.get(links_part(part).lower())
        links = fromstring(self.packed.read(listing)).findall("*") if listing else []
        found = {}
        for link in (link for link in links if link.attrib["Type"].endswith(f"/{kind}")):
            target = posixpath.join("/", posixpath.dirname(part), unquote(link.attrib["Target"]))
            if name := self.names.get(posixpath.normpath(target).lstrip("/").lower()):
                found[link.attrib["Id"]] = name
        return found

    def sheets(self) -> Iterator[tuple[Element, str]]:
        """Each sheet of cells: its entry in the workbook, and its part."""
        parts = self.linked(self.part, "worksheet")
        for entry in self.root.iterfind("{*}sheets/{*}sheet"):
            for name, link in entry.items():
                if name.endswith("}id") and link in parts:
                    yield entry, parts[link]

    def _format_codes(self) -> dict[str, str]:
        """The number format of each style that has one."""
        styles = fromstring(self.packed.read(self.styles_part)) if self.styles_part else Element("none")
        own = styles.iterfind("{*}numFmts/{*}numFmt")
        codes = BUILT_IN | {int(one.attrib["numFmtId"]): one.attrib["formatCode"] for one in own}
        used = [codes.get(int(one.get("numFmtId", 0))) for one in styles.iterfind("{*}cellXfs/{*}xf")]
        return {str(style): code for style, code in enumerate(used) if code and code not in ("General", "@")}

    def string(self, number: int) -> str:
        """One of the texts that the sheets share. They are read only as far as they are needed."""
        while number >= len(self._strings) and (text := next(self._unread_strings, None)) is not None:
            self._strings.append(text)
        return self._strings[number]

    def _read_strings(self) -> Iterator[str]:
        entry = f"{self.namespace}si"
        for part in self.linked(self.part, "sharedStrings").values():
            for _, element in iterparse(self.packed.open(part)):
                if element.tag == entry:
                    text = self.words(element)
                    yield shown(unescaped(text), text.replace("x005F_", "")) if "_x" in text else text
                    element.clear()

    def words(self, element: Element) -> str:
        """A text with all its styled parts, but without the phonetic aids of Japanese."""
        tag = f"{self.namespace}t"
        if len(element) == 1 and element[0].tag == tag:
            return element[0].text or ""
        parts = (part for part in element if not part.tag.endswith("rPh"))
        return "".join(piece.text or "" for part in parts for piece in part.iter(tag))


def unescaped(text: str) -> str:
    """Excel writes a control character as `_x000D_`."""
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
