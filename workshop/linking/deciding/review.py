"""`draft`: a person decides, once for each name. No setting decides in their place."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace

from workshop import settings
from workshop.display import show_notice
from workshop.errors import NobodyThere
from workshop.linking.columns.added import gnd_in
from workshop.linking.deciding import outcomes
from workshop.linking.deciding.job import Job, Question
from workshop.linking.deciding.prompt import ask_person, read_answer, scripted
from workshop.linking.deciding.views import PAGE, show_question
from workshop.linking.matching import Assessment, Candidate, assess, by_number, compare, read_entry

PROMPT = "Your answer: "
CLOSING_PROMPT = "Enter to finish / [u]ndo / [r]eopen a row, as in r 12 / accept [a]ll suggestions: "
NOT_UNDERSTOOD = "That is no candidate's number, no valid GND number and none of the letters."


class Review:
    def __init__(self, job: Job, script: Iterable[str] | None, doubtful: bool) -> None:
        """`doubtful` passes over the names that have a suggestion."""
        self.job = job
        self.ask = ask_person if script is None else scripted(script)
        self.by = "person" if script is None and not settings.headless() else "script"
        questions = sorted(part for question in job.questions for part in self._parts(question))
        still_open = [one for one in questions if not job.outcomes[one[0]].decided_by]
        self.passed_over = [one for one in still_open if doubtful and job.outcomes[one[0]].suggested_gnd]
        self.waiting = deque(
            one for one in still_open if not (doubtful and job.outcomes[one[0]].suggested_gnd)
        )
        self.steps = [[one] for one in self._decided_earlier(questions)]
        """What undo goes back to, earlier sittings included. Accepting all is one step of many questions."""
        self.finished = False

    def _parts(self, question: Question) -> Iterable[Question]:
        """Rows of one name may hold different decisions, from a sheet or from release 0.2."""
        parts: dict[tuple[str, str], Question] = defaultdict(list)
        for n in question:
            outcome = self.job.outcomes[n]
            if outcome.status != "empty" and not (outcome.decided_by and n in self.job.from_sheet):
                parts[outcome.gnd, outcome.decided_by].append(n)
        return parts.values()

    def _decided_earlier(self, questions: list[Question]) -> list[Question]:
        order = {key: place for place, key in enumerate(self.job.progress.decisions)}
        decided = [one for one in questions if self.job.outcomes[one[0]].decided_by]
        return sorted(decided, key=lambda one: order.get(self.job.row_keys[one[0]], 0))

    def run(self) -> None:
        while not self.finished:
            if self.waiting:
                self._ask_about(self.waiting[0])
            else:
                self._ask_at_the_end()

    def _ask_at_the_end(self) -> None:
        """The last decision can be taken back like any other."""
        try:
            answer = self.ask(CLOSING_PROMPT) if self.steps or self.passed_over else ""
        except NobodyThere:
            answer = ""
        command, lines = read_answer(answer)
        if not self._steer(command or "q", lines):
            show_notice("No name is waiting for an answer.")

    def _ask_about(self, question: Question) -> None:
        """Until the person has dealt with this question, or turned to another."""
        shown, start, all_rows = self._assess(question), 0, False
        while not self.finished and self.waiting and self.waiting[0] is question:
            show_question(self.job, question, len(self.waiting), shown, start, all_rows)
            answer, lines = read_answer(self.ask(PROMPT))
            if answer == "m":
                start = start + PAGE if start + PAGE < len(shown.candidates) else 0
            elif answer == "l":
                all_rows = not all_rows
            elif answer == "x":
                self._except(question, lines)
            elif not self._steer(answer, lines) and (other := self._decide(answer, question, shown)):
                shown, start = other, 0

    def _assess(self, question: Question) -> Assessment:
        found = assess(self.job.entry(question), self.job.search)
        return self.job.with_hint(found, question[0]) if len(question) == 1 else found

    def _steer(self, command: str, lines: list[int]) -> bool:
        """Carry out a command that is not about the present question. False if it is none."""
        if command == "q":
            self.finished = True
        elif command == "a":
            self._accept_all()
        elif command == "u":
            self._reopen(self.steps[-1] if self.steps else [])
        elif command == "r":
            done = [one for step in self.steps for one in step]
            self._reopen([one for one in done if any(self.job.line(n) in lines for n in one)])
        return command in ("q", "a", "u", "r")

    def _decide(self, answer: str, question: Question, shown: Assessment) -> Assessment | None:
        """Decide or skip the question, or else return other candidates to show."""
        if re.match(r"/.*\w", answer):
            return self._search_again(answer[1:].strip(), question)
        if chosen := _picked(answer, shown):
            self._link(question, chosen, shown)
        elif number := gnd_in(answer):
            return self._look_up(number, question, shown)
        elif answer in ("n", "s"):
            if answer == "n":
                self.job.decide(question, outcomes.rejected(self.job.outcomes[question[0]], self.by))
            self.steps.append([self.waiting.popleft()])
        else:
            show_notice(NOT_UNDERSTOOD)
        return None

    def _link(self, question: Question, chosen: Candidate, shown: Assessment) -> None:
        """Rows from before or after the chosen person's life remain a question."""
        not_alive = self.job.not_alive(question, chosen.record)
        if 0 < len(not_alive) < len(question):
            question = sorted(set(question) - set(not_alive))
            self._split([question, not_alive])
        # The reason compares the record with the row, not with what was typed to find it.
        chosen = compare(self.job.entry(question), chosen.record)
        outcome = outcomes.linked(self.job.outcomes[question[0]], chosen, shown, self.by)
        self.job.decide(question, outcome)
        self.steps.append([self.waiting.popleft()])
        show_notice(f"Linked {_rows(self.job, question)} to {outcome.heading}, {outcome.gnd}.")

    def _search_again(self, text: str, question: Question) -> Assessment:
        self.job.search.forget_failures()
        found = assess(read_entry(text, self.job.entry(question).type), self.job.search)
        return replace(found, reason=f"Search for {text!r}: {found.reason}")

    def _look_up(self, number: str, question: Question, shown: Assessment) -> Assessment | None:
        """A record that fits the row is linked. Any other is shown first, in case the number was a slip."""
        record, retrieved, _, note = by_number(number)
        if record is None:
            show_notice(note)
            return None
        chosen = compare(self.job.entry(question), record)
        if chosen.fits:
            self._link(question, chosen, replace(shown, retrieved=retrieved, source=note))
            return None
        reason = f"This record ({record.type}) does not fit the row. Pick 1 to link it all the same."
        return Assessment("ambiguous", reason, (chosen, *shown.candidates), retrieved, source=note)

    def _accept_all(self) -> None:
        """A row that was excepted is still asked about."""
        accepted = []
        for question in [*self.waiting, *self.passed_over]:
            before = self.job.outcomes[question[0]]
            if before.suggested_gnd and not self.job.is_excepted(question[0]):
                found = assess(self.job.entry(question), self.job.search)
                if found.suggestion and found.suggestion.record.gnd == before.suggested_gnd:
                    self.job.decide(question, outcomes.linked(before, found.suggestion, found, self.by))
                    accepted.append(question)
        self.waiting = deque(one for one in self.waiting if not self.job.outcomes[one[0]].decided_by)
        self.passed_over = []
        self.steps += [accepted] if accepted else []
        show_notice(f"Accepted the suggestions for {len(accepted)} names. Type u to take that back.")

    def _reopen(self, questions: list[Question]) -> None:
        for question in questions:
            self.job.reopen(question)
        reopened = {question[0] for question in questions}
        remaining = ([one for one in step if one[0] not in reopened] for step in self.steps)
        self.steps = list(filter(None, remaining))
        self.waiting.extendleft(reversed(questions))
        if not questions:
            show_notice("There is no such decision to take back. One from a sheet is changed in the sheet.")

    def _except(self, question: Question, lines: list[int]) -> None:
        """The rest of the question comes first, then each of these rows."""
        excepted = [n for n in question if self.job.line(n) in lines]
        if len(question) == 1 or {self.job.line(n) for n in excepted} != set(lines) or not lines:
            show_notice(f"Name one of several rows of this question, as in x {self.job.line(question[-1])}.")
            return
        for n in excepted:
            self.job.make_exception(n)
        self._split([[n for n in question if n not in excepted], *([n] for n in excepted)])

    def _split(self, parts: list[Question]) -> None:
        """These take the place of the present question."""
        self.waiting.popleft()
        self.waiting.extendleft(part for part in reversed(parts) if part)


def _rows(job: Job, question: Question) -> str:
    first = f"row {job.line(question[0])}"
    return first if len(question) == 1 else f"{first} and {len(question) - 1} more"


def _picked(answer: str, shown: Assessment) -> Candidate | None:
    if answer == "y":
        return shown.suggestion
    in_range = re.fullmatch(r"[1-9]\d{0,3}", answer) and int(answer) <= len(shown.candidates)
    return shown.candidates[int(answer) - 1] if in_range else None
