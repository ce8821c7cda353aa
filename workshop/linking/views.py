"""Tables for the eye: candidates side by side, and the rows of a result."""

import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from workshop.display.text import escaped, printable, show
from workshop.linking.assessment import Assessment
from workshop.linking.ranking import heading
from workshop.linking.tables import Row

PAGE = 9
NARROWEST = 12


def show_candidates(title: str, other_cells: list[str], assessment: Assessment, start: int = 0) -> None:
    page = assessment.candidates[start : start + PAGE]
    rows = [
        [str(number), heading(one.record), ", ".join(one.record.occupations), one.record.gnd, one.reason]
        for number, one in enumerate(page, start + 1)
    ]
    total = len(assessment.candidates)
    lines = [
        title,
        "; ".join(other_cells)[:500],
        f"Suggested: 1. {assessment.reason}" if assessment.suggestion else assessment.reason,
        f"{start + 1} to {start + len(page)} of {total} candidates. Type m for more." if total > PAGE else "",
    ]
    show_table(list(filter(None, lines)), ["No.", "Heading", "Occupations", "GND", "Comparison"], rows)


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
        return "".join(f'<{tag} style="text-align:left">{escaped(cell)}</{tag}>' for cell in row)

    rows = "".join(f"<tr>{tagged(row, 'td' if n else 'th')}</tr>" for n, row in enumerate(cells))
    return f"<table>{rows}</table>" if cells else ""


def _text_table(cells: list[Row]) -> list[str]:
    """The widest columns are wrapped until the table fits the terminal."""
    widths = [max(1, *map(len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size((110, 24)).columns - 2 * len(widths)
    while widths and sum(widths) > room and max(widths) > NARROWEST:
        widths[widths.index(max(widths))] -= 1
    return [
        "  ".join(map(str.ljust, parts, widths)).rstrip()
        for row in cells
        for parts in zip_longest(*map(textwrap.wrap, row, widths), fillvalue="")
    ]
