"""The GND, the authority file of the German-speaking libraries, as lobid.org or a local copy serves it."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed
from workshop.records.languages import in_german
from workshop.records.matching import fit_of
from workshop.records.record import ALL_TYPES, GND_URI, JsonDict, Record
from workshop.records.words import Fit, folded_words
from workshop.sources.gnd import queries
from workshop.sources.local.lobid_rows import member_row
from workshop.sources.local.store import Store, index_words
from workshop.sources.plumbing import etiquette, http, lookups
from workshop.sources.plumbing.lookups import Found, Lookup, look_up_gnd, rows_in, without_empty

HITS = 5
FIRST_PAGE = 20
PAGE = 100
MOST_CANDIDATES = 1000
MORE = f"Only the first {HITS} hits are shown; there may be more."
WITHOUT_DETAIL = "Nothing was found with the detail, so these are the hits for the name alone."
SIMILAR = "No hit has this name. Those under similar have it in another spelling, form or type."
SOURCE_KEYS = ("fixture", "source", "origin", "retrieved")
CATEGORIES = {
    "Person": "Individualisierte Person",
    "CorporateBody": "Körperschaft",
    "SubjectHeading": "Schlagwort",
    "PlaceOrGeographicName": "Geografikum",
    "Work": "Werk",
    "ConferenceOrEvent": "Konferenz oder Veranstaltung",
    "Family": "Familie",
}


def search(name: str, type: str = "Person", detail: str = "") -> dict[str, Any]:
    """The first five hits. A hit holds the words somewhere in its record: it need not have the name.

    `detail` is a year or an occupation, and narrows the search.
    """
    return _hits(name, type, detail, whole=False).as_result()


def search_with_similar(
    name: str, type: str = "Person", detail: str = "", whole: bool = False
) -> dict[str, Any]:
    """The hits. If none of them has the name, `similar` holds what a wider search finds.

    With `whole`, the rows are whole records, and only those that have the name.
    """
    found = _hits(name, type, detail, whole)
    result = found.as_result()
    if whole:
        hits = list(map(Record.from_row, found.rows))
        result["results"] = [record.as_row() for record in _with_name(name, hits)]
        if not result["results"]:
            result["outcome"] = "not_in_offline_data" if found.partial else "nothing_found"
        result |= without_empty(more=result.pop("total", 0) > len(hits))
    else:
        hits = [Record(type=type, name=row["label"].partition(" | ")[0]) for row in found.rows]
        result |= without_empty(more=len(hits) >= HITS)
    if (detail and hits) or any(fit_of(name, hit) > Fit.LOOSE for hit in hits):
        return result
    with suppress(LookupFailed):  # the first search still stands
        result |= _similar(name, type, whole)
    return result


def _hits(name: str, type: str, detail: str, whole: bool) -> Found:
    """Five labels, or a page of whole records. If the detail finds nothing, the name alone is searched."""
    words, type = _plain_words(name), lookups.one_of(type, ALL_TYPES, "type")
    any_of = _detail_words(detail) if detail else []
    query = f"{words} ({' OR '.join(any_of)})" if detail else words

    def in_store(store: Store) -> Found:
        rows = store.best(words, type, index_words(" ".join(any_of)))
        if not rows and not detail:  # the name may be a number
            rows = [one.as_row() for one in store.with_identifier("gnd", words) if one.type == type]
        if whole:
            return Found(rows[:FIRST_PAGE], without_empty(total=len(rows)))
        return Found([_as_hit(Record.from_row(row)) for row in rows[:HITS]])

    if whole:
        found = _whole_records("gnd_whole_hits", query, type, FIRST_PAGE, in_store)
    else:
        found = look_up_gnd(_lookup("search_gnd", query, type), lambda: _ask_for_hits(query, type), in_store)
        if len(found.rows) >= HITS:
            found = replace(found, rows=found.rows[:HITS], details={"note": MORE} | found.details)
    if found.rows or not detail:
        return found
    found = _hits(name, type, "", whole)
    note = f"{WITHOUT_DETAIL} {found.details.get('note', '')}".strip()
    return replace(found, details=found.details | {"note": note}) if found.rows else found


def _plain_words(name: str) -> str:
    """The name without lobid's query syntax. In lower case, AND, OR and NOT are words like any other."""
    text = re.sub(r'[-+=&|><!(){}\[\]^"~*?:\\/–—]', " ", lookups.search_text(name, "name"))
    text = re.sub(r"\b(AND|OR|NOT)\b", lambda operator: operator[0].lower(), text)
    return " ".join(word for word in text.split() if any(character.isalnum() for character in word))


