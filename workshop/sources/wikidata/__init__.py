"""Wikidata: finding an item by its label, and going from a GND number to other authorities' identifiers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed
from workshop.records import identifiers
from workshop.records.record import Record, Row, one_date, spoken, year
from workshop.sources.local import gnd_copy, offline
from workshop.sources.local.store import Store, as_found
from workshop.sources.plumbing import endpoints, lookups, mediawiki
from workshop.sources.plumbing.lookups import Found, Lookup, LookupResult, filled, look_up, rows_in
from workshop.sources.wikidata import item_rows

HITS = 5
BATCH = 50
PROPERTIES = {kind: property for property, kind in identifiers.PROPERTIES.items()}


def search(label: str, lang: str = "en") -> dict[str, Any]:
    """The first five items whose label or alias begins with the text."""
    label, lang = lookups.search_text(label, "label"), lookups.language(lang)
    lookup = Lookup("wikidata_lookup", "wikidata_api", {"label": label.lower(), "lang": lang})
    return look_up(lookup, lambda: _search(label, lang), lambda: _search_offline(label, lang)).as_result()


def ask_search(label: str, lang: str, limit: int) -> Any:
    """The live search's own reply."""
    parameters = {"search": label, "language": lang, "uselang": lang}
    return mediawiki.ask(
        settings.service_url("wikidata_api"), action="wbsearchentities", limit=limit, **parameters
    )


def _search(label: str, lang: str) -> Found:
    reply = ask_search(label, lang, HITS)
    rows = [
        filled(
            id=hit["id"],
            label=_shown(hit, "label") or hit.get("match", {}).get("text"),
            description=_shown(hit, "description"),
        )
        for hit in rows_in(reply["search"])
    ]
    return _first(rows, more="search-continue" in reply)


def _shown(hit: Row, field: str) -> Any:
    return hit.get(field) or (hit.get("display") or {}).get(field, {}).get("value")


def _search_offline(label: str, lang: str) -> Found | None:
    text = partial(offline.in_language, lang=lang)
    rows = [
        filled(id=item.id, label=text(item.labels), description=text(item.descriptions))
        for item in offline.search_items(label)
    ]
    return _first(rows) if rows else None


def _first(rows: list[Row], more: bool = False) -> Found:
    note = f"Only the first {len(rows[:HITS])} hits are shown; there are more."
    return Found(rows[:HITS], {"note": note} if rows and (more or len(rows) > HITS) else {})


def linked_ids(gnd: str) -> dict[str, Any]:
    """One row for each item that carries this GND number. Several values of one field are joined by `; `."""
    return _links([lookups.gnd_number(gnd)]).as_result()


def linked_ids_of(gnds: Iterable[str]) -> dict[str, Row]:
    """The rows by bare GND number, fifty to a request. Whatever is not one clear value is left out."""
    numbers = sorted({lookups.gnd_number(gnd) for gnd in gnds})
    rows: dict[str, list[Row]] = {}
    for start in range(0, len(numbers), BATCH):
        for row in _batch(numbers[start : start + BATCH]):
            rows.setdefault(row["gnd"], []).append(row)
    return {gnd: _single_values(items[0]) for gnd, items in rows.items() if len(items) == 1}


def _batch(numbers: list[str]) -> list[Row]:
    """After a failure, a number that the offline data lacks must not look like one without links."""
    reply = _links(numbers)
    rows = reply.rows
    if reply.failure and reply.partial and len(rows) < len(numbers):
        raise LookupFailed(reply.failure)
    return rows


def _single_values(row: Row) -> Row:
    return {field: value for field, value in row.items() if field == "label" or "; " not in value}


def _links(numbers: list[str]) -> LookupResult:
    lookup = Lookup("linked_ids", "wikidata", {"gnd": " ".join(numbers)})
    return gnd_copy.look_up(
        lookup,
        lambda: _ask_for_links(numbers),
        lambda store: _links_in_copy(store, numbers),
        lambda: _links_offline(numbers),
    )


def _links_in_copy(store: Store, numbers: list[str]) -> Found | None:
    """What the GND's own records say under `sameAs`."""
    return _as_links(one for number in numbers for one in store.holding("gnd", number))


def _as_links(records: Iterable[Record]) -> Found | None:
    rows = [
        filled(
            label=spoken(one.name) if one.type == "Person" else one.name, gnd=one.gnd, wikidata=one.wikidata
        )
        | filled(hls=one.hls, viaf=one.viaf, bnf=one.bnf, birth=year(one.birth), death=year(one.death))
        for one in dict.fromkeys(records)
        if len(one.identifiers) > 1
    ]
    return Found(rows) if rows else None


