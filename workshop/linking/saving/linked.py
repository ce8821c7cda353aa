"""The outputs of linking: a sheet with the added columns and, of a library file, a copy with the numbers."""

from pathlib import Path

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.columns.added import KEY
from workshop.linking.deciding.job import Job
from workshop.linking.deciding.outcomes import COLUMNS, Outcome, joined
from workshop.linking.library_files import LibraryFile
from workshop.linking.options import option
from workshop.linking.saving.outputs import Decided, check_output, write_output, write_sheet
from workshop.tables import Column, Table, output_path

SHEETS = (".csv", ".tsv", ".xlsx")
LIBRARY_FILES = (".xml", ".mrc")


class LinkedFiles:
    def __init__(self, table: Table, file: LibraryFile | None, out: str | Path | None) -> None:
        self.file = file
        self.copy: Path | None = None
        self.sheet: Path | None = None
        suffix = Path(out or "").suffix.lower()
        if file and suffix not in SHEETS:
            self.out = self.copy = file.path_for_copy(out)
            sheet = self.copy.with_suffix(".xlsx")
            if not (sheet.exists() and sheet.samefile(table.path)):  # the sheet that she has reviewed stays
                self.sheet = sheet
        elif suffix in LIBRARY_FILES:
            raise WorkshopError(
                f"To write {out}, give the MARC, TEI or EAD file as the input, and its reviewed sheet with "
                f"{option('decisions')}."
            )
        else:
            self.out = self.sheet = output_path(table.path, out, "linked")

    def check(self, job: Job) -> None:
        """A reviewed sheet brings its decisions with it. All others have to be in the progress file."""
        kept = job.progress.replaced.copy()
        kept.update(key for key in job.present_keys() if job.layout.reviewed or key in job.progress.decisions)
        for path in filter(None, [self.copy, self.sheet]):
            check_output(path, job.progress, kept)

    def write(self, job: Job, rows: list[Outcome]) -> None:
        self.check(job)  # she may have edited an output during the review
        decided = list(job.decided_by_people())
        if self.sheet:
            write_sheet(self.sheet, job.layout.table, _columns(job, rows), job.progress, decided)
        if self.file and self.copy:
            _write_copy(self.file, self.copy, job, decided)
        if self.file and self.sheet:
            show_notice(
                f"To review in a spreadsheet program, fill in the column gnd of {self.sheet.name}. Then link "
                f"{self.file.path.name} again, and name that sheet with {option('decisions')}."
            )


def _columns(job: Job, rows: list[Outcome]) -> list[Column]:
    """The columns of a reviewed sheet are brought up to date where they stand."""
    keys = [f"{one.name.sheet_key}-{key}" for one, key in zip(job.mentions, job.row_keys, strict=True)]
    cells = {name: [getattr(row, name) for row in rows] for name in COLUMNS}
    cells[KEY] = list(map(joined, job.layout.by_row(keys)))
    header, places = job.layout.table.header, job.layout.added
    return [
        Column(header[places[name]], texts, places[name]) if name in places else Column(name, texts)
        for name, texts in cells.items()
    ]


def _write_copy(file: LibraryFile, copy: Path, job: Job, decided: Decided) -> None:
    layout = job.layout
    links = {
        layout.cell(layout.table.rows[mention.row], "found_in"): (mention.name.text, outcome.gnd)
        for mention, outcome in zip(job.mentions, job.outcomes, strict=True)
        if outcome.gnd
    }
    numbers = file.slots_for(links)
    write_output(copy, file.with_numbers(numbers), job.progress, decided)
    show_notice(f"Added {len(numbers)} GND numbers to {copy.name}.")
    if links:
        found_in, (name, _) = next(iter(links.items()))
        show_notice(
            f"{len(links)} links were not written, such as that of {name!r} in {found_in}. "
            f"{file.path.name} does not have that name in that place, or has a number for it."
        )
