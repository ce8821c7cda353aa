"""The GND, the authority file of the German-speaking libraries, as lobid.org or a local copy serves it."""

import re
from dataclasses import dataclass, replace
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed
from workshop.records.languages import in_german
from workshop.records.record import ALL_TYPES, GND_URI, Record, Row
from workshop.sources.local import gnd_copy, text_index
from workshop.sources.local.lobid_rows import member_row
from workshop.sources.local.store import Store, as_found
from workshop.sources.plumbing import etiquette, http, lookups
from workshop.sources.plumbing.lookups import Found, Lookup, LookupResult, filled, rows_in

HITS = 5
MORE = f"Only the first {HITS} hits are shown; there may be more."
WITHOUT_DETAIL = "Nothing was found with the detail, so these are the hits for the name alone."
PAGE = 100
FIRST_PAGE = 20
MOST_CANDIDATES = 1000
CATEGORIES = {
    "Person": "Individualisierte Person",
    "CorporateBody": "Körperschaft",
    "SubjectHeading": "Schlagwort",
    "PlaceOrGeographicName": "Geografikum",
    "Work": "Werk",
    "ConferenceOrEvent": "Konferenz oder Veranstaltung",
    "Family": "Familie",
}


@dataclass(frozen=True)
class Candidates:
    """The records that a name finds. The offline data is an extract, so its list is never `complete`."""

    records: tuple[Record, ...]
    total: int
    complete: bool
    live: bool  # or from a complete copy
    retrieved: str  # the day, such as 2026-10-15; empty for the offline data
    partial: bool = False  # from data that holds only some of the GND
    copy: str = ""  # the local copy, in words, if that answered


def search(name: str, type: str = "Person", detail: str = "") -> dict[str, Any]:
    """The first five hits. A hit holds the words somewhere in its record: it need not have the name.

    `detail` is a year or an occupation, and narrows the search.
    """
    return hits(name, type, detail).as_result()


def hits(name: str, type: str, detail: str = "", whole: bool = False) -> LookupResult:
    """Five labels or, with `whole`, a page of whole records. A detail that finds nothing is left out."""
    words, type = _plain_words(name), lookups.one_of(type, ALL_TYPES, "type")
    query = f"{words} {_narrowing(detail)}" if detail else words
    lookup = _search_for(query, type, "gnd_whole_hits" if whole else "search_gnd")

    def live() -> Found:
        if whole:
            return _pages(lookup, query, FIRST_PAGE)
        return _labels(_search(query, type, {"format": "json:suggest", "size": HITS}))

    def local(store: Store) -> Found | None:
        rows = _hits_locally(store, words, type, detail)
        if rows and whole:
            return Found(rows[:FIRST_PAGE], {"total": len(rows)})
        return _labels([_suggestion(Record.from_row(row)) for row in rows[:HITS]]) if rows else None

    reply = gnd_copy.look_up(lookup, live, local)
    if detail and not reply.rows:
        return hits(name, type, whole=whole).noting(WITHOUT_DETAIL)
    return reply if whole or len(reply.rows) <= HITS else replace(reply, found=_labels(reply.rows))


def _narrowing(detail: str) -> str:
    """The GND names occupations in German: `poet, 1819` gives `(1819 OR Dichter OR Dichterin OR …)`."""
    return f"({' OR '.join(_detail_words(detail))})"


def _detail_words(detail: str) -> list[str]:
    words = _plain_words(detail).replace(",", " ").split()
    return [*re.findall(r"(?<!\d)\d{4}(?!\d)", detail), *in_german(detail)] or words


def _search_for(words: str, type: str, tool: str = "search_gnd") -> Lookup:
    """Letter case and commas mean nothing to lobid, so they do not make another look-up."""
    return Lookup(tool, "gnd", {"name": " ".join(words.lower().replace(",", " ").split()), "type": type})


def _plain_words(name: str) -> str:
    """The name without lobid's query syntax. In lower case, AND, OR and NOT are words like any other."""
    text = re.sub(r'[-+=&|><!(){}\[\]^"~*?:\\/–—]', " ", lookups.search_text(name, "name"))
    text = re.sub(r"\b(AND|OR|NOT)\b", lambda operator: operator[0].lower(), text)
    return " ".join(word for word in text.split() if any(character.isalnum() for character in word))


def _search(words: str, type: str, params: Row, patience: float | None = None) -> Any:
    address = f"{settings.service_url('gnd')}/search"
    params = filled(q=words, filter=type and f"type:{type}") | params
    return http.get(address, params, patience=patience).json()


