"""What Word and OpenDocument files share: each is a zip file with parts in XML, and has named styles."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from workshop.documents import Contents, Unreadable
from workshop.documents.markup import paragraph, top_heading
from workshop.documents.tidying import LETTER

Properties = dict[str, str]
MISSING = Element("missing")
LARGEST_MARKUP = 200_000_000
SAVE_AGAIN = "Open it, and save it again as .docx or .odt."
OTHER_BEGINNINGS = {
    b"{\\rt": "really a .rtf file",
    b"%PDF": "really a .pdf file",
    b"\xd0\xcf\x11\xe0": "really a .doc file, or protected by a password",
}


def unzip(path: Path) -> dict[str, bytes]:
    """The file's XML parts, by name."""
    try:
        with ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
            if sum(part.file_size for part in parts) > LARGEST_MARKUP:
                raise Unreadable("too large", "Split it.")
            return {part.filename: archive.read(part) for part in parts}
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Unreadable(OTHER_BEGINNINGS.get(path.read_bytes()[:4], "damaged"), SAVE_AGAIN) from None


def parse(markup: bytes | None) -> Element:
    """A part's outermost element. Unlike ElementTree's own parser, this leaves each tag its prefix: w:p."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    try:
        parser.Parse(markup or b"<missing/>", True)
    except (expat.ExpatError, LookupError, ValueError):  # the last two: an unknown encoding
        raise Unreadable("damaged", SAVE_AGAIN) from None
    return builder.close()


class Styles(dict[str, Properties]):
    """Each style's properties, with those that it inherits. The property `based_on` names its parent."""

    def __init__(self, elements: dict[str, Element], read: Callable[[Element], Properties], based_on: str):
        self.elements, self.read, self.based_on = elements, read, based_on

    def __missing__(self, name: str) -> Properties:
        self[name] = {}  # in case it is based on itself
        own = self.read(self.elements.get(name, MISSING))
        self[name] = self[own.get(self.based_on, name)] | own
        return self[name]


def outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """The elements with these tags, at any depth, but none that is inside another of them."""
    for child in parent:
        yield from [child] if child.tag in tags else outermost(child, *tags)


def first(parent: Element, tag: str) -> Element:
    """The first such element at any depth, or else MISSING."""
    return next(parent.iter(tag), MISSING)


def has_any(parent: Element, *tags: str) -> bool:
    return any(first(parent, tag) is not MISSING for tag in tags)


def office_contents(body: str, headers_and_footers: Iterable[str], has_objects: bool) -> Contents:
    """The body, then each page header and footer once, unless it is only a page number."""
    lines = dict.fromkeys(text.strip() for text in headers_and_footers if re.search(LETTER, text))
    text = "\n\n".join([paragraph(body), *lines])
    return Contents(top_heading(text), {"": text}, ["charts or embedded files"] if has_objects else [])
