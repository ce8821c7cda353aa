"""Wikidata: finding an item by its label, and going from a GND number to other authorities' identifiers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from workshop.errors import LookupFailed
from workshop.records.record import year
from workshop.sources import arguments, endpoints, mediawiki, offline
from workshop.sources.recordings import Call, Found, Reply, Row, filled, look_up, rows_in

HITS = 5
BATCH = 50
LINKS = {"hls": "P902", "viaf": "P214", "bnf": "P268", "birth": "P569", "death": "P570"}
LABEL_LANGUAGES = ("de", "mul", "en", "fr", "it")


def search(label: str, lang: str = "en") -> dict[str, Any]:
    """The first five items whose label or alias begins with the text."""
    label, lang = arguments.search_text(label, "label"), arguments.language(lang)
    call = Call("wikidata_lookup", "wikidata_api", {"label": label.lower(), "lang": lang})
    return look_up(
        call, lambda: _search(call.address, label, lang), lambda: _search_offline(label, lang)
    ).as_result()


def _search(address: str, label: str, lang: str) -> Found:
    reply = mediawiki.ask(
        address, action="wbsearchentities", search=label, language=lang, uselang=lang, limit=HITS
    )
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
    return _links([arguments.gnd_number(gnd)]).as_result()


def linked_ids_of(gnds: Iterable[str]) -> dict[str, Row]:
    """The rows by bare GND number, fifty to a request. Whatever is not one clear value is left out."""
    numbers = sorted({arguments.gnd_number(gnd) for gnd in gnds})
    rows: dict[str, list[Row]] = {}
    for start in range(0, len(numbers), BATCH):
        for row in _batch(numbers[start : start + BATCH]):
            rows.setdefault(row["gnd"], []).append(row)
    return {gnd: _single_values(items[0]) for gnd, items in rows.items() if len(items) == 1}


def _batch(numbers: list[str]) -> list[Row]:
    """After a failure, a number that the offline data lacks must not look like one without links."""
    reply = _links(numbers)
    rows = reply.found.results if reply.found else []
    if reply.failure and not reply.retrieved and len(rows) < len(numbers):
        raise LookupFailed(reply.failure)
    return rows


def _single_values(row: Row) -> Row:
    return {field: value for field, value in row.items() if field not in LINKS or "; " not in value}


def _links(numbers: list[str]) -> Reply:
    call = Call("linked_ids", "wikidata", {"gnd": " ".join(numbers)})
    return look_up(call, lambda: _ask_for_links(numbers), lambda: _links_offline(numbers))


def links_query(numbers: list[str]) -> str:
    """Plain SPARQL with its own prefixes, so that any engine takes it."""
    optional = [f"OPTIONAL {{ ?item wdt:{property} ?{field} }}" for field, property in LINKS.items()]
    languages = ", ".join(f'"{code}"' for code in LABEL_LANGUAGES)
    values = " ".join(f'"{number}"' for number in numbers)
    return "\n".join(
        [
            "PREFIX wdt: <http://www.wikidata.org/prop/direct/>",
            "PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>",
            f"SELECT ?gnd ?item ?label (LANG(?label) AS ?language) ?{' ?'.join(LINKS)} WHERE {{",
            f"VALUES ?gnd {{ {values} }}",
            "?item wdt:P227 ?gnd .",
            *optional,
            f"OPTIONAL {{ ?item rdfs:label ?label FILTER(LANG(?label) IN ({languages})) }}",
            "}",
        ]
    )


def _ask_for_links(numbers: list[str]) -> Found:
    items: dict[tuple[str, str], list[Row]] = {}
    for row in endpoints.ask("wikidata", links_query(numbers), quick=len(numbers) == 1):
        if row["gnd"] in numbers:
            items.setdefault((row["gnd"], row["item"].rpartition("/")[2]), []).append(row)
    rows = [_link_row(gnd, item, items[gnd, item]) for gnd, item in sorted(items)]
    return Found(rows, filled(note=_doubt(rows)))


def _link_row(gnd: str, item: str, rows: list[Row]) -> Row:
    labels = {row.get("language"): row["label"] for row in rows if "label" in row}
    label = next((labels[code] for code in (*LABEL_LANGUAGES, None) if code in labels), "")
    return filled(label=label, gnd=gnd, wikidata=item, **{field: _values(field, rows) for field in LINKS})


def _values(field: str, rows: list[Row]) -> str:
    """Wikidata's "unknown value" arrives as an address or a blank node, and is no value."""
    values = {row[field] for row in rows if not row.get(field, "_:").startswith(("http", "_:"))}
    return "; ".join(sorted(set(map(year, values)) if field in ("birth", "death") else values))


def _doubt(rows: list[Row]) -> str:
    if not rows:
        return "No Wikidata item carries this GND number."
    if len({row["gnd"] for row in rows}) < len(rows):
        return "Several Wikidata items carry this GND number; a person must choose."
    if any(_single_values(row) != row for row in rows):
        return "Wikidata has several values for one field; all are shown."
    return ""


def _links_offline(numbers: list[str]) -> Found | None:
    known = filter(None, map(offline.items_by_gnd().get, numbers))
    rows = [{"label": offline.in_language(item.labels, "de"), **item.links} for item in known]
    return Found(rows) if rows else None
