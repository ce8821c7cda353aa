"""Holding each record against a row: name, then dates, then occupation, and the reason in words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from workshop.linking import accounting
from workshop.linking.entries import Entry
from workshop.linking.likeness import similar_body, similar_person
from workshop.linking.years import Years, compare_years
from workshop.records.matching import name_fit, occupation_fit
from workshop.records.names import Fit
from workshop.records.record import Record, year

NAME_REASONS = {
    Fit.NONE: "another name",
    Fit.SURNAME: "only the surname agrees",
    Fit.LOOSE: "a similar name",
    Fit.TYPO: "the name agrees but for its spelling",
    Fit.SHORTER: "the name agrees as far as it is given",
    Fit.SAME: "the name agrees",
}


@dataclass(frozen=True)
class Candidate:
    entry: Entry = field(repr=False)
    record: Record
    fit: Fit
    variant: str = ""
    """The variant name that fits, if the heading fits less well."""
    dates: Years = Years()  # noqa: RUF009 (a tuple)
    occupation: Literal["agrees", "differs", ""] = ""

    @property
    def years(self) -> int:
        """How many of birth and death year agree."""
        return len({date.event for date in self.dates.agreeing})

    @property
    def facts(self) -> int:
        """How much agrees beyond the name."""
        return self.years + (self.occupation == "agrees")

    @property
    def possible(self) -> bool:
        """It bears the name, and no date speaks against it."""
        return bool(self.fit) and not self.dates.difference

    @property
    def plausible(self) -> bool:
        """A person should look at it before making a new record."""
        if self.dates.difference and self.fit <= Fit.LOOSE:
            return not self.dates.rules_out and (self.fit == Fit.LOOSE or self.years > 0)
        return not self.dates.rules_out

    @property
    def comes_near(self) -> bool:
        """Without bearing the name, it is too close to it to be passed over."""
        if self.entry.type == self.record.type == "Person":
            return not self.dates.difference and similar_person(self.entry.name, self.record, self.years)
        return similar_body(self.entry.name, self.record)

    @property
    def same_type(self) -> bool:
        types = {self.entry.type, self.record.type}
        return len(types) == 1 or types == {"CorporateBody", "ConferenceOrEvent"}

    @property
    def fits(self) -> bool:
        """Nothing in the row speaks against it."""
        return self.possible and self.same_type and not self.elsewhere

    @property
    def ruled_out(self) -> bool:
        return self.dates.rules_out

    @property
    def verdict(self) -> Literal["ok", "doubtful", "wrong"]:
        if not self.entry.name:
            return "doubtful"
        if self.ruled_out or not self.same_type or not (self.fit or self.comes_near):
            return "wrong"
        thin = self.fit <= Fit.LOOSE and self.years < 2
        other_occupation = self.occupation == "differs" and not self.years
        return "doubtful" if not self.fits or thin or other_occupation or self.entry.doubts else "ok"

    @cached_property
    def elsewhere(self) -> tuple[str, ...]:
        return accounting.points_elsewhere(self.entry, self.record)

    @cached_property
    def unaccounted(self) -> tuple[str, ...]:
        over = accounting.unaccounted(self.entry, self.record, self.fit) if self.fit else ()
        return tuple(dict.fromkeys(self.elsewhere + over))

    @property
    def difference(self) -> str:
        return f"ruled out: {self.dates.difference}" if self.dates.rules_out else self.dates.difference

    @property
    def reason(self) -> str:
        name = NAME_REASONS[self.fit] + (f" (variant name {self.variant})" if self.variant else "")
        years = dict.fromkeys(f"{date.event} year {date.year} agrees" for date in self.dates.agreeing)
        day = "the day differs" if self.dates.other_day else ""
        occupation = self.occupation and f"the occupation {self.occupation}"
        over = self.unaccounted and f"the record does not account for {quoted(self.unaccounted)}"
        return "; ".join(filter(None, [name, *years, day, occupation, self.difference, over or ""]))


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"'{word}'" for word in words)


def heading(record: Record) -> str:
    """`Keller, Gottfried (1819-1890)`"""
    birth, death = (
        f"v{one[1:].lstrip('0')}" if one[:1] == "-" else one
        for one in map(year, (record.birth, record.death))
    )
    detail = f"{birth}-{death}" if birth or death else record.author
    return f"{record.name} ({detail})" if detail else record.name


def from_heading(number: str, text: str, type: str) -> Record:
    """As much of a record as `heading` wrote down."""
    dated = re.fullmatch(r"(.*) \((-?[\[\]\dvX/]*)-(-?[\[\]\dvX/]*)\)", text) if type == "Person" else None
    return (
        Record(number, type, dated[1], birth=dated[2], death=dated[3])
        if dated
        else Record(number, type, text)
    )


def compare(entry: Entry, record: Record) -> Candidate:
    fit, variant = name_fit(entry.name, record) if entry.name else (Fit.NONE, "")
    occupation = occupation_fit(entry.occupation, "; ".join(record.occupations)) if fit else ""
    return Candidate(entry, record, fit, variant, compare_years(entry.dates, record), occupation)


def candidates_among(entry: Entry, records: Iterable[Record]) -> list[Candidate]:
    """The records that bear the name or come near it. A search hit with another name is left out."""
    compared = (compare(entry, record) for record in records)
    return [one for one in compared if one.fit or one.comes_near]


def ranked(candidates: Iterable[Candidate]) -> tuple[Candidate, ...]:
    """The best first. Equals are in the order of their numbers, whichever source listed them."""
    return tuple(sorted(sorted(candidates, key=lambda one: one.record.gnd), key=_strength, reverse=True))


def _strength(one: Candidate) -> tuple[bool, bool, int, bool, bool, Fit, bool]:
    close, occupation = one.fit >= Fit.SHORTER, one.occupation == "agrees"
    return one.possible, one.plausible, one.years, close, occupation, one.fit, not one.variant
