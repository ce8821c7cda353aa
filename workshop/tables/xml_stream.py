"""Reading an XML file of any size, one part at a time. No entity is expanded, and nothing is fetched."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from workshop.errors import WorkshopError

CHUNK_BYTES = 2**16
MOST_LEVELS = 200


class Element:
    """An element, and where it stands in the file: `start` and `end` are the offsets of its two tags."""

    __slots__ = ("attributes", "content", "end", "line", "name", "parent", "start")

    def __init__(
        self, tag: str, attributes: dict[str, str], parent: "Element | None", start: int, line: int
    ) -> None:
        self.name = tag.rpartition(":")[2]
        self.attributes, self.parent, self.line = attributes, parent, line
        self.start = self.end = start
        self.content: list[Element | str] = []

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    @property
    def text(self) -> str:
        return "".join([part if isinstance(part, str) else part.text for part in self.content])

    def children(self, *names: str) -> list["Element"]:
        return [part for part in self.content if isinstance(part, Element) and part.name in names]

    def descendants(self, *names: str) -> Iterator["Element"]:
        """The elements with these names, at any depth, but none that is inside another of them."""
        for part in self.content:
            if isinstance(part, Element):
                yield from [part] if part.name in names else part.descendants(*names)

    def ancestors(self) -> Iterator["Element"]:
        element = self
        while element.parent:
            element = element.parent
            yield element


def read_elements(path: Path, names: Collection[str]) -> Iterator[Element]:
    """Each element with one of these names, once it is complete. It is then no longer in its parent."""
    reader = _Reader(path, names)
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            yield from reader.feed(chunk)
    yield from reader.feed(b"")


def root_name(path: Path) -> str:
    """The name of the outermost element, or "" if the file does not begin as XML."""
    tags: list[str] = []
    parser = _safe_parser(path)
    parser.StartElementHandler = lambda tag, _attributes: tags.append(tag)
    with path.open("rb") as file:
        try:
            while not tags and (chunk := file.read(1024)):
                parser.Parse(chunk)
        except (expat.ExpatError, ValueError, LookupError):
            pass  # read_elements reports a fault that comes after the first tag
    return tags[0].rpartition(":")[2] if tags else ""


def prefix_of(xml: str) -> str:
    """Of the first tag: `marc:` from `<marc:datafield …`. A new child needs the same."""
    tag = re.search(r"<(?![?!])([^\s/>:]+:)?", xml)
    return tag[1] or "" if tag else ""


def _safe_parser(path: Path) -> expat.XMLParserType:
    def refuse(name: str, *_details: object) -> NoReturn:
        raise WorkshopError(
            f"Line {parser.CurrentLineNumber} of {path.name} has the entity {name!r}. Entities are not read, "
            "as they can pull in other files. Save the file with its entities written out."
        )

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    return parser


class _Reader:
    def __init__(self, path: Path, names: Collection[str]) -> None:
        self.path, self.names = path, names
        self.open = [Element("", {}, None, 0, 0)]
        self.complete: list[Element] = []
        self.parser = _safe_parser(path)
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end

    def feed(self, chunk: bytes) -> list[Element]:
        """The wanted elements that end in this chunk. An empty chunk ends the file."""
        self.complete = []
        try:
            self.parser.Parse(chunk, not chunk)
        except (expat.ExpatError, ValueError, LookupError) as error:  # the last two: an unknown encoding
            raise WorkshopError(f"{self.path.name} is not well-formed XML: {error}.") from None
        return self.complete

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MOST_LEVELS:
            raise WorkshopError(f"{self.path.name} is nested more than {MOST_LEVELS} levels deep.")
        parser = self.parser
        element = Element(tag, attributes, self.open[-1], parser.CurrentByteIndex, parser.CurrentLineNumber)
        self.open.append(element)
        parser.CharacterDataHandler = element.content.append

    def _end(self, _tag: str) -> None:
        element = self.open.pop()
        element.end = self.parser.CurrentByteIndex
        siblings = self.open[-1].content
        if element.name in self.names:
            self.complete.append(element)
        else:
            siblings.append(element)
        self.parser.CharacterDataHandler = siblings.append
