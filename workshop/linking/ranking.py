"""Holding each record against a row: name, then dates, then occupation, and the reason in words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from workshop.checks.words import folded_words, occupations_in, with_broader
from workshop.linking.dates import LifeDate, life_dates
from workshop.linking.entries import Entry
from workshop.linking.names import Fit, other_fit, other_name, personal_fit, personal_name
from workshop.sources.records import Record, year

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
    bearers = [compare(entry, record) for record in records if _name_fit(entry, record)[0]]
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
        *_name_fit(entry, record),
        agreeing=tuple(ours._replace(rough=ours.rough or theirs.rough) for ours, theirs in agreeing),
        conflict=_conflict(pairs) or _other_century(entry, record),
        other_day=any(ours.day and theirs.day and ours.day != theirs.day for ours, theirs in agreeing),
        occupation=_occupation_fit(entry.occupation, "; ".join(record.occupations)),
    )


def _name_fit(entry: Entry, record: Record) -> tuple[Fit, str]:
    def fit(name: str, variant: bool) -> Fit:
        if entry.type == "Person":
            return personal_fit(entry.name, personal_name(name), variant)
        return other_fit(entry.name, other_name(name))

    best = fit(record.name, False), ""
    for variant in record.variants if best[0] < Fit.SAME else ():
        best = max(best, (fit(variant, True), variant), key=lambda pair: pair[0])
    return best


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


@lru_cache(maxsize=10_000)
def _occupation_fit(typed: str, recorded: str) -> Literal["agrees", "differs", ""]:
    """Across languages where the table of occupations knows the word, otherwise word for word."""
    if not (re.search(r"[^\W\d]{3}", typed) and recorded):
        return ""
    ours, theirs = occupations_in(typed), occupations_in(recorded)
    words = set(folded_words(typed))
    if any(set(folded_words(one)) <= words for one in recorded.split("; ")):
        return "agrees"
    if ours & with_broader(theirs) or theirs & with_broader(ours):  # a poet is a writer
        return "agrees"
    return "differs" if ours and theirs and not with_broader(ours) & with_broader(theirs) else ""
