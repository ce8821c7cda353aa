"""Wikidata: finding an item by its label, and going from a GND number to other authorities' identifiers."""

import re
from collections.abc import Iterable
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed, Rejected, ToolError
from workshop.records.record import JsonDict, Record, forename_first, year
from workshop.sources import sparql
from workshop.sources.local import offline
from workshop.sources.local.offline import in_language
from workshop.sources.local.store import Store, extract
from workshop.sources.plumbing import http, lookups
from workshop.sources.plumbing.lookups import Found, Lookup, look_up, look_up_gnd, rows_in, without_empty
from workshop.sources.wikidata import items
from workshop.sources.wikidata.items import PROPERTIES

HITS = 5
BATCH = 50
# These error codes are about the service's state. Any other is about our request.
SERVICE_FAULT = "maxlag|ratelimited|readonly|internal_api_error|cirrussearch-(backend|too-busy)|search-error"


def language(code: object) -> str:
    """The language code, tidied. Anything else raises ToolError: it goes into Wikipedia's host name."""
    tidy = code.strip().lower().replace("_", "-") if isinstance(code, str) else ""
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]{2,9}){0,2}|simple", tidy):
        raise ToolError(f"lang is {code!r:.60}. It must be a language code such as en, de or fr.")
    return tidy


def ask_api(address: str, **params: str | int) -> Any:
    """A reply of the API that Wikidata and Wikipedia share. It reports its errors under status 200."""
    response = http.get(address, params | {"format": "json"})
    reply = response.json()
    if error := reply.get("error"):
        kind = LookupFailed if re.match(SERVICE_FAULT, error["code"]) else Rejected
        raise kind(f"{response.host} reported an error ({error['code']:.60}): {error.get('info', ''):.300}")
    return reply


def ask_search(label: str, lang: str, limit: int) -> Any:
    """The reply of Wikidata's search, as it comes."""
    address = settings.service_url("wikidata_api")
    return ask_api(address, action="wbsearchentities", limit=limit, search=label, language=lang, uselang=lang)


def search(label: str, lang: str = "en") -> dict[str, Any]:
    """The first five items whose label or alias begins with the text."""
    label, lang = lookups.search_text(label, "label"), language(lang)

    def live() -> Found:
        reply = ask_search(label, lang, HITS)
        return _first_hits(list(map(_hit_row, rows_in(reply["search"]))), more="search-continue" in reply)

    def in_offline_data() -> Found:
        rows = []
        for item in offline.search_items(label):
            name, description = in_language(item.labels, lang), in_language(item.descriptions, lang)
            rows.append(without_empty(id=item.id, label=name, description=description))
        return _first_hits(rows)

    lookup = Lookup("wikidata_lookup", "wikidata_api", {"label": label.lower(), "lang": lang})
    return look_up(lookup, live, in_offline_data).as_result()


def _hit_row(hit: JsonDict) -> JsonDict:
    shown = {field: term["value"] for field, term in (hit.get("display") or {}).items()}
    shown |= without_empty(**hit)
    label = shown.get("label") or hit.get("match", {}).get("text")
    return without_empty(id=hit["id"], label=label, description=shown.get("description"))


def _first_hits(rows: list[JsonDict], more: bool = False) -> Found:
    note = f"Only the first {len(rows[:HITS])} hits are shown; there are more."
    return Found(rows[:HITS], {"note": note} if rows and (more or len(rows) > HITS) else {})


def linked_ids(gnd: str) -> dict[str, Any]:
    """One row for each item that carries this GND number. Several values of one field are joined by `; `."""
    return _links([lookups.gnd_number(gnd)]).as_result()


def linked_ids_of(gnds: Iterable[str]) -> dict[str, JsonDict]:
    """The rows by bare GND number, fifty to a request. Whatever is not one clear value is left out."""
    numbers, rows = sorted(set(map(lookups.gnd_number, gnds))), []
    for start in range(0, len(numbers), BATCH):
        batch = numbers[start : start + BATCH]
        found = _links(batch)
        if found.failure and found.partial and len(found.rows) < len(batch):
            raise LookupFailed(found.failure)  # or the missing numbers would seem to have no links
        rows += found.rows
    return {gnd: _single_values(own[0]) for gnd, own in items.grouped(rows, "gnd").items() if len(own) == 1}


