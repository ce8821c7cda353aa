"""The values in a text, each with whom it may be about and what the text calls it."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from workshop.checks.evidence import Value
from workshop.checks.names import Mention, NameFinder
from workshop.checks.vocabulary import EVERYDAY
from workshop.records.dates import Date, find_dates
from workshop.records.identifiers import NAMES, Identifier, find_identifiers, kinds_named
from workshop.records.languages import Term, find_terms
from workshop.records.sentences import ends_sentence
from workshop.records.words import BLANK, Span, blank_out, latin_only

Located = TypeVar("Located", Identifier, Date, Term, Mention)
AND = r" (?:and|und|et|ed?|y) "
DASH = re.compile(r"\s?[-–—]\s?")
SIDE_BY_SIDE = re.compile(rf"[*_»”\"]*(?:, |,?{AND}|,? o[ru]? | oder | ?[&/] )[*_«“„\"]*")
SURNAME = re.compile(r" (?:von |de )?[A-ZÀ-Þ]")  # "4. August Mayer" is no date
TABLE_RULE = re.compile(r"(?m)^[ |:]*-+[ :]*\|[-|: ]*$")
PAGES = re.compile(
    rf"(?i)(?<![\w'’.])(?:{'|'.join(EVERYDAY['references'].split())})\.?:? ?\d{{1,4}}"
    rf"(?:(?: ?[-–/] ?|, | (?:to|bis|à|al?) |{AND})\d{{1,4}})*(?!\d)"
    r"|\b\d{1,3}:\d{1,4}\b(?:[-–]\d+)?|(?<=\d{4}\)[,:] )\d+[-–]\d+|\b\d+ ?ff\."  # 14:1749, (1990), 1201-1210
)
BIRTH, DEATH = ("|".join(EVERYDAY["events"][event].split()) for event in ("birth", "death"))
EVENT = re.compile(rf"(?i)(?<![^\W_])(?<!\*)(?:(?P<birth>{BIRTH})|(?P<death>{DEATH}))")


class Claim(NamedTuple):
    """A value that a text states, and whom it may be about."""

    value: Value
    about: Sequence[Mention]
    """The names that it may belong to. Empty if nobody has been named."""
    given_as: frozenset[str] = frozenset()
    """For an identifier, the authorities named beside it. For a date, `birth` or `death`."""


class Prose:
    """An answer or a question, read for its names and claims. Until it names someone, it is about `asked`."""

    def __init__(self, text: str, finder: NameFinder, asked: Sequence[Mention] = ()) -> None:
        self.text, self.asked = text, asked
        identifiers = find_identifiers(text)
        labels = [*NAMES.finditer(latin_only(text)), *PAGES.finditer(latin_only(text))]
        rest = blank_out(text, [*identifiers, *(Span(*label.span()) for label in labels)])
        dates = [one for one in find_dates(rest) if one.year or not SURNAME.match(text, one.end)]
        rest = blank_out(rest, dates)
        terms = list(find_terms(rest))
        addresses = [one for one in identifiers if "/" in text[one.start : one.end]]
        self.mentions = finder.mentions(blank_out(text, addresses), blank_out(rest, terms))
        self.rest = blank_out(rest, self.mentions)
        """What is left without identifiers, dates, page numbers and names."""
        names = [one for one in self.mentions if not one.copied_from]
        self.without_names = blank_out(text, names)  # Dantons Tod is no death
        self.identifiers = [one for one in identifiers if self.without_names[one.start] != BLANK]
        self.dates = [one for one in dates if self.without_names[one.start] != BLANK]
        self.terms = [one for one in terms if self.without_names[one.start] != BLANK]
        self.claims = list(self._claims())

    def text_of(self, found: Value | Mention | Span) -> str:
        return self.text[found.start : found.end]

    def subjects(self, start: int = 0, end: int = sys.maxsize) -> list[Mention]:
        """The names that a value may be about. A single word that no record has is more likely a place."""
        names = [one for one in _within(self.mentions, start, end) if not one.copied_from]
        return [one for one in names if one.records or " " in self.text_of(one)]

    def _claims(self) -> Iterator[Claim]:
        current = self.asked
        header: list[Span] = []
        for paragraph in re.finditer(r"(?:[^\n]*\S[^\n]*\n?)+", self.text):
            named = self.subjects(*paragraph.span())
            if len({one.records for one in named}) == 1 and paragraph[0][0] in "-*•{":
                current = self._next_subjects(named[:1], current)  # a list may give the name last
            for line in re.compile(r"[^\n]+").finditer(self.text, *paragraph.span()):
                cells = _cells(self.text, *line.span())
                if cells and header:
                    yield from self._in_row(cells, header, current)
                    continue
                header = cells
                for start, end in _sentences(self.without_names, *line.span()):
                    yield from self._in_sentence(start, end, current)
                    current = self._next_subjects(self.subjects(start, end), current)

    def _next_subjects(self, named: list[Mention], current: Sequence[Mention]) -> Sequence[Mention]:
        """Whom "she" may mean next: the last one named, the one asked about, or whose relative it is."""
        if not named:
            return current
        last = self._groups(named)[-1]
        main = [one for one in named if any(one.records == other.records for other in self.asked)]
        main += [one for one in (*current, *named) if _belongs_to(last[-1], one)]
        return tuple({one.records: one for one in (*main, *last)}.values())

    def _in_row(self, cells: list[Span], header: list[Span], current: Sequence[Mention]) -> Iterator[Claim]:
        """The claims of a table's row. A cell takes its name and label from the row, or else its column."""
        named = self.subjects(cells[0].start, cells[-1].end)
        for cell, heading in zip(cells, header + [Span(0, 0)] * len(cells), strict=False):
            label = self.text_of(heading) + ("" if named else self.text_of(cells[0]))
            about = named or self.subjects(*heading) or current
            for value, _, given_as in self._in_sentence(*cell, ()):
                in_label = events_in(label) if isinstance(value, Date) else kinds_named(label)
                yield Claim(value, about, given_as or frozenset(in_label))

    def _in_sentence(self, start: int, end: int, current: Sequence[Mention]) -> Iterator[Claim]:
        named = self.subjects(start, end)
        identifiers, dates = _within(self.identifiers, start, end), _within(self.dates, start, end)
        given_as: dict[Value, frozenset[str]] = {}
        given_as |= zip(identifiers, self._authorities(identifiers, start), strict=True)
        given_as |= zip(dates, self._events(dates, start, end), strict=True)
        for values in (identifiers, dates, _within(self.terms, start, end)):
            for value, nearest in _nearest(values, self._groups(named)):
                others = [
                    one
                    for one in (*named, *current)
                    if not nearest or self._may_be_about(value, one, nearest[-1], one in named)
                ]
                yield Claim(value, [*nearest, *others], given_as.get(value, frozenset()))

    def _groups(self, named: list[Mention]) -> list[list[Mention]]:
        """The names in groups of those that stand side by side, as in "A, B and C"."""
        groups: list[list[Mention]] = []
        for mention in named:
            if groups and SIDE_BY_SIDE.fullmatch(self.text, groups[-1][-1].end, mention.start):
                groups[-1].append(mention)
            else:
                groups.append([mention])
        return groups

    def _may_be_about(self, value: Value, other: Mention, nearest: Mention, is_in_sentence: bool) -> bool:
        """Whether a value may be about someone else than the name that stands nearest to it."""
        is_identifier, between = isinstance(value, Identifier), self.text[nearest.end : value.start]
        is_person = {one.records[0].is_person for one in (nearest, other) if one.records}
        if is_person == {True, False} and (is_in_sentence or not is_identifier):
            return True  # "Wilhelm Tell by Schiller, 1804"
        if not _belongs_to(nearest, other):
            return False
        if not is_identifier:  # "He married Christiane, and died in 1832"
            follows = is_in_sentence and other.start > value.start
            return follows or not between or bool(re.search(rf"[,;)]|{AND}", between))
        is_aside = is_in_sentence and self.text.startswith((",", " ("), other.end)  # "X, a son of Y, has …"
        return bool(re.search(AND, between) or (is_aside and re.match(r"[,)] \w+ \w+ ", between)))

    def _authorities(self, identifiers: list[Identifier], start: int) -> Iterator[frozenset[str]]:
        """The authorities named for each identifier. In "GND and HLS ids: … and …", each uses one up."""
        waiting: list[str] = []
        for found in identifiers:
            before = self.text[start : found.start]
            behind = re.match(r"[*` ]*\([^()\d]{3,12}\)|", self.text[found.end : found.end + 20])
            start = found.end + len(behind[0] if behind else "")
            if before.count("(") > before.count(")"):  # in brackets, it has a label of its own or none
                outside, _, inside = before.rpartition("(")
                yield frozenset(kinds_named(inside))
                waiting = kinds_named(outside) or waiting
            else:
                waiting = kinds_named(self.text[found.end : start]) or kinds_named(before) or waiting
                yield frozenset(waiting)
                waiting = [kind for kind in waiting if kind != found.kind] or waiting

    def _events(self, dates: list[Date], start: int, end: int) -> Iterator[frozenset[str]]:
        """`birth` or `death` for each date, by the words before it or, as in German, the next after it."""
        text = self.without_names
        for place, date in enumerate(dates):
            is_last = place == len(dates) - 1
            gap = text[date.end : end if is_last else dates[place + 1].start]
            clause = re.split(rf"[,;(]|{AND}", gap)[0]
            before, after = events_in(text[start : date.start]), events_in(clause)[:1]
            start = date.end
            if not is_last and DASH.fullmatch(gap):
                yield frozenset(["birth"])
            elif place and DASH.fullmatch(text, dates[place - 1].end, date.start):
                yield frozenset(["death"])
            elif is_last:  # "born into a poor family and died in 1911"
                yield frozenset(before[-1:] + after)
            else:
                yield frozenset(before or after)
                if after and not before:  # this date has used up the word after it
                    start += len(clause)


