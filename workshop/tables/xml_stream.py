"""Reading an XML file of any size, one part at a time. No entity is expanded, and nothing is fetched."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from workshop.errors import WorkshopError

MOST_LEVELS = 200
XML_ERRORS = (expat.ExpatError, ValueError, LookupError)  # the last two: an unknown encoding


@dataclass(slots=True, eq=False)
class Element:
    """An element, and where it stands in the file: `start` and `end` are the offsets of its two tags."""

    name: str
    attributes: dict[str, str]
    parent: "Element | None"
    content: list["Element | str"]
    line: int = 0
    start: int = 0
    end: int = 0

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
    parser, unfinished = _safe_parser(path), [Element("", {}, None, [])]
    complete: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(unfinished) > MOST_LEVELS:
            raise WorkshopError(f"{path.name} is nested more than {MOST_LEVELS} levels deep.")
        name, line, offset = tag.rpartition(":")[2], parser.CurrentLineNumber, parser.CurrentByteIndex
        element = Element(name, attributes, unfinished[-1], [], line, offset)
        unfinished.append(element)
        parser.CharacterDataHandler = element.content.append

    def end(_tag: str) -> None:
        element = unfinished.pop()
        element.end, siblings = parser.CurrentByteIndex, unfinished[-1].content
        (complete if element.name in names else siblings).append(element)
        parser.CharacterDataHandler = siblings.append

    parser.StartElementHandler, parser.EndElementHandler = start, end
    with path.open("rb") as file:
        while file.peek():
            try:
                parser.Parse(file.read(2**16), not file.peek())
            except XML_ERRORS as error:
                raise WorkshopError(f"{path.name} is not well-formed XML: {error}.") from None
            yield from complete
            complete.clear()


def root_name(path: Path) -> str:
    """The name of the outermost element, or "" if the file does not begin as XML."""
    tags: list[str] = []
    parser = _safe_parser(path)
    parser.StartElementHandler = lambda tag, _attributes: tags.append(tag)
    with path.open("rb") as file, suppress(*XML_ERRORS):  # read_elements reports a fault further on
        parser.Parse(file.read(1024).lstrip())  # an empty line before `<?xml` is such a fault
        while not tags and (piece := file.read(1024)):
            parser.Parse(piece)
    return tags[0].rpartition(":")[2] if tags else ""


def _safe_parser(path: Path) -> expat.XMLParserType:
    """A parser that refuses entities."""

    def refuse(name: str, *_details: object) -> NoReturn:
        raise WorkshopError(
            f"Line {parser.CurrentLineNumber} of {path.name} has the entity {name!r}. Entities are not read, "
            "as they can pull in other files. Save the file with its entities written out."
        )

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    return parser
