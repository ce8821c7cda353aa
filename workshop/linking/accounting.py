"""The words of a cell that a record does not account for. Any of them keeps the program from linking."""

import re

from workshop.linking import cells
from workshop.linking.entries import Entry
from workshop.records.matching import occupation_fit
from workshop.records.names import Fit, key, name_words, words_of
from workshop.records.record import Record
from workshop.records.spelling import word_fit
from workshop.records.titles import RELATIONS, WOMEN
from workshop.records.words import find_terms

SECOND_PERSON = re.compile(r"(?<!von )\b(?:und|and|et(?! (?:phil|med|iur)))\b|[&+](?! ?\d)|\bu\. ?a\b")


def points_elsewhere(entry: Entry, record: Record) -> tuple[str, ...]:
    """The words by which the cell seems to mean someone else: a wife, an heir, a workshop."""
    if entry.type != "Person":
        return ()
    text = cells.clean(entry.text)
    marks = RELATIONS if record.gender == "female" else RELATIONS | WOMEN
    found = [word for word in words_of(text) if key(word) in marks]
    found += SECOND_PERSON.findall(entry.name)
    own = set(map(key, words_of(" ".join([record.name, *record.variants])))) if found else set()
    maiden = {"epouse"} if re.search(r"épouse [A-Z]", text) else set()  # Dupont, Marie, épouse Martin
    return tuple(word for word in found if key(word) not in own | maiden)


def unaccounted(entry: Entry, record: Record, fit: Fit) -> tuple[str, ...]:
    """What stands beside the name, and what a loosely fitting name has over."""
    in_name = name_words(entry.name) if fit <= Fit.LOOSE and entry.type == "Person" else []
    if not (entry.extra or in_name):
        return ()
    known = _known_words(record)
    over = [word for word in in_name if not any(_like(key(word), other) for other in known)]
    beside = [
        word
        for word in entry.extra
        if not known.issuperset(map(key, words_of(word) or [word])) and not _describes(word, record)
    ]
    return tuple(dict.fromkeys(over + beside))


def _known_words(record: Record) -> set[str]:
    places = [record.birthplace, record.deathplace, *record.places, *record.countries]
    texts = [record.name, *record.variants, *record.occupations, *places, record.gnd]
    return set(map(key, words_of(" ".join(texts))))


def _like(word: str, other: str) -> bool:
    return word.startswith(other) or other.startswith(word) or bool(word_fit(word, other, romanised=True))


def _describes(word: str, record: Record) -> bool:
    """Whether it is the record's occupation or nationality, in whichever language."""
    ours, theirs = (
        {key for term in find_terms(text) if term.table != "occupations" for key in term.keys}
        for text in (word, ", ".join(record.countries))
    )
    return bool(ours & theirs) or occupation_fit(word, "; ".join(record.occupations)) == "agrees"
