"""Telling namesakes apart, by what the person has said and by nothing else."""

import re
from typing import NamedTuple

from workshop.desk.form import YEAR, Question, key_of
from workshop.records.languages import occupations_in
from workshop.records.matching import has_detail
from workshop.records.record import Record, year
from workshop.records.words import folded_words

SHORTEST_CLUE = 4


class Clues(NamedTuple):
    """What the form's `which` says, as far as the person has really said it."""

    details: list[str]
    """Years and occupations."""
    words: list[str]
    negated: bool = False

    def count_in(self, record: Record) -> int:
        """How many of the clues the record fits."""
        places = [record.birthplace, record.deathplace, *record.places, *record.countries]
        texts = [record.label, record.description, *places, *record.values("titles")]
        shared_words = set(folded_words(" ".join(texts))) & set(self.words)
        return sum(has_detail(record, detail) for detail in self.details) + len(shared_words)

    def best_of(self, records: list[Record]) -> list[Record]:
        """The records that fit the clues best. Empty if the clues fit none."""
        counts = {record: self.count_in(record) for record in records}
        most = max(counts.values(), default=0)
        return [record for record in records if most and (counts[record] == most) != self.negated]


def choose(
    question: Question, said: str, name: str, records: list[Record], hits: list[Record]
) -> tuple[list[Record], str]:
    """The records that are meant, and any year or occupation of the question that none of them has.

    They are chosen by the form's `which`, or else by the question's years, or else as in the last answer.
    `said` is all that the person has typed, and `hits` includes the records of a merely similar name.
    """
    clues = _clues_in(question.which, name, said)
    meant, unconfirmed = clues.best_of(records), ""
    if question.which and not (clues.details or clues.negated or meant):  # the model put it in other words
        occupations = sorted(occupations_in(question.text) - occupations_in(name))
        meant = Clues(occupations, []).best_of(records) if len(occupations) == 1 else []
    if not meant and not clues.negated:  # "Bern", and then "der Kanton"
        meant = Clues([], clues.words).best_of(hits)
        unconfirmed = ", ".join(clues.details)
    if meant:
        return meant, ""
    meant = _fitting_the_years(question.text, records) or records
    if name in question.earlier.get("names", []) and not (clues.words or YEAR.search(question.text)):
        meant = [one for one in hits or meant if key_of(one) in question.earlier["records"]] or meant
    return meant, unconfirmed


def detail_to_search(question: Question, name: str) -> str:
    """The year, occupation or words of the question that narrow a search to one namesake. Or ""."""
    clues = _clues_in(question.which, name, question.text)
    return "" if clues.negated else ", ".join(clues.details or clues.words)


def _clues_in(which: str, name: str, said: str) -> Clues:
    """The clues in the form's `which`. Of "not the doctor, but the sculptor", only the sculptor counts."""
    parts = [part.strip() for part in re.split(r"[,;]|\bbut\b", which.lower())]
    meant = _clues(" ".join(part for part in parts if not part.startswith("not ")), name, said)
    if meant.details or not any(part.startswith("not ") for part in parts):
        return meant
    return _clues(which, name, said)._replace(negated=True)


def _clues(which: str, name: str, said: str) -> Clues:
    """The years, occupations and other words of `which` that the person has also typed."""
    years = [one for one in YEAR.findall(which) if one in said]
    occupations = sorted(occupations_in(which) & occupations_in(said))
    typed = set(folded_words(said)) - set(folded_words(name))
    words = [word for word in folded_words(which) if len(word) >= SHORTEST_CLUE and word in typed]
    return Clues([*years, *occupations], words)


def _fitting_the_years(question: str, records: list[Record]) -> list[Record]:
    """Those who were born or died in a year of the question, or else all who were born by then."""
    years = YEAR.findall(question)
    exact = [record for record in records if {year(record.birth), year(record.death)} & set(years)]
    latest = max(years, default="9999")
    return exact or [record for record in records if not "0" < year(record.birth).replace("X", "0") > latest]