def _suggestion(record: Record) -> Row:
    """A record as lobid lists it among the hits of a search."""
    return {"label": record.label, "id": GND_URI + record.gnd, "category": CATEGORIES.get(record.type)}


def _labels(suggestions: list[Row]) -> Found:
    """lobid's suggestions, each with its bare number and without its picture."""
    rows = [
        filled(
            label=hit["label"], id=hit["id"], category=hit.get("category"), gnd=hit["id"].rpartition("/")[2]
        )
        for hit in rows_in(suggestions)[:HITS]
    ]
    return Found(rows, {"note": MORE} if len(rows) == HITS else {})


def _hits_locally(store: Store, words: str, type: str, detail: str) -> list[Row]:
    if detail:
        return store.best(words, type, text_index.words(" ".join(_detail_words(detail))))
    return store.best(words, type) or [
        one.as_row() for one in store.holding("gnd", words) if one.type == type
    ]


def candidates(name: str, type: str = "Person", *, fuzzy: bool = False, few: bool = False) -> Candidates:
    """Full records, page after page. `fuzzy` forgives a typo. With `few`, over a page of hits gives none."""
    words, type = _plain_words(name), lookups.one_of(type, ALL_TYPES, "type")
    query, most = _forgiving(words) if fuzzy else words, PAGE if few else MOST_CANDIDATES
    lookup = _search_for(query, type, "gnd_few_candidates" if few else "gnd_candidates")
    reply = gnd_copy.look_up(
        lookup, lambda: _pages(lookup, query, most), lambda store: _hits_in(store, query, type, few)
    )
    total = (reply.found or Found([])).details.get("total", len(reply.rows))
    records = () if few and total > most else tuple(map(Record.from_row, reply.rows))
    live = not reply.fixture or bool(reply.copy and not reply.partial)
    complete = not reply.partial and len(records) >= total
    return Candidates(records, total, complete, live, reply.retrieved, reply.partial, reply.copy)


def _hits_in(store: Store, query: str, type: str, few: bool) -> Found | None:
    """With `few`, hits beyond a page are not counted."""
    ids = store.hits(query, type, PAGE + 1 if few else -1)
    rows = [] if few and len(ids) > PAGE else store.rows(ids[:MOST_CANDIDATES])
    return Found(rows, {"total": len(ids)}) if ids else None


def _forgiving(words: str) -> str:
    return re.sub(r"(?<![^\s,])([^\W\d_](?:'?[^\W\d_]){3,})(,|\s|$)", r"\1~ ", words).strip()


def first_page(name: str, type: str, fuzzy: bool) -> LookupResult:
    """A few whole records that may have the name, of one type or, without one, of any."""
    words = _plain_words(name)
    query = _forgiving(words) if fuzzy else words
    lookup = _search_for(query, type, "gnd_first_page")
    return gnd_copy.look_up(
        lookup,
        lambda: _pages(lookup, query, FIRST_PAGE),
        lambda store: Found(rows) if (rows := store.closest(query, type)) else None,
    )


def _pages(lookup: Lookup, query: str, most: int) -> Found:
    if "~" in query and not lookup.mirror:
        etiquette.pace_costly_search()
    rows: dict[str, Row] = {}
    start, total = 0, 1
    while start < min(total, most):
        paging = {"format": "json", "size": min(PAGE, most), "from": start}
        page = _search(query, lookup.arguments["type"], paging, http.SLOW_SECONDS)
        total, members = int(page["totalItems"]), rows_in(page["member"])
        rows |= {member["gndIdentifier"]: member_row(member) for member in members}
        if not members:
            break
        start += len(members)
    return Found(list(rows.values()), {"total": total})


def record(number: str) -> Record | None:
    """None if the GND, or offline the extract, has no such record. A merged number gives its successor."""
    reply = read(number)
    if reply.found is None and reply.failure:
        raise LookupFailed(reply.failure)
    return Record.from_row(reply.rows[0]) if reply.rows else None


def read(number: str) -> LookupResult:
    number = lookups.gnd_number(number)
    return gnd_copy.look_up(
        Lookup("gnd_record", "gnd", {"gnd": number}),
        lambda: _fetch_record(number),
        lambda store: as_found(store.holding("gnd", number)),
    )


def _fetch_record(number: str) -> Found:
    response = http.get(f"{settings.service_url('gnd')}/{number}.json")
    if response.status == 404 and not response.text.lstrip().startswith("<"):  # a web page is not lobid's
        return Found([])
    return Found([member_row(response.json())])
