"""A table in any format becomes one paragraph for each row: `| Box: 23 | Years: 1927 |`.

Each cell carries its header with it, so a row can be read wherever a passage begins.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from workshop.documents import Unreadable
from workshop.documents.tidying import RAISED_DIGITS, one_line

ROW = re.compile(r"(?m)^\| .* \|$")
HEADING = re.compile(r"(?<=\n)#+ ")
FOOTNOTE = re.compile(rf"\n[{RAISED_DIGITS}].*")
# Writing out its merged cells makes a table grow. These are in characters, and an empty cell counts as one.
SMALL_TABLE, LARGEST_TABLE, MOST_GROWTH = 10_000, 50_000_000, 100
LONGEST_LABEL = 200
LONGEST_HEADER = 40
NO_COLOUR = {"auto", "clear", "nil", "none", "transparent", "white", "fff", "ffffff"}


@dataclass(eq=False)
class Cell:
    text: str = ""
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    """The file marks it as a header."""
    emphasis: str = ""
    """What sets it off to the eye: bold type, or the colour behind it."""
    continues: bool = False
    """It is the lower part of the cell above."""


Grid = list[list[Cell]]
"""Rows of equal length. A merged cell stands in each place that it covers."""


def emphasis(begins_bold: bool, colour: str) -> str:
    """A value for `Cell.emphasis`, which is "" for a plain cell."""
    colour = "" if colour.lower().lstrip("#") in NO_COLOUR else colour.lower()
    return f"bold {colour}" if begins_bold else colour


def row_text(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def cells_of(row: str) -> list[str]:
    return row.removeprefix("| ").removesuffix(" |").split(" | ")


def labelled(label: str, text: str) -> str:
    """A cell as it stands in a row. Each row of a table inside it is put in brackets."""
    if "|" in text:
        text = ROW.sub(lambda row: f"({'; '.join(filter(None, cells_of(row[0])))})", text)
    text = one_line(HEADING.sub("", text) if "#" in text else text)
    label = one_line(label[:LONGEST_LABEL]).rstrip(": ").replace(": ", " ") if label else ""
    return (f"{label}: {text}" if label else text).replace("|", r"\|")


def table_text(rows: Sequence[Sequence[Cell]]) -> str:
    """The table as paragraphs. As in HTML, each of `rows` lists only the cells that begin in it."""
    grid = [row for row in as_grid(rows) if _filled(row)]
    header = header_rows(grid)
    is_layout = not header and _is_layout(grid)
    paragraphs = [cell.text for row in rows for cell in row] if is_layout else _row_texts(grid, header)
    return "".join(f"\n\n{paragraph}\n\n" for paragraph in paragraphs)


def as_grid(rows: Sequence[Sequence[Cell]]) -> Grid:
    places: list[dict[int, Cell]] = [{} for _ in rows]
    own_size, size = sum(len(cell.text) + 1 for row in rows for cell in row), 0
    room = min(SMALL_TABLE + MOST_GROWTH * own_size, LARGEST_TABLE)
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[number]:
                column += 1
            covered = places[number : number + cell.rows]
            shown = places[number - 1].get(column, cell) if cell.continues and number else cell
            size += len(covered) * len(shown.text)
            if size + (column + cell.columns) * len(rows) > room:
                raise Unreadable("too large", "Split the table that has the most merged cells.")
            for line in covered:
                line.update(dict.fromkeys(range(column, column + cell.columns), shown))
    width = max((max(line) + 1 for line in places if line), default=0)
    return [[line.get(column) or Cell() for column in range(width)] for line in places]


def header_rows(grid: Grid) -> Grid:
    """The rows that name the columns. Without a sign that there are any, there are none."""
    rows = grid[len(list(takewhile(_is_title, grid))) :]
    if len(rows) < 2:
        return []
    marked = list(takewhile(_is_marked, rows))
    if 0 < len(marked) < len(rows):
        return marked
    if _stands_out(rows[0], rows[1:]):
        has_two_levels = len(set(rows[0])) < len(rows[0]) and _stands_out(rows[1], rows[2:])
        return rows[:2] if has_two_levels else rows[:1]
    return rows[:1] if marked or _stands_over_numbers(rows[0], rows[1:]) else []


def _filled(row: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text.strip()]


def _spans_table(row: list[Cell]) -> bool:
    return len(row) > 1 and row[0] is row[-1]


def _is_title(row: list[Cell]) -> bool:
    return _spans_table(row) or (len(row) > 2 and _filled(row) == row[:1])


def _is_marked(row: list[Cell]) -> bool:
    """Whether the file marks the whole row as a header. One header beside its value is not enough."""
    return row[-1].is_header and all(cell.is_header for cell in _filled(row))


def _stands_out(row: list[Cell], below: Grid) -> bool:
    """Whether few rows below have this row's emphasis. A total may have it, but not every second row."""
    emphasis = {cell.emphasis for cell in _filled(row)}
    alike = [other for other in below if {cell.emphasis for cell in _filled(other)} == emphasis]
    return "" not in emphasis and len([other for other in alike if not _is_title(other)]) < len(below) / 3


def _stands_over_numbers(row: list[Cell], below: Grid) -> bool:
    """Whether the row has three or more short names, one of them over numbers: Box, Contents, Years."""
    names = [cell.text.strip() for cell in row]
    if len(set(names)) < max(3, len(names)) or not all(map(_could_be_header, names)):
        return False
    if any(cell.text.strip() == name for other in below for name, cell in zip(names, other, strict=True)):
        return False
    digits = [sum(_has_digit(cell.text) for cell in column) for column in zip(*below, strict=True)]
    return max(digits) >= max(2, len(below) * 2 / 3)


def _could_be_header(text: str) -> bool:
    return text[:1].isupper() and len(text) <= LONGEST_HEADER and not _has_digit(text)


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def _is_layout(grid: Grid) -> bool:
    """Whether the table only arranges the page: it has one column, or holds tables or articles."""
    texts = [cell.text for row in grid for cell in row]
    articles = (text for text in texts if "\n\n" in text.strip() and (len(grid) == 1 or HEADING.search(text)))
    return len(texts) == len(grid) or any(articles) or any(ROW.search(text) for text in texts if "|" in text)


def _row_texts(grid: Grid, header: Grid) -> Iterator[str]:
    labels: list[str] = []
    for row in grid:
        is_new_header = labels and _is_marked(row) and not any(_has_digit(cell.text) for cell in row)
        if _spans_table(row):
            yield row_text([labelled("", row[0].text)])
        elif is_new_header or (header and row is header[-1]):
            labels = [_label(column) for column in zip(*([row] if labels else header), strict=True)]
            yield _row_text(row, labels=[])
        else:
            yield _row_text(row, labels)


def _label(header_cells: Sequence[Cell]) -> str:
    """A column's label. A header on two levels gives "Years from"."""
    return " ".join(FOOTNOTE.sub("", HEADING.sub("", cell.text).strip()) for cell in _filled(header_cells))


def _row_text(row: list[Cell], labels: list[str]) -> str:
    """A cell gets the labels of all its columns. Without labels, empty places show which column is which."""
    cells = []
    for cell, places in groupby(range(len(row)), key=lambda place: row[place]):
        if not labels:
            cells += [labelled("", cell.text), *[""] * (len(list(places)) - 1)]
        elif cell.text.strip():
            label = " / ".join(dict.fromkeys(labels[place] for place in places if labels[place]))
            cells.append(labelled(label, cell.text))
    return row_text(cells)
