"""Finding the records that might have a name. The searches get wider until one finds such a record."""

from functools import lru_cache
from typing import NamedTuple

from workshop.errors import LookupFailed
from workshop.linking.matching.candidates import Candidate, as_a_body, compare
from workshop.linking.matching.entries import Entry
from workshop.records.bodies import body_name
from workshop.records.record import Record
from workshop.records.words import Fit
from workshop.sources import gnd
from workshop.sources.gnd.queries import queries
from workshop.sources.plumbing.lookups import Found

REMEMBERED = 5000


class GndQuery(NamedTuple):
    words: str
    type: str
    fuzzy: bool = False
    few: bool = False
    """True for a wide search, which is of use only if it finds few enough records to read them all."""


class Search:
    """Remembers the GND's replies, so that it is asked once for each name or number."""

    def __init__(self) -> None:
        self.replies: dict[GndQuery, gnd.Candidates | LookupFailed] = {}
        self.read = lru_cache(REMEMBERED)(_read)

    def ask(self, query: GndQuery) -> gnd.Candidates | LookupFailed:
        """The GND's reply, or the failure. The order of the words makes no difference."""
        key = query._replace(words=" ".join(sorted(query.words.casefold().split())))
        if len(self.replies) > REMEMBERED:
            self.replies.clear()
        if key not in self.replies:
            try:
                self.replies[key] = gnd.candidates(query.words, query.type, fuzzy=query.fuzzy, few=query.few)
            except LookupFailed as failure:
                self.replies[key] = failure
        return self.replies[key]


def _read(number: str) -> tuple[Record | None, Found]:
    reply = gnd.read(number)
    return Record.from_row(reply.rows[0]) if reply.rows else None, reply


class Hits:
    """What the searches for one entry have found. `type` is the one that is searched first."""

    def __init__(self, entry: Entry, type: str, search: Search) -> None:
        self.entry, self.type, self.search = entry, type, search
        self.candidates: list[Candidate] = []
        self.replies: list[gnd.Candidates] = []
        self.seen: set[str] = set()
        self.unread = ""
        """A sentence, if a search for the name itself had more hits than were read."""

    def add(self, query: GndQuery, details: list[str]) -> None:
        """Run a search. One that finds too much is repeated with each of the details."""
        reply = self.search.ask(query)
        if isinstance(reply, LookupFailed):
            if self.partial:  # what the offline data gave still stands
                return
            raise LookupFailed(str(reply))
        if reply.total or query.type == self.type:  # a complete copy of the persons need not have any bodies
            self.replies.append(reply)
        new = [compare(self.entry, record) for record in reply.records if record.gnd not in self.seen]
        self.seen.update(record.gnd for record in reply.records)
        self.candidates += [hit for hit in new if hit.same_type and (hit.fit or hit.comes_near)]
        if len(reply.records) < reply.total:
            if not (query.few or self.unread):
                self.unread = f"Only {len(reply.records)} of {reply.total} hits were read."
            for detail in details:
                self.add(query._replace(words=f"{query.words} {detail}", few=True), [])

    @property
    def best_fit(self) -> Fit:
        return max((hit.fit for hit in self.candidates if hit.possible), default=Fit.NONE)

    @property
    def enough(self) -> bool:
        """Whether no wider search is needed."""
        return self.best_fit == Fit.SURNAME or self.best_fit >= Fit.TYPO

    @property
    def partial(self) -> bool:
        """Whether a reply came from data that holds only some of the GND."""
        return any(reply.partial for reply in self.replies)

    @property
    def oldest(self) -> gnd.Candidates:
        """The oldest reply, of those with records if there are any. The offline data counts as the oldest."""
        return min(self.replies, key=lambda reply: (not reply.records, reply.retrieved))


def find_candidates(entry: Entry, search: Search) -> Hits:
    """Search for the name, and then more widely until a record has it. Raises LookupFailed."""
    type, *other_types = _types(entry)
    hits, wording = Hits(entry, type, search), queries(entry.name, entry.type)
    details = [*(str(abs(one.date.year)) for one in entry.years), *wording.details]
    hits.add(GndQuery(wording.first, type), details)
    if other_types and hits.best_fit < Fit.SAME:
        hits.add(GndQuery(wording.first, other_types[0]), details)
    if not hits.enough and (body := as_a_body(entry)) and body.words:
        hits.add(GndQuery(queries(body.name, body.type).first, body.type, few=True), [])
    wider = [GndQuery(words, type, few=True) for words in wording.wider]
    for query in [GndQuery(wording.first, type, fuzzy=True), *wider]:
        if not hits.enough:
            hits.add(query, details)
    # A fuzzy search is costly, so a second one is made only to rule out a false `no_match`.
    if wording.telling not in ("", wording.first) and all(one.ruled_out for one in hits.candidates):
        hits.add(GndQuery(wording.telling, type, fuzzy=True, few=True), details)
    return hits


def _types(entry: Entry) -> list[str]:
    """The types to search. Catalogues often disagree on what is a body and what a conference."""
    if entry.type not in ("CorporateBody", "ConferenceOrEvent"):
        return [entry.type]
    event = entry.type == "ConferenceOrEvent" or body_name(entry.name).number
    return ["ConferenceOrEvent", "CorporateBody"] if event else ["CorporateBody", "ConferenceOrEvent"]
