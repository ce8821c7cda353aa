"""Taking over the decisions of a reviewed sheet. A row's key tells whether they were made for that row."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.linking.columns.added import KEY, NO, YES, gnd_in, places_to_read, read_cell, read_outcome
from workshop.linking.deciding import outcomes
from workshop.linking.deciding.job import Job
from workshop.linking.deciding.outcomes import Outcome
from workshop.linking.matching import Assessment, Candidate, by_number, compare
from workshop.linking.saving.earlier_releases import slipped_without_keys
from workshop.records.record import GND_URI

NAMED_ROWS = 10
REMEMBERED = 5000
ANOTHER_ROW = "it was made for another row. Was the name changed, or were only some of the columns sorted?"


class NotTakenOver(Exception):
    """Why a decision in the sheet cannot be used."""


class Readback:
    def __init__(self, job: Job) -> None:
        self.job, self.look_up = job, lru_cache(REMEMBERED)(by_number)
        rows, places = job.layout.table.rows, places_to_read(job.layout.table)
        self.shared: dict[Outcome, Outcome] = {}
        self.cells = [self._once(read_outcome(rows[one.row], places, one)) for one in job.mentions]
        self.keys = [read_cell(rows[one.row], places.get(KEY), one) for one in job.mentions]
        self.slipped = self._slipped() if KEY in places else slipped_without_keys(job, self.cells)

    def _once(self, outcome: Outcome) -> Outcome:
        """Equal outcomes are one object, so that a large sheet fits into memory."""
        return self.shared.setdefault(outcome, outcome)

    def take_over(self) -> None:
        for n, number in track(self._decisions().items(), "Checking the decisions"):
            try:
                self.job.from_sheet[n] = self._once(self._link(n, number) if number else self._rejection(n))
            except NotTakenOver as reason:
                self.job.not_taken_over[n] = f"The sheet's decision was not taken over: {reason}"
        for n, note in islice(self.job.not_taken_over.items(), NAMED_ROWS):
            show_notice(f"Row {self.job.line(n)}: {note}")
        if len(self.job.not_taken_over) > NAMED_ROWS:
            show_notice(f"In all, {len(self.job.not_taken_over)} decisions were not taken over.")

    def _slipped(self) -> set[int]:
        """Where the added cells stand beside another row of the sheet than their own."""
        written = [key.partition("-")[2].partition(".")[0] for key in self.keys]
        present = [mention.row_key for mention in self.job.mentions]
        in_both = set(written) & set(present)
        pairs = enumerate(zip(written, present, strict=True))
        return {n for n, (then, now) in pairs if then != now and {then, now} <= in_both}

    def _decisions(self) -> dict[int, str]:
        """A GND number for each link, and "" for each rejection. An unclear cell is an error."""
        decisions, unclear = {}, []
        for n, cells in enumerate(self.cells):
            typed = cells.gnd.casefold()
            accepted = typed in YES or (not typed and cells.status == "linked" and not cells.decided_by)
            if number := gnd_in((cells.uri or cells.suggested_gnd) if accepted else typed):
                decisions[n] = number
            elif typed in NO or (cells.decided_by and (accepted or not typed)):
                decisions[n] = ""
            elif typed and not accepted:
                unclear.append(f"row {self.job.line(n)}: {cells.gnd[:40]!r}")
        if unclear:
            raise _unclear(self.job.layout.table.path.name, list(dict.fromkeys(unclear)))
        return {n: number for n, number in decisions.items() if self._is_meant(n, decisions)}

    def _is_meant(self, n: int, decisions: dict[int, str]) -> bool:
        """One number in a row of several names belongs to the name that it fits best."""
        mention, number = self.job.mentions[n], decisions[n]
        sharing = [other for other in mention.in_same_cell(n) if decisions.get(other) == number]
        if not number or len(sharing) == 1:
            return bool(number) or not mention.name.entry([]).empty
        if not (record := self.look_up(number).record):
            return GND_URI + number == self.cells[n].uri or not any(self.cells[one].uri for one in sharing)
        return n == max(sharing, key=lambda other: compare(self.job.entry([other]), record).fit)

    def _name_has_changed(self, n: int) -> bool:
        return bool(self.keys[n]) and not self.keys[n].startswith(self.job.mentions[n].name.sheet_key)

    def _rejection(self, n: int) -> Outcome:
        cells = self.cells[n]
        if n in self.slipped or self._name_has_changed(n):
            raise NotTakenOver(ANOTHER_ROW)
        return cells if cells.decided_by and not cells.uri else outcomes.rejected(cells, "person")

    def _link(self, n: int, number: str) -> Outcome:
        cells, found = self.cells[n], self.look_up(number)
        if n in self.slipped:
            raise NotTakenOver(ANOTHER_ROW)
        described = cells.uri == GND_URI + number
        if not found.record and (not described or found.status == "no_match"):
            raise NotTakenOver(found.note if number in found.note else f"{number}: {found.note}")
        chosen = compare(self.job.entry([n]), found.record) if found.record else self.job.as_written(n, cells)
        if self._may_be_for_someone_else(n, number, chosen):
            raise NotTakenOver(f"the row has changed, and {number} may not fit it: {chosen.reason}.")
        untouched = described and cells.status == "linked" and cells.gnd.casefold() not in YES
        by = cells.decided_by if untouched and cells.decided_by else "person"
        if not found.record:
            return replace(cells, gnd=number, status="linked", decided_by=by)
        return self._linked(n, number, chosen, by)

    def _may_be_for_someone_else(self, n: int, number: str, chosen: Candidate) -> bool:
        """A sheet without keys shows a change only where our own suggestion no longer fits."""
        if self.keys[n]:
            return self._name_has_changed(n) and chosen.verdict != "ok"
        may_be_a_variant = not chosen.fit and not self.look_up(number).record
        return number == self.cells[n].suggested_gnd and not chosen.fits and not may_be_a_variant

    def _linked(self, n: int, number: str, chosen: Candidate, by: str) -> Outcome:
        cells, found = self.cells[n], self.look_up(number)
        source = Assessment("linked", "", retrieved=found.retrieved, source=found.note)
        outcome = outcomes.linked(cells, chosen, source, by)
        if not chosen.fits:
            show_notice(f"Row {self.job.line(n)}: {number} is {outcome.heading}. Check this number.")
        if outcome.gnd != number:
            outcome = outcomes.noted(outcome, f"{number} has been merged into this record.")
        if cells.uri == outcome.uri:
            outcome = replace(
                outcome, wikidata=outcome.wikidata or cells.wikidata, hls=outcome.hls or cells.hls
            )
        return replace(outcome, rivals=outcomes.offered(cells, but=outcome.gnd))


def _unclear(file: str, cells: list[str]) -> WorkshopError:
    return WorkshopError(
        f"In {file}, the gnd column is unclear in {'; '.join(cells[:NAMED_ROWS])}. "
        "Write a GND number (is a digit mistyped?), yes to accept a suggestion, no to reject all, or "
        "nothing. For several names in a cell, write one for each, with ; between them."
    )
