"""Taking over the decisions of a reviewed sheet. Each is compared with its row again.

The row may have been edited since, or sorted apart from the added columns.
"""

import re
from dataclasses import replace

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.linking import outcomes
from workshop.linking.assessment import Assessment, assess, sentence
from workshop.linking.job import Job
from workshop.linking.numbers import Numbered, by_number
from workshop.linking.outcomes import MISFIT, Outcome
from workshop.linking.ranking import Candidate, compare, heading
from workshop.records.names import Fit
from workshop.records.record import GND_URI

WEAKNESS = re.compile(r"(?i)another name|similar name|only the surname|ruled out|year is|not account")
OFFERED = re.compile(r"(?:^| \| )([\dX-]{3,}) (.*?)(?= \[| \| |$)")
NAMED_ROWS = 10


class Readback:
    def __init__(self, job: Job, from_sheet: dict[int, Outcome]) -> None:
        self.job, self.found = job, from_sheet
        linked = {n: one.gnd for n, one in from_sheet.items() if one.gnd}
        numbers = sorted(set(linked.values()))
        self.records = {number: by_number(number) for number in track(numbers, "Checking the links")}
        self.displaced = {n: why for n in from_sheet if (why := self._why_displaced(n))}
        """The names beside which the sheet has cells that were made for another."""
        if lines := sorted({job.line(n) for n in self.displaced}):
            listed = ", ".join(map(str, lines[:NAMED_ROWS])) + (", …" if lines[NAMED_ROWS:] else "")
            show_notice(
                f"The decisions in {len(lines)} rows ({listed}) do not fit the names beside them, and "
                "were not "
                "taken over. Was a name changed, or were only some of the columns sorted?"
            )

    def outcome(self, n: int, act: bool) -> Outcome:
        """A person's decision from the sheet is kept with the job's progress, like one made at `draft`."""
        if n not in self.found or self._for_another_name(n):
            return self.job.outcome(n, act)
        if n in self.displaced or (self.displaced and self._typed_misfit(n)):
            why = self.displaced.get(n) or f"{self.found[n].gnd} does not fit this row"
            return outcomes.noted(
                self.job.outcome(n, False), f"The sheet's decision was not taken over: {why}."
            )
        outcome, key = self._decided(n), self.job.keys[n]
        if outcome.decided_by not in ("", "program") and outcome != self.job.progress.decisions.get(key):
            self.job.progress.decide(key, outcome)
        return outcome

    def _compared(self, n: int) -> Candidate | None:
        """With the record or, if that cannot be had, with the heading that the sheet gives for it."""
        found = self.found[n]
        looked_up = self.records.get(found.gnd, Numbered(None))
        if looked_up.record:
            return compare(self.job.entry(n), looked_up.record)
        if found.uri == GND_URI + found.gnd and looked_up.status != "no_match":
            return self._as_written(n, found.gnd, found.heading)
        return None

    def _as_written(self, n: int, number: str, text: str) -> Candidate:
        written = self.job.as_written(n, Outcome(uri=number, heading=text))
        variants = tuple(re.findall(r"\(variant name (.*?)\)[;.]", self.found[n].reason))
        return compare(written.entry, replace(written.record, variants=variants))

    def _for_another_name(self, n: int) -> bool:
        """One number in a row of several names belongs to the name that it fits best."""
        mention, number = self.job.mentions[n], self.found[n].gnd
        parts = range(n - mention.part, n - mention.part + mention.parts)
        sharing = [part for part in parts if number and self.found.get(part, Outcome()).gnd == number]
        return len(sharing) > 1 and n != max(sharing, key=self._fit)

    def _fit(self, n: int) -> Fit:
        return chosen.fit if (chosen := self._compared(n)) else Fit.NONE

    def _why_displaced(self, n: int) -> str:
        found = self.found[n]
        offered = dict(OFFERED.findall(outcomes.all_offered(found)))
        if self._for_another_name(n):
            return ""
        if found.gnd not in offered:
            return (
                ""
                if self._typed_fit(n) or self._any_bears_name(n, offered)
                else "it was made for another name"
            )
        chosen = self._compared(n)
        if not chosen or not _is_weak(chosen) or self._was_meant(found, chosen):
            return ""
        return f"{chosen.record.gnd} is {heading(chosen.record)}, and here {chosen.reason}"

    def _was_meant(self, found: Outcome, chosen: Candidate) -> bool:
        """Whether the person chose this record for this name, knowing how little it fits."""
        if MISFIT in found.reason and not found.reason.endswith(f"{MISFIT} the row."):
            return f"{MISFIT} {chosen.entry.text[:80]!r}." in found.reason
        if found.uri == GND_URI + found.gnd:
            said = WEAKNESS.search(found.reason)
            return bool(said and (chosen.fit or said[0].lower() == "another name"))
        return bool(chosen.fit) or found.gnd in self._candidates(chosen)  # picked from among the rivals

    def _candidates(self, chosen: Candidate) -> set[str]:
        return {one.record.gnd for one in assess(chosen.entry, self.job.search).candidates}

    def _any_bears_name(self, n: int, offered: dict[str, str]) -> bool:
        """True too if there were no candidates to tell by."""
        if not offered or any(self._as_written(n, *one).fit for one in offered.items()):
            return True
        now = assess(self.job.entry(n), self.job.search)  # they may bear it as a variant
        return any(one.record.gnd in offered for one in now.candidates)

    def _typed_fit(self, n: int) -> bool:
        return bool(self.found[n].gnd and (chosen := self._compared(n)) and chosen.fits)

    def _typed_misfit(self, n: int) -> bool:
        found = self.found[n]
        typed = found.gnd and found.uri != GND_URI + found.gnd
        return bool(typed and (chosen := self._compared(n)) and not chosen.fit)

    def _decided(self, n: int) -> Outcome:
        """The row's cells, brought into line with its `gnd`."""
        found = self.found[n]
        if not found.gnd:
            return found if found.decided_by and not found.uri else outcomes.rejected(found, "person")
        if not (chosen := self._compared(n)):
            return self._not_found(n)
        by = found.decided_by if found.uri == GND_URI + found.gnd and found.status == "linked" else ""
        if not (looked_up := self.records[found.gnd]).record:
            kept = (
                found.reason if by else f"{sentence(chosen.reason)} The suggestion was accepted in the sheet."
            )
            return replace(found, status="linked", reason=kept, decided_by=by or "person")
        return self._linked(n, chosen, looked_up, by or "person")

    def _linked(self, n: int, chosen: Candidate, looked_up: Numbered, by: str) -> Outcome:
        found, number = self.found[n], chosen.record.gnd
        among = Assessment("linked", "", retrieved=looked_up.retrieved, source=looked_up.note)
        outcome = outcomes.linked(found, chosen, among, by)
        if not chosen.fits:
            show_notice(f"Row {self.job.line(n)}: {number} is {outcome.heading}. {MISFIT} the row.")
        if number != found.gnd:
            outcome = outcomes.noted(outcome, f"{found.gnd} has been merged into this record.")
        if found.uri == outcome.uri:
            outcome = replace(
                outcome, wikidata=outcome.wikidata or found.wikidata, hls=outcome.hls or found.hls
            )
        others = [one for one in outcomes.all_offered(found).split(" | ") if not one.startswith(f"{number} ")]
        return replace(outcome, rivals=" | ".join(others))

    def _not_found(self, n: int) -> Outcome:
        found, looked_up = self.found[n], self.records[self.found[n].gnd]
        reason = f"The number {found.gnd} was not linked. {looked_up.note}"
        show_notice(f"Row {self.job.line(n)}: {reason}")
        outcome = self.job.outcome(n, False)
        status = outcome.status if looked_up.status == "no_match" else looked_up.status
        return replace(outcome, status=status, reason=f"{reason} {outcome.reason}")


def _is_weak(chosen: Candidate) -> bool:
    return not chosen.fits or chosen.fit <= Fit.LOOSE
