"""Comparing the dates of a row (`ours`) with those of a record (`theirs`). `records.dates` reads them."""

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
"""Year, month and day. The year is infinite where a date has no limit."""


class LifeDate(NamedTuple):
    event: str
    """`birth`, `death`, or `life` for some time at which the person lived: `fl. 1650`, `17. Jh.`"""
    date: Date

    @property
    def confirms(self) -> bool:
        """Whether the date is exact enough to confirm a record."""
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
    """The dates in a text such as `1819-1890`, `*1819` or `19..-`.

    A lone date belongs to `event`. Without one it is a birth, unless a word or sign says otherwise.
    """
    text = from_spreadsheet(text) if event else text
    dates = [date for date in read_dates(text) if date.year or date.span]
    if not dates:
        return ()
    lead = text[: dates[0].start]
    named = [name for name, words in EVENTS.items() if re.search(words, lead, re.IGNORECASE)]
    if "life" in named or (not event and any(date.span >= 100 for date in dates)):
        events = ["life", "life"]
    elif len(dates) == 2:
        events = ["birth", "death"]
    elif event or named:
        events = [event or named[0]]
    else:
        after_a_dash = re.search(r"(?<![^\W\d])[-–—]", lead)  # not the hyphen of Basel-Stadt
        events = ["death" if after_a_dash else "birth"]
    pairs = zip(events, dates, strict=False)
    unknown = (1, 0)  # some catalogues write the year 0001
    return tuple(LifeDate(name, date) for name, date in pairs if (date.year, date.span) != unknown)


def words_beside_dates(text: str) -> str:
    """The text without its dates and the words that belong to them."""
    dates = read_dates(text)
    return BEFORE_A_DATE.sub(" ", ERA.sub(" ", without_dates(text, dates))) if dates else text


def date_fit(ours: Sequence[LifeDate], when: Sequence[str], record: Record) -> DateFit:
    """How the row's life dates, and the dates of its documents (`when`), fit the record."""
    if not (ours or when):
        return DateFit()
    theirs = _dates_of(record)
    fit = _compare_lives(ours, theirs) if ours and theirs else DateFit()
    texts = [text for text in dict.fromkeys(when) if period(text)]
    life = _life_of(record) if texts else None
    if fit.rules_out or not life:
        return fit
    if overlapping := [days for days in map(period, texts) if days and _overlap(days, life)]:
        return fit._replace(alive=any(-inf < first[0] and last[0] < inf for first, last in overlapping))
    dates = "any of the documents' dates" if len(texts) > 1 else f"the document's date, {texts[0].strip()}"
    state = "not alive" if record.type == "Person" else "not in existence"
    return fit._replace(difference=f"{state} at {dates}", rules_out=True)


def _compare_lives(ours: Sequence[LifeDate], theirs: Sequence[LifeDate]) -> DateFit:
    pairs = [(_in_era_of(their, our), their) for our in ours for their in theirs if our.event == their.event]
    differing = [(our, their) for our, their in pairs if _years_apart(our.date, their.date)]
    same = [pair for pair in pairs if pair not in differing and pair[0].confirms and pair[1].confirms]
    agreeing = tuple(their if their.date.rough else our for our, their in same)
    other_day = any(their.date.day and not our.date.agrees(their.date) for our, their in same)
    if differing:
        our, their = differing[0]
        rules_out = not (same or _why_impossible(ours, ours) or _are_small_differences(differing, theirs))
        return DateFit(
            agreeing, other_day, f"the {our.event} year is {their.date}, not {our.date}", rules_out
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
    """The dates of birth and death. If both cannot be right, as in 0920-1996, only the death."""
    dates = life_dates(birth, "birth") + life_dates(death, "death")
    return dates[1:] if _why_impossible(dates, dates) else dates


def _in_era_of(recorded: LifeDate, typed: LifeDate) -> LifeDate:
    """The row's date, made a year before Christ if the record has it so. Many tables leave out the sign."""
    unsigned = typed.date.year == -recorded.date.year > 0
    return typed._replace(date=recorded.date._replace(rough=True)) if unsigned else typed


def _are_small_differences(differing: list[tuple[LifeDate, LifeDate]], theirs: Sequence[LifeDate]) -> bool:
    """Whether the dates differ no more than catalogues do about one person."""

    def is_small(our: Date, their: Date) -> bool:
        if our.span > SLIP:  # some catalogues write `19..-` for anyone who was alive in that century
            return _overlap(_bounds(our), _life(theirs))
        guessed = our.rough or their.rough or their.year < 1500
        allowed = SLIP if len(differing) > 1 else DISPUTED
        return _years_apart(our, their) <= (ESTIMATED if guessed else allowed)

    return all(is_small(our.date, their.date) for our, their in differing)


def _why_impossible(ours: Sequence[LifeDate], theirs: Sequence[LifeDate]) -> str:
    """Why the dates cannot belong to one life, if they cannot."""
    for our in ours:
        if our.event == "life" and not _overlap(_bounds(our.date), _life(theirs)):
            return f"the person was not alive {'' if our.date.span else 'in '}{our.date}"
        for their in theirs:
            both_ends = {our.event, their.event} == {"birth", "death"}
            if both_ends and not _overlap(_bounds(our.date), _life([their])):
                return f"a {their.event} in {their.date} does not go with a {our.event} in {our.date}"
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
    ends = {life_date.event: _bounds(life_date.date, DISPUTED) for life_date in dates}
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
