"""The whole job: read the names, look each one up, let someone decide, and write the result."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from workshop.display import in_notebook, show_notice
from workshop.display.progress import track
from workshop.errors import NobodyThere, ToolError, WorkshopError
from workshop.evaluation.intervals import supported_setting
from workshop.linking.columns.added import Outcome
from workshop.linking.columns.finding import find_layout, name_column, read_names_table
from workshop.linking.columns.layout import RowMention
from workshop.linking.deciding.hints import Hints
from workshop.linking.deciding.job import Job
from workshop.linking.deciding.readback import take_over_decisions
from workshop.linking.deciding.review import ReviewDialogue
from workshop.linking.library_files import open_library_file
from workshop.linking.options import option
from workshop.linking.result import LinkResult, cells_of_row, known_numbers, quality_of
from workshop.linking.saving.earlier_releases import migrate
from workshop.linking.saving.outputs import Outputs
from workshop.linking.saving.progress import Progress
from workshop.models import Model
from workshop.records.record import GND_URI
from workshop.sources import wikidata
from workshop.sources.local import gnd_copy
from workshop.sources.plumbing.lookups import one_of

NO_WIKIDATA = "Wikidata did not answer, so wikidata and hls may be missing."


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
    when: str | None = None,
    sheet: str | None = None,
    reviewed: bool = False,
    decisions: str | Path | None = None,
    known: str | None = None,
    tolerance: float = 0.05,
    model: str | Model | None = None,
    use_model: bool = True,
    script: Iterable[str] | None = None,
) -> LinkResult[Outcome]:
    """Link the names in a table or a library file to the GND, and write it with the links to `out`.

    Args:
        source: a table (CSV, TSV, XLSX, ODS, XLS) or a library file (MARC, TEI, EAD). It is never changed.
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
        when: the column that dates each row's document. Whoever was not alive then is ruled out.
        sheet: the sheet of a workbook, if several have the column.
        reviewed: `source` is an earlier output, and its `gnd` column holds your decisions.
        decisions: the reviewed sheet of a library file.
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
    path = Path(source).expanduser()
    columns = {"name": column, "forename": forename, "type": type_column, "occupation": occupation}
    columns |= {"birth": birth, "death": death, "dates": dates, "when": when, "known": known}
    if file := open_library_file(path, [*columns.values(), type, reviewed]):
        if decisions:
            layout = file.reviewed_layout(Path(decisions).expanduser(), sheet)
        else:
            layout = file.layout_to_link()
    elif decisions:
        raise WorkshopError(
            f"{path.name} is no MARC, TEI or EAD file. For a table, use {option('reviewed')}."
        )
    else:
        layout = find_layout(read_names_table(path, column, sheet), type, columns, reviewed)
    right_numbers = known_numbers(layout) if known else {}
    outputs = Outputs(layout, file, out)
    progress = Progress(outputs.out)
    job = Job(layout, progress, Hints(model, progress, use_model))
    if progress.version_1:
        migrate(layout, progress, name_column(layout.table, column), outputs.out)
    outputs.check(job)
    _announce(job)
    if layout.reviewed:
        take_over_decisions(layout)
    job.look_up(act=setting == "act")
    try:
        if setting == "draft":
            _review(job, script, doubtful)
    finally:  # also after an interrupt, or with nobody there
        job.search.replies.clear()  # makes room for the output
        _add_other_identifiers(layout.mentions)
        rows = [cells_of_row([mention.outcome for mention in row]) for row in layout.by_row]
        outputs.write(job, rows)
    quality = quality_of(right_numbers, tolerance) if known else None
    return LinkResult(outputs.out, layout.names(), rows, quality)


def _review(job: Job, script: Iterable[str] | None, doubtful: bool) -> None:
    try:
        ReviewDialogue(job, script, doubtful).run()
    except KeyboardInterrupt as stop:
        stop.add_note("Every decision so far is kept.")
        raise
    except NobodyThere as error:
        if not in_notebook():
            raise
        show_notice(str(error))  # as at the gate, a notebook that is run without a keyboard goes on


def _announce(job: Job) -> None:
    """Say which columns and which data the job uses, and whether it resumes."""
    if described := job.layout.description():
        show_notice(described)
    if copy := gnd_copy.current():
        show_notice(copy.described())
    if not job.layout.reviewed and job.layout.earlier_columns:
        show_notice(
            f"This is an earlier output. To take its gnd column as your decisions, add {option('reviewed')}."
        )
    if kept := sum(bool(job.progress.decisions.get(mention.row_key)) for mention in job.layout.mentions):
        show_notice(f"Resuming with earlier decisions for {kept} rows.")


def _add_other_identifiers(mentions: list[RowMention]) -> None:
    """Ask Wikidata, in batches, for the identifiers that the GND records did not give."""
    outcomes = {mention.outcome for mention in mentions}
    lacking = [outcome for outcome in outcomes if outcome.uri and not (outcome.wikidata and outcome.hls)]
    numbers = sorted({outcome.uri.removeprefix(GND_URI) for outcome in lacking})
    batches = [numbers[start : start + wikidata.BATCH] for start in range(0, len(numbers), wikidata.BATCH)]
    answers: dict[str, dict[str, str]] = {}
    try:
        for batch in track(batches, "Asking Wikidata") if len(batches) > 1 else batches:
            found = wikidata.linked_ids_of(batch)
            answers |= {number: found.get(number, {}) for number in batch}
    except ToolError as failure:
        show_notice(f"{NO_WIKIDATA} Run again later to fill them in. {failure}")
    completed = {old: _with_identifiers(old, answers.get(old.uri.removeprefix(GND_URI))) for old in lacking}
    for mention in mentions:
        mention.outcome = completed.get(mention.outcome, mention.outcome)


def _with_identifiers(outcome: Outcome, found: dict[str, str] | None) -> Outcome:
    """The outcome with what Wikidata has found, or with a note if Wikidata did not answer."""
    if found is None:
        return outcome.with_note(NO_WIKIDATA)
    outcome = replace(outcome, reason=outcome.reason.removesuffix(f" {NO_WIKIDATA}"))
    if outcome.wikidata not in ("", found.get("wikidata")):  # another item's HLS id is another person's
        return outcome
    return replace(outcome, wikidata=found.get("wikidata", ""), hls=outcome.hls or found.get("hls", ""))
