"""A PDF does not say where its tables are, so they are found by the lines around their cells."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from workshop.documents.pdf.drawing import Box
from workshop.documents.pdf.letters import Letters
from workshop.documents.rows import Cell, as_grid, header_rows, table_text
from workshop.documents.tidying import tidy

NEAR = 4.0  # in points. Lines that are closer than this are one
MOST_CELLS = 3000  # on one page. More is a map or graph paper


class RuledTable:
    """`xs` are the places of its upright lines from the left, and `ys` of its level ones from the bottom."""

    def __init__(self, upright: list[Box], level: list[Box]) -> None:
        bottom, top = min(line.bottom for line in upright), max(line.top for line in upright)
        level = [line for line in level if bottom - NEAR <= line.bottom <= top + NEAR]
        sides = [min(line.left for line in level), max(line.right for line in level)] if level else []
        self.xs = _distinct([*(line.left for line in upright), *sides])
        self.ys = _distinct([*(line.bottom for line in level), bottom, top])
        bands = list(pairwise(self.ys)) if level and len(self.xs) * len(self.ys) <= MOST_CELLS else []
        self.rows = [self._row(low, high, upright, level) for low, high in reversed(bands)]
        self.grid = as_grid(self.rows)

    def _row(self, bottom: float, top: float, upright: list[Box], level: list[Box]) -> list[Cell]:
        """The cells between two heights. Where a line is missing, two cells are one."""
        walls = {
            bisect(self.xs, line.left) - 1 for line in upright if line.bottom < (bottom + top) / 2 < line.top
        }
        above = [line for line in level if abs(line.bottom - top) <= NEAR]
        cells = []
        for first, last in pairwise(sorted({0, *walls, len(self.xs) - 1})):
            middle = (self.xs[first] + self.xs[last]) / 2
            is_closed = any(line.left - NEAR < middle < line.right + NEAR for line in above)
            cells.append(Cell(columns=last - first, continues=not is_closed))
        return cells

    def cell_at(self, letter: Box) -> Cell | None:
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


def parts_of(letters: Letters, lines: Iterable[Box]) -> list[TextOrTable]:
    """The page's tables and the text between them, in order. Empty if it has no table."""
    tables = [table for table in _tables(list(lines)) if table.rows and len(table.xs) > 2]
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
        cell.text = " ".join(tidy(letters.between(start, end)).split())
        cell.emphasis = "bold" if letters.is_bold(start) else ""
        if table_of[cell] not in parts:
            parts.append(table_of[cell])
    return parts


def page_texts(pages: Sequence[list[TextOrTable]]) -> list[str]:
    """Each page's text. A table goes on over the page if only running heads and numbers stand between."""
    for page, following in pairwise(pages):
        tables = [[part for part in parts if isinstance(part, RuledTable)] for parts in (page, following)]
        if all(tables):
            last, first = tables[0][-1], tables[1][0]
            below, above = page[page.index(last) + 1 :], following[: following.index(first)]
            if _words_around(below) <= _words_around(following) and _words_around(above) <= _words_around(
                page
            ):
                first.take_header(last)
    return [
        "\n".join(part if isinstance(part, str) else table_text(part.rows) for part in page).strip()
        for page in pages
    ]


def _words_around(parts: list[TextOrTable]) -> set[str]:
    return {word for part in parts if isinstance(part, str) for word in re.findall(r"[^\W\d]+", part)}


def _tables(lines: list[Box]) -> Iterator[RuledTable]:
    """One table for each group of upright lines that reach one another's height."""
    level = [line for line in lines if line.width > NEAR]
    groups: list[list[Box]] = []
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
