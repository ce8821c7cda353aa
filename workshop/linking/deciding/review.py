"""`draft`: a person decides, once for each name. No setting decides in their place."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from workshop import settings
from workshop.display import show_notice
from workshop.display.progress import clear_cell
from workshop.display.table import show_table
from workshop.errors import NobodyThere
from workshop.linking.columns.added import gnd_in
from workshop.linking.columns.layout import Layout, RowMention
from workshop.linking.deciding.job import Job, NameQuestion, entry_of, not_alive
from workshop.linking.matching.assessment import Assessment, assess, look_up_number
from workshop.linking.matching.candidates import Candidate, compare, heading
from workshop.linking.matching.entries import read_entry
from workshop.linking.matching.search import Search
from workshop.linking.options import option
from workshop.listing import first_few
from workshop.records.record import GND_URI, Record

PAGE = 9
VARIANTS = 4
LONGEST_NOTE = 300
ROWS_SHOWN = 3
ANSWERS = (
    "Pick a number / [n]one of these / [s]kip / [u]ndo / [r]eopen a row, as in r 12 / "
    "accept [a]ll suggestions / [q]uit / a GND number / or /name to search again."
)
COMMAND_WORDS = ("yes", "no", "none", "skip", "undo", "quit", "more", "all", "list", "reopen")
NOT_UNDERSTOOD = "That is no candidate's number, no valid GND number and none of the letters."
CLOSING_PROMPT = "Enter to finish / [u]ndo / [r]eopen a row, as in r 12 / accept [a]ll suggestions: "


class ReviewDialogue:
    """Asks a person about each name in turn. `doubtful` passes over those that have a suggestion."""

    def __init__(self, job: Job, script: Iterable[str] | None, doubtful: bool) -> None:
        self.job, self.finished = job, False
        self.script = None if script is None else iter(script)
        self.by = "person" if script is None and not settings.headless() else "script"
        self.waiting: list[NameQuestion] = []
        self.passed_over: list[NameQuestion] = []
        self.steps: list[list[NameQuestion]] = []
        """What can be undone, from earlier runs too. Accepting all is one step of many questions."""
        questions = (part for question in job.questions for part in _by_decision(question))
        for question in sorted(questions, key=lambda question: question[0].line):
            if question[0].outcome.decided_by:
                self.steps.append([question])
            elif doubtful and question[0].outcome.suggested_gnd:
                self.passed_over.append(question)
            else:
                self.waiting.append(question)
        age = {key: place for place, key in enumerate(job.progress.decisions)}
        self.steps.sort(key=lambda step: age.get(step[0][0].row_key, 0))

    def run(self) -> None:
        while not self.finished:
            if self.waiting:
                self._ask_about(self.waiting[0])
            else:
                self._ask_at_the_end()

    def _ask(self, prompt: str) -> tuple[str, set[int]]:
        """The next answer, and the row numbers in it: `reopen 3, 4` gives `r` and {3, 4}."""
        if self.script is None:
            answer = _typed_answer(prompt)
        else:
            answer = next(self.script, "q")
            show_notice(f"Scripted answer, not a person's: {answer}")
        command = re.fullmatch(r"([a-z]+)((?:[\s,]*\d{1,7}\b)*)", answer.strip().lower())
        if command and (len(command[1]) == 1 or command[1] in COMMAND_WORDS):
            return command[1][0], {int(number) for number in re.findall(r"\d+", command[2])}
        return answer.strip(), set()

    def _ask_at_the_end(self) -> None:
        """Ask once more when no name is left, so that the last decision too can be taken back."""
        try:
            answer, lines = self._ask(CLOSING_PROMPT) if self.steps or self.passed_over else ("q", set())
        except NobodyThere:
            answer, lines = "q", set()
        self._run_command(answer or "q", lines, "No name is waiting for an answer.")

    def _ask_about(self, question: NameQuestion) -> None:
        """Ask until the person has dealt with this question, or turned to another."""
        entry = entry_of(question)
        shown, start, all_rows = assess(entry, self.job.search), 0, False
        if len(question) == 1:
            shown = self.job.with_hint(shown, question[0])
        while not self.finished and self.waiting and self.waiting[0] is question:
            _show_question(self.job.layout, question, len(self.waiting), shown, start, all_rows)
            answer, lines = self._ask("Your answer: ")
            numbered = {str(number): candidate for number, candidate in enumerate(shown.candidates, 1)}
            chosen = shown.suggestion if answer == "y" else numbered.get(answer)
            if chosen:
                self._link(question, chosen, shown)
            elif re.match(r"/.*\w", answer):
                shown, start = self._search_again(answer[1:].strip(), entry.type), 0
            elif number := gnd_in(answer):
                shown, start = self._try_number(number, question, shown), 0
            elif answer in ("n", "s"):
                if answer == "n":
                    self.job.decide(question, question[0].outcome.rejected(self.by))
                self.steps.append([self.waiting.pop(0)])
            elif answer == "m":
                start = start + PAGE if start + PAGE < len(shown.candidates) else 0
            elif answer == "l":
                all_rows = not all_rows
            elif answer == "x":
                self._ask_separately(question, lines)
            else:
                self._run_command(answer, lines, NOT_UNDERSTOOD)

    def _run_command(self, command: str, lines: set[int], otherwise: str) -> None:
        """Carry out a command that is not about the present question, or else show `otherwise`."""
        if command == "q":
            self.finished = True
        elif command == "a":
            self._accept_all()
        elif command == "u":
            self._reopen(self.steps[-1] if self.steps else [])
        elif command == "r":
            done = [question for step in self.steps for question in step]
            self._reopen([question for question in done if any(one.line in lines for one in question)])
        else:
            show_notice(otherwise)

    def _link(self, question: NameQuestion, chosen: Candidate, shown: Assessment) -> None:
        """Link the chosen record. Rows dated before or after that person's life stay open."""
        others = not_alive(question, chosen.record)
        if len(others) < len(question):
            question = self._split(question, [others])
        # The reason compares the record with the row, not with what was typed to find it.
        chosen = compare(entry_of(question), chosen.record)
        outcome = question[0].outcome.linked(chosen, shown, self.by)
        self.job.decide(question, outcome)
        self.steps.append([self.waiting.pop(0)])
        more = f" and {len(question) - 1} more" if len(question) > 1 else ""
        show_notice(f"Linked row {question[0].line}{more} to {outcome.heading}, {outcome.gnd}.")

    def _search_again(self, text: str, type: str) -> Assessment:
        self.job.search = Search()  # so that a search that failed is tried again
        found = assess(read_entry(text, type), self.job.search)
        return replace(found, reason=f"Search for {text!r}: {found.reason}")

    def _try_number(self, number: str, question: NameQuestion, shown: Assessment) -> Assessment:
        """Link the number's record if it fits. Any other is shown first, in case the number was a slip."""
        found = look_up_number(entry_of(question), number, Search())
        if not (chosen := found.suggestion):
            show_notice(found.reason)
            return shown
        if chosen.fits:
            self._link(question, chosen, replace(found, candidates=shown.candidates))
            return shown
        reason = f"This record ({chosen.record.type}) does not fit the row. Pick 1 to link it all the same."
        return replace(found, status="ambiguous", reason=reason, candidates=(chosen, *shown.candidates))

    def _accept_all(self) -> None:
        """Link every open suggestion, except for rows that are to be decided by themselves."""
        accepted = []
        for question in [*self.waiting, *self.passed_over]:
            before = question[0].outcome
            if before.suggested_gnd and not self.job.is_excepted(question[0]):
                found = assess(entry_of(question), self.job.search)
                if found.suggestion and found.suggestion.record.gnd == before.suggested_gnd:
                    self.job.decide(question, before.linked(found.suggestion, found, self.by))
                    accepted.append(question)
        self.waiting = [question for question in self.waiting if not question[0].outcome.decided_by]
        self.passed_over = []
        if accepted:
            self.steps.append(accepted)
        show_notice(f"Accepted the suggestions for {len(accepted)} names. Type u to take that back.")

    def _reopen(self, questions: list[NameQuestion]) -> None:
        for question in questions:
            self.job.reopen(question)
        reopened = {question[0] for question in questions}
        remaining = ([question for question in step if question[0] not in reopened] for step in self.steps)
        self.steps = [step for step in remaining if step]
        self.waiting[:0] = questions
        if not questions:
            show_notice("There is no such decision to take back. One from a sheet is changed in the sheet.")

    def _ask_separately(self, question: NameQuestion, lines: set[int]) -> None:
        """Make each of these rows a question of its own."""
        excepted = [row for row in question if row.line in lines]
        if len(question) == 1 or not lines or {row.line for row in excepted} != lines:
            show_notice(f"Name one of several rows of this question, as in x {question[-1].line}.")
            return
        for mention in excepted:
            self.job.progress.add(excepted=mention.row_key, name=mention.name.key)
        self._split(question, [[row] for row in excepted])

    def _split(self, question: NameQuestion, parts: list[NameQuestion]) -> NameQuestion:
        """Take these parts out of the present question, to be asked after it. Gives what remains of it."""
        taken = {mention for part in parts for mention in part}
        rest = [mention for mention in question if mention not in taken]
        self.waiting[:1] = [part for part in [rest, *parts] if part]
        return rest