def _item_query(*patterns: str) -> str:
    """The identifiers, life dates and label of each `?item` that fits the patterns."""
    links = [f"OPTIONAL {{ ?item wdt:{property} ?{kind} }}" for kind, property in PROPERTIES.items()]
    life = [item_rows.date_pattern("item", field) for field in ("birth", "death")]
    body = [*patterns, *links, *life, item_rows.label_pattern("item")]
    return "\n".join([item_rows.PREFIXES, "SELECT * WHERE {", *body, "}"])


def links_query(numbers: list[str]) -> str:
    values = " ".join(f'"{number}"' for number in numbers)
    return _item_query(f"VALUES ?gnd {{ {values} }}", "?item wdt:P227 ?gnd .")


def _ask_for_links(numbers: list[str]) -> Found:
    asked = item_rows.grouped(endpoints.ask("wikidata", links_query(numbers), quick=len(numbers) == 1), "gnd")
    rows = [
        _link_row(gnd, item, own)
        for gnd in numbers
        for item, own in sorted(item_rows.grouped(asked.get(gnd, []), "item").items())
    ]
    return Found(rows, filled(note=_doubt(rows)))


def _link_row(gnd: str, item: str, rows: list[Row]) -> Row:
    links = {kind: "; ".join(item_rows.values(rows, kind)) for kind in ("hls", "viaf", "bnf")}
    life = {end: "; ".join(sorted(set(map(year, item_rows.dates(rows, end))))) for end in ("birth", "death")}
    return filled(label=item_rows.one_label(rows), gnd=gnd, wikidata=item, **links, **life)


def _doubt(rows: list[Row]) -> str:
    if not rows:
        return "No Wikidata item carries this GND number."
    if len({row["gnd"] for row in rows}) < len(rows):
        return "Several Wikidata items carry this GND number; a person must choose."
    if any(_single_values(row) != row for row in rows):
        return "Wikidata has several values for one field; all are shown."
    return ""


def _links_offline(numbers: list[str]) -> Found | None:
    """Where the offline data has no Wikidata item for a number, it may have the GND record."""
    items = {one.gnd: [one] for one in offline.item_records() if one.gnd in numbers}
    with gnd_copy.extract() as store:
        return _as_links(
            one for number in numbers for one in items.get(number) or store.holding("gnd", number)
        )


def holders(value: str, kinds: list[str]) -> LookupResult:
    """The records of the items that have this identifier, as any of these kinds."""
    lookup = Lookup("wikidata_item", "wikidata", {"identifier": value, "kinds": " ".join(kinds)})
    return gnd_copy.look_up(
        lookup,
        lambda: _ask_for_holders(value, kinds),
        lambda store: as_found([one for kind in kinds for one in store.holding(kind, value)]),
        lambda: _holders_offline(value, kinds),
    )


def holders_query(value: str, kinds: list[str]) -> str:
    ways = [f'?item wdt:{PROPERTIES[kind]} "{value}"' for kind in kinds if kind in PROPERTIES]
    if "wikidata" in kinds:  # of a merged item, only the way to its successor is left
        ways += [f"VALUES ?item {{ wd:{value} }}", f"wd:{value} owl:sameAs ?item"]
    author = item_rows.label_pattern("author", "authorLabel")
    return _item_query(
        " UNION ".join(f"{{ {way} }}" for way in ways),
        item_rows.date_pattern("item", "published"),
        f"OPTIONAL {{ ?item wdt:P50 ?author OPTIONAL {{ ?author wdt:P227 ?authorGnd }} {author} }}",
    )


def _ask_for_holders(value: str, kinds: list[str]) -> Found:
    items = item_rows.grouped(endpoints.ask("wikidata", holders_query(value, kinds), quick=True), "item")
    records = [item_record(item, rows) for item, rows in items.items()]
    rows = [record.as_row() for record in records if record != Record(wikidata=record.wikidata)]
    if kinds == ["wikidata"]:
        rows = [row if row["wikidata"] == value else row | {"former_numbers": [value]} for row in rows]
    return Found(rows)


def item_record(item: str, rows: list[Row]) -> Record:
    """Life dates that disagree settle nothing. A work came out at the earliest of its dates."""
    row = {kind: "; ".join(item_rows.values(rows, kind)) for kind in PROPERTIES}
    for end in ("birth", "death"):
        row[end] = one_date(item_rows.dates(rows, end))
    authors = [
        Record(item_rows.one_value(own, "authorGnd"), "Person", name, wikidata=author).as_row()
        for author, own in item_rows.grouped([row for row in rows if "author" in row], "author").items()
        if (name := item_rows.one_label(own, "authorLabel"))
    ]
    published = year(min(item_rows.dates(rows, "published"), default=""))
    named = filled(name=item_rows.one_label(rows), wikidata=item, published=published, author=authors)
    return Record.from_row(row | named | filled(type="Work" if authors else ""))


def _holders_offline(value: str, kinds: list[str]) -> Found | None:
    known = [
        record for record in offline.item_records() if any(value in record.values(kind) for kind in kinds)
    ]
    return as_found(known)
