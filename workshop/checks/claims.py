"""The values in a text, each with the name that it stands beside."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from workshop.checks.dates import Date, events_in, find_dates, with_events
from workshop.checks.names import Mention, Names
from workshop.records.authorities import NAMES
from workshop.records.identifiers import Identifier, find_identifiers
from workshop.records.sentences import ends_sentence
from workshop.records.words import Term, find_terms, latin_only

Value = Identifier | Date | Term
Spanning = TypeVar("Spanning", Identifier, Date, Term, Mention)
SIDE_BY_SIDE = re.compile(
    r"[*_»”\"]*(?:,|,? [^\W\d]{1,3}| ?[&/]) [*_«“„\"]*"
)  # a comma, or a word such as "and"


class Claim(NamedTuple):
    value: Value
    about: tuple[Mention, ...]
    """Whom it may be about. Empty if nobody has been named."""
    called: frozenset[str] = frozenset()
    """For an identifier: the authorities named before it."""


class Reading:
    """One text. `subjects` are whom it is about until it names someone itself."""

    def __init__(self, text: str, names: Names, subjects: Sequence[Mention] = ()) -> None:
        self.text = text
        self.identifiers = find_identifiers(text)
        labels = [label.span() for label in NAMES.finditer(latin_only(text))]
        self.authorities = authorities_in(text)
        self.plain = blanked(text, [(found.start, found.end) for found in self.identifiers] + labels)
        self.dates = list(find_dates(self.plain))
        self.plain = blanked(self.plain, [(date.start, date.end) for date in self.dates])
        terms = list(find_terms(self.plain))
        self.mentions = names.mentions(self.plain, [(term.start, term.end) for term in terms])
        spans = [(mention.start, mention.end) for mention in self.mentions]
        named, self.unnamed = blanked(self.plain, spans), blanked(text, spans)  # Dantons Tod is no death
        self.terms = [term for term in terms if named[term.start] != "\0"]
        self.plain = named
        """The text without its values and names."""
        self.claims = list(self._claims(tuple(subjects)))

    def _claims(self, carried: tuple[Mention, ...]) -> Iterator[Claim]:
        asked = {mention.bearers for mention in carried}
        header: list[tuple[int, int]] = []
        for paragraph in re.finditer(r"(?:[^\n]*\S[^\n]*\n?)+", self.text):
            speaking = self.subjects(*paragraph.span())
            if len({one.bearers for one in speaking}) == 1 and re.match(r"[-*•{]", paragraph[0]):
                carried = tuple(speaking[:1])  # a record's fields, with the name further down
            for line in re.finditer(r"[^\n]+", paragraph[0]):
                start, end = (paragraph.start() + place for place in line.span())
                cells = _cells(self.text, start, end)
                if not cells or not header:
                    header = cells
                if cells and cells is not header:
                    yield from self._in_row(cells, header, carried)
                    continue
                for sentence in _sentences(self.text, start, end):
                    yield from self._in_sentence(*sentence, carried)
                    if lists := self.lists(
                        self.subjects(*sentence)
                    ):  # a pronoun means the last, or the main one
                        main = [one for names in lists[:-1] for one in names if one.bearers in asked]
                        carried = (*lists[-1], *main)

    def subjects(self, start: int = 0, end: int = sys.maxsize) -> list[Mention]:
        """A single unknown word is more likely a place than someone spoken of."""
        mentions = within(self.mentions, start, end)
        return [one for one in mentions if one.bearers or " " in self.text[one.start : one.end]]

    def _in_row(
        self, cells: list[tuple[int, int]], header: list[tuple[int, int]], carried: tuple[Mention, ...]
    ) -> Iterator[Claim]:
        """A cell takes its name and its label from its row, or else from its column."""
        row = self.subjects(cells[0][0], cells[-1][1])
        for cell, heading in zip(cells, [*header, *[(0, 0)] * len(cells)], strict=False):
            label = self.text[slice(*heading)] + " " + self.text[slice(*cells[0])] * (not row)
            about = tuple(row or self.subjects(*heading)) or carried
            events = frozenset(str(word.lastgroup) for word in events_in(label))
            for value, _, called in self._in_sentence(*cell, ()):
                if isinstance(value, Date) and not value.events:
                    value = value._replace(events=events)
                yield Claim(value, about, called or authorities_in(label))

    def _in_sentence(self, start: int, end: int, carried: tuple[Mention, ...]) -> Iterator[Claim]:
        subjects = self.subjects(start, end)
        identifiers = within(self.identifiers, start, end)
        labels = dict(zip(identifiers, self._labels(identifiers, start, end), strict=True))
        dates = list(with_events(within(self.dates, start, end), self.unnamed, start, end))
        groups: list[Sequence[Value]] = [identifiers, dates, within(self.terms, start, end)]
        for values in groups:
            for value, about in zip(values, self._beside(values, subjects), strict=True):
                others = _of_another_sort(about, subjects if values is identifiers else [*subjects, *carried])
                called = labels[value] if isinstance(value, Identifier) else frozenset()
                is_for_each = (
                    isinstance(value, Term) and len(values) == 1 and [list(about)] == self.lists(subjects)
                )
                for names in zip(about) if is_for_each else [about]:  # "… and … were painters"
                    yield Claim(value, (*names, *others) if names else carried, called)

    def lists(self, subjects: list[Mention]) -> list[list[Mention]]:
        lists: list[list[Mention]] = []
        for mention in subjects:
            if lists and SIDE_BY_SIDE.fullmatch(self.text, lists[-1][-1].end, mention.start):
                lists[-1].append(mention)
            else:
                lists.append([mention])
        return lists

    def _beside(self, values: Sequence[Value], subjects: list[Mention]) -> Iterator[tuple[Mention, ...]]:
        """Each value goes with the name before it, or with the one after it if values come first."""
        lists = self.lists(subjects)
        if not lists or not values:
            yield from [()] * len(values)
            return
        starts = [names[0].start for names in lists]
        come_first = values[0].start < starts[0] and values[-1].start < starts[-1]
        places = [max(0, bisect_left(starts, value.start) - (not come_first)) for value in values]
        for number, (value, place) in enumerate(zip(values, places, strict=True)):
            names, share = lists[place], places.count(place) // len(lists[place])
            if isinstance(value, Term) and place + 1 < len(lists) and starts[place + 1] - value.end < 8:
                yield (*names, lists[place + 1][0])  # "the painter Annemarie Speerli"
            elif share * len(names) == places.count(place) and not isinstance(value, Term):
                yield (names[(number - places.index(place)) // share],)  # "… and …, respectively"
            else:
                yield tuple(names)

    def _labels(self, identifiers: list[Identifier], start: int, end: int) -> Iterator[frozenset[str]]:
        """In "her GND and HLS ids are … and …", each number uses one label up."""
        waiting: frozenset[str] = frozenset()
        for found in identifiers:
            before = self.text[start : found.start]
            behind = re.match(r"[*` ]*\(([^()\d]{3,12})\)", self.text[found.end : found.end + 20])
            start = found.end + (behind.end() if behind else 0)
            if before.count("(") > before.count(")"):  # an aside, with its own label or none
                yield authorities_in(before.rpartition("(")[2])
                waiting = authorities_in(before.rpartition("(")[0]) or waiting
            else:
                waiting = authorities_in(behind[1] if behind else "") or authorities_in(before) or waiting
                yield waiting
                waiting = (waiting - {found.kind}) or waiting | authorities_in(
                    self.text[start : min(end, start + 60)]
                )


def _of_another_sort(about: tuple[Mention, ...], others: Sequence[Mention]) -> list[Mention]:
    """In "Wilhelm Tell by Schiller, 1804" the year stands beside the person, and is the play's."""
    sorts = {held.is_person for mention in about for held in mention.bearers}
    return [one for one in others if one.bearers and sorts and one.bearers[0].is_person not in sorts]


def authorities_in(text: str) -> frozenset[str]:
    return frozenset(str(label.lastgroup) for label in NAMES.finditer(text))


def within(items: list[Spanning], start: int, end: int) -> list[Spanning]:
    first, last = (bisect_left(items, place, key=lambda item: item.start) for place in (start, end))
    return items[first:last]


def blanked(text: str, spans: Sequence[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The cells of a row of a Markdown table. A line with bars and no rule near it is no such row."""
    if "|" not in text[start:end] or not re.search(
        r"(?m)^[ |:]*-+[ :]*\|[-|: ]*$", text[max(0, start - 4000) : end + 200]
    ):
        return []
    bars = [start - 1, *(start + bar.start() for bar in re.finditer(r"\|", text[start:end])), end]
    cells = [(left + 1, right) for left, right in pairwise(bars)]
    return cells[text[start:end].lstrip().startswith("|") :]


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in re.compile(r"[.!?][\"”»*)]*(?= )").finditer(text, start, end):
        if ends_sentence(text, stop.start(), stop.end()):
            yield start, stop.end()
            start = stop.end()
    yield start, end
