"""The whole job: read the table, look every name up, let someone decide, write the table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.evaluation.intervals import supported_setting
from workshop.linking import readback
from workshop.linking.entries import detail_places
from workshop.linking.hints import Hints
from workshop.linking.job import Job
from workshop.linking.outcomes import Outcome
from workshop.linking.progress import Progress, row_keys
from workshop.linking.quality import known_ids, measure
from workshop.linking.result import Result
from workshop.linking.review import Review
from workshop.linking.tables import cell_at, read_table
from workshop.models import Model
from workshop.records.record import TYPES
from workshop.sources.arguments import one_of

OUTPUT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")


def link_names(
    source: str | Path,
    column: str,
    out: str | Path,
    *,
    type: str = "Person",
    autonomy: Literal["suggest", "draft", "act"] = "suggest",
    birth: str | None = None,
    death: str | None = None,
    dates: str | None = None,
    occupation: str | None = None,
    sheet: str | None = None,
    reviewed: bool = False,
    known: str | None = None,
    tolerance: float = 0.05,
    model: str | Model | None = None,
    use_model: bool = True,
    script: Iterable[str] | None = None,
) -> Result:
    """Link a column of names to the GND, and write the table with the links to `out`.

    Args:
        source: a CSV, TSV or XLSX file. It is never changed.
        column: the header above the names.
        out: the file to write. Calling again with the same one resumes the job.
        type: Person, CorporateBody, SubjectHeading, PlaceOrGeographicName or Work.
        autonomy: who fills `gnd`. "suggest": nobody. "draft": you. "act": the program, where it is certain.
        birth: the column of birth dates. Usual headers are found without it; "" uses none.
        death: likewise, for death dates.
        dates: likewise, for both in one cell.
        occupation: likewise, for occupations.
        sheet: the sheet of a workbook, if several have the column.
        reviewed: `source` is an earlier output, and its `gnd` column holds your decisions.
        known: a column of GND numbers to measure the suggestions against.
        tolerance: the share of wrong links that you could accept, for that measurement.
        model: the model that gives hints on namesakes.
        use_model: False asks no model.
        script: answers to give at "draft" in place of a person's. They are labelled as scripted.
    """
    type, out = one_of(type, TYPES, "type"), Path(out).expanduser()
    setting = one_of(autonomy, ("suggest", "draft", "act"), "autonomy")
    supported_setting(0, 0, tolerance)  # an impossible tolerance should fail before the work
    table = read_table(Path(source).expanduser(), column, sheet)
    _check_paths(table.path, out)
    name_place, own = table.place(column), readback.own_places(table)
    from_sheet = readback.read_decisions(table, own) if reviewed else {}
    right = known_ids(table, table.place(known)) if known else {}
    named = {"birth": birth, "death": death, "dates": dates, "occupation": occupation}
    details = detail_places(table, named) if type == "Person" else {}
    hidden = {name_place, *own.values(), *([table.place(known)] if known else [])}
    shown = [place for place in range(len(table.header)) if place not in hidden]
    progress = Progress(out)
    keys = row_keys(table.rows, [name_place, type])
    progress.check_output(keys)
    job = Job(table, type, name_place, details, shown, keys, progress, Hints(model, progress, use_model))
    _announce(job, unread_decisions=bool(own) and not reviewed)
    _look_up_all(job, from_sheet, act=setting == "act")
    try:
        if setting == "draft":
            Review(job, script).run()
    finally:  # also after an interrupt, or with nobody there
        job.add_other_identifiers()
        job.write(own if reviewed else {})
    names = [cell_at(row, name_place) for row in table.rows]
    return Result(out, names, job.outcomes, measure(job, right, tolerance) if known else None)


def _check_paths(source: Path, out: Path) -> None:
    if out.exists() and out.samefile(source):
        raise WorkshopError(f"{out} is the input, which is never overwritten. Choose another --out.")
    if out.is_dir() or out.suffix.lower() not in OUTPUT_SUFFIXES:
        raise WorkshopError(
            f"The output must be a file that ends in .csv, .tsv or .xlsx, which {out} is not."
        )


def _announce(job: Job, unread_decisions: bool) -> None:
    if job.details:
        used = ", ".join(
            f"{detail} from {job.table.header[place].strip()!r}" for detail, place in job.details.items()
        )
        show_notice(f"Reading {used}.")
    if unread_decisions:
        show_notice("This is an earlier output. To take its gnd column as your decisions, add --reviewed.")
    if earlier := set(job.progress.by_people()):
        kept = len(earlier.intersection(job.keys))
        changed = (
            f" {len(earlier) - kept} were for rows that have changed, and are not used."
            if kept < len(earlier)
            else ""
        )
        show_notice(f"Resuming with {kept} earlier decisions.{changed}")


def _look_up_all(job: Job, from_sheet: dict[int, Outcome], act: bool) -> None:
    for row in track(range(len(job.table.rows)), "Looking up names"):
        found = from_sheet.get(row)
        job.outcomes.append(readback.take_over(job, row, found) if found else job.outcome(row, act))
