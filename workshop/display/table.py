"""A table, for a notebook or a terminal."""

import json
import re
import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from workshop.display import escaped, printable, show
from workshop.records.record import GND_URI

Cells = list[str]
NARROWEST = 12
LONGEST_IN_COLUMN = 60
CELL = "text-align:left;vertical-align:top"
SHADE = "background:rgba(128,128,128,{})"  # see-through, so it suits light and dark themes
ADDRESS = re.compile(rf"{re.escape(GND_URI)}[\dX-]+")


def show_results(result: str, *columns: str) -> None:
    """Show what a catalogue tool returned, and where it came from: all its fields, or only these."""
    found = json.loads(result)
    header = list(columns or dict.fromkeys(field for row in found["results"] for field in row))
    rows = [[str(row.get(field, "")) for field in header] for row in found["results"]]
    source = f"{'A fixture' if found['fixture'] else 'Source'}: {found['source']}."
    show_table([source, found["note"]] if found.get("note") else [source], header, rows)


def show_table(lines: Sequence[str], header: Cells, rows: Sequence[Cells]) -> None:
    """Show some lines of text, and then the table if it has rows."""
    lines = [printable(" ".join(line.split())) for line in lines]
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in [header, *rows]] if rows else []
    page = "".join(f"<p>{escaped(line)}</p>" for line in lines) + _html_table(cells)
    show(page, "\n".join(["", *lines, *_text_table(cells)]))


def _html_table(cells: list[Cells]) -> str:
    """The table as HTML. A column of sentences goes under its row, so that it fits a narrow window."""
    if not cells:
        return ""
    header, *rows = cells
    long = [n for n in range(1, len(header)) if any(len(row[n]) > LONGEST_IN_COLUMN for row in rows)]
    wide = long if len(header) > 2 else []
    narrow = [n for n in range(len(header)) if n not in wide]

    def lines(row: Cells, shade: float) -> str:
        beside = "".join(f'<td style="{CELL}">{_linked(row[n])}</td>' for n in narrow)
        under = [f"<em>{escaped(header[n])}:</em> {escaped(row[n])}" for n in wide if row[n]]
        across = [f'<td colspan="{len(narrow)}" style="{CELL};padding-top:0">{text}</td>' for text in under]
        return "".join(f'<tr style="{SHADE.format(shade)}">{line}</tr>' for line in [beside, *across])

    head = "".join(f'<th scope="col" style="{CELL}">{escaped(header[n])}</th>' for n in narrow)
    body = "".join(lines(row, 0.1 * (place % 2)) for place, row in enumerate(rows))
    return f'<table style="table-layout:auto;margin-left:0"><thead><tr>{head}</tr></thead>{body}</table>'


def _linked(cell: str) -> str:
    """A cell as HTML. Only the address of a GND record becomes a link."""
    if not ADDRESS.fullmatch(cell):
        return escaped(cell)
    return f'<a href="{cell}" target="_blank" rel="noopener noreferrer">{cell.removeprefix(GND_URI)}</a>'


def _text_table(cells: list[Cells]) -> list[str]:
    """The table's lines for a terminal. The widest columns are wrapped until it fits, except addresses."""
    widths = [max(1, *map(len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size((110, 24)).columns - 2 * len(widths)
    places = [
        place for place in range(len(widths)) if not any(ADDRESS.fullmatch(row[place]) for row in cells)
    ]
    while places and sum(widths) > room:
        widest = max(places, key=lambda place: widths[place])
        if widths[widest] <= NARROWEST:
            break
        widths[widest] -= 1
    return [
        "  ".join(map(str.ljust, parts, widths)).rstrip()
        for row in cells
        for parts in zip_longest(*map(textwrap.wrap, row, widths), fillvalue="")
    ]
