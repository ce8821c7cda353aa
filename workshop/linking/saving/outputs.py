"""Writing the outputs, so that none replaces anyone's work."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.columns.added import COLUMNS, Outcome, joined
from workshop.linking.columns.layout import Layout
from workshop.linking.deciding.job import Job
from workshop.linking.library_files import LibraryFile
from workshop.linking.options import option
from workshop.linking.saving.progress import FINGERPRINT_LENGTH, Progress
from workshop.tables import Column, Table, free_header, left_behind, output_path, with_columns, write_file

Decided = Sequence[Sequence[str]]
"""The keys of each decision that a person has made."""


class Outputs:
    """A sheet with the added columns and, of a library file, a copy with the numbers."""

    def __init__(self, layout: Layout, file: LibraryFile | None, out: str | Path | None) -> None:
        self.file = file
        self.copy: Path | None = None
        self.sheet: Path | None = None
        suffix = Path(out or "").suffix.lower()
        if file and suffix not in (".csv", ".tsv", ".xlsx"):
            self.out = self.copy = file.path_for_copy(out)
            if not layout.reviewed:  # otherwise the sheet exists already
                self.sheet = self.copy.with_suffix(".xlsx")
        elif suffix in (".xml", ".mrc"):
            raise WorkshopError(
                f"To write {out}, give the MARC, TEI or EAD file as the input, and its reviewed sheet with "
                f"{option('decisions')}."
            )
        else:
            self.out = self.sheet = output_path(layout.table.path, out, "linked")

    def check(self, job: Job) -> None:
        """Refuse to replace an output whose decisions would be lost."""
        progress, kept = job.progress, set(job.progress.replaced)
        for mention in job.layout.mentions:
            if job.layout.reviewed or mention.row_key in progress.decisions:
                kept.add(mention.row_key)
            has_exceptions = mention.name.key in progress.names_with_exceptions
            if mention.name_key in progress.decisions and not has_exceptions:
                kept.add(mention.name_key)
        for path in (self.copy, self.sheet):
            if path:
                check_output(path, progress, kept)

    def write(self, job: Job, rows: list[Outcome]) -> None:
        self.check(job)  # an output may have been edited during the review
        by_people = (one for one in job.layout.mentions if one.outcome.decided_by not in ("", "program"))
        decided = [[one.row_key] if one.in_sheet else job.keys_of([one]) for one in by_people]
        if self.sheet:
            write_sheet(self.sheet, job.layout.table, _columns(job.layout, rows), job.progress, decided)
        if self.file and self.copy:
            _write(self.copy, self.file.with_links(job.layout), job.progress, decided)
        if self.file and self.sheet:
            show_notice(
                f"To review in a spreadsheet program, fill in the column gnd of {self.sheet.name}. Then link "
                f"{self.file.path.name} again, and name that sheet with {option('decisions')}."
            )


def _columns(layout: Layout, rows: list[Outcome]) -> list[Column]:
    """The added columns. Those of a reviewed sheet are replaced where they stand."""
    cells = {name: [getattr(row, name) for row in rows] for name in COLUMNS}
    cells["row_key"] = [
        joined([f"{mention.name.sheet_key}-{mention.row_key}" for mention in row]) for row in layout.by_row
    ]
    header, places = layout.table.header, layout.columns_to_replace
    return [
        Column(header[places[name]], texts, places[name]) if name in places else Column(name, texts)
        for name, texts in cells.items()
    ]


def check_output(out: Path, progress: Progress, kept: Collection[str] = ()) -> None:
    """Refuse to replace a file that this job did not write, or with a decision whose keys are not `kept`."""
    if not out.exists() or not out.stat().st_size:
        return
    with out.open("rb") as file:
        decided = progress.written.get(hashlib.file_digest(file, "sha256").hexdigest()[:FINGERPRINT_LENGTH])
    if decided is None:
        raise WorkshopError(
            f"{out} exists and may hold your work, so it was left alone. Rename it or choose another output. "
            f"If you have reviewed it, give it as the input, with {option('reviewed')}. The sheet of a "
            f"MARC, TEI or EAD file goes into {option('decisions')}."
        )
    lost = sum(1 for keys in json.loads(decided) if not any(key in kept for key in keys))
    if lost:
        raise WorkshopError(
            f"{out} holds decisions for {lost} rows that have changed or gone, so it was left alone. "
            "Rename it and run again: the decisions for unchanged rows are kept."
        )


def write_sheet(
    out: Path, table: Table, columns: list[Column], progress: Progress, decided: Decided = ()
) -> None:
    for name in (column.header for column in columns if column.place is None):
        if (free := free_header(table, name)) != name:
            show_notice(f"The table has a column {name} already, so ours is called {free}.")
    if notice := left_behind(table, out):
        show_notice(notice)
    _write(out, [with_columns(table, columns, out)], progress, decided)


def _write(out: Path, chunks: Iterable[bytes], progress: Progress, decided: Decided) -> None:
    """Write the file, and note its fingerprint in the progress file, so that the next run recognises it."""

    def chunks_then_note() -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks:
            digest.update(chunk)
            yield chunk
        progress.add(written=digest.hexdigest()[:FINGERPRINT_LENGTH], decided=decided)

    write_file(out, chunks_then_note())
