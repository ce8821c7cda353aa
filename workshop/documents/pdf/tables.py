"""A PDF does not say where its tables are, so they are found by the lines around their cells."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from workshop.documents.pdf.drawing import Bounds
from workshop.documents.pdf.letters import Letters
from workshop.documents.rows import Cell, as_grid, header_rows, table_text
from workshop.documents.tidying import tidy_text

NEAR = 4.0  # in points. Lines that are closer than this are one
MOST_CELLS = 3000  # on one page. More is a map or graph paper


class RuledTable:
    """`xs` are the places of its upright lines from the left, and `ys` of its level ones from the bottom."""

    def __init__(self, upright: list[Bounds], level: list[Bounds]) -> None:
        bottom, top = min(line.bottom for line in upright), max(line.top for line in upright)
        level = [line for line in level if bottom - NEAR <= line.bottom <= top + NEAR]
        sides = [min(line.left for line in level), max(line.right for line in level)] if level else []
        self.xs = _distinct([*(line.left for line in upright), *sides])
        self.ys = _distinct([*(line.bottom for line in level), bottom, top])
        bands = list(pairwise(self.ys)) if level and len(self.xs) * len(self.ys) <= MOST_CELLS else []
        self.rows = [self._row(low, high, upright, level) for low, high in reversed(bands)]
        self.grid = as_grid(self.rows)

    def _row(self, bottom: float, top: float, upright: list[Bounds], level: list[Bounds]) -> list[Cell]:
        """The cells between two heights. Where a line is missing, two cells are one."""
        crossing = [line for line in upright if line.bottom < (bottom + top) / 2 < line.top]
        walls = {bisect(self.xs, line.left) - 1 for line in crossing}
        above = [line for line in level if abs(line.bottom - top) <= NEAR]
        cells = []
        for first, last in pairwise(sorted({0, *walls, len(self.xs) - 1})):
            middle = (self.xs[first] + self.xs[last]) / 2
            is_closed = any(line.left - NEAR < middle < line.right + NEAR for line in above)
            cells.append(Cell(columns=last - first, continues=not is_closed))
        return cells

    def cell_at(self, letter: Bounds) -> Cell | None:
        column = bisect(self.xs, (letter.left + letter.right) / 2) - 1
        row = len(self.ys) - 1 - bisect(self.ys, (letter.bottom + letter.top) / 2)
        is_inside = 0 <= row < len(self.grid) and 0 <= column < len(self.xs) - 1
        return self.grid[row][column] if is_inside else None

    def take_header(self, earlier: "RuledTable") -> None:
        """Repeats the header of the part of this table that stands on the page before."""
        has_same_columns = len(self.xs) == len(earlier.xs)
        if has_same_columns and not header_rows(self.grid) and (header := header_rows(earlier.grid)):
            rows = earlier.rows[earlier.grid.index(header[0]) :][: len(header)]
            self.rows = [[replace(cell, is_header=True) for cell in row] for row in rows] + self.rows
            self.grid = as_grid(self.rows)


TextOrTable = str | RuledTable


def parts_of(letters: Letters, lines: Iterable[Bounds]) -> list[TextOrTable]:
    """The page's tables and the text between them, in order. Empty if it has no table."""
    as_seen = [line.turned(letters.turn) for line in lines]
    tables = [table for table in _tables(as_seen) if table.rows and len(table.xs) > 2]
    table_of = {cell: table for table in tables for row in table.grid for cell in row}
    stretches = list(_stretches(letters, tables)) if tables else []
    cells = [cell for cell, _ in stretches if cell]
    if not cells or len(set(cells)) < len(cells):  # text that returns to a cell has rows without lines
        return []
    parts: list[TextOrTable] = []
    for (cell, start), (_, end) in pairwise([*stretches, (None, len(letters.text))]):
        if cell is None:
            parts.append(letters.between(start, end))
            continue
        cell.text = " ".join(tidy_text(letters.between(start, end)).split())
        cell.emphasis = "bold" if letters.is_bold(start) else ""
        if table_of[cell] not in parts:
            parts.append(table_of[cell])
    return parts


def page_texts(pages: Sequence[list[TextOrTable]]) -> Iterator[str]:
    """Each page's text. A table goes on over the page if only running heads and numbers stand between."""
    for before, page in pairwise([[], *pages]):
        earlier, tables = ([part for part in one if isinstance(part, RuledTable)] for one in (before, page))
        if earlier and tables:
            below, above = before[before.index(earlier[-1]) + 1 :], page[: page.index(tables[0])]
            if _words(below) <= _words(page) and _words(above) <= _words(before):
                tables[0].take_header(earlier[-1])
        yield "\n".join(part if isinstance(part, str) else table_text(part.rows) for part in page).strip()


def _words(parts: list[TextOrTable]) -> set[str]:
    """The words outside the tables."""
    return {word for part in parts if isinstance(part, str) for word in re.findall(r"[^\W\d]+", part)}


def _tables(lines: list[Bounds]) -> Iterator[RuledTable]:
    """One table for each group of upright lines that reach one another's height."""
    level = [line for line in lines if line.width > NEAR]
    groups: list[list[Bounds]] = []
    top = 0.0
    for line in sorted((line for line in lines if line.height > NEAR), key=lambda line: line.bottom):
        if not groups or line.bottom > top + NEAR:
            groups.append([])
        top = max(top, line.top) if groups[-1] else line.top
        groups[-1].append(line)
    return (RuledTable(upright, level) for upright in groups)


def _stretches(letters: Letters, tables: list[RuledTable]) -> Iterator[tuple[Cell | None, int]]:
    """Each place at which the text enters a cell or leaves the tables."""

    def cell_at(place: int) -> Cell | None:
        box = letters.box(place, loose=True)
        return next(filter(None, (table.cell_at(box) for table in tables)), None)

    places = []
    for word in re.finditer(r"\S+", letters.text):
        first = cell_at(word.start())
        if first is cell_at(word.end() - 1):
            places.append((first, word.start()))
        else:  # two cells that are written without a gap
            places += [(cell_at(place), place) for place in range(*word.span())]
    return (next(group) for _, group in groupby(places, key=lambda found: found[0]))


def _distinct(places: list[float]) -> list[float]:
    ordered = sorted(places)
    return [ordered[0], *(place for before, place in pairwise(ordered) if place - before > NEAR)]
