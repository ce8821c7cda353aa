"""A text with its credit, and the passages that it is cut into."""

from dataclasses import dataclass, field

from workshop.rag.chunker import chunk_with_offsets

NO_LICENCE = "not stated"


@dataclass(frozen=True)
class Passage:
    """A chunk that knows where it came from. `start` and `end` are its place in the document's text."""

    title: str
    text: str
    source: str
    licence: str
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def titled(self) -> str:
        """What is searched. An article may call its subject just "S.", so the title goes in front."""
        return f"{self.title}: {self.text}"

    def as_result(self, number: int) -> dict[str, str | int]:
        """The passage as a row of a tool's result."""
        credit = {"source": self.source, "licence": self.licence}
        return {"passage": number, "title": self.title, "text": self.text, **credit}


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    source: str = "not stated"
    licence: str = NO_LICENCE

    def passages(self, size: int = 800, overlap: int = 100) -> list[Passage]:
        return [
            Passage(self.title, text, self.source, self.licence, start, end)
            for text, start, end in chunk_with_offsets(self.text, size, overlap)
        ]
