"""Taking the `gnd` column of a reviewed output as a person's decisions."""

import re
from dataclasses import replace
from typing import cast

from workshop.display import show_notice
from workshop.errors import LookupFailed, ToolError, WorkshopError
from workshop.linking import outcomes
from workshop.linking.assessment import Assessment, Status
from workshop.linking.job import Job
from workshop.linking.outcomes import COLUMNS, Outcome
from workshop.linking.ranking import compare
from workshop.linking.search import by_number, online
from workshop.linking.tables import Row, Table, cell_at, plain
from workshop.records.authorities import check_digit_ok, normalise_gnd
from workshop.records.record import GND_URI

YES = {"y", "yes", "ok", "ja", "oui"}
NO = {"n", "no", "none", "nein", "non", "-"}
MISFIT = "Check this number: the record does not fit the row."


def gnd_in(text: str) -> str | None:
    """The bare number, if the text is a GND number with a possible check digit."""
    number = normalise_gnd(text.strip().lstrip("'").removesuffix(".0"))
    return number if number and check_digit_ok("gnd", number) else None


def own_places(table: Table) -> dict[str, int]:
    """Where an earlier run put its columns. Empty unless all of them are there."""
    places = {re.sub(r"_\d+$", "", plain(cell)): place for place, cell in enumerate(table.header)}
    return {name: places[name] for name in COLUMNS} if places.keys() >= set(COLUMNS) else {}


def _as_found(row: Row, places: dict[str, int]) -> Outcome:
    cells = {name: cell_at(row, place) for name, place in places.items()}
    status = cast(Status, plain(cells.pop("status")))
    hls = cells.pop("hls")  # a spreadsheet program drops the leading zeros from a CSV file
    return Outcome(**cells, status=status, hls=hls.zfill(6) if hls.isdigit() else hls)


def read_decisions(table: Table, places: dict[str, int]) -> dict[int, Outcome]:
    """The rows that hold a decision, with a bare number or nothing in `gnd`. Any unclear cell is an error."""
    if not places:
        raise WorkshopError(
            f"{table.path.name} lacks columns that `workshop link` adds, so it cannot be read back. "
            f"It needs all of: {', '.join(COLUMNS)}."
        )
    decisions, unclear = {}, []
    for row, cells in enumerate(table.rows):
        found = _as_found(cells, places)
        accepted = plain(found.gnd) in YES or (
            not found.gnd and found.status == "linked" and not found.decided_by
        )
        if number := gnd_in((found.suggested_gnd or found.uri) if accepted else found.gnd):
            decisions[row] = replace(found, gnd=number)
        elif plain(found.gnd) in NO or (not found.gnd and found.decided_by):
            decisions[row] = replace(found, gnd="")
        elif found.gnd or accepted:
            unclear.append(f"row {table.line(row)}: {found.gnd[:40]!r}")
    if unclear:
        raise WorkshopError(
            f"In {table.path.name}, the gnd column is unclear in {'; '.join(unclear[:10])}. Write a GND "
            "number (is a digit mistyped?), yes to accept a suggestion, no to reject all, or nothing."
        )
    return decisions


def take_over(job: Job, row: int, found: Outcome) -> Outcome:
    """A person's decision from the sheet is kept with the job's progress, like one made at `draft`."""
    outcome = _decided(job, row, found)
    if outcome.decided_by not in ("", "program") and outcome != job.progress.decisions.get(job.keys[row]):
        job.progress.decide(job.keys[row], outcome)
    return outcome


def _decided(job: Job, row: int, found: Outcome) -> Outcome:
    """The row's cells, brought into line with its `gnd`."""
    if not found.gnd:
        return (
            found if found.status == "no_match" and found.decided_by else outcomes.rejected(found, "person")
        )
    if found.uri != GND_URI + found.gnd:
        return _looked_up(job, row, found)
    if found.status == "linked" and found.decided_by:
        return found
    return replace(
        found, status="linked", reason="The suggestion was accepted in the sheet.", decided_by="person"
    )


def _looked_up(job: Job, row: int, found: Outcome) -> Outcome:
    rivals = outcomes.rejected(found, "person").rivals
    try:
        record, retrieved = by_number(found.gnd)
    except ToolError as failure:
        missing: Status = "no_match" if online() else "not_in_offline_data"
        status = "lookup_failed" if isinstance(failure, LookupFailed) else missing
        reason = f"The typed number {found.gnd} was not linked. {failure}"
        show_notice(f"Row {job.table.line(row)}: {reason}")
        return Outcome(found.suggested_gnd, rivals=rivals, status=status, reason=reason)
    chosen = compare(job.entry(row), record)
    outcome = outcomes.linked(found, chosen, Assessment("linked", "", retrieved=retrieved), "person")
    others = [one for one in rivals.split(" | ") if not one.startswith(f"{record.gnd} ")]
    if not chosen.possible or record.type != job.type:
        show_notice(f"Row {job.table.line(row)}: {record.gnd} is {outcome.heading}. {MISFIT}")
        outcome = outcomes.noted(outcome, MISFIT)
    return replace(outcome, rivals=" | ".join(others))
