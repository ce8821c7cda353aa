"""An answer as a row of sentences, whether it is prose, a list or a table."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from workshop.checks.dates import MONTH

TABLE_RULE = re.compile(r"[ |:]*-[ :-]*\|[ |:-]*\s*")
EMPTY_HEADING = re.compile(r"(?i)|value|details?|Wert|Angabe|valeur")
LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s|\s*\|")
ABBREVIATIONS = ["St|Dr|Mr|Ms|Nr|no|ca|pp|Bd", "geb|Mrs|bzw|Jan|Feb|Aug|Oct|Nov|Dec", "gest|Prof|Sept"]
SENTENCE_END = re.compile(
    r"(?=[.!?])(?<!\b[^\W\d])"
    + "".join(rf"(?<!\b(?:{words}))" for words in ABBREVIATIONS)
    + rf"(?!(?:(?<=\b\d)|(?<=\b\d\d))\. (?:{MONTH}|Jahrh|\d))[.!?][*_]* +"
)
LONGEST_SENTENCE = 1000


class Sentence(NamedTuple):
    start: int
    end: int
    listed: bool
    """Part of a list item or a table row."""
    opens_block: bool
    """First after an empty line, or first in a numbered item or a JSON object."""


class Reading:
    """The answer with each table cell preceded by its column's heading: "| Born: 1908 | GND: 118997718 |"."""

    def __init__(self, answer: str) -> None:
        self._starts, self._shifts = [0], [0]
        pieces, length, shift = [], 0, 0
        for piece, is_added in _pieces(answer):
            pieces.append(piece)
            length += len(piece)
            if is_added:
                shift += len(piece)
                self._starts.append(length)
                self._shifts.append(shift)
        self.text = "".join(pieces)

    def place_in_answer(self, start: int, end: int) -> tuple[int, int] | None:
        """Where the answer has this stretch of the reading; None for a heading that was added."""
        index = bisect_right(self._starts, start)
        if (
            index < len(self._starts)
            and start >= self._starts[index] - self._shifts[index] + self._shifts[index - 1]
        ):
            return None
        return start - self._shifts[index - 1], end - self._shifts[index - 1]

    def sentences(self) -> Iterator[Sentence]:
        previous_end = -2
        for line in re.finditer(r"[^\n]*", self.text):
            if not line[0].strip():
                continue
            opens = line.start() > previous_end + 1 or bool(re.match(r"\d+[.)] |\s*\{", line[0]))
            item = LIST_ITEM.match(line[0])
            listed = bool(item) or line[0][0].isspace()
            ends = (
                []
                if line[0].startswith("|")
                else [end.end() for end in SENTENCE_END.finditer(line[0], item.end() if item else 0)]
            )
            for start, end in _stretches(line[0], [0, *ends, len(line[0])]):
                yield Sentence(line.start() + start, line.start() + end, listed, opens and start == 0)
            previous_end = line.end()


def _stretches(line: str, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """A sentence without an end is cut at a semicolon or comma, which keeps the work in proportion."""
    for start, end in pairwise(cuts):
        while end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            cut = next(
                (
                    place + 1
                    for sign in ("; ", "), ", ", ", " ")
                    if (place := line.rfind(sign, start + 100, limit)) > 0
                ),
                limit,
            )
            yield start, cut
            start = cut
        if start < end:
            yield start, end


def _pieces(answer: str) -> Iterator[tuple[str, bool]]:
    """The answer in order, with the added headings in between. A table's own heading row is left as it is."""
    headings: list[str] = []
    previous = ""
    for line in answer.splitlines(keepends=True):
        if TABLE_RULE.fullmatch(line):
            headings = [heading.strip(" *_\r\n")[:60] for heading in previous.split("|")]
            yield line, False
        elif headings and "|" in line:
            for column, cell in enumerate(re.split(r"(?<=\|)", line)):
                if (
                    column < len(headings)
                    and not EMPTY_HEADING.fullmatch(headings[column])
                    and re.search(r"\w", cell)
                ):
                    yield f" {headings[column]}:", True
                yield cell, False
        else:
            headings = []
            yield line, False
        previous = line
