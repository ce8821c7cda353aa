"""One table on its way to being linked: its names, what was found for each, and what was decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import ToolError
from workshop.linking import outcomes
from workshop.linking.assessment import Assessment, assess
from workshop.linking.entries import Entry
from workshop.linking.formats import with_columns
from workshop.linking.hints import Hints
from workshop.linking.layout import Layout, Mention, by_row
from workshop.linking.outcomes import COLUMNS, Outcome
from workshop.linking.progress import Progress, row_keys
from workshop.linking.ranking import Candidate, compare, from_heading
from workshop.linking.search import Search
from workshop.linking.tables import free_header
from workshop.records.record import GND_URI
from workshop.sources import wikidata

WIKIDATA_FAILED = "Wikidata did not answer, so wikidata and hls may be missing."
THIN = "Check this link: it was made on less evidence than a link now needs."


@dataclass
class Job:
    """`n` is a place in `mentions`, `keys` and `outcomes`."""

    layout: Layout
    mentions: list[Mention]
    shown: list[int]
    """The other columns that the person and the model get to see."""
    progress: Progress
    hints: Hints
    search: Search = field(default_factory=Search)
    outcomes: list[Outcome] = field(default_factory=list)

    def __post_init__(self) -> None:
        rows = row_keys(self.layout.table.rows, [self.layout.table.column, self.layout.type])
        self.keys = [
            f"{rows[one.row]}/{one.part}" if one.parts > 1 else rows[one.row] for one in self.mentions
        ]
        for n, mention in enumerate(self.mentions):
            if mention.parts > 1 and not mention.part:
                self._adopt(rows[mention.row], range(n, n + mention.parts))

    def _adopt(self, key: str, parts: range) -> None:
        """A decision on a whole cell of several names belongs to the name that its record fits best."""
        if earlier := self.progress.decisions.get(key) or self.progress.decisions.get(self._own_key(key)):
            self.keys[max(parts, key=lambda n: self.as_written(n, earlier).fit)] = key

    def _own_key(self, key: str) -> str:
        """The program's links hold only with the columns that they were based on."""
        return f"{key} {self.layout.details}"

    def entry(self, n: int) -> Entry:
        return self.layout.entry(self.mentions[n])

    def line(self, n: int) -> int:
        return self.layout.table.line(self.mentions[n].row)

    def as_written(self, n: int, outcome: Outcome) -> Candidate:
        """The row held against the heading in these cells, without a look-up."""
        entry = self.entry(n)
        return compare(entry, from_heading(outcome.uri.removeprefix(GND_URI), outcome.heading, entry.type))

    def other_cells(self, n: int) -> list[str]:
        table = self.layout.table
        cells = table.rows[self.mentions[n].row]
        return [
            f"{table.header[place].strip()}: {cells[place].strip()}"
            for place in self.shown
            if place < len(cells) and cells[place].strip()
        ]

    def assess(self, n: int) -> Assessment:
        entry = self.entry(n)
        return self.hints.add(assess(entry, self.search), entry, self.other_cells(n))

    def outcome(self, n: int, act: bool) -> Outcome:
        """An earlier decision, the program's own at `act`, or else what was found."""
        if earlier := self.progress.decisions.get(self.keys[n]) or (act and self._own_link(n)):
            return earlier
        assessment = self.assess(n)
        outcome = outcomes.undecided(assessment)
        if not (act and assessment.suggestion):
            return outcome
        if assessment.held_back:
            return outcomes.noted(outcome, f"Not linked, because {assessment.held_back}.")
        outcome = outcomes.linked(outcome, assessment.suggestion, assessment, "program")
        self.progress.decide(self._own_key(self.keys[n]), outcome)
        return outcome

    def _own_link(self, n: int) -> Outcome | None:
        """One that was made under the first rules stays, unless the cell means someone else."""
        key = self._own_key(self.keys[n])
        earlier = self.progress.decisions.get(key)
        if not earlier or key not in self.progress.under_first_rules:
            return earlier
        now = self.as_written(n, earlier)
        if now.elsewhere:
            show_notice(f"Row {self.line(n)}: the link to {earlier.heading} is withdrawn, as {now.reason}.")
            return None
        return outcomes.noted(earlier, THIN) if now.years < 2 or now.entry.extra else earlier

    def decide(self, n: int, outcome: Outcome) -> None:
        self.progress.decide(self.keys[n], outcome)
        self.outcomes[n] = outcome

    def undo(self, n: int) -> None:
        self.progress.decide(self.keys[n], None)
        self.outcomes[n] = outcomes.undecided(self.assess(n))

    def add_other_identifiers(self) -> None:
        """Ask Wikidata, in batches, for what the GND records did not give."""
        lacking = {
            n: one for n, one in enumerate(self.outcomes) if one.uri and not (one.wikidata and one.hls)
        }
        numbers = sorted({one.uri.removeprefix(GND_URI) for one in lacking.values()})
        links, unanswered = _linked_ids(numbers)
        for n, one in lacking.items():
            number = one.uri.removeprefix(GND_URI)
            found = links.get(number, {})
            if one.wikidata in ("", found.get("wikidata")):  # another item's HLS id would be another person's
                one = replace(one, wikidata=found.get("wikidata", ""), hls=one.hls or found.get("hls", ""))
            one = replace(one, reason=one.reason.removesuffix(f" {WIKIDATA_FAILED}"))
            self.outcomes[n] = outcomes.noted(one, WIKIDATA_FAILED) if number in unanswered else one

    def rows(self) -> list[Outcome]:
        return list(map(outcomes.one_for_row, by_row(self.mentions, self.outcomes)))

    def write(self, own_places: Mapping[str, int]) -> None:
        """`own_places` are the columns of an earlier run, which are brought up to date."""
        table, rows, columns = self.layout.table, self.rows(), []
        for offset, name in enumerate(COLUMNS):
            place = own_places.get(name, table.width + offset)
            header = table.header[place] if own_places else free_header(name, table)
            columns.append((place, [header, *(getattr(row, name) for row in rows)]))
        self.progress.write_output(with_columns(table, columns, self.progress.out), self.keys)


def _linked_ids(numbers: list[str]) -> tuple[dict[str, dict[str, str]], set[str]]:
    """The identifiers by GND number, and the numbers that a failure left unanswered."""
    links: dict[str, dict[str, str]] = {}
    starts = range(0, len(numbers), wikidata.BATCH)
    for start in track(starts, "Asking Wikidata") if len(starts) > 1 else starts:
        try:
            links |= wikidata.linked_ids_of(numbers[start : start + wikidata.BATCH])
        except ToolError as failure:
            show_notice(f"{WIKIDATA_FAILED} Run again later to fill them in. {failure}")
            return links, set(numbers[start:])
    return links, set()