def _detail_words(detail: str) -> list[str]:
    """The words to search for a detail, in German: `poet, 1819` gives 1819, Dichter, Dichterin and so on."""
    words = _plain_words(detail).replace(",", " ").split()
    return [*re.findall(r"(?<!\d)\d{4}(?!\d)", detail), *in_german(detail)] or words


def _lookup(tool: str, query: str, type: str) -> Lookup:
    """The look-up for a search. lobid ignores letter case and commas, so they are left out."""
    return Lookup(tool, "gnd", {"name": " ".join(query.lower().replace(",", " ").split()), "type": type})


def _ask_lobid(query: str, type: str, params: JsonDict, patience: float | None = None) -> Any:
    params = without_empty(q=query, filter=type and f"type:{type}") | params
    return http.get(f"{settings.service_url('gnd')}/search", params, patience=patience).json()


def _ask_for_hits(query: str, type: str) -> Found:
    """lobid's hits, each with its bare number and without its picture."""
    rows = []
    for hit in rows_in(_ask_lobid(query, type, {"format": "json:suggest", "size": HITS})):
        number = hit["id"].rpartition("/")[2]
        rows.append(without_empty(label=hit["label"], id=hit["id"], category=hit.get("category"), gnd=number))
    return Found(rows)


def _as_hit(hit: Record) -> JsonDict:
    """A record as lobid lists it among the hits of a search."""
    return without_empty(
        label=hit.label, id=GND_URI + hit.gnd, category=CATEGORIES.get(hit.type), gnd=hit.gnd
    )


def _similar(name: str, type: str, whole: bool) -> JsonDict:
    """What to add to a result: the records with the name when slips are forgiven, or of another type."""
    for searched_type, fuzzy in dict.fromkeys([(type, True), ("", False), ("Person", True)]):
        found = first_page(queries.queries(name, searched_type).first, searched_type, fuzzy)
        if records := _with_name(name, list(map(Record.from_row, found.rows)))[:HITS]:
            rows = [record.as_row() if whole else _as_similar(name, record) for record in records]
            source = {key: value for key, value in found.as_result().items() if key in SOURCE_KEYS}
            return {"similar": rows, "note": SIMILAR} | source
    return {}


def _with_name(name: str, hits: list[Record]) -> list[Record]:
    """The hits that have the name, the best first. Last come Kanton Bern for Bern, and a linked pen name."""

    def fit(record: Record) -> Fit:
        aliases = [*record.leads_to("pseudonyms"), *record.leads_to("real_identity")]
        is_alias = any(fit_of(name, replace(alias, type="Person")) > Fit.LOOSE for alias in aliases)
        is_part = record.type != "Person" and set(folded_words(name)) <= set(folded_words(record.name))
        return fit_of(name, record) or (Fit.LOOSE if is_alias or is_part else Fit.NONE)

    fits = {record: fit(record) for record in hits}
    return sorted(filter(fits.get, fits), key=lambda record: -fits[record])


def _as_similar(name: str, record: Record) -> JsonDict:
    """A short row, with the variants that fit the name."""
    variants = [one for one in record.names[1:] if fit_of(name, Record(type=record.type, name=one))]
    return without_empty(label=record.label, type=record.type, gnd=record.gnd, variants=variants[:HITS])


