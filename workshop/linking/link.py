"""The whole job: read the table, look every name up, let someone decide, write the table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.display.text import in_notebook
from workshop.errors import NobodyThere, WorkshopError
from workshop.evaluation.intervals import supported_setting
from workshop.linking.formats import output_path, read_table
from workshop.linking.hints import Hints
from workshop.linking.job import Job
from workshop.linking.layout import find_layout
from workshop.linking.options import option
from workshop.linking.outcomes import Outcome
from workshop.linking.progress import Progress
from workshop.linking.quality import known_ids, measure
from workshop.linking.readback import Readback
from workshop.linking.result import Result
from workshop.linking.review import Review
from workshop.linking.sheet import own_places, read_decisions
from workshop.models import Model
from workshop.sources import gnd_copy
from workshop.sources.arguments import one_of


def link_names(
    source: str | Path,
    column: str | None = None,
    out: str | Path | None = None,
    *,
    type: str | None = None,
    type_column: str | None = None,
    forename: str | None = None,
    autonomy: Literal["suggest", "draft", "act"] = "suggest",
    doubtful: bool = False,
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
) -> Result[Outcome]:
    """Link a column of names to the GND, and write the table with the links to `out`.

    Args:
        source: a CSV, TSV, XLSX, ODS or XLS file. It is never changed.
        column: the header above the names or surnames, unless it is a usual one.
        out: the file to write. Calling again with the same one resumes the job.
            Without it, `names.csv` gives `names-linked.csv`.
        type: Person (the default), CorporateBody, ConferenceOrEvent, Family, PlaceOrGeographicName,
            SubjectHeading or Work.
        type_column: the column that gives each row its type. A usual header is found; "" uses none.
        forename: likewise, for forenames that are apart from the surnames.
        autonomy: who fills `gnd`. "suggest": nobody. "draft": you. "act": the program, where it is certain.
        doubtful: at "draft", ask only about the names that have no suggestion.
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
    setting = one_of(autonomy, ("suggest", "draft", "act"), "autonomy")
    if doubtful and setting != "draft":
        raise WorkshopError(f"{option('doubtful')} limits a review, so autonomy has to be draft.")
    supported_setting(0, 0, tolerance)  # an impossible tolerance should fail before the work
    table = read_table(Path(source).expanduser(), column, sheet)
    progress = Progress(output_path(table.path, out, "linked"))
    named = {"birth": birth, "death": death, "dates": dates, "occupation": occupation}
    layout = find_layout(table, type, named | {"forename": forename, "type": type_column})
    mentions, own = list(layout.mentions()), own_places(table)
    from_sheet = read_decisions(table, mentions, own) if reviewed else {}
    right = known_ids(layout, mentions, table.place(known)) if known else {}
    hidden = {layout.surname, layout.forename, layout.type_place, *own.values(), known and table.place(known)}
    shown = [place for place in range(len(table.header)) if place not in hidden]
    job = Job(layout, mentions, shown, progress, Hints(model, progress, use_model))
    progress.check_output(job.keys)
    _announce(job, unread_decisions=bool(own) and not reviewed)
    outcome_of = Readback(job, from_sheet).outcome if from_sheet else job.outcome
    job.outcomes += (outcome_of(n, setting == "act") for n in track(range(len(mentions)), "Looking up names"))
    try:
        if setting == "draft":
            _review(job, script, doubtful)
    finally:  # also after an interrupt, or with nobody there
        job.add_other_identifiers()
        job.write(own if reviewed else {})
    quality = measure(job, right, tolerance) if known else None
    return Result(progress.out, layout.names(mentions), job.rows(), quality)


def _review(job: Job, script: Iterable[str] | None, doubtful: bool) -> None:
    try:
        Review(job, script).run(doubtful)
    except KeyboardInterrupt as stop:
        stop.add_note("Every decision so far is kept.")
        raise
    except NobodyThere as error:
        if not in_notebook():
            raise
        show_notice(str(error))  # as at the gate, a notebook that is run without a keyboard goes on


def _announce(job: Job, unread_decisions: bool) -> None:
    if described := job.layout.described():
        show_notice(described)
    if copy := gnd_copy.current():
        show_notice(copy.described())
    if unread_decisions:
        show_notice(
            f"This is an earlier output. To take its gnd column as your decisions, add {option('reviewed')}."
        )
    if earlier := set(job.progress.by_people()):
        kept = len(earlier.intersection(job.keys))
        changed = f" {len(earlier) - kept} were for rows that have changed, and are not used."
        show_notice(f"Resuming with {kept} earlier decisions.{changed if kept < len(earlier) else ''}")
