"""Which row is the header. Where two rows could be, the reading stops."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workshop.tables.table import NoSuchColumn, Row, cell_at, filled, plain

Expected = str | Callable[[str], bool]
"""A header: its name, or a function that recognises it."""


class _Found(NamedTuple):
    """An expected header, found in the row with this index."""

    row: int
    place: int
    text: str


def expected_places(row: Row, expected: Expected) -> list[int]:
    if callable(expected):
        return [place for place in filled(row) if expected(row[place])]
    return [place for place in filled(row) if plain(row[place]) == plain(expected)]


def find_header(path: Path, top: list[Row], expected: Expected) -> int:
    """The index of the header among rows of which at least one has an expected word.

    Such a word can also stand in a title (`Name: Keller papers`) or in the data (the type `Person`).
    """
    header, *later = [
        _Found(index, places[0], plain(row[places[0]]).rstrip(" :"))
        for index, row in enumerate(top)
        if (places := expected_places(row, expected))
    ]
    is_named = isinstance(expected, str)
    if not is_named and (rival := _table_above(top, header.row)) is not None:
        raise _two_headers(path, top, rival, header.row)
    for word in later:
        if top[word.row] == top[header.row] or _is_data(top, header, word, later, is_named):
            continue
        if not _is_title(top, header, word):
            raise _two_headers(path, top, header.row, word.row)
        header = word
    return header.row


def _is_data(top: list[Row], header: _Found, word: _Found, later: list[_Found], is_named: bool) -> bool:
    """The word's row continues the table, or other rows have the same word in the same column."""
    continues = bool(filled(top[word.row - 1])) and filled(top[word.row])[-1] <= filled(top[header.row])[-1]
    if word.text == header.text:
        return continues and is_named and word.place == header.place
    alike = {tuple(top[one.row]) for one in later if (one.place, one.text) == (word.place, word.text)}
    return continues or len(alike) > 1


def _is_title(top: list[Row], first: _Found, second: _Found) -> bool:
    """Whether the first is a title: it ends in a colon or has no rows below, and the second is set apart."""
    is_label = cell_at(top[first.row], first.place).endswith(":")
    if not is_label and any(map(filled, top[first.row + 1 : second.row])):
        return False
    after_gap = not filled(top[second.row - 1])
    is_wider = filled(top[second.row])[-1] > filled(top[first.row])[-1]
    if first.text == second.text:
        return after_gap or is_wider
    return after_gap and is_wider and (is_label or len(filled(top[first.row])) == 1)


def _table_above(top: list[Row], header: int) -> int | None:
    """The index of a row that could head the header: as full, and with no empty row between them."""
    needed = set(filled(top[header])[1:])
    rival = None
    for index in range(header - 1, -1, -1):
        if not (places := filled(top[index])):
            break
        is_label = cell_at(top[index], places[0]).endswith(":")
        is_dated_title = _has_year(top[index]) and not _has_year(top[header])
        if needed and len(places) > 1 and needed <= set(places) and not (is_label or is_dated_title):
            rival = index
    return rival


def _has_year(row: Row) -> bool:
    return bool(re.search(r"\d{4}", " ".join(row)))


def _two_headers(path: Path, top: list[Row], *indexes: int) -> NoSuchColumn:
    first, second = (f"row {index + 1} ({' | '.join(top[index])[:80]!r})" for index in indexes)
    return NoSuchColumn(
        f"In {path.name}, the header could be {first} or {second}. The table needs one header, "
        "with at most a title and an empty row above it."
    )


def evident_header(top: list[Row]) -> int | None:
    """With nothing expected: the first row of about the usual width, if it holds labels and not values."""
    widths = Counter(len(filled(row)) for row in top if filled(row))
    usual = max(widths, key=lambda width: (width * widths[width], width), default=0)
    for index, row in enumerate(top):
        if 2 * len(filled(row)) > usual:
            labels = all(_is_label(top, index, place) for place in filled(row))
            return index if labels and any(map(filled, top[index + 1 :])) else None
    return None


def _is_label(top: list[Row], index: int, place: int) -> bool:
    """A label has letters and no year, and does not come again below, not even as `A 2` below `A 1`."""
    text = cell_at(top[index], place)
    below = {re.sub(r"\d+", "0", cell_at(row, place)) for row in top[index + 1 :] if row != top[index]}
    is_words = bool(re.search(r"[^\d\s.,:/-]", text)) and not _has_year([text])
    return is_words and re.sub(r"\d+", "0", text) not in below
