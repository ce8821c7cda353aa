"""Taking over the decisions of a reviewed sheet. A row's key tells whether they were made for that row."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.linking.columns import added
from workshop.linking.columns.added import (
    ADDED,
    KEY,
    NO,
    YES,
    Outcome,
    gnd_in,
    one_for_each,
    places_to_read,
    value_at,
)
from workshop.linking.columns.layout import Layout, RowMention
from workshop.linking.matching import Assessment, Candidate, by_number, compare
from workshop.linking.saving.earlier_releases import slipped_without_keys
from workshop.records.record import GND_URI
from workshop.tables import plain

NAMED_ROWS = 10
ANOTHER_ROW = "it was made for another row. Was the name changed, or were only some of the columns sorted?"


class NotTakenOver(Exception):
    """Why a decision in the sheet cannot be used."""


class Readback:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.places = layout, places_to_read(layout.table)
        self.look_up = lru_cache(5000)(by_number)
        self.once = cache(lambda outcome: outcome)  # equal outcomes become one object, which saves memory
        self.cells: dict[RowMention, Outcome] = {}
        self.keys: dict[RowMention, str] = {}
        for mentions in layout.by_row:
            self._read(mentions)
        self.slipped = self._slipped() if KEY in self.places else slipped_without_keys(self.cells)

    def _read(self, mentions: list[RowMention]) -> None:
        """A cell that has no value for each of the row's names is read as if it stood beside each."""
        row = {name: value_at(mentions[0].row, self.places.get(name)) for name in ADDED}
        values = {name: one_for_each(cell, len(mentions), r"\|\|") for name, cell in row.items()}
        values["gnd"] = one_for_each(row["gnd"], len(mentions))
        for part, mention in enumerate(mentions):
            cells: dict[str, Any] = {name: values[name][part] if values[name] else row[name] for name in row}
            cells["status"] = plain(cells["status"])
            if cells["hls"].isdigit():  # a CSV file loses the zeros
                cells["hls"] = cells["hls"].zfill(6)
            self.keys[mention] = cells.pop(KEY)
            self.cells[mention] = self.once(Outcome(**cells))

    def _slipped(self) -> set[RowMention]:
        """Where the added cells stand beside another row of the sheet than their own."""
        then = {one: key.partition("-")[2].partition(".")[0] for one, key in self.keys.items()}
        now = {one: one.row_key.partition(".")[0] for one in self.keys}
        in_both = set(then.values()) & set(now.values())
        return {one for one in self.keys if then[one] != now[one] and {then[one], now[one]} <= in_both}

    def take_over(self) -> None:
        self._refuse_unclear_cells()
        for mentions in track(self.layout.by_row, "Checking the decisions"):
            for mention, number in self._decisions(mentions):
                try:
                    decision = self._link(mention, number) if number else self._rejection(mention)
                    mention.in_sheet = self.once(decision)
                except NotTakenOver as reason:
                    mention.not_taken_over = f"The sheet's decision was not taken over: {reason}"
        refused = [one for one in self.cells if one.not_taken_over]
        for mention in refused[:NAMED_ROWS]:
            show_notice(f"Row {mention.line}: {mention.not_taken_over}")
        if len(refused) > NAMED_ROWS:
            show_notice(f"In all, {len(refused)} decisions were not taken over.")

    def _refuse_unclear_cells(self) -> None:
        unclear = {
            one.line: f"row {one.line}: {cells.gnd[:40]!r}"
            for one, cells in self.cells.items()
            if cells.gnd and cells.gnd.casefold() not in YES | NO and not gnd_in(cells.gnd)
        }
        if unclear:
            listed = "; ".join(list(unclear.values())[:NAMED_ROWS])
            raise WorkshopError(
                f"In {self.layout.table.path.name}, the gnd column is unclear in {listed}. Write a GND "
                "number (is a digit mistyped?), yes to accept a suggestion, no to reject all, or nothing. "
                "For several names in a cell, write one for each, with ; between them."
            )

    def _decisions(self, mentions: list[RowMention]) -> Iterator[tuple[RowMention, str]]:
        """One number in a row of several names belongs to the name that it fits best."""
        numbers = {one: _number_decided(self.cells[one]) for one in mentions}
        for mention, number in numbers.items():
            if number:
                sharing = [one for one in mentions if numbers[one] == number]
                fits = {one: self._compared(one, number).fit for one in sharing} if sharing[1:] else {}
                if not fits or fits[mention] == max(fits.values()):
                    yield mention, number
            elif number is not None and not mention.entry().empty:
                yield mention, ""

    def _compared(self, mention: RowMention, number: str) -> Candidate:
        if record := self.look_up(number).record:
            return compare(mention.entry(), record)
        cells = self.cells[mention]
        return mention.compared_with_heading(cells if cells.uri == GND_URI + number else Outcome())

    def _name_has_changed(self, mention: RowMention) -> bool:
        return bool(self.keys[mention]) and not self.keys[mention].startswith(mention.name.sheet_key)

    def _rejection(self, mention: RowMention) -> Outcome:
        cells = self.cells[mention]
        if mention in self.slipped or self._name_has_changed(mention):
            raise NotTakenOver(ANOTHER_ROW)
        return cells if cells.decided_by and not cells.uri else added.rejected(cells, "person")

    def _link(self, mention: RowMention, number: str) -> Outcome:
        cells, found = self.cells[mention], self.look_up(number)
        if mention in self.slipped:
            raise NotTakenOver(ANOTHER_ROW)
        described = cells.uri == GND_URI + number
        if not found.record and (not described or found.status == "no_match"):
            raise NotTakenOver(found.note if number in found.note else f"{number}: {found.note}")
        chosen = self._compared(mention, number)
        if self._may_be_for_someone_else(mention, number, chosen):
            raise NotTakenOver(f"the row has changed, and {number} may not fit it: {chosen.reason}.")
        untouched = described and cells.status == "linked" and cells.gnd.casefold() not in YES
        by = cells.decided_by if untouched and cells.decided_by else "person"
        if not found.record:
            return replace(cells, gnd=number, status="linked", decided_by=by)
        source = Assessment("linked", "", retrieved=found.retrieved, source=found.note)
        outcome = added.linked(cells, chosen, source, by)
        if not chosen.fits:
            show_notice(f"Row {mention.line}: {number} is {outcome.heading}. Check this number.")
        if outcome.gnd != number:
            outcome = added.noted(outcome, f"{number} has been merged into this record.")
        return replace(outcome, rivals=added.offered(cells, but=outcome.gnd))

    def _may_be_for_someone_else(self, mention: RowMention, number: str, chosen: Candidate) -> bool:
        """A sheet without keys shows a change only where our own suggestion no longer fits."""
        if self.keys[mention]:
            return self._name_has_changed(mention) and chosen.verdict != "ok"
        may_be_a_variant = not chosen.fit and not self.look_up(number).record
        return number == self.cells[mention].suggested_gnd and not chosen.fits and not may_be_a_variant


def _number_decided(cells: Outcome) -> str | None:
    """A GND number for a link, "" for a rejection, and None if nothing was decided."""
    typed = cells.gnd.casefold()
    accepted = typed in YES or (not typed and cells.status == "linked" and not cells.decided_by)
    if number := gnd_in((cells.uri or cells.suggested_gnd) if accepted else typed):
        return number
    return "" if typed in NO or cells.decided_by else None
