"""Sending a query to a SPARQL endpoint, and understanding each engine's replies and errors."""

import json
import re

from workshop import settings
from workshop.errors import LookupFailed, Rejected
from workshop.records.record import Row
from workshop.sources.plumbing import http
from workshop.sources.plumbing.lookups import rows_in

QUERY_SECONDS = 65.0
# Blazegraph, QLever, Wikidata's next engine, Fuseki and Virtuoso.
TIMED_OUT = re.compile(r"TimeoutException|Operation timed out|backend_timeout|Query timed out|Virtuoso S1T00")
# Under status 500, QLever and Virtuoso also report faults of the query itself.
AT_FAULT = re.compile(r'"exception"\s*:|^Virtuoso (22|37|42)\w+ Error')
TOO_HEAVY = "The query ran out of time at {}. Narrow it: begin with a known item, or ask for less."


class OtherEngine(Rejected):
    """The engine lacks the label service or a prefix, both of which Wikidata's old engine has."""


def ask(endpoint: str, query: str, *, quick: bool = False) -> list[Row]:
    """The rows as `{variable: value}`. An ASK query has the one row `{"answer": True or False}`."""
    response = http.get(
        settings.service_url(endpoint),
        {"query": query},
        accept="application/sparql-results+json",
        patience=None if quick else QUERY_SECONDS,
        is_final=_timed_out,
    )
    _check(response, endpoint)
    reply = response.json()
    if isinstance(reply.get("boolean"), bool):
        return [{"answer": reply["boolean"]}]
    if "exception" in reply:
        raise Rejected(f"{endpoint} rejected the query: {_reason(response.text)}")
    return [_row(binding) for binding in rows_in(reply["results"]["bindings"])]


def _row(binding: Row) -> Row:
    if "__ASK_RETVAL" in binding:  # older Virtuosos answer ASK with a table
        return {"answer": binding["__ASK_RETVAL"]["value"] == "1"}
    return {
        name: ("_:" if term.get("type") == "bnode" else "") + term["value"] for name, term in binding.items()
    }


def _timed_out(response: http.Response) -> bool:
    """Under status 200, a timeout shows as a Java trace after half a reply."""
    if response.status == 200:
        return bool(re.search(r"^java\.[\w.: ]*TimeoutException", response.text, re.MULTILINE))
    return response.status != 400 and bool(TIMED_OUT.search(response.text))


def _check(response: http.Response, endpoint: str) -> None:
    if _timed_out(response):
        raise Rejected(TOO_HEAVY.format(endpoint))
    if response.status == 206 or "X-SQL-State" in response.headers:
        raise LookupFailed(f"{endpoint} ran out of time and sent only part of the result.")
    if response.status in (400, 413, 414, 422) or (response.status == 500 and AT_FAULT.search(response.text)):
        reason = _reason(response.text) or f"HTTP {response.status}"
        lacking = "federation_error" in response.text or re.search(r"prefix|federat", reason, re.IGNORECASE)
        raise (OtherEngine if lacking else Rejected)(f"{endpoint} rejected the query: {reason}")


def _reason(text: str) -> str:
    """The engine's own complaint, without the echoed query, the Java trace or a web page around it."""
    try:
        error = json.loads(text)
        text = str(error.get("exception") or error.get("message") or "")
    except (ValueError, AttributeError):
        if complaint := re.search(r"MalformedQueryException: (.*)", text):
            text = complaint[1]
        elif text.lstrip().startswith(("<", "SPARQL-QUERY")):
            return ""
    return " ".join(text.strip().split("\n\n")[0].split())[:300]
