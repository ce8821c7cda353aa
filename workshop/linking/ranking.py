"""Holding each record against a row: name, then dates, then occupation, and the reason in words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from workshop.linking.entries import Entry
from workshop.records.dates import LifeDate, life_dates
from workshop.records.matching import name_fit, occupation_fit
from workshop.records.names import Fit
from workshop.records.record import Record, year

LONGEST_LIFE = 120
NAME_REASONS = {
    Fit.NONE: "another name",
    Fit.SURNAME: "only the surname agrees",
    Fit.LOOSE: "a similar name",
    Fit.TYPO: "the name agrees but for a typo",
    Fit.SHORTER: "the name agrees as far as it is given",
    Fit.SAME: "the name agrees",
}


@dataclass(frozen=True)
class Candidate:
    record: Record
    fit: Fit
    variant: str = ""
    """The variant name that fits, if the heading fits less well."""
    agreeing: tuple[LifeDate, ...] = ()
    conflict: str = ""
    """Why the dates rule this record out."""
    other_day: bool = False
    occupation: Literal["agrees", "differs", ""] = ""

    @property
    def years(self) -> int:
        """How many of birth and death year agree."""
        return len({date.event for date in self.agreeing})

    @property
    def possible(self) -> bool:
        return bool(self.fit) and not self.conflict

    @property
    def reason(self) -> str:
        name = NAME_REASONS[self.fit] + (f" (variant name {self.variant})" if self.variant else "")
        years = dict.fromkeys(f"{date.event} year {date.year} agrees" for date in self.agreeing)
        day = "the day differs" if self.other_day else ""
        occupation = self.occupation and f"the occupation {self.occupation}"
        return "; ".join(filter(None, [name, *years, day, occupation, self.conflict]))


def heading(record: Record) -> str:
    """`Keller, Gottfried (1819-1890)`"""
    detail = f"{year(record.birth)}-{year(record.death)}" if record.birth or record.death else record.author
    return f"{record.name} ({detail})" if detail else record.name


def rank(entry: Entry, records: Iterable[Record]) -> list[Candidate]:
    """The records that bear the name, the best first. A search hit with another name is left out."""
    bearers = [compare(entry, record) for record in records if name_fit(entry.name, record)[0]]
    return sorted(bearers, key=_strength, reverse=True)


def _strength(candidate: Candidate) -> tuple[bool, int, bool, bool, Fit]:
    close, occupation = candidate.fit >= Fit.SHORTER, candidate.occupation == "agrees"
    return candidate.possible, candidate.years, close, occupation, candidate.fit


def compare(entry: Entry, record: Record) -> Candidate:
    recorded = _recorded_dates(record.birth, record.death)
    pairs = [(ours, theirs) for ours in entry.dates for theirs in recorded]
    agreeing = [(ours, theirs) for ours, theirs in pairs if ours[:2] == theirs[:2]]
    return Candidate(
        record,
        *name_fit(entry.name, record),
        agreeing=tuple(ours._replace(rough=ours.rough or theirs.rough) for ours, theirs in agreeing),
        conflict=_conflict(pairs) or _other_century(entry, record),
        other_day=any(ours.day and theirs.day and ours.day != theirs.day for ours, theirs in agreeing),
        occupation=occupation_fit(entry.occupation, "; ".join(record.occupations)),
    )


@lru_cache(maxsize=10_000)
def _recorded_dates(birth: str, death: str) -> tuple[LifeDate, ...]:
    return life_dates(birth, "birth") + life_dates(death, "death")


def _conflict(pairs: list[tuple[LifeDate, LifeDate]]) -> str:
    for ours, theirs in pairs:
        if ours.event == theirs.event and ours.year != theirs.year:
            return f"ruled out: the {ours.event} year is {theirs.year}, not {ours.year}"
    for ours, theirs in pairs:
        age = theirs.year - ours.year if ours.event == "birth" else ours.year - theirs.year
        if ours.event != theirs.event and not 0 <= age <= LONGEST_LIFE:
            return (
                f"ruled out: a {theirs.event} in {theirs.year} does not go with a {ours.event} in {ours.year}"
            )
    return ""


def _other_century(entry: Entry, record: Record) -> str:
    """The GND writes `19XX` for some time in the 1900s, and `-0384` for 384 BC."""
    for date in entry.dates:
        recorded = year(getattr(record, date.event))
        vague = re.fullmatch(r"(\d+)X+", recorded)
        if recorded.startswith("-") or (vague and not f"{date.year:04}".startswith(vague[1])):
            return f"ruled out: the {date.event} year is {recorded}, not {date.year}"
    return ""
