"""Holding a row's life dates against a record's."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from workshop.records.dates import LifeDate, life_dates
from workshop.records.record import Record

LONGEST_LIFE = 120
SLIP, DISPUTED, ESTIMATED = 2, 10, 30
"""By how many years catalogues differ about one person: for both years, for a lone year, and for a guess."""
Pair = tuple[LifeDate, LifeDate]


class Years(NamedTuple):
    agreeing: tuple[LifeDate, ...] = ()
    other_day: bool = False
    difference: str = ""
    """The first date that does not fit, in words."""
    rules_out: bool = False
    """The difference is more than catalogues have about one person."""


def compare_years(ours: Sequence[LifeDate], record: Record) -> Years:
    if not ours or not (theirs := _recorded(record.birth, record.death)):
        return Years()
    ours = [_in_era_of(theirs, one) for one in ours if (one.year, one.span) != (1, 0)]  # 0001 means unknown
    pairs = [(one, other) for one in ours for other in theirs if one.event == other.event]
    same = [
        (one, other) for one, other in pairs if not one.years_from(other) and one.span + other.span <= SLIP
    ]
    agreeing = tuple(one._replace(rough=one.rough or other.rough) for one, other in same)
    other_day = any(one.day and other.day and one.day != other.day for one, other in same)
    if differing := [(one, other) for one, other in pairs if one.years_from(other)]:
        one, other = differing[0]
        mistyped = _impossible(theirs, theirs)  # the record says 0920-1996
        if mistyped and same:
            return Years(agreeing, other_day)
        rules_out = not (same or mistyped or _impossible(ours, ours) or _excusable(differing, theirs))
        return Years(agreeing, other_day, f"the {one.event} year is {other}, not {one}", rules_out)
    difference = _impossible(ours, theirs)
    return Years(agreeing, other_day, difference, bool(difference) and not same)


@lru_cache(maxsize=50_000)
def _recorded(birth: str, death: str) -> tuple[LifeDate, ...]:
    birth, death = (f"v{text[1:]}" if text.startswith("-") else text for text in (birth, death))
    return life_dates(birth, "birth") + life_dates(death, "death")


def _in_era_of(theirs: Sequence[LifeDate], one: LifeDate) -> LifeDate:
    """Many tables cannot hold a year before Christ, and leave out its sign."""
    unsigned = one.year > 0 and any((other.event, other.year) == (one.event, -one.year) for other in theirs)
    return one._replace(year=-one.year, rough=True) if unsigned else one


def _excusable(differing: list[Pair], theirs: Sequence[LifeDate]) -> bool:
    def leeway(one: LifeDate, other: LifeDate) -> int:
        if one.rough or other.rough or other.year < 1500:
            return ESTIMATED
        return DISPUTED if len(differing) == 1 else SLIP

    # Some catalogues write `19..-` for anyone who was alive in that century.
    return all(
        one.years_from(other) <= leeway(one, other) or (one.span > SLIP and _alive(one, theirs))
        for one, other in differing
    )


def _alive(when: LifeDate, life: Sequence[LifeDate]) -> bool:
    ends = {date.event: date for date in life}
    birth, death = ends.get("birth"), ends.get("death")
    first = birth.year if birth else life[0].year - LONGEST_LIFE
    last = death.year + death.span if death else life[0].year + life[0].span + LONGEST_LIFE
    return when.year <= last and first <= when.year + when.span


def _impossible(ours: Sequence[LifeDate], theirs: Sequence[LifeDate]) -> str:
    """Why the dates cannot belong to one life, if they cannot."""
    for one in ours:
        if one.event == "life" and not _alive(one, theirs):
            return f"the person was not alive {'' if one.span else 'in '}{one}"
        for other in (other for other in theirs if {one.event, other.event} == {"birth", "death"}):
            if not _alive(one, [other]):
                return f"a {other.event} in {other} does not go with a {one.event} in {one}"
    return ""