def _single_values(row: JsonDict) -> JsonDict:
    return {field: value for field, value in row.items() if field == "label" or "; " not in value}


def _links(numbers: list[str]) -> Found:
    def in_store(store: Store) -> Found:
        return _links_in(one for number in numbers for one in store.with_identifier("gnd", number))

    def in_offline_data() -> Found:
        known = {one.gnd: [one] for one in offline.item_records() if one.gnd in numbers}
        with extract() as store:  # a number without an item may still have a GND record
            each = [known.get(number) or store.with_identifier("gnd", number) for number in numbers]
        return _links_in(one for records in each for one in records)

    lookup = Lookup("linked_ids", "wikidata", {"gnd": " ".join(numbers)})
    return look_up_gnd(lookup, lambda: _ask_for_links(numbers), in_store, in_offline_data)


def _links_in(records: Iterable[Record]) -> Found:
    """A row for each record that has another authority's identifier."""
    rows = []
    for one in dict.fromkeys(records):
        if len(one.identifiers) > 1:
            label = forename_first(one.name) if one.type == "Person" else one.name
            links = without_empty(gnd=one.gnd, wikidata=one.wikidata, hls=one.hls, viaf=one.viaf, bnf=one.bnf)
            rows.append(without_empty(label=label, **links, birth=year(one.birth), death=year(one.death)))
    return Found(rows)


def _ask_for_links(numbers: list[str]) -> Found:
    values = " ".join(f'"{number}"' for number in numbers)
    query = items.query(f"VALUES ?gnd {{ {values} }}", "?item wdt:P227 ?gnd .")
    by_number = items.grouped(sparql.ask("wikidata", query, quick=len(numbers) == 1), "gnd")
    rows = []
    for gnd in numbers:
        for item, its_rows in sorted(items.grouped(by_number.get(gnd, []), "item").items()):
            links = {kind: "; ".join(items.values(its_rows, kind)) for kind in ("hls", "viaf", "bnf")}
            for end in ("birth", "death"):
                links[end] = "; ".join(sorted(set(map(year, items.dates(its_rows, end)))))
            rows.append(without_empty(label=items.label(its_rows), gnd=gnd, wikidata=item, **links))
    return Found(rows, without_empty(note=_note_on_links(rows)))


def _note_on_links(rows: list[JsonDict]) -> str:
    if not rows:
        return "No Wikidata item carries this GND number."
    if len({row["gnd"] for row in rows}) < len(rows):
        return "Several Wikidata items carry this GND number; a person must choose."
    if any(_single_values(row) != row for row in rows):
        return "Wikidata has several values for one field; all are shown."
    return ""


def with_identifier(value: str, kinds: list[str]) -> Found:
    """The records of the items that have this identifier, as any of these kinds."""

    def in_store(store: Store) -> Found:
        return Found([one.as_row() for kind in kinds for one in store.with_identifier(kind, value)])

    def in_offline_data() -> Found:
        records = offline.item_records()
        return Found([one.as_row() for one in records if any(value in one.values(kind) for kind in kinds)])

    lookup = Lookup("wikidata_item", "wikidata", {"identifier": value, "kinds": " ".join(kinds)})
    return look_up_gnd(lookup, lambda: _ask_for_items(value, kinds), in_store, in_offline_data)


def _ask_for_items(value: str, kinds: list[str]) -> Found:
    ways = [f'?item wdt:{PROPERTIES[kind]} "{value}"' for kind in kinds if kind in PROPERTIES]
    if "wikidata" in kinds:  # of a merged item, only the way to its successor is left
        ways += [f"VALUES ?item {{ wd:{value} }}", f"wd:{value} owl:sameAs ?item"]
    author = items.label_pattern("author", "authorLabel")
    query = items.query(
        " UNION ".join(f"{{ {way} }}" for way in ways),
        items.date_pattern("item", "published"),
        f"OPTIONAL {{ ?item wdt:P50 ?author OPTIONAL {{ ?author wdt:P227 ?authorGnd }} {author} }}",
    )
    records = items.records(sparql.ask("wikidata", query, quick=True), "item")
    rows = [record.as_row() for record in records if record != Record(wikidata=record.wikidata)]
    if kinds == ["wikidata"]:
        rows = [row if row["wikidata"] == value else row | {"former_numbers": [value]} for row in rows]
    return Found(rows)
