"""Finding the records that might bear a name. The searches get wider until one finds a bearer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from workshop import settings
from workshop.errors import LookupFailed
from workshop.linking.entries import Entry
from workshop.linking.ranking import Candidate, candidates_among
from workshop.records.bodies import other_name
from workshop.records.names import Fit
from workshop.sources import gnd
from workshop.sources.gnd import Candidates
from workshop.sources.queries import Queries, queries

REMEMBERED = 5000
FORGIVEN = re.compile(r"[^\W\d]{4}")
EVENT = re.compile(
    r"(?i)[ck]on[fg]|[ck]ollo|sympos|tagung|ausstellung|exhibition|exposition|festival|convegno|workshop|seminar"
)


def online() -> bool:
    return not (settings.offline() or settings.pinned())


class Query(NamedTuple):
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
        self.candidates += candidates_among(self.entry, new)
        self.replies.append(reply)

    @property
    def best_fit(self) -> Fit:
        return max((one.fit for one in self.candidates if one.possible), default=Fit.NONE)

    @property
    def settled(self) -> bool:
        """Whether wider searches can be spared."""
        return self.best_fit > Fit.LOOSE or any(
            one.possible and one.fit == Fit.SURNAME for one in self.candidates
        )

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
        self.replies: dict[Query, Candidates | LookupFailed] = {}

    def hits(self, entry: Entry) -> Hits:
        """Raises LookupFailed."""
        type, *others = _types(entry)
        found, wording = Hits(entry, type), queries(entry.name, entry.type)
        details = [*dict.fromkeys(str(abs(date.year)) for date in entry.years), *wording.details]
        self._search(found, Query(wording.first, type), details)
        for other in others if found.best_fit < Fit.SAME else ():
            self._search(found, Query(wording.first, other), details)
        for query in _widening(wording, type, found):
            if found.settled:
                break
            self._search(found, query, details)
        return found

    def _search(self, found: Hits, query: Query, details: list[str]) -> None:
        """A search that finds too much is repeated with each detail."""
        reply = self._add(found, query)
        if reply and len(reply.records) < reply.total:
            found.cut_short = found.cut_short or (None if query.few else reply)
            for detail in details:
                self._add(found, query._replace(words=f"{query.words} {detail}", few=True))

    def _add(self, found: Hits, query: Query) -> Candidates | None:
        reply = self._ask(query)
        if isinstance(reply, LookupFailed):
            if found.partial:  # what the offline data gave still stands
                return None
            raise LookupFailed(str(reply))
        if reply.total or query.type == found.type or not reply.copy:
            found.add(reply)  # a complete copy of the bodies need not have any conferences
        return reply

    def _ask(self, query: Query) -> Candidates | LookupFailed:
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
    title = other_name(entry.name)
    event = entry.type == "ConferenceOrEvent" or title.number or EVENT.search(entry.name)
    return ["ConferenceOrEvent", "CorporateBody"] if event else ["CorporateBody", "ConferenceOrEvent"]


def _widening(wording: Queries, type: str, found: Hits) -> Iterator[Query]:
    """A fuzzy search is costly, so the second is made only to rule out a false `no_match`."""
    if FORGIVEN.search(wording.first):
        yield Query(wording.first, type, fuzzy=True)
    yield from (Query(words, type, few=True) for words in wording.wider)
    unfound = not any(one.plausible for one in found.candidates)
    if unfound and wording.telling != wording.first and FORGIVEN.search(wording.telling):
        yield Query(wording.telling, type, fuzzy=True, few=True)