@dataclass(frozen=True)
class Candidates:
    """The whole records that a name finds."""

    records: tuple[Record, ...]
    total: int
    complete: bool  # whether the GND has no others. Never true of the offline data
    live: bool  # or from a complete copy
    retrieved: str  # the day, such as 2026-10-15; empty for the offline data
    partial: bool = False  # from data that holds only some of the GND
    copy: str = ""  # the local copy, in words, if that answered


def candidates(name: str, type: str = "Person", *, fuzzy: bool = False, few: bool = False) -> Candidates:
    """All the whole records that a name finds. `fuzzy` forgives a typo. With `few`, over 100 give none."""
    query, type = _query(name, fuzzy), lookups.one_of(type, ALL_TYPES, "type")
    tool, most = ("gnd_few_candidates", PAGE) if few else ("gnd_candidates", MOST_CANDIDATES)

    def in_store(store: Store) -> Found:
        ids = store.hits(query, type, most + 1 if few else -1)
        return Found([] if few and len(ids) > most else store.rows(ids[:most]), without_empty(total=len(ids)))

    found = _whole_records(tool, query, type, most, in_store)
    total = found.details.get("total", len(found.rows))
    records = () if few and total > most else tuple(map(Record.from_row, found.rows))
    complete = not found.partial and len(records) >= total
    live = not found.partial and found.origin != "recorded"
    return Candidates(records, total, complete, live, found.retrieved, found.partial, found.copy)


def first_page(name: str, type: str, fuzzy: bool) -> Found:
    """A few whole records that may have the name. With an empty `type`, they are of any."""
    query = _query(name, fuzzy)
    return _whole_records(
        "gnd_first_page", query, type, FIRST_PAGE, lambda store: Found(store.first_page(query, type))
    )


def _query(name: str, fuzzy: bool) -> str:
    """The words to search for. In a fuzzy search, those of four letters or more get a ~."""
    words = _plain_words(name)
    long_word = r"(?<![^\s,])([^\W\d_](?:'?[^\W\d_]){3,})(,|\s|$)"
    return re.sub(long_word, r"\1~ ", words).strip() if fuzzy else words


def _whole_records(tool: str, query: str, type: str, most: int, in_store: Callable[[Store], Found]) -> Found:
    lookup = _lookup(tool, query, type)

    def live() -> Found:
        if "~" in query and not lookup.mirror:
            etiquette.pace_costly_search()
        rows: dict[str, JsonDict] = {}
        start, total = 0, 1
        while start < min(total, most):
            paging = {"format": "json", "size": min(PAGE, most), "from": start}
            page = _ask_lobid(query, type, paging, http.SLOW_SECONDS)
            total, members = int(page["totalItems"]), rows_in(page["member"])
            if not members:
                break
            rows |= {member["gndIdentifier"]: member_row(member) for member in members}
            start += len(members)
        return Found(list(rows.values()), {"total": total})

    return look_up_gnd(lookup, live, in_store)


def record(number: str) -> Record | None:
    """The record with this number, or None. A merged number gives its successor."""
    found = read(number)
    if found.unknown and found.failure:
        raise LookupFailed(found.failure)
    return Record.from_row(found.rows[0]) if found.rows else None


def read(number: str) -> Found:
    """The record with this number as a row, and where it came from."""
    number = lookups.gnd_number(number)

    def live() -> Found:
        response = http.get(f"{settings.service_url('gnd')}/{number}.json")
        if response.status == 404 and not response.text.lstrip().startswith("<"):  # a web page is not lobid's
            return Found([])
        return Found([member_row(response.json())])

    def in_store(store: Store) -> Found:
        return Found([one.as_row() for one in store.with_identifier("gnd", number)])

    return look_up_gnd(Lookup("gnd_record", "gnd", {"gnd": number}), live, in_store)
