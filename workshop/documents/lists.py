"""Lists in CSV files and workbooks, a row at a time. Hidden sheets, rows and columns are left out."""

import re
from collections.abc import Iterator
from pathlib import Path

from workshop.documents import Contents, Unreadable
from workshop.documents.rows import labelled, row_text
from workshop.errors import WorkshopError
from workshop.tables import Table, cell_at, read_tables


def read(path: Path) -> Contents:
    try:
        tables = read_tables(path)
    except WorkshopError as error:
        raise Unreadable("not readable as a list", str(error)) from None
    parts: dict[str, str] = {}
    for table in tables:
        sheet = f"sheet {table.sheet}, " if len(tables) > 1 else ""
        parts |= {sheet + place: text for place, text in _rows(table)}
    return Contents("", parts)


def _rows(table: Table) -> Iterator[tuple[str, str]]:
    places = [place for place in range(table.width) if place not in table.hidden_places]
    above = [row for row in table.above if not re.fullmatch("sep=.?", "".join(row))]  # a line for Excel alone
    yield "top", "\n\n".join(cell_at(row, place) for row in above for place in places)
    for number, row in enumerate(table.rows):
        cells = [(cell_at(table.header, place), cell_at(row, place)) for place in places]
        if table.line(number) not in table.hidden_lines and any(text for _, text in cells):
            kept = [labelled(label, text) for label, text in cells if text or not table.header]
            yield f"row {table.line(number)}", row_text(kept)
