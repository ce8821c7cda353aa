"""Comparing one record with a row: name, dates, occupation and every other word, with the reason."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal

from rapidfuzz.distance import OSA

from workshop.linking.matching.cells import clean
from workshop.linking.matching.entries import Entry, read_entry
from workshop.linking.matching.years import DateFit, date_fit
from workshop.records.bodies import LEGAL_FORMS, body_name
from workshop.records.languages import occupation_fit
from workshop.records.matching import before_surnames, name_fit
from workshop.records.persons import personal_name
from workshop.records.record import Record, year
from workshop.records.words import Fit, Words, fold, name_key, name_words, word_fit, word_list

NAME_REASONS = {
    Fit.NONE: "another name",
    Fit.LOOSE: "a similar name",
    Fit.SURNAME: "only the surname agrees",
    Fit.PARTLY: "the name agrees in part",
    Fit.TYPO: "the name agrees but for its spelling",
    Fit.SHORTER: "the name agrees as far as it is given",
    Fit.SAME: "the name agrees",
}
MOSTLY_ALIKE = 0.6
RELATIONS, TITLES_OF_WOMEN = word_list("relations"), word_list("titles_of_women")
NOBLE = re.compile(r"\b(?:von|vom|zu|v\.)(?: |$)")
INVERTED = re.compile(r"\S+,(?!.* (?:und|and|&) )")
"""`Keller, Gottfried`, but not `Muster, Beispiel und Co.`"""
SECOND_PERSON = re.compile(r"\b(?:und|and)\b|[&+](?! ?\d)|\bu\. ?a\b")
_name_fit = lru_cache(10_000)(name_fit)  # a name is compared again for each of its dates


@dataclass(frozen=True)
class Candidate:
    """One record, compared with one entry."""

    entry: Entry = field(repr=False)
    record: Record
    fit: Fit
    variant: str
    """The variant name that fits, if the heading fits less well."""
    dates: DateFit
    occupation: Literal["agrees", "differs", ""]

    @property
    def same_years(self) -> int:
        """How many of birth and death year agree."""
        return len({life_date.event for life_date in self.dates.agreeing})

    @property
    def agreements(self) -> int:
        """How many things agree beyond the name. The record's own number in the cell counts double."""
        return self.same_years + (self.occupation == "agrees") + (2 if self.has_number else 0)

    @property
    def has_number(self) -> bool:
        return self.entry.number == self.record.gnd != ""

    @property
    def ruled_out(self) -> bool:
        return self.dates.rules_out

    @property
    def possible(self) -> bool:
        """Whether it has the name or one like it, and no date speaks against it."""
        return bool(self.fit) and not self.dates.difference

    @property
    def fits(self) -> bool:
        """Whether nothing in the row speaks against it."""
        return self.possible and self.same_type and not self.words_for_someone_else

    @property
    def same_type(self) -> bool:
        types = {self.entry.type, self.record.type}
        return len(types) == 1 or types == {"CorporateBody", "ConferenceOrEvent"}

    @property
    def verdict(self) -> Literal["ok", "doubtful", "wrong"]:
        """Whether a link that exists already can stand."""
        if not self.entry.name:
            return "doubtful"
        if self.ruled_out or not self.same_type or not (self.fit or self.comes_near):
            return "wrong"
        weak_name = self.fit < Fit.TYPO and not self.confirmed
        other_number = self.entry.number not in ("", self.record.gnd)
        other_occupation = self.occupation == "differs" and not self.same_years
        doubtful = not self.fits or weak_name or other_number or other_occupation or self.entry.doubts
        return "doubtful" if doubtful else "ok"

    @property
    def confirmed(self) -> bool:
        """Whether enough agrees to make up for a name that is only similar, or agrees in part."""
        if self.fit != Fit.PARTLY:
            return self.same_years == 2
        if self.same_years or self.dates.alive:
            return True
        ours, theirs = personal_name(self.entry.name), personal_name(self.variant or self.record.name)
        shared = [word for word in theirs.words if word in ours.words and len(word) > 1]
        only_initials_left = all(len(word) == 1 for word in self.unaccounted) and not ours.numeral
        has_both_words = len(shared) == len(theirs.words) == 2
        named_after_a_place = ours.particle and before_surnames(self.record)  # Lucas de Padua
        return len(shared) > 2 or (only_initials_left and (has_both_words or named_after_a_place))

    @property
    def comes_near(self) -> bool:
        """Whether a record without the name is close enough to it that a person should see it."""
        if self.entry.type != "Person":
            ours, theirs = body_name(self.entry.name).number, body_name(self.record.name).number
            if ours and theirs and ours != theirs:  # another conference of the series
                return False
            return any(_resembles_body(self.entry.name, name) for name in self.record.names)
        if self.dates.difference:
            return False
        if self.same_years == 2:
            return any(word_fit(word, other) for word in self.entry.words for other in self._name_words)
        return any(_resembles_person(self.entry.name, name) for name in self.record.names)

    @cached_property
    def _name_words(self) -> set[str]:
        return set(map(name_key, name_words(" ".join(self.record.names))))

    @cached_property
    def words_for_someone_else(self) -> tuple[str, ...]:
        """The words by which the cell seems to mean someone else: a wife, an heir, a workshop."""
        if self.entry.type != "Person":
            return ()
        marks = RELATIONS if self.record.gender == "female" else RELATIONS | TITLES_OF_WOMEN
        words = [word for word in name_words(clean(self.entry.text)) if fold(word) in marks]
        if not NOBLE.search(self.entry.name):  # von Thurn und Taxis is one person
            words += SECOND_PERSON.findall(self.entry.name)
        return tuple(word for word in words if name_key(word) not in self._name_words)

    @cached_property
    def unaccounted(self) -> tuple[str, ...]:
        """The words of the cell that the record lacks. Any of them keeps the program from linking."""
        record, words = self.record, list(self.entry.extra)
        if self.fit in (Fit.LOOSE, Fit.PARTLY) and record.type == "Person":
            lacking = [word for word in self.entry.words if not _any_like(word, self._name_words)]
            words = [word for word in name_words(self.entry.name) if name_key(word) in lacking] + words
        if not (words and self.fit):
            return self.words_for_someone_else
        places = [record.birthplace, record.deathplace, *record.places, *record.countries]
        places_and_titles = name_words(" ".join([*places, *record.values("titles")]))
        known = self._name_words | set(map(name_key, places_and_titles))
        occupations = "; ".join(record.occupations)
        words = [word for word in words if name_key(word) not in known]
        words = [word for word in words if occupation_fit(word, occupations) != "agrees"]
        return tuple(dict.fromkeys([*self.words_for_someone_else, *words]))

    @property
    def reason(self) -> str:
        """The comparison in words: `the name agrees; birth year 1819 agrees`."""
        clauses = [NAME_REASONS[self.fit] + (f" (variant name {self.variant})" if self.variant else "")]
        clauses += dict.fromkeys(f"{one.event} year {one.date.year} agrees" for one in self.dates.agreeing)
        further = {
            "the cell gives its number": self.has_number,
            "the day differs": self.dates.other_day,
            "alive at the document's date": self.dates.alive and self.record.type == "Person",
            f"the occupation {self.occupation}": self.occupation,
            f"ruled out: {self.dates.difference}": self.ruled_out,
            self.dates.difference: self.dates.difference and not self.ruled_out,
            f"the record does not account for {quoted(self.unaccounted)}": self.unaccounted,
        }
        return "; ".join(clauses + [clause for clause, applies in further.items() if applies])


