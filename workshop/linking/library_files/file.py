"""A library file as a table of its names, and a copy of it in which only the new numbers differ."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.linking.columns.layout import Layout
from workshop.linking.library_files import ead, marc, tei
from workshop.linking.library_files.names import NameInFile, Slot
from workshop.linking.options import option
from workshop.tables import Table, plain, read_table
from workshop.tables.marc import is_binary_marc, is_marc
from workshop.tables.writing import refuse_overwriting
from workshop.tables.xml_stream import root_name

HEADER = ["name", "type", "life dates", "when", "note", "found_in"]
COLUMNS = {"name": "name", "type": "type", "dates": "life dates", "when": "when", "found_in": "found_in"}
TEI_ROOTS = ("TEI", "teiCorpus", "listPerson", "listOrg")
READERS = {"ead": ead.names_in_ead, **dict.fromkeys(TEI_ROOTS, tei.names_in_tei)}  # by the outermost element
LONGEST_NOTE = 150
CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class LibraryFile:
    """A MARC, TEI or EAD file, and the function that reads its names."""

    path: Path
    reader: Callable[[Path], Iterator[NameInFile]]

    def names(self) -> Iterator[NameInFile]:
        """The names, read from the file. `B12, name 2` is the second name in the record with the id B12."""
        seen: Counter[str] = Counter()
        for name in track(self.reader(self.path), f"Reading {self.path.name}"):
            if name.text:
                seen[name.found_in] += 1
                yield name._replace(found_in=f"{name.found_in}, name {seen[name.found_in]}")

    def layout_to_link(self) -> Layout:
        """A row for each name that can take a number. Equal names stand together."""
        rows, numbered, taken = [], 0, 0
        for name in self.names():
            if name.number:
                numbered += 1
            elif name.slot:
                rows.append(_row(name))
            else:
                taken += 1
        show_notice(
            f"{self.path.name} has {len(rows)} names to link. {numbered} more have a GND number, which an "
            f"audit can check, and {taken} have another reference in its place."
        )
        return _layout(Table(self.path, HEADER, sorted(rows, key=lambda row: row[:3])))

    def layout_to_audit(self) -> Layout:
        """A row for each name that has a GND number."""
        rows = [[*_row(name), name.number] for name in self.names() if name.number]
        return _layout(Table(self.path, [*HEADER, "gnd"], sorted(rows, key=lambda row: row[:3])))

    def reviewed_layout(self, path: Path, sheet: str | None) -> Layout:
        return _layout(read_table(path, "found_in", sheet=sheet), reviewed=True)

    def with_links(self, layout: Layout) -> Iterator[bytes]:
        """The copy's bytes. A link is written only where the file still has that name, and no number."""
        links = {layout.cell(one.row, "found_in"): one for one in layout.mentions if one.outcome.gnd}
        numbers = {}
        for name in self.names() if links else []:
            link = links.get(name.found_in)
            if link and name.slot and not name.number and plain(link.name.text) == plain(name.text):
                numbers[name.slot] = links.pop(name.found_in).outcome.gnd
        yield from self.with_numbers(numbers)
        show_notice(f"Added {len(numbers)} GND numbers to the copy of {self.path.name}.")
        if links:
            found_in, link = next(iter(links.items()))
            show_notice(
                f"{len(links)} links were not written, such as that of {link.name.text!r} in {found_in}. "
                f"{self.path.name} does not have that name in that place, or has a number for it."
            )

    def path_for_copy(self, out: str | Path | None) -> Path:
        path = Path(out).expanduser() if out else self.path.with_stem(f"{self.path.stem}-linked")
        usual = ".xml" if root_name(self.path) else ".mrc"
        refuse_overwriting(self.path, path)
        if path.is_dir() or path.suffix.lower() not in (self.path.suffix.lower(), usual):
            raise WorkshopError(
                f"{self.path.name} keeps its format, so the output must be a file that ends in {usual}, "
                "or in .xlsx, .csv or .tsv for the sheet alone."
            )
        return path

    def with_numbers(self, numbers: Mapping[Slot, str]) -> Iterator[bytes]:
        """The file's bytes with these numbers added, a piece at a time."""
        span = attrgetter("start", "end")
        with self.path.open("rb") as file:
            for (start, end), slots in groupby(sorted(numbers, key=span), key=span):
                while chunk := file.read(min(CHUNK_BYTES, start - file.tell())):
                    yield chunk
                piece = file.read(end - start)
                # Latin-1 keeps each byte as it is. As only ASCII is added, that suits any file but UTF-16.
                encoding = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}.get(piece[:2], "latin-1")
                text = piece.decode(encoding)
                for slot in slots:
                    text = slot.with_number(text, numbers[slot])
                yield text.encode(encoding)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk


def open_library_file(path: Path, options_for_tables: Iterable[object]) -> LibraryFile | None:
    """The file, or None if it is not MARC, TEI or EAD. Its content tells, not its name."""
    if not (path.is_file() and (root_name(path) in READERS or is_marc(path))):
        return None
    if any(options_for_tables):
        raise WorkshopError(
            f"{path.name} is no table: it states its names, types and dates itself. Leave out the options "
            f"for columns. A reviewed sheet of its names goes into {option('decisions')}."
        )
    marc_reader = marc.names_in_binary if is_binary_marc(path) else marc.names_in_xml
    return LibraryFile(path, READERS.get(root_name(path), marc_reader))


def _layout(table: Table, reviewed: bool = False) -> Layout:
    return Layout(table, "Person", {what: table.place(header) for what, header in COLUMNS.items()}, reviewed)


def _row(name: NameInFile) -> list[str]:
    """The name's cells. Texts that come again and again are kept in memory once."""
    shared = map(sys.intern, [name.text, name.type, name.dates, name.when, name.note[:LONGEST_NOTE]])
    return [*shared, name.found_in]