def _by_decision(question: NameQuestion) -> Iterable[NameQuestion]:
    """The question, divided by the decisions on its rows. Rows decided in a sheet are left out."""
    parts: dict[tuple[str, str], NameQuestion] = defaultdict(list)
    for mention in question:
        outcome = mention.outcome
        if outcome.status != "empty" and not (outcome.decided_by and mention.in_sheet):
            parts[outcome.gnd, outcome.decided_by].append(mention)
    return parts.values()


def _typed_answer(prompt: str) -> str:
    try:
        answer = input(prompt)
    except (EOFError, OSError, RuntimeError):  # no terminal, or a kernel that takes no input
        raise NobodyThere(
            "Nobody is there to decide, so the review has stopped. What was decided is kept: run the same "
            "command where you can type, or review the output in a spreadsheet program and read it back "
            f"with {option('reviewed')}. WORKSHOP_AUTO_APPROVE never decides a link."
        ) from None
    clear_cell()
    return answer


def _show_question(
    layout: Layout, question: NameQuestion, left: int, found: Assessment, start: int, all_rows: bool
) -> None:
    page, total = found.candidates[start : start + PAGE], len(found.candidates)
    rows = [
        [str(number), heading(one.record), _about(one.record), GND_URI + one.record.gnd, one.reason]
        for number, one in enumerate(page, start + 1)
    ]
    lines = [
        *_introduction(layout, question, left, all_rows),
        f"Suggested: 1. {found.reason}" if found.suggestion else found.reason,
        f"{start + 1} to {start + len(page)} of {total} candidates. Type m for more." if total > PAGE else "",
    ]
    show_table([line for line in lines if line], ["No.", "Heading", "About", "Record", "Comparison"], rows)
    show_notice(ANSWERS)


