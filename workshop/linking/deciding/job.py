"""One table on its way to being linked: its questions, what was found for each, and what was decided.

A mention is one name in one row, and `n` is its index. A question is a list of such indexes.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from workshop.display.progress import track
from workshop.linking.columns.layout import Layout
from workshop.linking.deciding import outcomes
from workshop.linking.deciding.hints import Hints
from workshop.linking.deciding.outcomes import NOT_LOOKED_UP, Outcome
from workshop.linking.matching import (
    Assessment,
    Candidate,
    Entry,
    Search,
    assess,
    compare,
    date_groups,
)
from workshop.linking.saving.progress import Progress
from workshop.records.record import Record

Question = list[int]
DATED_HEADING = re.compile(r"(.*) \((-?[\[\]\dvX/]*)-(-?[\[\]\dvX/]*)\)")


class Job:
    def __init__(self, layout: Layout, progress: Progress, hints: Hints) -> None:
        self.layout, self.progress, self.hints = layout, progress, hints
        self.mentions = layout.mentions
        self.search = Search()
        self.questions: list[Question] = []
        self.outcomes = [Outcome()] * len(self.mentions)
        self.from_sheet: dict[int, Outcome] = {}
        self.not_taken_over: dict[int, str] = {}
        """Why a decision in the sheet was not used."""
        self.row_keys = _numbered([mention.row_key for mention in self.mentions])

    def name_key(self, n: int) -> str:
        """Shared by the rows that have the same name, details and document date."""
        return f"{self.mentions[n].name.key}:{self.mentions[n].when}"

    def program_key(self, n: int) -> str:
        """The program's own links are kept apart, as they hold only at `act`."""
        return f"program:{self.name_key(n)}"

    def entry(self, question: Question) -> Entry:
        return self.mentions[question[0]].name.entry([self.mentions[n].when for n in question])

    def line(self, n: int) -> int:
        return self.layout.table.line(self.mentions[n].row)

    def as_written(self, n: int, outcome: Outcome) -> Candidate:
        """The row held against the column `heading`, for when the record is not at hand."""
        entry, name = self.entry([n]), outcome.heading
        if entry.type == "Person" and (dated := DATED_HEADING.fullmatch(name)):
            return compare(entry, Record(outcome.gnd, entry.type, dated[1], birth=dated[2], death=dated[3]))
        return compare(entry, Record(outcome.gnd, entry.type, name))

    def is_excepted(self, n: int) -> bool:
        return self.row_keys[n] in self.progress.excepted_rows

    def look_up(self, act: bool) -> None:
        """Gather the mentions into questions, and give each mention its outcome."""
        by_name: dict[str, list[int]] = defaultdict(list)
        for n, mention in enumerate(self.mentions):
            by_name[mention.name.key].append(n)
        for name, mentions in track(by_name.items(), "Looking up names"):
            for question in self._questions_for(mentions):
                self.questions.append(question)
                if name not in self.progress.names_with_exceptions:
                    self._extend_to_new_rows(question)
                self._settle(question, act)

    def _questions_for(self, mentions: list[int]) -> list[Question]:
        """One name is one question, unless its documents' dates point to different people."""
        excepted = [[n] for n in mentions if self.is_excepted(n)]
        others = [n for n in mentions if not self.is_excepted(n)]
        if len({self.mentions[n].when for n in others}) < 2:
            return [others, *excepted] if others else excepted
        groups = date_groups(self.entry(others), self.search)
        group_of = {when: number for number, group in enumerate(groups) for when in group}
        questions: dict[int, Question] = defaultdict(list)
        for n in others:
            questions[group_of.get(self.mentions[n].when, 0)].append(n)
        return [*questions.values(), *excepted]

    def _extend_to_new_rows(self, question: Question) -> None:
        """A decision on a name also settles rows that came later, if all its earlier rows agree."""
        stored = self.progress.decisions
        for_name = [one for n in question if (one := stored.get(self.name_key(n)))]
        for_rows = [one for n in question if (one := stored.get(self.row_keys[n]))]
        new = [n for n in question if self.row_keys[n] not in stored]
        if not (new and for_name) or len({one.gnd for one in for_name + for_rows}) > 1:
            return
        not_alive = set(self.not_alive(new, self.as_written(new[0], for_name[0]).record))
        if new := [n for n in new if n not in not_alive or stored.get(self.name_key(n))]:
            self.decide(new, for_name[0])

    def not_alive(self, question: Question, record: Record) -> Question:
        """The mentions whose document's date rules out this record."""
        by_date = {self.mentions[n].when: n for n in question if self.mentions[n].when}
        dates = {when for when, n in by_date.items() if compare(self.entry([n]), record).ruled_out}
        return [n for n in question if self.mentions[n].when in dates]

    def _settle(self, question: Question, act: bool) -> None:
        earlier = {n: self._earlier_decision(n, act) for n in question}
        still_open = [n for n, one in earlier.items() if not one or outcomes.is_provisional(one)]
        for n, decision in earlier.items():
            self.outcomes[n] = decision or self.outcomes[n]
        if not still_open:
            return
        found = assess(self.entry(question), self.search)
        self._describe(still_open, found)
        if act and found.suggestion:
            self._act([n for n in still_open if self._may_act_on(n)], found)
        for n in still_open:
            if (rejection := earlier[n]) and (found.status in NOT_LOOKED_UP or not found.candidates):
                self.outcomes[n] = outcomes.rejected(self.outcomes[n], rejection.decided_by)
            if n in self.not_taken_over:
                self.outcomes[n] = outcomes.noted(self.outcomes[n], self.not_taken_over[n])

    def _earlier_decision(self, n: int, act: bool) -> Outcome | None:
        if n in self.not_taken_over:
            return None
        decision = self.from_sheet.get(n) or self.progress.decisions.get(self.row_keys[n])
        if not decision and act and self._may_act_on(n):
            return self.progress.decisions.get(self.program_key(n))
        return decision

    def _may_act_on(self, n: int) -> bool:
        return n not in self.not_taken_over and not self.is_excepted(n)

    def _describe(self, question: Question, found: Assessment) -> None:
        """The rows share one outcome, unless the model has a hint for one of them."""
        shared = outcomes.undecided(found)
        for n in question:
            hinted = self.with_hint(found, n)
            self.outcomes[n] = shared if hinted is found else outcomes.undecided(hinted)

    def with_hint(self, found: Assessment, n: int) -> Assessment:
        if not self.hints.wanted or found.status != "ambiguous":
            return found
        return self.hints.add(found, self.entry([n]), self.layout.notes(self.mentions[n].row))

    def _act(self, question: Question, found: Assessment) -> None:
        outcome = outcomes.undecided(found)
        if question and found.suggestion and found.may_link:
            outcome = outcomes.linked(outcome, found.suggestion, found, "program")
            self.progress.decide(map(self.program_key, question), outcome)
        else:
            outcome = outcomes.noted(outcome, f"Not linked, because {found.held_back}.")
        for n in question:
            self.outcomes[n] = outcome

    def decide(self, question: Question, outcome: Outcome) -> None:
        self.progress.decide(self._keys(question), outcome)
        for n in question:
            self.outcomes[n] = outcome

    def reopen(self, question: Question) -> None:
        self.progress.decide(self._keys(question), None)
        self._describe(question, assess(self.entry(question), self.search))

    def make_exception(self, n: int) -> None:
        """From now on, this mention is a question of its own."""
        self.progress.add(excepted=self.row_keys[n], name=self.mentions[n].name.key)

    def _keys(self, question: Question) -> list[str]:
        for_name = [self.name_key(n) for n in question if not self.is_excepted(n)]
        return [self.row_keys[n] for n in question] + for_name

    def present_keys(self) -> Iterator[str]:
        """The keys by which an earlier decision can reach a row of this table."""
        yield from self.row_keys
        for n, mention in enumerate(self.mentions):
            if mention.name.key not in self.progress.names_with_exceptions and not self.layout.reviewed:
                yield self.name_key(n)

    def decided_by_people(self) -> Iterator[list[str]]:
        """The keys of each such decision."""
        for n, outcome in enumerate(self.outcomes):
            if outcome.decided_by not in ("", "program"):
                yield [self.row_keys[n]] if n in self.from_sheet else self._keys([n])


def _numbered(keys: Sequence[str]) -> list[str]:
    """Rows that are exactly alike are told apart by their order, so a new one changes no earlier key."""
    seen: Counter[str] = Counter()
    numbered = []
    for key in keys:
        seen[key] += 1
        numbered.append(key if seen[key] == 1 else f"{key}.{seen[key]}")
    return numbered
