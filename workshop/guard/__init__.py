"""The SPARQL guard: it checks a query, and rewrites it for the endpoint that will run it."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from workshop.errors import ToolError
from workshop.guard import rules
from workshop.guard.hints import without_hints
from workshop.guard.labels import without_label_service
from workshop.guard.prefixes import WIKIDATA_PREFIXES, SparqlQuery, with_prefixes
from workshop.guard.spelling import unambiguous
from workshop.guard.syntax import parse, syntax_error

__all__ = ["WIKIDATA_PREFIXES", "parse_sparql", "prepare", "validate_sparql"]


def validate_sparql(query: str) -> str:
    """The query to send: a SELECT of at most 50 rows, or an ASK. Anything else raises ToolError."""
    if not isinstance(query, str):
        raise ToolError(f"The query must be text, not {type(query).__name__}.")
    rules.check_size(query)
    written = SparqlQuery(unambiguous(query))
    rules.check(written)
    limited = rules.with_limit(written)
    if not _passes(limited):
        raise syntax_error(written)
    rules.check_prefixes(written)
    return limited


@lru_cache(maxsize=128)  # a query is validated before the gate, and again by the tool
def _passes(limited: str) -> bool:
    """Check the query with its LIMIT. It parses only if the written one does, so one parse serves both."""
    rules.check_size(limited)
    query = SparqlQuery(limited)
    rules.check(query)
    return parse(query) is not None


def prepare(query: str, *, known_prefixes: Collection[str] = (), label_service: bool = False) -> str:
    """A guarded query as it is sent to an engine that has these prefixes, and the label service or not."""
    if not label_service:
        query = without_label_service(SparqlQuery(without_hints(SparqlQuery(query))))
    return with_prefixes(SparqlQuery(query), known_prefixes)


def parse_sparql(query: str) -> Any:
    """The tree that rdflib's `translateQuery` takes, also for valid queries that its `parseQuery` refuses."""
    parsed = SparqlQuery(query)
    if (tree := parse(parsed)) is None:
        raise syntax_error(parsed)
    rules.check_prefixes(parsed)
    return tree
