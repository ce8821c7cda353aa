"""Finding the records that might bear a name: at lobid or, failing that, in the offline data."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from workshop import settings
from workshop.errors import LookupFailed, ToolError
from workshop.linking.entries import Entry
from workshop.linking.ranking import rank
from workshop.records.names import Fit, other_name, personal_name
from workshop.records.record import TYPES, Record
from workshop.sources import gnd, offline
from workshop.sources.gnd import Candidates


def online() -> bool:
    return not (settings.offline() or settings.pinned())


class Search:
    """Asks once for each name, however often and in whichever order of words the table has it."""

    def __init__(self) -> None:
        self.replies: dict[tuple[frozenset[str], str, bool], Candidates | LookupFailed] = {}

    def candidates(self, entry: Entry) -> Candidates:
        """Raises LookupFailed. After a search that finds no bearer of the name, a fuzzy one follows."""
        found = self._ask(entry, fuzzy=False)
        if not found.retrieved:
            return replace(found, records=_offline_records(entry))
        if any(
            candidate.fit > Fit.LOOSE or candidate.fit == Fit.SURNAME
            for candidate in rank(entry, found.records)
        ):
            return found
        wider = self._ask(entry, fuzzy=True)
        if not wider.retrieved and online():
            raise LookupFailed("lobid did not answer the search for other spellings.")
        if not wider.retrieved:
            return found
        records = tuple(dict.fromkeys(found.records + wider.records))
        return replace(wider, records=records, live=found.live and wider.live)

    def _ask(self, entry: Entry, fuzzy: bool) -> Candidates:
        key = frozenset(entry.name.search.casefold().split()), entry.type, fuzzy
        if key not in self.replies:
            try:
                self.replies[key] = gnd.candidates(entry.name.search, entry.type, fuzzy=fuzzy)
            except LookupFailed as failure:
                self.replies[key] = failure
        if isinstance(reply := self.replies[key], LookupFailed):
            raise LookupFailed(str(reply))
        return reply

    def forget_failures(self) -> None:
        self.replies = {
            key: one for key, one in self.replies.items() if isinstance(one, Candidates) and one.live
        }


def by_number(number: str) -> tuple[Record, str]:
    """The record and the day it was retrieved. Raises LookupFailed, or ToolError if there is none."""
    record = gnd.record(number)
    if record is None:
        where = "is in the GND" if online() else "is in the offline data"
        raise ToolError(f"No record with the number {number} {where}.")
    compiled = record.type in TYPES and record in offline.records(record.type)
    return record, date.today().isoformat() if online() and not compiled else ""


def _offline_records(entry: Entry) -> tuple[Record, ...]:
    """Those whose surname is a word of the name, give or take a typo."""
    index = _offline_index(entry.type)
    words = {*entry.name.words, *("".join(reading.surname) for reading in entry.name.readings)}
    similar = (known for word in sorted(words) for known in _similar_words(word, entry.type))
    return tuple({record.gnd: record for known in similar for record in index[known]}.values())


@lru_cache(maxsize=50_000)
def _similar_words(word: str, type: str) -> list[str]:
    known = list(_offline_index(type))
    return [hit[0] for hit in process.extract(word, known, scorer=OSA.distance, score_cutoff=1, limit=None)]


@cache
def _offline_index(type: str) -> dict[str, list[Record]]:
    index = defaultdict(list)
    for record in offline.records(type):
        for text in (record.name, *record.variants):
            name = personal_name(text) if type == "Person" else other_name(text)
            surname = name.readings[0].surname
            for word in {*surname, "".join(surname)}:
                index[word].append(record)
    return index
