"""Finding the records that might have a name. The searches get wider until one finds such a record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from workshop import settings
from workshop.errors import LookupFailed
from workshop.linking.matching.candidates import Candidate, as_a_body, compare
from workshop.linking.matching.entries import Entry
from workshop.records.bodies import body_name
from workshop.records.record import Record
from workshop.records.words import Fit
from workshop.sources import gnd
from workshop.sources.gnd import Candidates
from workshop.sources.gnd.queries import Queries, queries

REMEMBERED = 5000
FORGIVEN = re.compile(r"[^\W\d]{4}")


def online() -> bool:
    return not (settings.offline() or settings.pinned())


class GndSearch(NamedTuple):
    words: str
    type: str
    fuzzy: bool = False
    few: bool = False
    """A wide search is of use only if it finds few enough to read them all."""


@dataclass
class Hits:
    """What the searches for one entry have found."""

    entry: Entry
    type: str
    """The one that was searched first."""
    candidates: list[Candidate] = field(default_factory=list)
    replies: list[Candidates] = field(default_factory=list)
    cut_short: Candidates | None = None
    """A search for the name itself that had more hits than were read."""
    seen: set[str] = field(default_factory=set)

    def add(self, reply: Candidates) -> None:
        new = [record for record in reply.records if record.gnd not in self.seen]
        self.seen.update(record.gnd for record in new)
        compared = (compare(self.entry, record) for record in new)
        self.candidates += [one for one in compared if one.same_type and (one.fit or one.comes_near)]
        self.replies.append(reply)

    @property
    def best_fit(self) -> Fit:
        return max((one.fit for one in self.candidates if one.possible), default=Fit.NONE)

    @property
    def settled(self) -> bool:
        """Whether wider searches can be spared."""
        return self.best_fit == Fit.SURNAME or self.best_fit >= Fit.TYPO

    @property
    def partial(self) -> bool:
        return any(reply.partial for reply in self.replies)

    @property
    def copy(self) -> str:
        """The local copy, in words, if the records are from there."""
        return max((reply.copy for reply in self._answering), key=len)

    @property
    def _answering(self) -> list[Candidates]:
        return [reply for reply in self.replies if reply.records] or self.replies

    @property
    def live(self) -> bool:
        return all(reply.live for reply in self.replies)

    @property
    def retrieved(self) -> str:
        """The day of the oldest reply that had records. Empty for the offline data."""
        return min(reply.retrieved for reply in self._answering)


class Search:
    """Asks once for each name, however often and in whichever order of words the table has it."""

    def __init__(self) -> None:
        self.replies: dict[GndSearch, Candidates | LookupFailed] = {}

    def hits(self, entry: Entry) -> Hits:
        """Raises LookupFailed."""
        type, *others = _types(entry)
        found, wording = Hits(entry, type), queries(entry.name, entry.type)
        details = [*dict.fromkeys(str(abs(one.date.year)) for one in entry.years), *wording.details]
        self._search(found, GndSearch(wording.first, type), details)
        for other in others if found.best_fit < Fit.SAME else ():
            self._search(found, GndSearch(wording.first, other), details)
        if not found.settled and (body := as_a_body(entry)) and body.words:
            self._add(found, GndSearch(queries(body.name, body.type).first, body.type, few=True))
        for query in _widening(wording, type, found):
            if found.settled:
                break
            self._search(found, query, details)
        return found

    def _search(self, found: Hits, query: GndSearch, details: list[str]) -> None:
        """A search that finds too much is repeated with each detail."""
        reply = self._add(found, query)
        if reply and len(reply.records) < reply.total:
            found.cut_short = found.cut_short or (None if query.few else reply)
            for detail in details:
                self._add(found, query._replace(words=f"{query.words} {detail}", few=True))

    def _add(self, found: Hits, query: GndSearch) -> Candidates | None:
        reply = self._ask(query)
        if isinstance(reply, LookupFailed):
            if found.partial:  # what the offline data gave still stands
                return None
            raise LookupFailed(str(reply))
        if reply.total or query.type == found.type:  # a complete copy of the persons need not have any bodies
            found.add(reply)
        return reply

    def _ask(self, query: GndSearch) -> Candidates | LookupFailed:
        key = query._replace(words=" ".join(sorted(query.words.casefold().split())))
        if len(self.replies) > REMEMBERED:
            self.replies.clear()
        if key not in self.replies:
            try:
                self.replies[key] = gnd.candidates(query.words, query.type, fuzzy=query.fuzzy, few=query.few)
            except LookupFailed as failure:
                self.replies[key] = failure
        return self.replies[key]

    def forget_failures(self) -> None:
        self.replies = {
            key: one for key, one in self.replies.items() if isinstance(one, Candidates) and one.live
        }


def _types(entry: Entry) -> list[str]:
    """Catalogues file conferences among the bodies, and the GND files some bodies among the conferences."""
    if entry.type not in ("CorporateBody", "ConferenceOrEvent"):
        return [entry.type]
    event = entry.type == "ConferenceOrEvent" or body_name(entry.name).number
    return ["ConferenceOrEvent", "CorporateBody"] if event else ["CorporateBody", "ConferenceOrEvent"]


def _widening(wording: Queries, type: str, found: Hits) -> Iterator[GndSearch]:
    """A fuzzy search is costly, so the second is made only to rule out a false `no_match`."""
    if FORGIVEN.search(wording.first):
        yield GndSearch(wording.first, type, fuzzy=True)
    yield from (GndSearch(words, type, few=True) for words in wording.wider)
    unfound = not any(one.plausible for one in found.candidates)
    if unfound and wording.telling != wording.first and FORGIVEN.search(wording.telling):
        yield GndSearch(wording.telling, type, fuzzy=True, few=True)


class Numbered(NamedTuple):
    record: Record | None
    retrieved: str = ""
    status: Literal["no_match", "not_in_offline_data", "lookup_failed"] = "no_match"
    """Why there is no record, if there is none."""
    note: str = ""
    """The same in words. Or where the record is from, unless that is lobid."""


def source_of(retrieved: str, copy: str) -> str:
    return f"From {copy}." if copy else "" if retrieved else "From the offline data."


def by_number(number: str) -> Numbered:
    """A merged number gives its successor."""
    try:
        reply = gnd.read(number)
    except LookupFailed as failure:
        return Numbered(None, status="lookup_failed", note=str(failure))
    if reply.rows:
        return Numbered(
            Record.from_row(reply.rows[0]), reply.retrieved, note=source_of(reply.retrieved, reply.copy)
        )
    lacking = f"No record with the number {number} is in"
    if not reply.unknown:
        return Numbered(None, reply.retrieved, note=f"{lacking} {reply.copy or 'the GND'}.")
    if reply.failure and not reply.copy:
        return Numbered(None, status="lookup_failed", note=reply.failure)
    return Numbered(None, "", "not_in_offline_data", f"{lacking} {reply.copy or 'the offline data'}.")
