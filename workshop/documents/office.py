"""A Word or OpenDocument file is a zip file with parts in XML."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from workshop.documents import Contents, Unreadable, top_heading
from workshop.documents.markup import paragraph
from workshop.documents.tidying import LETTER, tidied

LARGEST_MARKUP = 200_000_000
SAVE_AGAIN = "Open it, and save it again as .docx or .odt."
OTHER_BEGINNINGS = {
    b"{\\rtf": "really a .rtf file",
    b"%PDF": "really a .pdf file",
    b"\xd0\xcf\x11\xe0": "really a .doc file, or protected by a password",
}


class Package:
    def __init__(self, path: Path) -> None:
        try:
            with ZipFile(path) as archive:
                parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
                if sum(part.file_size for part in parts) > LARGEST_MARKUP:
                    raise Unreadable("too large", "Split it.")
                self.parts = {part.filename: archive.read(part) for part in parts}
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            data = path.read_bytes()
            causes = [cause for beginning, cause in OTHER_BEGINNINGS.items() if data.startswith(beginning)]
            raise Unreadable(causes[0] if causes else "damaged", SAVE_AGAIN) from None
        if b"encryption-data" in self.parts.get("META-INF/manifest.xml", b""):
            raise Unreadable("protected by a password", "Save a copy without one.")

    def tree(self, name: str, prepared: Callable[[bytes], bytes] = bytes) -> Element:
        """A part's outermost element, or an empty one if there is no such part. Tags keep their prefix."""
        if name not in self.parts:
            return Element("missing")
        builder, parser = TreeBuilder(), expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler, parser.buffer_text = builder.data, True
        try:
            parser.Parse(prepared(self.parts[name]), True)
        except (expat.ExpatError, LookupError, ValueError):  # the last two: an unknown encoding
            raise Unreadable("damaged", SAVE_AGAIN) from None
        return builder.close()


def outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """The elements with these tags, at any depth, but none that is inside another of them."""
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, *tags)


def first(parent: Element, tag: str) -> Element:
    """At any depth, or an empty element if there is none."""
    return next(parent.iter(tag), Element("missing"))


def has_any(parent: Element, *tags: str) -> bool:
    return any(first(parent, tag).tag == tag for tag in tags)


def office_contents(body: str, margins: Iterable[str], has_objects: bool) -> Contents:
    """The page headers and footers come once, at the end. A page number alone is left out."""
    lines = dict.fromkeys(text.strip() for text in margins if re.search(LETTER, text))
    text = tidied("\n\n".join([paragraph(body), *lines]))
    return Contents(top_heading(text), {"": text}, ["charts or embedded files"] if has_objects else [])
