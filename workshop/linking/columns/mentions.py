"""A name with its details, and each place where a row mentions it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from workshop.linking.columns.outcomes import Outcome
from workshop.linking.matching import Candidate, Entry, compare, read_entry
from workshop.linking.saving.progress import fingerprint
from workshop.records.record import Record
from workshop.tables import Row, plain

DATED_HEADING = re.compile(r"(.*) \((-?[\[\]\dvX/]*)-(-?[\[\]\dvX/]*)\)")
EMPTY = Outcome()
_read_once = lru_cache(1000)(read_entry)


@dataclass(slots=True)
class TypedName:
    """The cells that say who is meant."""

    text: str
    type: str
    details: tuple[tuple[str, str], ...] = ()
    """Such as ("birth", "1819")."""
    doubt: str = ""
    remark: str = ""
    key: str = field(init=False)
    """The same for all rows with this name and these details."""
    sheet_key: str = field(init=False)
    """Like `key`, but it stays the same if a spreadsheet program spells the dates in another way."""

    def __post_init__(self) -> None:
        details = [(what, plain(cell)) for what, cell in self.details]
        self.key = fingerprint([plain(self.text), self.type, details, self.doubt])
        years = re.findall(r"\d{3,4}", " ".join(cell for _, cell in details))
        self.sheet_key = f"k{fingerprint([plain(self.text), years])[:7]}"

    def entry(self, when: Iterable[str]) -> Entry:
        dates = tuple(dict.fromkeys(when))
        entry = _read_once(self.text, self.type, **dict(self.details)).at(dates if any(dates) else ())
        entry = entry.doubting(self.doubt) if self.doubt else entry
        return entry.remarking(self.remark) if self.remark else entry


@dataclass(slots=True, eq=False)
class RowMention:
    """One name in one row, and what has become of it."""

    name: TypedName
    when: str
    """The date of the row's document."""
    row: Row
    line: int
    row_key: str
    """Made from the row's content, so it follows the row when the table is sorted or grows."""
    outcome: Outcome = EMPTY
    in_sheet: Outcome | None = None
    """The decision that a reviewed sheet has for it."""
    not_taken_over: str = ""
    """Why the sheet's decision was not used."""

    @property
    def name_key(self) -> str:
        """Shared by the rows that have the same name, details and document date."""
        return f"{self.name.key}:{self.when}"

    @property
    def program_key(self) -> str:
        """The program's own links are stored apart, as they hold only at `act`."""
        return f"program:{self.name_key}"

    def entry(self) -> Entry:
        return self.name.entry([self.when])

    def compared_with_heading(self, outcome: Outcome) -> Candidate:
        """For when the record itself cannot be looked up."""
        entry = self.entry()
        if entry.type == "Person" and (dated := DATED_HEADING.fullmatch(outcome.heading)):
            return compare(entry, Record(outcome.gnd, entry.type, dated[1], birth=dated[2], death=dated[3]))
        return compare(entry, Record(outcome.gnd, entry.type, outcome.heading))
