"""A text with its credit, and the passages that it is cut into."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from workshop import settings
from workshop.display import show_notice
from workshop.documents import Contents, Unreadable, by_cause, first_few, read_file, read_folder
from workshop.documents.rows import ROW, cells_of, row_text
from workshop.errors import WorkshopError
from workshop.rag.chunker import Chunk, chunk_text, chunk_with_offsets
from workshop.sources import hls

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


LONGEST_TITLE = 200


class Documents(list[Document]):
    """A list of documents that also says, by file name, what is not in it."""

    def __init__(self, files: dict[str, Contents], left_out: dict[str, str], licence: str) -> None:
        super().__init__()
        self.left_out = left_out
        self.read_in_part = {name: "; ".join(file.gaps) for name, file in files.items() if file.gaps}
        for name, file in files.items():
            title = " ".join(file.title.split())[:LONGEST_TITLE] or Path(name).stem
            for place, text in file.parts.items():
                if text:
                    self.append(Document(title, text, f"{name}, {place}" if place else name, licence))


def read_documents(path: str | Path, licence: str = NO_LICENCE) -> Documents:
    """A file, or all those in a folder. Each page of a PDF, row of a list or unit of EAD is one document."""
    path = Path(path).expanduser()
    try:
        files, left_out = read_folder(path) if path.is_dir() else ({path.name: read_file(path)}, {})
    except Unreadable as error:
        raise WorkshopError(f"{path} is {error}") from None
    documents = Documents(files, left_out, licence)
    if left_out:
        show_notice(f"Left out {len(left_out)} of {len(left_out) + len(files)} files: {by_cause(left_out)}.")
    if partly := [f"{name} ({gaps})" for name, gaps in documents.read_in_part.items()]:
        show_notice(f"Read in part: {first_few(partly)}.")
    return documents


def hls_article(hls_id: str, lang: str = "de") -> Document:
    """An article of the Historical Dictionary of Switzerland, in `de`, `fr` or `it`, with its credit."""
    article = hls.article(hls_id, lang)
    return Document(article["title"], article["text"], article["source"], article["licence"])


def finding_aid() -> Document:
    """The lesson's text. The archive and all in it are invented, so no model can know it."""
    path = settings.bundled("fixtures") / "lessons" / "rag" / "finding_aid.md"
    (document,) = read_documents(path, licence="as for this course")
    return replace(document, source="Invented for this course; not HLS text")
