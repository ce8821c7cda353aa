"""One table on its way to being linked: its rows, what was found for each, and what was decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import ToolError
from workshop.linking import outcomes
from workshop.linking.assessment import Assessment, assess
from workshop.linking.entries import Entry, row_entry
from workshop.linking.hints import Hints
from workshop.linking.outcomes import COLUMNS, Outcome
from workshop.linking.progress import Progress
from workshop.linking.search import Search
from workshop.linking.tables import Table, plain, with_columns
from workshop.records.record import GND_URI
from workshop.sources import wikidata

WIKIDATA_FAILED = "Wikidata did not answer, so wikidata and hls may be missing."


@dataclass
class Job:
    table: Table
    type: str
    name_place: int
    details: Mapping[str, int]
    shown: list[int]
    """The other columns that the person and the model get to see."""
    keys: list[str]
    progress: Progress
    hints: Hints
    search: Search = field(default_factory=Search)
    outcomes: list[Outcome] = field(default_factory=list)

    def entry(self, row: int) -> Entry:
        return row_entry(self.table, self.table.rows[row], self.name_place, self.details, self.type)

    def other_cells(self, row: int) -> list[str]:
        cells = self.table.rows[row]
        return [
            f"{self.table.header[place].strip()}: {cells[place].strip()}"
            for place in self.shown
            if place < len(cells) and cells[place].strip()
        ]

    def assess(self, row: int) -> Assessment:
        entry = self.entry(row)
        return self.hints.add(assess(entry, self.search), entry, self.other_cells(row))

    def outcome(self, row: int, act: bool) -> Outcome:
        """An earlier decision, the program's own at `act`, or else what was found."""
        # The program's links hold only at `act`, and only with the columns that they were based on.
        own_key = f"{self.keys[row]} {self.details}" if act else ""
        if earlier := self.progress.decisions.get(self.keys[row]) or self.progress.decisions.get(own_key):
            return earlier
        assessment = self.assess(row)
        outcome = outcomes.undecided(assessment)
        if not (act and assessment.suggestion):
            return outcome
        if assessment.held_back:
            return outcomes.noted(outcome, f"Not linked, because {assessment.held_back}.")
        outcome = outcomes.linked(outcome, assessment.suggestion, assessment, "program")
        self.progress.decide(own_key, outcome)
        return outcome

    def decide(self, row: int, outcome: Outcome) -> None:
        self.progress.decide(self.keys[row], outcome)
        self.outcomes[row] = outcome

    def undo(self, row: int) -> None:
        self.progress.decide(self.keys[row], None)
        self.outcomes[row] = outcomes.undecided(self.assess(row))

    def add_other_identifiers(self) -> None:
        """Ask Wikidata, in batches, for what the GND records did not give."""
        lacking = {
            row: one for row, one in enumerate(self.outcomes) if one.uri and not (one.wikidata and one.hls)
        }
        numbers = sorted({one.uri.removeprefix(GND_URI) for one in lacking.values()})
        links, unanswered = _linked_ids(numbers)
        for row, one in lacking.items():
            number = one.uri.removeprefix(GND_URI)
            found = links.get(number, {})
            if one.wikidata in ("", found.get("wikidata")):  # another item's HLS id would be another person's
                one = replace(one, wikidata=found.get("wikidata", ""), hls=one.hls or found.get("hls", ""))
            one = replace(one, reason=one.reason.removesuffix(f" {WIKIDATA_FAILED}"))
            self.outcomes[row] = outcomes.noted(one, WIKIDATA_FAILED) if number in unanswered else one

    def write(self, own_places: Mapping[str, int]) -> None:
        """`own_places` are the columns of an earlier run, which are brought up to date."""
        width, columns = self.table.width, []
        for offset, name in enumerate(COLUMNS):
            place = own_places.get(name, width + offset)
            header = self.table.header[place] if own_places else _free_header(name, self.table)
            columns.append((place, [header, *(getattr(outcome, name) for outcome in self.outcomes)]))
        content = with_columns(self.table, columns, self.progress.out.suffix.lower())
        self.progress.write_output(content, self.keys)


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


def _free_header(name: str, table: Table) -> str:
    taken = set(map(plain, table.header))
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    if name not in taken:
        return name
    free = next(header for header in numbered if header not in taken)
    show_notice(f"The table has a column {name} already. It stays as it is, and ours is called {free}.")
    return free
