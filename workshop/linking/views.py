"""A row's candidates, side by side."""

import textwrap

from workshop.display.table import show_table
from workshop.linking.assessment import Assessment
from workshop.linking.ranking import heading
from workshop.records.record import GND_URI, Record

PAGE = 9
VARIANTS = 4
LONGEST_NOTE = 300


def show_candidates(title: str, other_cells: list[str], assessment: Assessment, start: int = 0) -> None:
    page = assessment.candidates[start : start + PAGE]
    rows = [
        [str(number), heading(one.record), _about(one.record), GND_URI + one.record.gnd, one.reason]
        for number, one in enumerate(page, start + 1)
    ]
    total = len(assessment.candidates)
    lines = [
        title,
        "; ".join(other_cells)[:500],
        f"Suggested: 1. {assessment.reason}" if assessment.suggestion else assessment.reason,
        f"{start + 1} to {start + len(page)} of {total} candidates. Type m for more." if total > PAGE else "",
    ]
    show_table(list(filter(None, lines)), ["No.", "Heading", "About", "Record", "Comparison"], rows)


def _about(record: Record) -> str:
    """What helps to tell namesakes apart."""
    more = f" and {len(record.variants) - VARIANTS} more" if len(record.variants) > VARIANTS else ""
    parts = {
        "": ", ".join(record.occupations),
        "Born in ": record.birthplace,
        "Died in ": record.deathplace,
        "Places: ": ", ".join(record.places or record.countries),
        "Held in ": ", ".join(record.values("held")),
        "Note: ": textwrap.shorten(record.description, LONGEST_NOTE, placeholder=" …"),
        "Also: ": "; ".join(record.variants[:VARIANTS]) + more,
    }
    return " ".join(f"{label}{text.rstrip('.')}." for label, text in parts.items() if text)
