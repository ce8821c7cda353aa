"""The GND, the authority file of the German-speaking libraries, as lobid.org serves it."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed
from workshop.records.record import GND_URI, TYPES, Record, year
from workshop.sources import arguments, etiquette, http, offline
from workshop.sources.recordings import Call, Found, Row, filled, look_up, rows_in

HITS = 5
MORE = f"Only the first {HITS} hits are shown; there may be more."
PAGE = 100
MOST_CANDIDATES = 1000
CATEGORIES = {
    "Person": "Individualisierte Person",
    "CorporateBody": "Körperschaft",
    "SubjectHeading": "Schlagwort",
    "PlaceOrGeographicName": "Geografikum",
    "Work": "Werk",
}


@dataclass(frozen=True)
class Candidates:
    """The records that a name finds. The offline data is an extract, so its list is never `complete`."""

    records: tuple[Record, ...]
    total: int
    complete: bool
    live: bool
    retrieved: str  # the day, such as 2026-10-15; empty for the offline data


def search(name: str, type: str = "Person") -> dict[str, Any]:
    """The first five hits. A hit holds the words somewhere in its record: it need not bear the name."""
    words, type = _plain_words(name), arguments.one_of(type, TYPES, "type")
    reply = look_up(
        search_call(words, type), lambda: _suggest(words, type), lambda: _suggest_offline(words, type)
    )
    return reply.as_result()


def search_call(words: str, type: str, tool: str = "search_gnd") -> Call:
    """Letter case and commas mean nothing to lobid, so they do not make another call."""
    return Call(tool, "gnd", {"name": " ".join(words.lower().replace(",", " ").split()), "type": type})


def _plain_words(name: str) -> str:
    """The name without lobid's query syntax. In lower case, AND, OR and NOT are words like any other."""
    text = re.sub(r'[-+=&|><!(){}\[\]^"~*?:\\/–—]', " ", arguments.search_text(name, "name"))
    text = re.sub(r"\b(AND|OR|NOT)\b", lambda operator: operator[0].lower(), text)
    return " ".join(word for word in text.split() if any(character.isalnum() for character in word))


def _search(words: str, type: str, params: Row, patience: float | None = None) -> Any:
    address, params = f"{settings.service_url('gnd')}/search", {"q": words, "filter": f"type:{type}"} | params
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


def _suggest_offline(words: str, type: str) -> Found | None:
    found = offline.search_records(words, type)
    rows = [{"label": one.label, "id": GND_URI + one.gnd, "category": CATEGORIES[type]} for one in found]
    return hits(rows) if rows else None


def candidates(name: str, type: str = "Person", *, fuzzy: bool = False) -> Candidates:
    """Full records, page after page. `fuzzy` lets the service forgive a typo; the offline data does not."""
    words, type = _plain_words(name), arguments.one_of(type, TYPES, "type")
    query = re.sub(r"(?<![^\s,])([^\W\d_]{4,})(,|\s|$)", r"\1~ ", words).strip() if fuzzy else words
    call = search_call(query, type, "gnd_candidates")
    reply = look_up(call, lambda: _pages(call, query), lambda: _as_found(offline.search_records(words, type)))
    found = reply.found or Found([])
    records = tuple(Record.from_row(row) for row in found.results)
    total = found.details.get("total", len(records))
    complete = bool(reply.retrieved) and len(records) >= total
    return Candidates(records, total, complete, not reply.fixture, reply.retrieved)


def _as_found(records: list[Record]) -> Found | None:
    return Found([filled(**asdict(one)) for one in records]) if records else None


def _pages(call: Call, query: str) -> Found:
    if "~" in query and not call.mirror:
        etiquette.pace_costly_search()
    rows: dict[str, Row] = {}
    start, total = 0, 1
    while start < min(total, MOST_CANDIDATES):
        paging = {"format": "json", "size": PAGE, "from": start}
        page = _search(query, call.arguments["type"], paging, http.SLOW_SECONDS)
        total, members = int(page["totalItems"]), rows_in(page["member"])
        rows |= {member["gndIdentifier"]: _row(member) for member in members}
        if not members:
            break
        start += len(members)
    return Found(list(rows.values()), {"total": total})


def record(number: str) -> Record | None:
    """None if the GND, or offline the extract, has no such record. A merged number gives its successor."""
    number = arguments.gnd_number(number)
    reply = look_up(
        Call("gnd_record", "gnd", {"gnd": number}),
        lambda: _fetch_record(number),
        lambda: _as_found([one for type in TYPES for one in offline.records(type) if one.gnd == number]),
    )
    if reply.found is None and reply.failure:
        raise LookupFailed(reply.failure)
    return Record.from_row(reply.found.results[0]) if reply.found and reply.found.results else None


def _fetch_record(number: str) -> Found:
    response = http.get(f"{settings.service_url('gnd')}/{number}.json", accept="application/json")
    if response.status == 404 and not response.text.lstrip().startswith("<"):  # a web page is not lobid's
        return Found([])
    return Found([_row(response.json())])


def _row(member: Row) -> Row:
    """The fields of a Record, from lobid's JSON-LD."""
    links = [link["id"] for link in member.get("sameAs", [])]
    types = member.get("type") or ["AuthorityResource"]
    return {"gnd": member["gndIdentifier"], "name": member["preferredName"]} | filled(
        type=next((type for type in TYPES if type in types), types[0]),
        variants=member.get("variantName"),
        birth=_date(member.get("dateOfBirth", [])),
        death=_date(member.get("dateOfDeath", [])),
        occupations=_labels(member, "professionOrOccupation"),
        author="; ".join(_labels(member, "firstAuthor")),
        wikidata=_only(r"wikidata\.org/(?:entity|wiki)/(Q\d+)", links),
        hls=_only(r"hls-dhs-dss\.ch/(?:\w\w/)?articles/(\d{6})", links),
    )


def _date(dates: list[str]) -> str:
    """A record may give the year and the day side by side. Years that disagree settle nothing."""
    exact = [date for date in dates if "X" not in year(date)] or dates
    return max(exact, key=len) if len(set(map(year, exact))) == 1 else ""


def _labels(member: Row, field: str) -> list[str]:
    return [link["label"] for link in member.get(field, []) if "label" in link]


def _only(pattern: str, links: list[str]) -> str:
    """The identifier that the links give, unless they give several."""
    found = set(re.findall(pattern, " ".join(links)))
    return found.pop() if len(found) == 1 else ""
