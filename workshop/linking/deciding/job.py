"""One table on its way to being linked: its questions, what was found for each, and what was decided."""

from collections import defaultdict

from workshop.display.progress import track
from workshop.linking.columns.added import NOT_LOOKED_UP, Outcome
from workshop.linking.columns.layout import Layout, RowMention
from workshop.linking.deciding.hints import Hints
from workshop.linking.matching.assessment import Assessment, assess, date_groups
from workshop.linking.matching.candidates import compare
from workshop.linking.matching.entries import Entry
from workshop.linking.matching.search import Search
from workshop.linking.saving.progress import Progress
from workshop.records.record import Record

NameQuestion = list[RowMention]
"""The mentions of one name that one answer settles."""
ASKED_AGAIN = "It was rejected before these candidates were found."


class Job:
    """Gives each mention its outcome, and stores each decision."""

    def __init__(self, layout: Layout, progress: Progress, hints: Hints) -> None:
        self.layout, self.progress, self.hints = layout, progress, hints
        self.search = Search()
        self.questions: list[NameQuestion] = []

    def look_up(self, act: bool) -> None:
        """Gather the mentions into questions, and give each mention its outcome."""
        by_name: dict[str, list[RowMention]] = defaultdict(list)
        for mention in self.layout.mentions:
            by_name[mention.name.key].append(mention)
        for name_key, mentions in track(by_name.items(), "Looking up names"):
            for question in self._questions_for(mentions):
                self.questions.append(question)
                if name_key not in self.progress.names_with_exceptions:
                    self._extend_to_new_rows(question)
                self._settle(question, act)

    def _questions_for(self, mentions: list[RowMention]) -> list[NameQuestion]:
        """The questions for one name: several only if rows are excepted, or dates point to other people."""
        excepted = [[mention] for mention in mentions if self.is_excepted(mention)]
        others = [mention for mention in mentions if not self.is_excepted(mention)]
        dates_differ = len({mention.when for mention in others}) > 1
        groups = date_groups(entry_of(others), self.search) if dates_differ else []
        group_of = {when: number for number, group in enumerate(groups) for when in group}
        questions: dict[int, NameQuestion] = defaultdict(list)
        for mention in others:
            questions[group_of.get(mention.when, 0)].append(mention)
        return [*questions.values(), *excepted]

    def _extend_to_new_rows(self, question: NameQuestion) -> None:
        """Give new rows the decision on their name, if all its earlier rows agree."""
        stored = self.progress.decisions
        for_name = self.progress.decisions_for(mention.name_key for mention in question)
        for_rows = self.progress.decisions_for(mention.row_key for mention in question)
        new = [mention for mention in question if mention.row_key not in stored]
        if not (new and for_name) or len({decision.gnd for decision in for_name + for_rows}) > 1:
            return
        ruled_out = set(not_alive(new, new[0].compare_with_heading(for_name[0]).record))
        new = [mention for mention in new if mention not in ruled_out or stored.get(mention.name_key)]
        if new:
            self.decide(new, for_name[0])

    def _settle(self, question: NameQuestion, act: bool) -> None:
        """Give each mention its earlier decision, or else what the look-up finds."""
        still_open: dict[RowMention, Outcome | None] = {}  # each with any rejection that is not final
        for mention in question:
            decision = self._earlier_decision(mention, act)
            if decision and decision.is_final:
                mention.outcome = decision
            else:
                still_open[mention] = decision
        if not still_open:
            return
        found = assess(entry_of(question), self.search)
        self._set_undecided(list(still_open), found)
        if act and found.suggestion:
            self._act([mention for mention in still_open if self._may_act_on(mention)], found)
        for mention, rejection in still_open.items():
            if rejection and (found.status in NOT_LOOKED_UP or not found.candidates):
                mention.outcome = mention.outcome.rejected(rejection.decided_by)
            elif rejection and not found.retrieved:  # the candidates are still from the offline data
                mention.outcome = rejection
            elif rejection:
                mention.outcome = mention.outcome.with_note(ASKED_AGAIN)
            elif mention.not_taken_over:
                mention.outcome = mention.outcome.with_note(mention.not_taken_over)

    def _earlier_decision(self, mention: RowMention, act: bool) -> Outcome | None:
        """The sheet's decision if that is final, or else the stored one."""
        if mention.in_sheet and mention.in_sheet.is_final:
            return mention.in_sheet
        decision = self.progress.decisions.get(mention.row_key) or mention.in_sheet
        if not decision and act and self._may_act_on(mention):
            return self.progress.decisions.get(mention.program_key)
        return decision

    def _may_act_on(self, mention: RowMention) -> bool:
        return not (mention.not_taken_over or self.is_excepted(mention))

    def _set_undecided(self, question: NameQuestion, found: Assessment) -> None:
        """Give the rows what was found, each with any hint that the model has for it."""
        shared = Outcome.undecided(found)
        for mention in question:
            hinted = self.with_hint(found, mention)
            mention.outcome = shared if hinted is found else Outcome.undecided(hinted)

    def with_hint(self, found: Assessment, mention: RowMention) -> Assessment:
        """What was found, with the model's pick first if it is ambiguous and hints are wanted."""
        if not self.hints.wanted or found.status != "ambiguous":
            return found
        notes = self.layout.other_cells(mention.row, but=("when", "found_in"))
        return self.hints.add(found, mention.entry(), notes)

    def _act(self, question: NameQuestion, found: Assessment) -> None:
        """Link the suggestion if that is certain, or else say why not."""
        outcome = Outcome.undecided(found)
        if question and found.suggestion and found.may_link:
            outcome = outcome.linked(found.suggestion, found, "program")
            self.progress.decide([mention.program_key for mention in question], outcome)
        else:
            outcome = outcome.with_note(f"Not linked, because {found.held_back}.")
        for mention in question:
            mention.outcome = outcome

    def decide(self, question: NameQuestion, outcome: Outcome) -> None:
        self.progress.decide(self.keys_of(question), outcome)
        for mention in question:
            mention.outcome = outcome

    def reopen(self, question: NameQuestion) -> None:
        self.progress.decide(self.keys_of(question), None)
        self._set_undecided(question, assess(entry_of(question), self.search))

    def is_excepted(self, mention: RowMention) -> bool:
        """Whether the row is to be decided by itself, apart from other rows with its name."""
        return mention.row_key in self.progress.excepted_rows

    def keys_of(self, question: NameQuestion) -> list[str]:
        """The keys under which a decision is stored: those of each row, and of the name."""
        for_name = [mention.name_key for mention in question if not self.is_excepted(mention)]
        return [mention.row_key for mention in question] + for_name


def entry_of(question: NameQuestion) -> Entry:
    """The entry for the question's name, with the dates of all its documents."""
    return question[0].name.entry(mention.when for mention in question)


def not_alive(question: NameQuestion, record: Record) -> NameQuestion:
    """The mentions whose document's date rules out this record."""
    by_date = {mention.when: mention for mention in question if mention.when}
    dates = {when for when, mention in by_date.items() if compare(mention.entry(), record).ruled_out}
    return [mention for mention in question if mention.when in dates]
