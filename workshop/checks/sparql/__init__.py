"""The SPARQL guard: what may be sent to an endpoint, and in which words."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from workshop.checks.sparql import rules
from workshop.checks.sparql.hints import without_hints
from workshop.checks.sparql.labels import without_label_service
from workshop.checks.sparql.prefixes import WIKIDATA_PREFIXES, Query, with_prefixes
from workshop.checks.sparql.spelling import unambiguous
from workshop.checks.sparql.syntax import parse
from workshop.errors import ToolError

__all__ = ["WIKIDATA_PREFIXES", "parse_sparql", "prepare", "validate_sparql"]


def validate_sparql(query: str) -> str:
    """The query to send: a SELECT of at most 50 rows, or an ASK. Anything else raises ToolError."""
    if not isinstance(query, str):
        raise ToolError(f"The query must be text, not {type(query).__name__}.")
    rules.check_size(query)
    written = unambiguous(query)
    limited = rules.with_limit(Query(written))
    try:
        _check(limited)
    except ToolError:
        _check(written)  # so that the message is about the text that its reader wrote
        raise
    return limited


@lru_cache(maxsize=128)  # a query is checked before the gate, and again by the tool
def _check(text: str) -> None:
    rules.check_size(text)
    query = Query(text)
    rules.check_form(query)
    rules.check_depth(query)
    rules.check_services(query)
    rules.check_functions(query)
    parse(query)
    rules.check_prefixes(query)


def prepare(query: str, *, known_prefixes: Collection[str] = (), label_service: bool = False) -> str:
    """A guarded query as it is sent to an engine that has these prefixes, and the label service or not."""
    if not label_service:
        query = without_label_service(Query(without_hints(Query(query))))
    return with_prefixes(Query(query), known_prefixes)


def parse_sparql(query: str) -> Any:
    """The tree that rdflib's `translateQuery` takes, also for valid queries that its `parseQuery` refuses."""
    parsed = Query(query)
    tree = parse(parsed)
    rules.check_prefixes(parsed)
    return tree