def _introduction(layout: Layout, question: NameQuestion, left: int, all_rows: bool) -> list[str]:
    """The lines above the candidates: the name, and the rows in which it stands."""

    def other_cells(mention: RowMention) -> str:
        return "; ".join(layout.other_cells(mention.row))[:LONGEST_NOTE]

    first = question[0]
    if len(question) == 1:
        return [f"Row {first.line} ({left} to go): {first.name.text}", other_cells(first)]
    listed = question if all_rows else question[:ROWS_SHOWN]
    return [
        f"One answer settles {len(question)} rows ({left} to go): {first.name.text}",
        *(f"Row {mention.line}. {other_cells(mention)}" for mention in listed),
        "Type l to list all the rows." if len(listed) < len(question) else "",
        f"To decide a row by itself, type x and its number, as in x {first.line}.",
    ]


def _about(record: Record) -> str:
    """What helps to tell namesakes apart."""
    parts = {
        "": ", ".join(record.occupations),
        "Born in ": record.birthplace,
        "Died in ": record.deathplace,
        "Places: ": ", ".join(record.places or record.countries),
        "Held in ": ", ".join(record.values("held")),
        "Note: ": textwrap.shorten(record.description, LONGEST_NOTE, placeholder=" …"),
        "Also: ": first_few(record.variants, VARIANTS, between="; "),
    }
    return " ".join(f"{label}{text.rstrip('.')}." for label, text in parts.items() if text)
