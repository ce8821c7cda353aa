"""A library file as a table of its names, and a copy of it in which only the new numbers differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.linking.columns.layout import Layout
from workshop.linking.library_files.names import FileName, Slot
from workshop.linking.options import option
from workshop.tables import Table, plain, read_table
from workshop.tables.xml_stream import root_name

HEADER = ["name", "type", "life dates", "when", "note", "found_in"]
COLUMNS = {"name": "name", "type": "type", "dates": "life dates", "when": "when", "found_in": "found_in"}
CHUNK_BYTES = 2**20


class LibraryFile:
    def __init__(self, path: Path, names: Iterable[FileName]) -> None:
        self.path = path
        self.names: dict[str, FileName] = {}
        """By where each is found: `B12, name 2` is the second name in the record with the id B12."""
        seen: Counter[str] = Counter()
        for name in track(names, f"Reading {path.name}"):
            if name.text:
                seen[name.found_in] += 1
                self.names[f"{name.found_in}, name {seen[name.found_in]}"] = name

    def layout_to_link(self) -> Layout:
        """A row for each name that can take a number. Equal names stand together."""
        rows = [_row(place, name) for place, name in self.names.items() if name.slot and not name.number]
        numbered = sum(bool(name.number) for name in self.names.values())
        taken = len(self.names) - len(rows) - numbered
        show_notice(
            f"{self.path.name} has {len(rows)} names to link. {numbered} more have a GND number, which an "
            f"audit can check, and {taken} have another reference in its place."
        )
        return _layout(Table(self.path, HEADER, sorted(rows, key=lambda row: row[:3])))

    def layout_to_audit(self) -> Layout:
        rows = [[*_row(place, name), name.number] for place, name in self.names.items() if name.number]
        show_notice(f"Of the {len(self.names)} names in {self.path.name}, {len(rows)} have a GND number.")
        return _layout(Table(self.path, [*HEADER, "gnd"], rows))

    def reviewed_layout(self, path: Path, sheet: str | None) -> Layout:
        return _layout(read_table(path, "found_in", sheet=sheet), reviewed=True)

    def slot_for(self, place: str, text: str) -> Slot | None:
        """None if the file does not have this name there, or has a number for it by now."""
        name = self.names.get(place)
        return name.slot if name and not name.number and plain(name.text) == plain(text) else None

    def path_for_copy(self, out: str | Path | None) -> Path:
        path = Path(out).expanduser() if out else self.path.with_stem(f"{self.path.stem}-linked")
        usual = ".xml" if root_name(self.path) else ".mrc"
        if path.exists() and path.samefile(self.path):
            raise WorkshopError(f"{path} is the input, which is never overwritten. Choose another output.")
        if path.is_dir() or path.suffix.lower() not in (self.path.suffix.lower(), usual):
            raise WorkshopError(
                f"{self.path.name} keeps its format, so the output must be a file that ends in {usual}, "
                "or in .xlsx, .csv or .tsv for the sheet alone."
            )
        return path

    def with_numbers(self, numbers: Mapping[Slot, str]) -> Iterator[bytes]:
        """The file's bytes, a piece at a time. A binary MARC record is one piece with several slots."""
        with self.path.open("rb") as file:
            for (start, end), slots in groupby(sorted(numbers, key=_span), key=_span):
                while chunk := file.read(min(CHUNK_BYTES, start - file.tell())):
                    yield chunk
                piece = file.read(end - start)
                text = piece.decode(encoding := _encoding(piece))
                for slot in slots:
                    text = slot.with_number(text, numbers[slot])
                yield text.encode(encoding)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk


def open_library_file(path: Path, options_for_tables: Iterable[object]) -> LibraryFile | None:
    """None if the file is neither XML nor binary MARC. Its content tells, not its name."""
    if not (path.is_file() and (reader := _reader_for(path))):
        return None
    if any(options_for_tables):
        raise WorkshopError(
            f"{path.name} is no table: it states its names, types and dates itself. Leave out the options "
            f"for columns. A reviewed sheet of its names goes into {option('decisions')}."
        )
    return LibraryFile(path, reader(path))


def _reader_for(path: Path) -> Callable[[Path], Iterator[FileName]] | None:
    from workshop.linking.library_files import ead, marc, tei
    from workshop.tables.marc import is_binary_marc, is_marc

    if is_binary_marc(path):
        return marc.names_in_binary
    root = root_name(path)
    if root == "ead":
        return ead.names_in_ead
    if root in ("TEI", "teiCorpus", "listPerson", "listOrg"):
        return tei.names_in_tei
    return marc.names_in_xml if is_marc(path) else None


def _layout(table: Table, reviewed: bool = False) -> Layout:
    return Layout(table, "Person", {what: table.place(header) for what, header in COLUMNS.items()}, reviewed)


def _row(place: str, name: FileName) -> list[str]:
    return [name.text, name.type, name.dates, name.when, name.note, place]


def _span(slot: Slot) -> tuple[int, int]:
    return slot.start, slot.end


def _encoding(piece: bytes) -> str:
    """Only ASCII is added, so Latin-1, which keeps each byte as it is, does for all but UTF-16."""
    return {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}.get(piece[:2], "latin-1")
