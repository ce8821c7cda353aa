"""One query for any endpoint: guarded, fitted to the engine, and answered offline where that is possible."""

from typing import Any

from workshop import settings
from workshop.guard import WIKIDATA_PREFIXES, prepare, validate_sparql
from workshop.records.record import Row
from workshop.sources.plumbing import endpoints, lookups
from workshop.sources.plumbing.lookups import Found, Lookup, filled, look_up
from workshop.sources.sparql import graph

ENDPOINTS = ("wikidata", "qlever", "lindas", "stw", "bnf")
WIKIDATA_COPIES = ("wikidata", "qlever")
MOST_ROWS = 50
NO_ROWS = "The query ran and matched nothing."
CUT = f"Only the first {MOST_ROWS} rows are shown; there may be more."

_next_engines: set[str] = set()  # the addresses where Wikidata's old engine has been replaced


def query(query: str, endpoint: str = "wikidata") -> dict[str, Any]:
    """The rows as `{variable: value}`, and the `query` as it was sent."""
    endpoint = lookups.one_of(endpoint, ENDPOINTS, "endpoint")
    guarded = validate_sparql(query)
    lookup = Lookup(
        "sparql", endpoint, {"endpoint": endpoint, "query": guarded.replace("\r\n", "\n").strip()}
    )
    reply = look_up(lookup, lambda: _ask(endpoint, guarded), lambda: _ask_offline(endpoint, guarded))
    result = reply.as_result()
    return result | {"query": result.get("query", guarded)}


def _ask(endpoint: str, guarded: str) -> Found:
    """Only Wikidata's old engine has prefixes and a label service. The next may take over its address."""
    address = settings.service_url(endpoint)
    if endpoint == "wikidata" and address not in _next_engines:
        try:
            return _send(endpoint, prepare(guarded, known_prefixes=WIKIDATA_PREFIXES, label_service=True))
        except endpoints.OtherEngine:
            _next_engines.add(address)
    return _send(endpoint, prepare(guarded))


def _send(endpoint: str, sent: str) -> Found:
    return _found(endpoints.ask(endpoint, sent), sent)


def _ask_offline(endpoint: str, guarded: str) -> Found | None:
    if endpoint not in WIKIDATA_COPIES:
        return None
    sent = prepare(guarded)
    rows, doubt = graph.ask(sent)
    return _found(rows, sent, doubt) if rows else None


def _found(rows: list[Row], sent: str, doubt: str = "") -> Found:
    notes = [doubt, "" if rows else NO_ROWS, CUT if len(rows) >= MOST_ROWS else ""]
    return Found(rows[:MOST_ROWS], filled(note=" ".join(filter(None, notes)), query=sent))
