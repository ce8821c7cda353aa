"""Reading the ODS files of LibreOffice, in which each cell has the text that it shows."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from workshop.errors import WorkshopError
from workshop.tables.number_formats import unformatted
from workshop.tables.sheet import MOST_COLUMNS, MOST_ROWS, Area, Sheet, put
from workshop.tables.table import Row, shown

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
WHITESPACE = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
MOST_SPACES = 1000


def ods_sheets(path: Path, xml: bytes) -> list[Sheet]:
    if xml.count(b"</table:table-row>") > MOST_ROWS + 3:
        raise WorkshopError(f"{path.name} has more than {MOST_ROWS:,} rows. Split it.")
    sheets: list[Sheet] = []
    sheet, hiding_styles = _OdsSheet(path), set()
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag == f"{TABLE}table-row":
            sheet.add_row(element)
            element.clear()
        elif element.tag == f"{TABLE}table-column":
            sheet.add_column(element)
        elif element.tag == f"{STYLE}style" and element.find(f"*[@{TABLE}display='false']") is not None:
            hiding_styles.add(element.get(f"{STYLE}name"))
        elif element.tag == f"{TABLE}table":
            sheet.title = element.get(f"{TABLE}name") or "Sheet"
            sheet.hidden = element.get(f"{TABLE}style-name") in hiding_styles
            sheets.append(sheet)
            sheet = _OdsSheet(path)
    return sheets


class _OdsSheet(Sheet):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.runs: list[tuple[range, Row, bool]] = []  # equal rows: their lines, their cells, hidden or not
        self.next_line, self.next_place = 1, 0

    def numbered_rows(self) -> Iterator[tuple[int, Row]]:
        for lines, row, is_hidden in self.runs:
            for line in lines:
                if is_hidden:
                    self.hidden_lines.add(line)
                yield line, row

    def add_column(self, column: Element) -> None:
        end = min(self.next_place + _count(column, "columns-repeated"), MOST_COLUMNS)
        if _is_hidden(column):
            self.hidden_places.update(range(self.next_place, end))
        self.next_place = end

    def add_row(self, element: Element) -> None:
        lines = range(self.next_line, self.next_line + _count(element, "rows-repeated"))
        row: Row = []
        place = 0
        for cell in (child for child in element if child.tag in CELLS):
            repeated = _count(cell, "columns-repeated")
            if text := _cell_text(cell):
                for step in range(min(repeated, MOST_COLUMNS + 1)):
                    put(row, place + step, text)
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if height > 1 or width > 1:
                    self.merged.append(Area(lines[0], lines[0] + height - 1, place, place + width - 1))
            place += repeated
        if row:
            self.runs.append((lines, row, _is_hidden(element)))
        self.next_line = lines.stop


def _count(element: Element, name: str) -> int:
    return max(int(element.get(f"{TABLE}number-{name}", 1)), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


def _cell_text(cell: Element) -> str:
    """What the cell shows, unless that hides the century of a date or the digits of a long number."""
    text = "\n".join([_paragraph_text(child) for child in cell if child.tag in (f"{TEXT}p", f"{TEXT}h")])
    if date := cell.get(f"{OFFICE}date-value"):
        value = unformatted(datetime.fromisoformat(date)) if re.match(r"(?!0000)\d{4}-", date) else date
        hides_century = date[:4] not in text and len(re.findall(r"\w+", text)) > 2
        return shown(text, value) if text.strip("#") and not hides_century else value
    if number := cell.get(f"{OFFICE}value"):
        value = unformatted(float(number))
        return shown(text, value) if text.strip("#") and not re.search(r"\dE\+\d", text) else value
    if truth := cell.get(f"{OFFICE}boolean-value"):
        return shown(text or truth.upper(), truth.capitalize())
    value = cell.get(f"{OFFICE}string-value", text)
    if clock := cell.get(f"{OFFICE}time-value"):
        value = clock
        with suppress(ValueError):  # more than 24 hours
            value = str(time.fromisoformat(re.sub("[HM]", ":", clock.strip("PTS"))))
    return shown(text or value, value)


def _paragraph_text(element: Element) -> str:
    """The text of a paragraph, or of a part of one, without comments and pictures."""
    if element.tag in WHITESPACE:
        return WHITESPACE[element.tag] * min(int(element.get(f"{TEXT}c", 1)), MOST_SPACES)
    if not element.tag.startswith(TEXT):
        return ""
    return (element.text or "") + "".join([_paragraph_text(child) + (child.tail or "") for child in element])
