"""What a librarian asks that takes more than one request: a name however it is spelt, or any identifier."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workshop.errors import LookupFailed
from workshop.records.matching import fit_of
from workshop.records.record import Record, Row
from workshop.records.words import Fit, folded_words
from workshop.sources import gnd, wikidata
from workshop.sources.gnd.queries import queries
from workshop.sources.plumbing import lookups
from workshop.sources.plumbing.lookups import Found, LookupResult

PROVENANCE = ("source", "origin", "retrieved", "fixture")
SIMILAR = "No hit has this name. Those under similar have it in another spelling, form or type."


def search(name: str, type: str = "Person", detail: str = "", whole: bool = False) -> dict[str, Any]:
    """The GND's hits. If none of them has the name, `similar` holds what a wider search finds.

    With `whole`, the rows are whole records, and only those that have the name.
    """
    reply = gnd.hits(name, type, detail, whole)
    result = reply.as_result()
    if whole:
        hits = list(map(Record.from_row, reply.rows))
        result["results"] = [record.as_row() for record in _fitting(name, hits)]
        if not result["results"]:
            result["outcome"] = "not_in_offline_data" if reply.partial else "nothing_found"
        has_more = result.pop("total", 0) > len(hits)
    else:
        hits = [Record(type=type, name=row["label"].partition(" | ")[0]) for row in reply.rows]
        has_more = len(hits) >= gnd.HITS
    if has_more:
        result["more"] = True
    if (detail and hits) or any(fit_of(name, hit) not in (Fit.NONE, Fit.LOOSE) for hit in hits):
        return result
    with suppress(LookupFailed):  # the first search still stands
        similar, reply = _wider_search(name, type)
        if similar:
            rows = [record.as_row() if whole else _hit(name, record) for record in similar]
            provenance = {key: value for key, value in reply.as_result().items() if key in PROVENANCE}
            result |= {"similar": rows, "note": SIMILAR} | provenance
    return result


def _wider_search(name: str, type: str) -> tuple[list[Record], LookupResult]:
    """First with slips of the finger forgiven, then among every type, and last among persons with slips."""
    for searched_type, fuzzy in dict.fromkeys([(type, True), ("", False), ("Person", True)]):
        reply = gnd.first_page(queries(name, searched_type).first, searched_type, fuzzy)
        if records := _fitting(name, map(Record.from_row, reply.rows)):
            break
    return records[: gnd.HITS], reply


def _fitting(name: str, hits: Iterable[Record]) -> list[Record]:
    """The hits that have the name, the best first. Last come Kanton Bern for Bern, and a linked pen name."""

    def fit(record: Record) -> Fit:
        aliases = [*record.leads_to("pseudonyms"), *record.leads_to("real_identity")]
        is_alias = any(fit_of(name, replace(alias, type="Person")) > Fit.LOOSE for alias in aliases)
        is_part = record.type != "Person" and set(folded_words(name)) <= set(folded_words(record.name))
        return fit_of(name, record) or (Fit.LOOSE if is_alias or is_part else Fit.NONE)

    fits = {record: fit(record) for record in hits}
    return sorted(filter(fits.get, fits), key=lambda record: -fits[record])


def _hit(name: str, record: Record) -> Row:
    """With the variants that made it a hit."""
    variants = [one for one in record.names[1:] if fit_of(name, Record(type=record.type, name=one))]
    row = {"label": record.label, "type": record.type, "gnd": record.gnd}
    return row | ({"variants": variants[: gnd.HITS]} if variants else {})


def record(identifier: str) -> dict[str, Any]:
    """The records that have an identifier. Shapes collide, so a number is tried as each kind that it fits."""
    value, kinds = lookups.identifier(identifier)
    replies = [gnd.read(value)] if "gnd" in kinds else []
    if others := [kind for kind in kinds if kind != "gnd"]:
        try:
            replies.append(_with_gnd_records(wikidata.holders(value, others)))
        except LookupFailed:
            if not any(reply.rows for reply in replies):
                raise
    rows = [row for reply in replies for row in reply.rows]
    # With no rows, the reply that knows least decides between "nothing found" and "it may still exist".
    reply = max(replies, key=lambda reply: (bool(reply.rows), reply.found is None))
    return (replace(reply, found=Found(rows)) if rows else reply).as_result()


def _with_gnd_records(reply: LookupResult) -> LookupResult:
    """Wikidata tells whose identifier it is. The GND has the variant names, places and relatives."""
    if reply.copy:  # the rows are the GND's records already
        return reply
    rows = []
    for item in map(Record.from_row, reply.rows):
        full = None
        with suppress(LookupFailed):
            full = gnd.record(item.gnd) if len(item.values("gnd")) == 1 else None
        rows.append((full.joined(item) if full else item).as_row())
    return replace(reply, found=Found(rows)) if rows else reply