def compare(entry: Entry, record: Record) -> Candidate:
    """Compare the record's names, dates and occupations with the entry."""
    if record.type == "CorporateBody" and (body := as_a_body(entry)) and _is_name_of_body(body.name, record):
        entry = body
    fit, variant = _name_fit(entry.name, record) if entry.name else (Fit.NONE, "")
    occupation = occupation_fit(entry.occupation, "; ".join(record.occupations)) if fit else ""
    return Candidate(entry, record, fit, variant, date_fit(entry.dates, entry.when, record), occupation)


def as_a_body(entry: Entry) -> Entry | None:
    """The entry read as a corporate body, if it could be one. Lists of persons often have a few."""
    if entry.type != "Person" or entry.dates or INVERTED.match(entry.text):
        return None
    name = read_entry(entry.text, "CorporateBody").name
    return replace(entry, type="CorporateBody", name=name, extra=(), occupation="")


def _is_name_of_body(text: str, record: Record) -> bool:
    """Whether the text is the body's name. Robert Bosch is a person, and not the Robert Bosch GmbH."""
    fit, variant = name_fit(text, record)
    typed = body_name(text).words
    legal_forms = LEGAL_FORMS.intersection(body_name(variant or record.name).words).difference(typed)
    return fit >= Fit.TYPO and not (legal_forms and len(typed) <= 3)


def _any_like(word: str, others: Iterable[str]) -> bool:
    return any(word.startswith(other) or other.startswith(word) or word_fit(word, other) for other in others)


def _resembles_person(text: str, name: str) -> bool:
    """Whether both the surname and a forename are similar."""
    ours, theirs = personal_name(text).readings[0], personal_name(name).readings[0]
    similar_surname = _likeness(ours.surname, theirs.surname) >= 0.7
    return similar_surname and _likeness(ours.forenames, theirs.forenames) >= MOSTLY_ALIKE


def _likeness(ours: Words, theirs: Words) -> float:
    """How alike the most similar pair of words is, from 0 to 1."""
    pairs = [(word, other) for word in ours for other in theirs if len(word) > 2]
    return max((OSA.normalized_similarity(*pair) for pair in pairs), default=0)


def _resembles_body(text: str, name: str) -> bool:
    """Whether most words are the same, apart from their endings."""
    ours, theirs = ({word[:6] for word in body_name(whole).core} for whole in (text, name))
    shared = len(ours & theirs)
    return shared > 0 and (shared == len(ours) or 2 * shared >= MOSTLY_ALIKE * (len(ours) + len(theirs)))


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"'{word}'" for word in words)


def heading(record: Record) -> str:
    """The name with its years or author: `Keller, Gottfried (1819-1890)`."""
    birth, death = (re.sub("^-0*", "v", year(date)) for date in (record.birth, record.death))
    detail = f"{birth}-{death}" if birth or death else record.author
    return f"{record.name} ({detail})" if detail else record.name
