"""Tables for the eye: candidates side by side, and the rows of a result."""

import re
import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from workshop.display.text import escaped, printable, show
from workshop.linking.assessment import Assessment
from workshop.linking.ranking import heading
from workshop.linking.tables import Row
from workshop.records.record import GND_URI, Record

PAGE = 9
NARROWEST = 12
VARIANTS = 4
LONGEST_NOTE = 300
ADDRESS = re.compile(rf"{re.escape(GND_URI)}[\dX-]+")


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


def show_table(lines: Sequence[str], header: Row, rows: Sequence[Row]) -> None:
    """Some lines of text, then the table if it has rows."""
    lines = [printable(" ".join(line.split())) for line in lines]
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in [header, *rows]] if rows else []
    page = "".join(f"<p>{escaped(line)}</p>" for line in lines) + _html_table(cells)
    show(
        page,
        "\n".join(["", *lines, *_text_table(cells)]),
    )


def _html_table(cells: list[Row]) -> str:
    def tagged(row: Row, tag: str) -> str:
        return "".join(f'<{tag} style="text-align:left">{_linked(cell)}</{tag}>' for cell in row)

    rows = "".join(f"<tr>{tagged(row, 'td' if n else 'th')}</tr>" for n, row in enumerate(cells))
    return f"<table>{rows}</table>" if cells else ""


def _linked(cell: str) -> str:
    """Only the address of a GND record becomes a link."""
    if not ADDRESS.fullmatch(cell):
        return escaped(cell)
    return f'<a href="{cell}" target="_blank" rel="noopener noreferrer">{cell.removeprefix(GND_URI)}</a>'


def _text_table(cells: list[Row]) -> list[str]:
    """The widest columns are wrapped until the table fits the terminal. An address stays in one piece."""
    widths = [max(1, *map(len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size((110, 24)).columns - 2 * len(widths)
    places = [
        place for place in range(len(widths)) if not any(ADDRESS.fullmatch(row[place]) for row in cells)
    ]
    while places and sum(widths) > room and widths[widest := max(places, key=widths.__getitem__)] > NARROWEST:
        widths[widest] -= 1
    return [
        "  ".join(map(str.ljust, parts, widths)).rstrip()
        for row in cells
        for parts in zip_longest(*map(textwrap.wrap, row, widths), fillvalue="")
    ]
