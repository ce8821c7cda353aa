"""What a librarian asks that takes more than one request: a name however it is spelt, or any identifier."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from workshop.errors import LookupFailed
from workshop.records.matching import fit_of
from workshop.records.names import Fit
from workshop.records.record import Record, Row
from workshop.sources import arguments, gnd, wikidata
from workshop.sources.queries import queries
from workshop.sources.recordings import Found, Reply

SIMILAR = "No hit bears this name. Those under similar bear it in another spelling, form or type."


def search(name: str, type: str = "Person", detail: str = "") -> dict[str, Any]:
    """The GND's hits. If none of them bears the name, `similar` holds what a wider search finds."""
    result = gnd.search(name, type, detail)
    headings = [Record(type=type, name=row["label"].partition(" | ")[0]) for row in result["results"]]
    if detail or any(fit_of(name, heading) not in (Fit.NONE, Fit.LOOSE) for heading in headings):
        return result
    with suppress(LookupFailed):  # the first search still stands
        if similar := _bearers(name, type, fuzzy=True) or _bearers(name, None, fuzzy=False):
            return result | {"similar": [_hit(name, record) for record in similar], "note": SIMILAR}
    return result


def _bearers(name: str, type: str | None, fuzzy: bool) -> list[Record]:
    words = queries(name, type or "").first
    fits = {record: fit_of(name, record) for record in gnd.first_page(words, type, fuzzy)}
    return sorted(filter(fits.get, fits), key=lambda record: -fits[record])[: gnd.HITS]


def _hit(name: str, record: Record) -> Row:
    """With the variants that made it a hit."""
    variants = [one for one in record.variants if fit_of(name, Record(type=record.type, name=one))]
    row = {"label": record.label, "type": record.type, "gnd": record.gnd}
    return row | ({"variants": variants[: gnd.HITS]} if variants else {})


def record(identifier: str) -> dict[str, Any]:
    """The records that bear an identifier. Shapes collide, so a number is tried as each kind that it fits."""
    value, kinds = arguments.identifier(identifier)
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


def _with_gnd_records(reply: Reply) -> Reply:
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
