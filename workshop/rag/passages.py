"""A text with its credit, and the passages that it is cut into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from workshop.documents.rows import ROW, cells_of, row_text
from workshop.rag.chunker import Chunk, chunk_text, chunk_with_offsets

NO_LICENCE = "not stated"
SMALLEST_ROW = 30  # a smaller passage has no room for a label beside its text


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
        chunks = _chunks(self.text, size, overlap)
        return [
            Passage(self.title, text, self.source, self.licence, start, end) for text, start, end in chunks
        ]


def _chunks(text: str, size: int, overlap: int) -> Iterator[Chunk]:
    """A table's row that is too long for one passage becomes several rows."""
    long_rows = [row for row in ROW.finditer(text) if len(row[0]) > size >= SMALLEST_ROW]
    position = 0
    for row in long_rows:
        yield from _chunks_between(text, position, row.start(), size, overlap)
        yield from (Chunk(piece, *row.span()) for piece in _shorter_rows(cells_of(row[0]), size))
        position = row.end()
    yield from _chunks_between(text, position, len(text), size, overlap)


def _chunks_between(text: str, start: int, end: int, size: int, overlap: int) -> Iterator[Chunk]:
    for chunk in chunk_with_offsets(text[start:end], size, overlap):
        yield Chunk(chunk.text, start + chunk.start, start + chunk.end)


def _shorter_rows(cells: list[str], size: int) -> Iterator[str]:
    """Each repeats the short cells, and has a share of the others."""
    kept = _repeated_places(cells, size)
    repeated = [cell for place, cell in enumerate(cells) if place in kept]
    others = [cell for place, cell in enumerate(cells) if place not in kept]
    room = size - len(row_text([*repeated, ""]))
    row = repeated
    for piece in (piece for cell in others for piece in _shorter_cells(cell, room)):
        if len(row_text([*row, piece])) > size:
            yield row_text(row)
            row = repeated
        row = [*row, piece]
    yield row_text(row)


def _repeated_places(cells: list[str], size: int) -> list[int]:
    """As many short cells as fill half a passage. Shelfmarks and dates have digits, so those come first."""
    short = [place for place, cell in enumerate(cells) if len(cell) <= size // 4]
    short.sort(key=lambda place: place > 0 and not any(map(str.isdecimal, cells[place])))
    lengths = accumulate(len(f"| {cells[place]} ") for place in short)
    return [place for place, length in zip(short, lengths, strict=True) if length <= size // 2]


def _shorter_cells(cell: str, size: int) -> list[str]:
    """Each piece begins with the cell's label."""
    label, colon, text = cell.partition(": ")
    if len(cell) <= size or not colon or len(label) > size * 3 // 4:
        return chunk_text(cell, size, overlap=0)
    return [f"{label}: {piece}" for piece in chunk_text(text, size - len(f"{label}: "), overlap=0)]
