"""What `link_names` and `audit_links` return."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic

from workshop.display.table import show_table
from workshop.linking.columns.outcomes import BETWEEN_NAMES, Cells
from workshop.linking.quality import Quality


@dataclass(frozen=True)
class LinkResult(Generic[Cells]):
    out: Path
    names: list[str] = field(repr=False)
    rows: list[Cells] = field(repr=False)
    """The added cells, in the order of the table's rows."""
    quality: Quality | None = None

    @property
    def counts(self) -> dict[str, int]:
        """Of names: a row may hold several."""
        return dict(
            Counter(status for row in self.rows for status in row.status.split(BETWEEN_NAMES)).most_common()
        )

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items())
        summary = f"Wrote {len(self.rows)} rows to {self.out.name}" + (f": {counts}." if counts else ".")
        return f"{summary}\n{self.quality}" if self.quality else summary

    def show(self, *columns: str, most: int = 30) -> None:
        """The first rows, each name with these added columns."""
        columns = columns or ("status", "heading", "reason")
        rows = [
            [name, *(getattr(row, column) for column in columns)]
            for name, row in zip(self.names[:most], self.rows, strict=False)
        ]
        show_table(str(self).splitlines(), ["name", *columns], rows)
