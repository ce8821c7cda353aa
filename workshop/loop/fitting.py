"""Which of a search's records fit the question. A hit is not a name match."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from workshop.checks.identifiers import kinds_named
from workshop.records.words import fold, occupations_in
from workshop.transcript import parsed

Row = dict[str, Any]
LABEL_FIELDS = ("label", "name", "title")
PARTICLES = {"von", "van", "de", "der", "des", "du", "la", "le", "d", "of", "the"}
YEAR = re.compile(r"(?<![\w-])[12]\d{3}(?!\w)|(?<=\d{4}-)[12]\d{3}\b")
BORN = re.compile(
    r"(?i)(?:\bborn|\bb\.|\bgeboren\w*|\bgeb\.|\bjahrgang|\bnée?|\*)\D{0,6}(\d{4})|(\d{4}) geboren"
)
DIED = re.compile(
    r"(?i)(?:\bdied|\bd\.|\bgestorben\w*|\bgest\.|\bmorte?|\bdécédée?|†)\D{0,6}(\d{4})|(\d{4}) gestorben"
)
LIFE = re.compile(r"(\d{4})? ?[–-] ?(\d{4})?")


class Match(IntEnum):
    NONE = 0  # the search found it by something that we cannot see, such as a pen name
    PARTLY = 1  # "Goethe" for Johann Wolfgang von Goethe
    EXACTLY = 2


class Fit(NamedTuple):
    rows: list[Row]
    match: Match


def rows_in(content: str) -> list[Row]:
    """The records in a tool's result: its `results`, a list of objects, or one object."""
    value = parsed(content)
    value = value.get("results", [value]) if isinstance(value, dict) else value
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def label_of(row: Row) -> str:
    """How a record is shown: "Frisch, Max | 1911–1991"."""
    label = next((row[field] for field in LABEL_FIELDS if row.get(field)), "")
    return " | ".join(str(part) for part in (label, row.get("description")) if part)


@lru_cache(maxsize=1024)
def words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]+", fold(text))) - PARTICLES


def fitting(rows: list[Row], searched: str, question: str) -> Fit:
    """The records that fit best: by name first, then by the years and words that the question adds."""
    possible = [row for row in rows if not _other_dates(row, question)]
    names = [_name_match(row, searched, question) for row in possible]
    best = max(names, default=(Match.NONE, 0))
    named = [row for row, name in zip(possible, names, strict=True) if name == best]
    if best[0] is Match.NONE:
        return Fit([row for row in named if not _only_begins_alike(row, searched)], Match.NONE)
    most = max(_shared_details(row, question) for row in named)
    return Fit([row for row in named if _shared_details(row, question) == most], best[0])


def _name_match(row: Row, searched: str, question: str) -> tuple[Match, int]:
    heading = label_of(row).partition(" | ")[0]
    name = words(re.sub(r"\(.*?\)|<.*?>", "", heading))
    asked = words(searched) | words(question)
    if name and words(searched) <= words(heading) and all(_among(word, asked) for word in name):
        return Match.EXACTLY, len(name)  # of Albert and Hans Albert Einstein, the fuller name if it was asked
    whole = _whole_name(searched, question)
    return Match.PARTLY if name and (whole <= words(heading) or name <= whole) else Match.NONE, 0


def _only_begins_alike(row: Row, searched: str) -> bool:
    """A search as you type also finds Zuger for "Zug". That is no other name of the same record."""
    asked, name = words(searched), words(label_of(row).partition(" | ")[0])
    return not asked & name and any(word.startswith(start) for word in name for start in asked if start[1:])


def _among(word: str, asked: frozenset[str]) -> bool:
    """Also across near-identical translations: canton and Kanton."""
    return word in asked or any(len(word) > 5 and word[1:] == other[1:] for other in asked)


def _whole_name(searched: str, question: str) -> frozenset[str]:
    """The name with any part that the model left out: it searched "Keller" for Helen Keller."""
    found = re.search(rf"(?<=\w )((?:[A-ZÀ-Þ][\w-]+ )+){re.escape(searched)}", question)
    before = found[1].split() if found else []
    return words(
        " ".join([*(word for word in before if not occupations_in(word) and not kinds_named(word)), searched])
    )


def _life_dates(text: str) -> tuple[str, str]:
    spans = [span for span in LIFE.findall(text) if any(span)]
    born, died = BORN.search(text), DIED.search(text)
    first, last = spans[0] if spans else ("", "")
    return born[1] or born[2] if born else first, died[1] or died[2] if died else last


def _other_dates(row: Row, question: str) -> bool:
    """Whether the question gives a year of birth or death, and the record another."""
    pairs = zip(_life_dates(question), _life_dates(label_of(row)), strict=True)
    return any(asked and held and asked != held for asked, held in pairs)


def _shared_details(row: Row, question: str) -> int:
    label = label_of(row)
    text = " ".join([label, *(str(value) for field, value in row.items() if field not in LABEL_FIELDS)])
    years = set(YEAR.findall(text)) & set(YEAR.findall(question))
    long_words = {word for word in words(label) & words(question) if len(word) > 3}
    return 2 * len(years) + len(occupations_in(label) & occupations_in(question)) + len(long_words)