def events_in(text: str) -> list[str]:
    """`birth` or `death` for each word that speaks of one."""
    return [str(word.lastgroup) for word in EVENT.finditer(text)]


def _nearest(values: Sequence[Value], groups: list[list[Mention]]) -> Iterator[tuple[Value, list[Mention]]]:
    """Each value with the group of names before it, or with the group after it if the values come first."""
    if not groups or not values:
        yield from ((value, []) for value in values)
        return
    starts = [group[0].start for group in groups]
    places = [bisect_left(starts, value.start) for value in values]  # of the next names
    if values[0].start >= starts[0] or values[-1].start >= starts[-1]:
        places = [max(0, place - 1) for place in places]
    for number, (value, place) in enumerate(zip(values, places, strict=True)):
        group = groups[place]
        if not isinstance(value, Term):  # "A and B have 1 and 2" gives each their own
            share, left_over = divmod(places.count(place), len(group))
            yield value, group if left_over else [group[(number - places.index(place)) // share]]
        elif place + 1 < len(groups) and starts[place + 1] - value.end < 8:
            yield value, [*group, groups[place + 1][0]]  # "the painter Annemarie Speerli"
        elif len(values) == len(groups) == 1:
            yield from ((value, [one]) for one in group)  # "A and B were painters"
        else:
            yield value, group


def _belongs_to(mention: Mention, main: Mention) -> bool:
    """Whether the name is of a relative, a work or the like of `main`, or belongs to no record."""
    links = [link.retrieved for one in mention.records for link in one.linked_from]
    return bool(main.records) and (not mention.records or any(one in links for one in main.records))


def _within(items: list[Located], start: int, end: int) -> list[Located]:
    first, last = (bisect_left(items, place, key=lambda item: item.start) for place in (start, end))
    return items[first:last]


def _cells(text: str, start: int, end: int) -> list[Span]:
    """The cells of a row of a Markdown table. A line with bars and no rule near it is no such row."""
    if "|" not in text[start:end] or not TABLE_RULE.search(text, max(0, start - 4000), end + 200):
        return []
    bars = [start - 1, *(start + bar.start() for bar in re.finditer(r"\|", text[start:end])), end]
    cells = [Span(left + 1, right) for left, right in pairwise(bars)]
    return cells[1:] if text[start:end].lstrip().startswith("|") else cells


def _sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in re.compile(r"[.!?][\"”»*)]*(?= )").finditer(text, start, end):
        if ends_sentence(text, stop.start(), stop.end()):
            yield start, stop.end()
            start = stop.end()
    yield start, end
