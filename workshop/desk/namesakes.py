"""Telling namesakes apart, by what the person has said and by nothing else."""

import re
from typing import NamedTuple

from workshop.desk.form import YEAR
from workshop.records.languages import occupations_in
from workshop.records.matching import has_detail
from workshop.records.record import Record, year
from workshop.records.words import folded_words

SHORTEST_CLUE = 4


class Clues(NamedTuple):
    """The years, occupations and other words of the form's `which`, as far as the person has said them."""

    details: list[str]
    words: list[str]
    negated: bool

    def count_in(self, record: Record) -> int:
        places = [record.birthplace, record.deathplace, *record.places, *record.countries]
        texts = [record.label, record.description, *places, *record.values("titles")]
        own = set(folded_words(" ".join(texts)))
        return sum(has_detail(record, detail) for detail in self.details) + len(own.intersection(self.words))


def clues_in(which: str, name: str, said: str) -> Clues:
    """Of "not the doctor, but the sculptor", only the sculptor counts."""
    parts = [part.strip() for part in re.split(r"[,;]|\bbut\b", which.lower())]
    meant = _clues(" ".join(part for part in parts if not part.startswith("not ")), name, said)
    if meant.details or not any(part.startswith("not ") for part in parts):
        return meant
    return _clues(which, name, said)._replace(negated=True)


def _clues(which: str, name: str, said: str) -> Clues:
    years = [one for one in YEAR.findall(which) if one in said]
    occupations = sorted(occupations_in(which) & occupations_in(said))
    typed = set(folded_words(said)) - set(folded_words(name))
    words = [word for word in folded_words(which) if len(word) >= SHORTEST_CLUE and word in typed]
    return Clues([*years, *occupations], words, negated=False)


def meant_by(clues: Clues, records: list[Record]) -> list[Record]:
    """The records that fit the clues best. Empty if the clues fit none, or single out none."""
    counts = {record: clues.count_in(record) for record in records}
    most = max(counts.values(), default=0)
    return [record for record in records if most and (counts[record] == most) != clues.negated]


def fitting_the_years(question: str, records: list[Record]) -> list[Record]:
    """Those who were born or died in a year of the question. Failing that, those who were born by then."""
    years = YEAR.findall(question)
    exact = [record for record in records if {year(record.birth), year(record.death)} & set(years)]
    latest = max(years, default="9999")
    return exact or [record for record in records if not "0" < year(record.birth).replace("X", "0") > latest]
