"""Finding the row that is the header. If two rows could be, that is an error."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from workshop.tables.table import NoSuchColumn, Row, cell_at, filled, plain

Expected = str | Callable[[str], bool]
"""A header: its name, or a function that recognises it."""


def expected_places(row: Row, expected: Expected | None) -> list[int]:
    """The places of the cells that hold the expected header."""
    if callable(expected):
        return [place for place in filled(row) if expected(row[place])]
    return [place for place in filled(row) if expected and plain(row[place]) == plain(expected)]


class _PossibleHeader:
    """A row with an expected word: the header, a title (`Name: Keller papers`) or data (a type `Person`)."""

    def __init__(self, top: list[Row], index: int, place: int) -> None:
        self.index, self.place, self.row = index, place, top[index]
        self.word = plain(self.row[place]).rstrip(" :")
        self.width = filled(self.row)[-1] + 1
        self.follows_gap = not filled(top[index - 1])


def find_header(path: Path, top: list[Row], expected: Expected) -> int:
    """The header's line among the `top` rows, of which at least one must have the expected word."""
    header, *later = [
        _PossibleHeader(top, index, places[0])
        for index, row in enumerate(top)
        if (places := expected_places(row, expected))
    ]
    if callable(expected) and (rivals := _possible_headers_above(top, header.index)):
        raise _two_headers(path, top, rivals[-1], header.index)
    for other in later:
        if other.row == header.row or _is_data(other, header, later, expected):
            continue
        if not _is_title(header, other, top):
            raise _two_headers(path, top, header.index, other.index)
        header = other
    return header.index + 1


def _is_data(
    other: _PossibleHeader, header: _PossibleHeader, later: list[_PossibleHeader], expected: Expected
) -> bool:
    """Whether a later row continues the table, or more rows have its word in the same column."""
    continues = not other.follows_gap and other.width <= header.width
    if other.word == header.word:
        return continues and not callable(expected) and other.place == header.place
    alike = {tuple(row.row) for row in later if (row.place, row.word) == (other.place, other.word)}
    return continues or len(alike) > 1


def _is_title(first: _PossibleHeader, second: _PossibleHeader, top: list[Row]) -> bool:
    """Whether `first` is a title: it ends in a colon or has no rows below, and `second` is set apart."""
    has_colon = cell_at(first.row, first.place).endswith(":")
    if not has_colon and any(map(filled, top[first.index + 1 : second.index])):
        return False
    if first.word == second.word:
        return second.follows_gap or second.width > first.width
    return second.follows_gap and second.width > first.width and (has_colon or len(filled(first.row)) == 1)


def _possible_headers_above(top: list[Row], header: int) -> list[int]:
    """The indexes of rows that could be the header instead: as full, and with no empty row in between."""
    needed, rivals = set(filled(top[header])[1:]), []
    for index, row in reversed(list(enumerate(top[:header]))):
        if not (places := filled(row)):
            break
        is_title = len(places) == 1 or _is_caption(row) or (_has_year(row) and not _has_year(top[header]))
        if needed and needed <= set(places) and not is_title:
            rivals.append(index)
    return rivals


def _is_caption(row: Row) -> bool:
    """Whether the row is like `Archive: | Bern`. A header may have colons too, but then in every cell."""
    colons = [cell_at(row, place).endswith(":") for place in filled(row)]
    return any(colons[:1]) and not all(colons)


def _has_year(row: Row) -> bool:
    return bool(re.search(r"\d{4}", " ".join(row)))


def _two_headers(path: Path, top: list[Row], *indexes: int) -> NoSuchColumn:
    """The error for two rows that could each be the header."""
    first, second = (f"row {index + 1} ({' | '.join(top[index])[:80]!r})" for index in indexes)
    return NoSuchColumn(
        f"In {path.name}, the header could be {first} or {second}. The table needs one header, "
        "with at most a title and an empty row above it."
    )


def guess_header(top: list[Row]) -> int:
    """The line of the first row of about the usual width, if it holds labels and not values. Otherwise 0."""
    widths = Counter(len(filled(row)) for row in top if filled(row))
    usual = max(widths, key=lambda width: (width * widths[width], width), default=0)
    for line, row in enumerate(top, 1):
        stands_over_gap = not any(map(filled, top[line : line + 1]))
        is_title = stands_over_gap and max(filled(row), default=0) + 1 < usual
        if 2 * len(filled(row)) > usual and not (is_title or _is_caption(row)):
            below = [other for other in top[line:] if filled(other) and other != row]
            columns = {place: [cell_at(other, place) for other in below] for place in filled(row)}
            has_labels = all(_is_label(row[place], cells) for place, cells in columns.items())
            return line if below and has_labels else 0
    return 0


def _is_label(text: str, below: list[str]) -> bool:
    """Whether the text has words and no year, and is unlike the cells below: `A 1` is like `A 27`."""
    shape, *shapes_below = (re.sub(r"\d+", "0", cell.strip()) for cell in [text, *below])
    return bool(re.search(r"[^\d\s.,:/-]", text)) and not _has_year([text]) and shape not in shapes_below
