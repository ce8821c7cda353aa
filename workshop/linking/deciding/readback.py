"""Taking over the decisions of a reviewed sheet. A row's key tells whether they were made for that row."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.linking.columns.added import (
    ADDED,
    NO,
    YES,
    Outcome,
    gnd_in,
    places_to_read,
    value_at,
    value_per_name,
)
from workshop.linking.columns.layout import Layout, RowMention
from workshop.linking.matching.assessment import Assessment, look_up_number
from workshop.linking.matching.candidates import Candidate
from workshop.linking.matching.search import Search
from workshop.linking.saving.earlier_releases import has_shifted_rows, with_whole_names
from workshop.records.record import GND_URI
from workshop.tables import plain

NAMED_ROWS = 10
ANOTHER_ROW = "it was made for another row. Was the name changed, or were only some of the columns sorted?"


class NotTakenOver(Exception):
    """Why a decision in the sheet cannot be used."""


@dataclass(slots=True)
class SheetCells:
    """The added cells that stand beside one name."""

    mention: RowMention
    outcome: Outcome
    key: str
    shifted: bool = False
    """Whether the cells were written for another row of the sheet."""

    @property
    def number(self) -> str | None:
        """A GND number for a link, "" for a rejection, and None if nothing was decided."""
        cells, typed = self.outcome, self.outcome.gnd.casefold()
        accepted = typed in YES or (not typed and cells.status == "linked" and not cells.decided_by)
        suggested = cells.uri or cells.suggested_gnd
        if number := gnd_in(suggested if accepted else typed):
            return number
        return "" if typed in NO or cells.decided_by else None

    @property
    def name_has_changed(self) -> bool:
        return bool(self.key) and not self.key.startswith(self.mention.name.sheet_key)

    def look_up(self, number: str, search: Search) -> tuple[Assessment, Candidate]:
        """The look-up, and the name compared with the record, or else with the heading in the sheet."""
        found = look_up_number(self.mention.entry(), number, search)
        cells = self.outcome if self.outcome.uri == GND_URI + number else Outcome()
        return found, found.suggestion or self.mention.compare_with_heading(cells)

    def rejection(self) -> Outcome:
        """The outcome of rejecting all candidates. Raises NotTakenOver if the row has changed."""
        if self.shifted or self.name_has_changed:
            raise NotTakenOver(ANOTHER_ROW)
        rejected_before = self.outcome.decided_by and not self.outcome.uri
        return self.outcome if rejected_before else self.outcome.rejected("person")

    def link(self, number: str, search: Search) -> Outcome:
        """The outcome of linking this number. Raises NotTakenOver if it cannot be trusted."""
        if self.shifted:
            raise NotTakenOver(ANOTHER_ROW)
        cells = self.outcome
        found, chosen = self.look_up(number, search)
        described = cells.uri == GND_URI + number
        if not found.suggestion and (not described or found.status == "no_match"):
            raise NotTakenOver(found.reason if number in found.reason else f"{number}: {found.reason}")
        # A sheet without keys shows a change only where our own suggestion no longer fits.
        may_be_a_variant = not chosen.fit and not found.suggestion
        misfit = not self.key and number == cells.suggested_gnd and not chosen.fits and not may_be_a_variant
        if misfit or (self.name_has_changed and chosen.verdict != "ok"):
            raise NotTakenOver(f"the row has changed, and {number} may not fit it: {chosen.reason}.")
        untouched = described and cells.status == "linked" and cells.gnd.casefold() not in YES
        by = cells.decided_by if untouched and cells.decided_by else "person"
        if not found.suggestion:
            return replace(cells, gnd=number, status="linked", decided_by=by)
        outcome = cells.linked(chosen, found, by)
        if not chosen.fits:
            show_notice(f"Row {self.mention.line}: {number} is {outcome.heading}. Check this number.")
        if outcome.gnd != number:
            outcome = outcome.with_note(f"{number} has been merged into this record.")
        return replace(outcome, rivals=cells.offered(but=outcome.gnd))


def take_over_decisions(layout: Layout) -> None:
    """Give each mention the decision that the sheet has for it, or the reason why that was not used."""
    places, search = places_to_read(layout.table), Search()
    rows = [_read_row(mentions, places) for mentions in layout.by_row]
    everything = [cells for row in rows for cells in row]
    _refuse_unclear_cells(everything, layout.table.path.name)
    if "row_key" in places:
        _mark_shifted(everything)
    elif has_shifted_rows({cells.mention: cells.outcome for cells in everything}):
        for cells in everything:
            cells.shifted = True
    for row in track(rows, "Checking the decisions"):
        _take_over_row(row, search)
    _shared.cache_clear()
    refused = [mention for mention in layout.mentions if mention.not_taken_over]
    for mention in refused[:NAMED_ROWS]:
        show_notice(f"Row {mention.line}: {mention.not_taken_over}")
    if len(refused) > NAMED_ROWS:
        show_notice(f"In all, {len(refused)} decisions were not taken over.")


@cache
def _shared(outcome: Outcome) -> Outcome:
    """One object for all equal outcomes, which saves memory."""
    return outcome


def _read_row(mentions: list[RowMention], places: dict[str, int]) -> list[SheetCells]:
    """The added cells for each name of a row. A cell without a value for each goes to all of them."""
    row = {name: value_at(mentions[0].row, places.get(name)) for name in ADDED}
    if "row_key" not in places:  # a sheet of an earlier release
        row = with_whole_names(row, mentions)
    values = {name: value_per_name(cell, len(mentions), r"\|\|") for name, cell in row.items()}
    values["gnd"] = value_per_name(row["gnd"], len(mentions))
    per_name = []
    for part, mention in enumerate(mentions):
        cells: dict[str, Any] = {name: values[name][part] if values[name] else row[name] for name in row}
        key, cells["status"] = cells.pop("row_key"), plain(cells["status"])
        if cells["hls"].isdigit():  # a CSV file loses the zeros
            cells["hls"] = cells["hls"].zfill(6)
        per_name.append(SheetCells(mention, _shared(Outcome(**cells)), key))
    return per_name


def _refuse_unclear_cells(everything: list[SheetCells], file_name: str) -> None:
    typed = dict.fromkeys((one.mention.line, one.outcome.gnd) for one in everything if one.outcome.gnd)
    unclear = [(line, text) for line, text in typed if text.casefold() not in YES | NO and not gnd_in(text)]
    if listed := "; ".join(f"row {line}: {text[:40]!r}" for line, text in unclear[:NAMED_ROWS]):
        raise WorkshopError(
            f"In {file_name}, the gnd column is unclear in {listed}. Write a GND "
            "number (is a digit mistyped?), yes to accept a suggestion, no to reject all, or nothing. "
            "For several names in a cell, write one for each, with ; between them."
        )


def _mark_shifted(everything: list[SheetCells]) -> None:
    """Mark the cells that have another row's key, while their own row's key stands elsewhere."""
    written = [cells.key.partition("-")[2].partition(".")[0] for cells in everything]
    present = [cells.mention.row_key.partition(".")[0] for cells in everything]
    in_both = set(written) & set(present)
    for cells, then, now in zip(everything, written, present, strict=True):
        cells.shifted = then != now and {then, now} <= in_both


def _take_over_row(row: list[SheetCells], search: Search) -> None:
    """Take over a row's decisions. One number for several names goes to the name that it fits best."""
    numbers = [cells.number for cells in row]
    for cells, number in zip(row, numbers, strict=True):
        if number and numbers.count(number) > 1:
            fits = (other.look_up(number, search)[1].fit for other in row if other.number == number)
            if cells.look_up(number, search)[1].fit < max(fits):
                continue
        try:
            if number:
                cells.mention.in_sheet = _shared(cells.link(number, search))
            elif number == "" and not cells.mention.entry().empty:
                cells.mention.in_sheet = _shared(cells.rejection())
        except NotTakenOver as reason:
            cells.mention.not_taken_over = f"The sheet's decision was not taken over: {reason}"
