"""What a job returns: the added cells, and how good the suggestions are beside known numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from workshop.display.table import show_table
from workshop.errors import WorkshopError
from workshop.evaluation.intervals import supported_setting, verdict, wilson
from workshop.linking.columns.added import BETWEEN_NAMES, NO, Outcome, gnd_in, joined, value_per_name
from workshop.linking.columns.layout import Layout, RowMention
from workshop.linking.matching.cells import is_placeholder
from workshop.records.words import folded_words
from workshop.tables import plain


@dataclass(frozen=True, slots=True)
class AuditFinding:
    """A field for each column that an audit adds."""

    status: str
    current_gnd: str = ""
    heading: str = ""
    suggested_gnd: str = ""
    reason: str = ""


Added = TypeVar("Added", bound=Outcome | AuditFinding)


def cells_of_row(parts: Sequence[Added]) -> Added:
    """The added cells of a row, from those for each of its names."""
    if len(parts) == 1:
        return parts[0]
    names = [column.name for column in fields(parts[0])]
    cells: dict[str, Any] = {name: joined([getattr(part, name) for part in parts]) for name in names}
    return replace(parts[0], **cells)


@dataclass(frozen=True)
class Quality:
    """How the suggestions compare with known numbers. A name that fills fifty rows counts once."""

    known: int
    suggested: int
    right: int
    tolerance: float

    @property
    def setting(self) -> str:
        """The autonomy that these counts support."""
        return supported_setting(self.right, self.suggested, self.tolerance)

    def __str__(self) -> str:
        return (
            f"Precision: {_rate(self.right, self.suggested)} suggestions are right.\n"
            f"Coverage: {_rate(self.suggested, self.known)} distinct cases got a suggestion.\n"
            f"{verdict(self.right, self.suggested, self.tolerance)}"
        )


def _rate(count: int, total: int) -> str:
    low, high = wilson(count, total)
    share = f" ({count / total:.1%}; 95% interval {low:.1%} to {high:.1%})" if total else ""
    return f"{count} of {total}{share}"


def known_numbers(layout: Layout) -> dict[RowMention, str]:
    """The right number of each mention, or "" where the cell says `none`. Empty cells are left out."""
    known = {}
    for row in layout.by_row:
        texts = value_per_name(layout.cell(row[0].row, "known"), len(row))
        for mention, text in zip(row, texts, strict=False):
            if (number := gnd_in(text)) or plain(text) in NO - {"-"}:
                known[mention] = number or ""
            elif not is_placeholder(text):
                raise WorkshopError(
                    f"Row {mention.line} has {text[:40]!r} as its known id, which is no GND number. "
                    "Correct it, empty the cell, or write none if the GND has no record."
                )
    if not known:
        header = layout.table.header[layout.places["known"]]
        raise WorkshopError(f"The column {header!r} holds no GND number to measure against.")
    return known


def quality_of(known: Mapping[RowMention, str], tolerance: float) -> Quality:
    """Count the right suggestions. Rows alike in name, details, known number and suggestion count once."""
    cases = set()
    for mention, number in known.items():
        name, outcome = mention.name, mention.outcome
        if outcome.status != "empty":
            cases.add((frozenset(folded_words(name.text)), name.details, number, outcome.suggested_gnd))
    right = [number == suggestion for _, _, number, suggestion in cases if suggestion]
    return Quality(len(cases), len(right), sum(right), tolerance)


@dataclass(frozen=True)
class LinkResult(Generic[Added]):
    """What `link_names` and `audit_links` return."""

    out: Path
    names: list[str] = field(repr=False)
    rows: list[Added] = field(repr=False)
    """The added cells, in the order of the table's rows."""
    quality: Quality | None = None

    @property
    def counts(self) -> dict[str, int]:
        """How many names have each status. A row may hold several."""
        statuses = Counter(status for row in self.rows for status in row.status.split(BETWEEN_NAMES))
        return dict(statuses.most_common())

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        summary = f"Wrote {len(self.rows)} rows to {self.out.name}" + (f": {counts}." if counts else ".")
        return f"{summary}\n{self.quality}" if self.quality else summary

    def show(self, *columns: str, most: int = 30) -> None:
        """Show the first rows: each name, with these added columns."""
        columns = columns or ("status", "heading", "reason")
        rows = [
            [name, *(getattr(row, column) for column in columns)]
            for name, row in zip(self.names[:most], self.rows, strict=False)
        ]
        show_table(str(self).splitlines(), ["name", *columns], rows)
