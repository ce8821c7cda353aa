"""Comparing the dates of a row with those of a record. `records.dates` reads them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from workshop.records.dates import ERA, Date, from_spreadsheet, read_dates, without_dates
from workshop.records.record import Record, year

LONGEST_LIFE = 120
SLIP, DISPUTED, ESTIMATED = 2, 10, 30
"""By how many years catalogues differ about one person: for both years, for a lone year, and for a guess."""
EVENTS = {
    "life": r"\b(?:fl|floruit|active?|actif|tätig|wirk\w*)\b",
    "birth": r"[*°]|\b(?:b|geb|geboren|born|née?|nat[oa])\b",
    "death": r"[†+✝]|\b(?:d|gest|gestorben|died|mort[eoa]?|décédée?|bis)\b",
}
DATE_WORD = "|".join(
    [*EVENTS.values(), r"\b(?:ca?|circa|approximately|um|vers|vor|nach|before|after|am|im)\b"]
)
"""What may stand before a date that follows a name."""
BEFORE_A_DATE = re.compile(rf"(?:{DATE_WORD}|\b(?:v|le|en|on|in)\b|[^\w#])*+#+", re.IGNORECASE)
Day = tuple[float, int, int]


class LifeDate(NamedTuple):
    event: str
    """`birth`, `death`, or `life` for some time at which the person lived: `fl. 1650`, `17. Jh.`"""
    date: Date

    @property
    def confirms(self) -> bool:
        return self.event != "life" and self.date.span <= SLIP and not self.date.limit


class DateFit(NamedTuple):
    """How a row's dates fit those of a record."""

    agreeing: tuple[LifeDate, ...] = ()
    other_day: bool = False
    difference: str = ""
    """The first date that does not fit, in words."""
    rules_out: bool = False
    """The difference is more than catalogues have about one person."""
    alive: bool = False
    """The record's dates show that the person lived at a document's date."""


@lru_cache(maxsize=50_000)
def life_dates(text: str, event: str = "") -> tuple[LifeDate, ...]:
    """`1819-1890`, `*1819`, `19..-`. A lone date is of `event`, or else a birth unless a sign says more."""
    text = from_spreadsheet(text) if event else text
    dates = [date for date in read_dates(text) if date.year or date.span]
    if not dates:
        return ()
    lead = text[: dates[0].start]
    said = [name for name, words in EVENTS.items() if re.search(words, lead, re.IGNORECASE)]
    if "life" in said or (not event and any(date.span >= 100 for date in dates)):
        events = ["life", "life"]
    elif len(dates) == 2:
        events = ["birth", "death"]
    else:
        after_a_dash = re.search(r"(?<![^\W\d])[-–—]", lead)  # not the hyphen of Basel-Stadt
        events = [event or (said[0] if said else "death" if after_a_dash else "birth")]
    pairs = zip(events, dates, strict=False)
    return tuple(LifeDate(*pair) for pair in pairs if (pair[1].year, pair[1].span) != (1, 0))  # 0001: unknown


def words_beside_dates(text: str) -> str:
    """The text without its dates and the words that belong to them."""
    dates = read_dates(text)
    return BEFORE_A_DATE.sub(" ", ERA.sub(" ", without_dates(text, dates))) if dates else text


def date_fit(ours: Sequence[LifeDate], when: Sequence[str], record: Record) -> DateFit:
    if not (ours or when):
        return DateFit()
    theirs = _dates_of(record)
    years = _compare_lives(ours, theirs) if ours and theirs else DateFit()
    periods = [(text, days) for text in dict.fromkeys(when) if (days := period(text))]
    if years.rules_out or not periods or not (life := _life_of(record)):
        return years
    if overlapping := [days for _, days in periods if _overlap(days, life)]:
        return years._replace(alive=any(-inf < first[0] and last[0] < inf for first, last in overlapping))
    dates = "any of the documents' dates" if periods[1:] else f"the document's date, {periods[0][0].strip()}"
    state = "not alive" if record.type == "Person" else "not in existence"
    return years._replace(difference=f"{state} at {dates}", rules_out=True)


def _compare_lives(ours: Sequence[LifeDate], theirs: Sequence[LifeDate]) -> DateFit:
    pairs = [(_in_era_of(other, one), other) for one in ours for other in theirs if one.event == other.event]
    differing = [(one, other) for one, other in pairs if _years_apart(one.date, other.date)]
    same = [pair for pair in pairs if pair not in differing and pair[0].confirms and pair[1].confirms]
    agreeing = tuple(other if other.date.rough else one for one, other in same)
    other_day = any(other.date.day and not one.date.agrees(other.date) for one, other in same)
    if differing:
        one, other = differing[0]
        rules_out = not (same or _why_impossible(ours, ours) or _are_small_differences(differing, theirs))
        return DateFit(
            agreeing, other_day, f"the {one.event} year is {other.date}, not {one.date}", rules_out
        )
    difference = "" if same else _why_impossible(ours, theirs)
    return DateFit(agreeing, other_day, difference, bool(difference))


