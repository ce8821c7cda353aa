"""The GND, the authority file of the German-speaking libraries, as lobid.org serves it."""

import re
from dataclasses import dataclass
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed
from workshop.records.matching import has_detail
from workshop.records.record import ALL_TYPES, GND_URI, Record
from workshop.records.words import in_german
from workshop.sources import arguments, etiquette, http, offline
from workshop.sources.lobid_rows import read_member
from workshop.sources.recordings import Call, Found, Reply, Row, filled, look_up, rows_in

HITS = 5
MORE = f"Only the first {HITS} hits are shown; there may be more."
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
    live: bool
    retrieved: str  # the day, such as 2026-10-15; empty for the offline data
    partial: bool = False  # from data that holds only some of the GND


def search(name: str, type: str = "Person", detail: str = "") -> dict[str, Any]:
    """The first five hits. A hit holds the words somewhere in its record: it need not bear the name.

    `detail` is a year or an occupation, and narrows the search.
    """
    words, type = _plain_words(name), arguments.one_of(type, ALL_TYPES, "type")
    query = f"{words} {_narrowing(detail)}" if detail else words
    reply = look_up(
        search_call(query, type), lambda: _suggest(query, type), lambda: _suggest_offline(words, type, detail)
    )
    return reply.as_result()


def _narrowing(detail: str) -> str:
    """The GND names occupations in German: `poet, 1819` gives `(1819 OR Dichter OR Dichterin OR …)`."""
    words = _plain_words(detail).replace(",", " ").split()
    known = [*re.findall(r"(?<!\d)\d{4}(?!\d)", detail), *in_german(detail)]
    return f"({' OR '.join(known or words)})"


def search_call(words: str, type: str, tool: str = "search_gnd") -> Call:
    """Letter case and commas mean nothing to lobid, so they do not make another call."""
    return Call(tool, "gnd", {"name": " ".join(words.lower().replace(",", " ").split()), "type": type})


def _plain_words(name: str) -> str:
    """The name without lobid's query syntax. In lower case, AND, OR and NOT are words like any other."""
    text = re.sub(r'[-+=&|><!(){}\[\]^"~*?:\\/–—]', " ", arguments.search_text(name, "name"))
    text = re.sub(r"\b(AND|OR|NOT)\b", lambda operator: operator[0].lower(), text)
    return " ".join(word for word in text.split() if any(character.isalnum() for character in word))


def _search(words: str, type: str, params: Row, patience: float | None = None) -> Any:
    address = f"{settings.service_url('gnd')}/search"
    params = filled(q=words, filter=type and f"type:{type}") | params
    return http.get(address, params, accept="application/json", patience=patience).json()


def _suggest(words: str, type: str) -> Found:
    return hits(_search(words, type, {"format": "json:suggest", "size": HITS}))


def hits(suggestions: list[Row]) -> Found:
    """lobid's suggestions, each with its bare number and without its picture."""
    rows = [
        filled(
            label=hit["label"], id=hit["id"], category=hit.get("category"), gnd=hit["id"].rpartition("/")[2]
        )
        for hit in rows_in(suggestions)[:HITS]
    ]
    return Found(rows, {"note": MORE} if len(rows) == HITS else {})


def _suggest_offline(words: str, type: str, detail: str) -> Found | None:
    with offline.extract() as store:
        found = [one for one in store.best(words, type) if not detail or has_detail(one, detail)]
    rows = [{"label": one.label, "id": GND_URI + one.gnd, "category": CATEGORIES[type]} for one in found]
    return hits(rows) if rows else None


def candidates(name: str, type: str = "Person", *, fuzzy: bool = False, few: bool = False) -> Candidates:
    """Full records, page after page. `fuzzy` forgives a typo. With `few`, over a page of hits gives none."""
    words, type = _plain_words(name), arguments.one_of(type, ALL_TYPES, "type")
    query, most = _forgiving(words) if fuzzy else words, PAGE if few else MOST_CANDIDATES
    call = search_call(query, type, "gnd_few_candidates" if few else "gnd_candidates")
    reply = look_up(call, lambda: _pages(call, query, most), lambda: _hits_offline(query, type, most))
    found = reply.found or Found([])
    total = found.details.get("total", len(found.results))
    records = () if few and total > most else tuple(map(Record.from_row, found.results))
    complete = bool(reply.retrieved) and len(records) >= total
    return Candidates(records, total, complete, not reply.fixture, reply.retrieved, not reply.retrieved)


def _hits_offline(query: str, type: str, most: int) -> Found | None:
    with offline.extract() as store:
        return _as_found(store.records(store.hits(query, type, most)))


def _forgiving(words: str) -> str:
    return re.sub(r"(?<![^\s,])([^\W\d_](?:'?[^\W\d_]){3,})(,|\s|$)", r"\1~ ", words).strip()


def first_page(name: str, type: str | None, fuzzy: bool) -> list[Record]:
    """A few full records that may bear the name, of one type or of any. The caller compares the names."""
    words = _plain_words(name)
    query = _forgiving(words) if fuzzy else words
    call = search_call(query, type or "", "gnd_first_page")
    reply = look_up(
        call, lambda: _pages(call, query, FIRST_PAGE), lambda: _hits_offline(query, type or "", PAGE)
    )
    return [Record.from_row(row) for row in reply.rows]


def _as_found(records: list[Record]) -> Found | None:
    return Found([one.as_row() for one in records]) if records else None


def _pages(call: Call, query: str, most: int) -> Found:
    if "~" in query and not call.mirror:
        etiquette.pace_costly_search()
    rows: dict[str, Row] = {}
    start, total = 0, 1
    while start < min(total, most):
        paging = {"format": "json", "size": min(PAGE, most), "from": start}
        page = _search(query, call.arguments["type"], paging, http.SLOW_SECONDS)
        total, members = int(page["totalItems"]), rows_in(page["member"])
        rows |= {member["gndIdentifier"]: read_member(member).as_row() for member in members}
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


def read(number: str) -> Reply:
    number = arguments.gnd_number(number)
    return look_up(
        Call("gnd_record", "gnd", {"gnd": number}),
        lambda: _fetch_record(number),
        lambda: _as_found([one for one in offline.everything() if one.gnd == number]),
    )


def _fetch_record(number: str) -> Found:
    response = http.get(f"{settings.service_url('gnd')}/{number}.json", accept="application/json")
    if response.status == 404 and not response.text.lstrip().startswith("<"):  # a web page is not lobid's
        return Found([])
    return Found([read_member(response.json()).as_row()])
