"""`draft`: a person decides, row by row. No setting decides in their place."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from workshop import settings
from workshop.display import show_notice
from workshop.errors import NobodyThere
from workshop.linking import outcomes
from workshop.linking.assessment import Assessment, assess
from workshop.linking.entries import read_entry
from workshop.linking.job import Job
from workshop.linking.numbers import by_number
from workshop.linking.options import option
from workshop.linking.ranking import Candidate, compare
from workshop.linking.sheet import gnd_in
from workshop.linking.views import PAGE, show_candidates

Move = Literal["next", "undo", "quit"]
QUESTION = (
    "Pick a number / [n]one of these / [s]kip / [u]ndo / [q]uit / a GND number / or /name to search again: "
)
NOBODY_THERE = (
    "Nobody is there to decide, so the review has stopped. What was decided is kept: run the same command "
    "where you can type, or review the output in a spreadsheet program and read it back with "
    "{}. "
    "WORKSHOP_AUTO_APPROVE never decides a link."
)


def ask_person() -> str:
    try:
        return input(QUESTION)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        raise NobodyThere(NOBODY_THERE.format(option("reviewed"))) from None


def scripted(answers: Iterable[str]) -> Callable[[], str]:
    remaining = iter(answers)

    def ask() -> str:
        answer = next(remaining, "q")
        show_notice(f"Scripted answer, not a person's: {answer}")
        return answer

    return ask


class Review:
    """A `row` is a place in `job.mentions`: a cell with two names is asked about twice."""

    def __init__(self, job: Job, script: Iterable[str] | None = None) -> None:
        self.job = job
        self.ask = ask_person if script is None else scripted(script)
        self.by = "person" if script is None and not settings.headless() else "script"
        rows = {key: row for row, key in enumerate(job.keys)}
        self.done = [rows[key] for key in job.progress.by_people() if key in rows]
        """The rows that undo goes back to, those of an earlier sitting included."""

    def run(self, doubtful: bool = False) -> None:
        """`doubtful` passes over the names that have a suggestion."""
        passed = ("empty", "suggested") if doubtful else ("empty",)
        waiting = [
            row
            for row, one in enumerate(self.job.outcomes)
            if not one.decided_by and one.status not in passed
        ]
        waiting.reverse()
        while waiting:
            move = self._review(waiting[-1], len(waiting))
            if move == "quit":
                return
            if move == "next":
                self.done.append(waiting.pop())
            else:
                waiting.append(self.done.pop())
                self.job.undo(waiting[-1])

    def _review(self, row: int, left: int) -> Move:
        """Ask until the person has dealt with this row."""
        title = f"Row {self.job.line(row)} ({left} to go): {self.job.entry(row).text}"
        shown, start = self.job.assess(row), 0
        while True:
            show_candidates(title, self.job.other_cells(row), shown, start)
            answer = self._answer(shown)
            if answer in ("u", "q"):
                return "undo" if answer == "u" else "quit"
            if answer == "m":
                start = start + PAGE if start + PAGE < len(shown.candidates) else 0
            elif other := self._carry_out(answer, row, shown):
                shown, start = other, 0
            else:
                return "next"

    def _answer(self, shown: Assessment) -> str:
        """Ask until the answer makes sense. A word becomes its first letter."""
        while True:
            answer = self.ask().strip()
            word = re.fullmatch(r"y(es)?|n(o|one)?|s(kip)?|u(ndo)?|q(uit)?|m(ore)?", answer.lower())
            answer = word[0][0] if word else answer
            if answer == "y" and shown.suggestion:
                return "1"
            if answer == "u" and not self.done:
                show_notice("There is nothing to undo.")
            elif (
                (word and answer != "y")
                or _picked(answer, shown)
                or gnd_in(answer)
                or re.match(r"/.*\w", answer)
            ):
                return answer
            else:
                show_notice("That is no candidate's number, no valid GND number and none of the letters.")

    def _carry_out(self, answer: str, row: int, shown: Assessment) -> Assessment | None:
        """Decide or skip the row, or else return other candidates to show."""
        if answer.startswith("/"):
            return self._search_again(answer[1:], row)
        if answer == "n":
            self.job.decide(row, outcomes.rejected(self.job.outcomes[row], self.by))
        elif chosen := _picked(answer, shown):
            self._link(row, chosen, shown)
        elif number := gnd_in(answer):
            return self._look_up(number, row, shown)
        return None

    def _link(self, row: int, chosen: Candidate, shown: Assessment) -> None:
        # The reason compares the record with the row, not with what was typed to find it.
        chosen = compare(self.job.entry(row), chosen.record)
        self.job.decide(row, outcomes.linked(self.job.outcomes[row], chosen, shown, self.by))
        show_notice(f"Linked to {self.job.outcomes[row].heading}, {chosen.record.gnd}.")

    def _search_again(self, text: str, row: int) -> Assessment:
        self.job.search.forget_failures()
        found = assess(read_entry(text, self.job.entry(row).type), self.job.search)
        return replace(found, reason=f"Search for {text.strip()!r}: {found.reason}")

    def _look_up(self, number: str, row: int, shown: Assessment) -> Assessment | None:
        """A record that fits the row is linked. Any other is shown first, in case the number was a slip."""
        record, retrieved, _, note = by_number(number)
        if record is None:
            show_notice(note)
            return shown
        chosen = compare(self.job.entry(row), record)
        if chosen.fits:
            self._link(row, chosen, replace(shown, retrieved=retrieved, source=note))
            return None
        reason = f"This record ({record.type}) does not fit the row. Pick 1 to link it all the same."
        return Assessment("ambiguous", reason, (chosen, *shown.candidates), retrieved, source=note)


def _picked(answer: str, shown: Assessment) -> Candidate | None:
    in_range = re.fullmatch(r"[1-9]\d{0,3}", answer) and int(answer) <= len(shown.candidates)
    return shown.candidates[int(answer) - 1] if in_range else None