def _dates_of(record: Record) -> tuple[LifeDate, ...]:
    """The record's life dates. Years on which its sources disagree are read as 1749/1750."""
    birth = record.birth or "/".join(map(year, record.values("birth_dates")[:2]))
    death = record.death or "/".join(map(year, record.values("death_dates")[:2]))
    return _believable_dates(birth, death)


@lru_cache(maxsize=50_000)
def _believable_dates(birth: str, death: str) -> tuple[LifeDate, ...]:
    """If both dates cannot be right, as in 0920-1996, only the death is used."""
    dates = life_dates(birth, "birth") + life_dates(death, "death")
    return dates[1:] if _why_impossible(dates, dates) else dates


def _in_era_of(recorded: LifeDate, one: LifeDate) -> LifeDate:
    """The row's date, made a year before Christ if the record has it so. Many tables leave out the sign."""
    unsigned = one.date.year == -recorded.date.year > 0
    return one._replace(date=recorded.date._replace(rough=True)) if unsigned else one


def _are_small_differences(differing: list[tuple[LifeDate, LifeDate]], theirs: Sequence[LifeDate]) -> bool:
    def is_small(one: Date, other: Date) -> bool:
        if one.span > SLIP:  # some catalogues write `19..-` for anyone who was alive in that century
            return _overlap(_bounds(one), _life(theirs))
        guessed = one.rough or other.rough or other.year < 1500
        return _years_apart(one, other) <= (ESTIMATED if guessed else SLIP if differing[1:] else DISPUTED)

    return all(is_small(one.date, other.date) for one, other in differing)


def _why_impossible(ours: Sequence[LifeDate], theirs: Sequence[LifeDate]) -> str:
    """Why the dates cannot belong to one life, if they cannot."""
    for one in ours:
        if one.event == "life" and not _overlap(_bounds(one.date), _life(theirs)):
            return f"the person was not alive {'' if one.date.span else 'in '}{one.date}"
        for other in theirs:
            both_ends = {one.event, other.event} == {"birth", "death"}
            if both_ends and not _overlap(_bounds(one.date), _life([other])):
                return f"a {other.event} in {other.date} does not go with a {one.event} in {one.date}"
    return ""


def _bounds(date: Date, margin: int = 0) -> tuple[Day, Day]:
    """The first and the last day that a date may mean. `margin` is added to a rough one."""
    month, day = (0, 0) if date.either_way else (date.month, date.day)
    margin = margin if date.rough else 0
    first = -inf if date.limit == "before" else date.year - margin
    last = inf if date.limit == "after" else date.year + date.span + margin
    return (first, month, day), (last, month or 12, day or 31)


def _years_apart(one: Date, other: Date) -> float:
    (first, last), (other_first, other_last) = _bounds(one), _bounds(other)
    return max(0, first[0] - other_last[0], other_first[0] - last[0])


def _overlap(one: tuple[Day, Day], other: tuple[Day, Day]) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _life(dates: Sequence[LifeDate]) -> tuple[Day, Day]:
    """The first and the last day on which someone with these dates may have lived."""
    ends = {one.event: _bounds(one.date, DISPUTED) for one in dates}
    first, last = min(ends.values())[0], max(ends.values())[1]
    return (
        ends["birth"][0] if "birth" in ends else (first[0] - LONGEST_LIFE, 0, 0),
        ends["death"][1] if "death" in ends else (last[0] + LONGEST_LIFE, 0, 0),
    )


def _life_of(record: Record) -> tuple[Day, Day] | None:
    """When a person may have lived, or a body existed. None if the record does not say."""
    founded, dissolved = (period("".join(record.values(end)[:1])) for end in ("founded", "dissolved"))
    if founded or dissolved:
        return founded[0] if founded else (-inf, 0, 0), dissolved[1] if dissolved else (inf, 0, 0)
    active = [LifeDate("life", date) for text in record.values("active") for date in read_dates(text)]
    dates = _dates_of(record) or active
    return _life(dates) if dates and record.type == "Person" else None


@lru_cache(maxsize=50_000)
def period(text: str) -> tuple[Day, Day] | None:
    """The days on which a document may have been written: `1842-03-01`, `1902-1905`, `before 2020`."""
    dates = read_dates(from_spreadsheet(text[:100]))
    bounds = [_bounds(date, 0 if date.span else DISPUTED) for date in dates if date.year or date.span]
    return (min(bounds)[0], max(bounds)[1]) if bounds else None
