"""Documents, where they come from, and the passages that they are cut into."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from workshop import settings
from workshop.display import show_notice
from workshop.documents import KINDS, Unreadable, files_in, read_file
from workshop.documents.rows import ROW, cells_of, row_text
from workshop.errors import WorkshopError
from workshop.listing import first_few
from workshop.rag.chunker import Chunk, chunk_text, chunk_with_offsets
from workshop.sources import hls

NOT_STATED = "not stated"
LONGEST_TITLE = 200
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


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    source: str = NOT_STATED
    licence: str = NOT_STATED

    def passages(self, size: int = 800, overlap: int = 100) -> list[Passage]:
        chunks = _chunks(self.text, size, overlap)
        return [Passage(self.title, text, self.source, self.licence, *place) for text, *place in chunks]


def _chunks(text: str, size: int, overlap: int) -> Iterator[Chunk]:
    """Like `chunk_with_offsets`, but a table's row that is too long for one passage becomes several rows."""
    long_rows = [row.span() for row in ROW.finditer(text) if len(row[0]) > size >= SMALLEST_ROW]
    start = 0
    for row_start, row_end in [*long_rows, (len(text), len(text))]:
        for chunk in chunk_with_offsets(text[start:row_start], size, overlap):
            yield Chunk(chunk.text, start + chunk.start, start + chunk.end)
        if row := text[row_start:row_end]:
            yield from (Chunk(piece, row_start, row_end) for piece in _shorter_rows(cells_of(row), size))
        start = row_end


def _shorter_rows(cells: list[str], size: int) -> Iterator[str]:
    """Rows that each repeat the short cells, and have a share of the others."""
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
    """The cell in pieces that each begin with its label."""
    label, colon, text = cell.partition(": ")
    if len(cell) <= size or not colon or len(label) > size * 3 // 4:
        return chunk_text(cell, size, overlap=0)
    return [f"{label}: {piece}" for piece in chunk_text(text, size - len(f"{label}: "), overlap=0)]


class Documents(list[Document]):
    """A list of documents that also says, by file name, what is not in it."""

    def __init__(self) -> None:
        self.left_out: dict[str, str] = {}
        self.read_in_part: dict[str, str] = {}

    def add_file(self, path: Path, name: str, licence: str) -> None:
        title, parts, gaps = read_file(path)
        title = " ".join(title.split())[:LONGEST_TITLE] or path.stem
        for place, text in parts.items():
            if text:
                self.append(Document(title, text, f"{name}, {place}" if place else name, licence))
        if gaps:
            self.read_in_part[name] = "; ".join(gaps)


def read_documents(path: str | Path, licence: str = NOT_STATED) -> Documents:
    """A file, or all those in a folder. Each page of a PDF, row of a list or unit of EAD is one document."""
    path, documents = Path(path).expanduser(), Documents()
    files = list(files_in(path)) if path.is_dir() else [path]
    for file in files:
        name = file.name if file == path else file.relative_to(path).as_posix()
        try:
            documents.add_file(file, name, licence)
        except Unreadable as error:
            if file == path:
                raise WorkshopError(f"{path} is {error}") from None
            documents.left_out[name] = error.cause
    causes = _by_cause(documents.left_out)
    if not documents:
        reasons = f" Left out: {causes}." if causes else ""
        raise WorkshopError(f"{path} holds no {KINDS} file with text in it.{reasons}")
    if causes:
        show_notice(f"Left out {len(documents.left_out)} of {len(files)} files: {causes}.")
    if partly := [f"{name} ({gaps})" for name, gaps in documents.read_in_part.items()]:
        show_notice(f"Read in part: {first_few(partly, 3)}.")
    return documents


def _by_cause(left_out: dict[str, str]) -> str:
    """A count and some names for each cause. Rare kinds come first, so a .doc is seen among sixty .jpg."""
    kinds = Counter(Path(name).suffix.lower() for name in left_out)
    files = defaultdict(list)
    for name in sorted(left_out, key=lambda name: kinds[Path(name).suffix.lower()]):
        files[left_out[name]].append(name)
    return "; ".join(f"{len(names)} {cause} ({first_few(names, 3)})" for cause, names in files.items())


def hls_article(hls_id: str, lang: str = "de") -> Document:
    """An article of the Historical Dictionary of Switzerland, in `de`, `fr` or `it`, with its credit."""
    article = hls.article(hls_id, lang)
    return Document(article["title"], article["text"], article["source"], article["licence"])


def finding_aid() -> Document:
    """The lesson's text. The archive and all in it are invented, so no model can know it."""
    path = settings.bundled("fixtures") / "lessons" / "rag" / "finding_aid.md"
    (document,) = read_documents(path, licence="as for this course")
    return replace(document, source="Invented for this course; not HLS text")
