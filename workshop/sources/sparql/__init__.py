"""Asking a SPARQL endpoint: guarding the query, fitting it to the engine, and reading the reply."""

import json
import re
from typing import Any

from workshop import settings
from workshop.errors import LookupFailed, Rejected
from workshop.guard import WIKIDATA_PREFIXES, prepare, validate_sparql
from workshop.records.record import JsonDict
from workshop.sources.plumbing import http
from workshop.sources.plumbing.lookups import Found, Lookup, look_up, one_of, rows_in, without_empty
from workshop.sources.sparql import graph

ENDPOINTS = ("wikidata", "qlever", "lindas", "stw", "bnf")
QUERY_SECONDS = 65.0
MOST_ROWS = 50
NO_ROWS = "The query ran and matched nothing."
CUT = f"Only the first {MOST_ROWS} rows are shown; there may be more."
TOO_HEAVY = "The query ran out of time at {}. Narrow it: begin with a known item, or ask for less."
# Blazegraph, QLever, Wikidata's next engine, Fuseki and Virtuoso.
TIMED_OUT = re.compile(r"TimeoutException|Operation timed out|backend_timeout|Query timed out|Virtuoso S1T00")
# Under status 500, QLever and Virtuoso also report faults of the query itself.
AT_FAULT = re.compile(r'"exception"\s*:|^Virtuoso (22|37|42)\w+ Error')

_next_engines: set[str] = set()  # the addresses where Wikidata's old engine has been replaced


class OtherEngine(Rejected):
    """The engine lacks the label service or a prefix, both of which Wikidata's old engine has."""


def query(query: str, endpoint: str = "wikidata") -> dict[str, Any]:
    """Run a guarded query. The result has the rows as `{variable: value}`, and the `query` as it was sent."""
    endpoint, guarded = one_of(endpoint, ENDPOINTS, "endpoint"), validate_sparql(query)

    def live() -> Found:
        address = settings.service_url(endpoint)
        if endpoint == "wikidata" and address not in _next_engines:
            sent = prepare(guarded, known_prefixes=WIKIDATA_PREFIXES, label_service=True)
            try:
                return _found(ask(endpoint, sent), sent)
            except OtherEngine:
                _next_engines.add(address)
        sent = prepare(guarded)
        return _found(ask(endpoint, sent), sent)

    def offline() -> Found:
        if endpoint not in ("wikidata", "qlever"):
            return Found([])
        sent = prepare(guarded)
        rows, warning = graph.ask(sent)
        return _found(rows, sent, warning) if rows else Found([])

    arguments = {"endpoint": endpoint, "query": guarded.replace("\r\n", "\n").strip()}
    result = look_up(Lookup("sparql", endpoint, arguments), live, offline).as_result()
    return result | {"query": result.get("query", guarded)}


def _found(rows: list[JsonDict], sent: str, warning: str = "") -> Found:
    note = "" if rows else NO_ROWS
    if len(rows) >= MOST_ROWS:
        note = CUT
    return Found(rows[:MOST_ROWS], without_empty(note=f"{warning} {note}".strip(), query=sent))


def ask(endpoint: str, query: str, *, quick: bool = False) -> list[JsonDict]:
    """Sends a query as it is, and gives the rows. An ASK has the one row `{"answer": True or False}`."""
    response = http.get(
        settings.service_url(endpoint),
        {"query": query},
        accept="application/sparql-results+json",
        patience=None if quick else QUERY_SECONDS,
        is_final=_timed_out,
    )
    if _timed_out(response):
        raise Rejected(TOO_HEAVY.format(endpoint))
    if response.status == 206 or "X-SQL-State" in response.headers:
        raise LookupFailed(f"{endpoint} ran out of time and sent only part of the result.")
    is_refused = response.status == 500 and AT_FAULT.search(response.text)
    if is_refused or response.status in (400, 413, 414, 422) or "exception" in (reply := response.json()):
        reason = _complaint(response.text) or f"HTTP {response.status}"
        lacking = "federation_error" in response.text or re.search(r"prefix|federat", reason, re.IGNORECASE)
        raise (OtherEngine if lacking else Rejected)(f"{endpoint} rejected the query: {reason}")
    if isinstance(reply.get("boolean"), bool):
        return [{"answer": reply["boolean"]}]
    return list(map(_row, rows_in(reply["results"]["bindings"])))


def _row(binding: JsonDict) -> JsonDict:
    if "__ASK_RETVAL" in binding:  # older Virtuosos answer ASK with a table
        return {"answer": binding["__ASK_RETVAL"]["value"] == "1"}
    return {
        name: ("_:" if term.get("type") == "bnode" else "") + term["value"] for name, term in binding.items()
    }


def _timed_out(response: http.Response) -> bool:
    if response.status == 200:  # a Java trace after half a reply
        return bool(re.search(r"^java\.[\w.: ]*TimeoutException", response.text, re.MULTILINE))
    return response.status != 400 and bool(TIMED_OUT.search(response.text))


def _complaint(text: str) -> str:
    """What the engine says is wrong, without the echoed query, the Java trace or a web page around it."""
    try:
        error = json.loads(text)
        text = str(error.get("exception") or error.get("message") or "")
    except (ValueError, AttributeError):
        if complaint := re.search(r"MalformedQueryException: (.*)", text):
            text = complaint[1]
        elif text.lstrip().startswith(("<", "SPARQL-QUERY")):
            return ""
    return " ".join(text.strip().split("\n\n")[0].split())[:300]
