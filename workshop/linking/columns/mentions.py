"""A name with its details, and the rows that mention it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from workshop.linking.matching import Entry, read_entry
from workshop.linking.saving.progress import fingerprint
from workshop.tables import plain


@dataclass(slots=True)
class Name:
    """The cells that say who is meant, as typed."""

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
        entry = read_entry(self.text, self.type, when=dates if any(dates) else (), **dict(self.details))
        entry = entry.doubting(self.doubt) if self.doubt else entry
        return entry.remarking(self.remark) if self.remark else entry


class Mention(NamedTuple):
    """One name in one row."""

    name: Name
    when: str
    """The date of the row's document."""
    row_key: str
    """Made from the row's content, so it follows the row when the table is sorted or grows."""
    row: int
    part: int
    parts: int
    """How many names the cell holds."""

    def in_same_cell(self, n: int) -> range:
        """The indexes of the cell's mentions, given that of this one."""
        return range(n - self.part, n - self.part + self.parts)
