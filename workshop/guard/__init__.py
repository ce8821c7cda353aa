"""The SPARQL guard: what it refuses, and the LIMIT that it sets."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any

from workshop.errors import ToolError
from workshop.guard import syntax
from workshop.guard.reading import (
    OPENING,
    WIKIDATA_PREFIXES,
    SparqlQuery,
    Token,
    edited,
    for_message,
    line_and_column,
    unambiguous,
)
from workshop.guard.rewriting import prepare

__all__ = ["WIKIDATA_PREFIXES", "parse_sparql", "prepare", "validate_sparql"]

MAX_ROWS = 50
MAX_CHARACTERS = 20_000
MAX_TOKENS = 5_000
MAX_DEPTH = 16  # rdflib's parser runs out of stack at about 19 functions inside one another

LABEL_SERVICE = WIKIDATA_PREFIXES["wikibase"] + "label"
UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY"}
OTHER_FORMS = UPDATES | {"CONSTRUCT", "DESCRIBE"}
TOO_LONG = "The query is too long: {} are allowed. Split it into several."
# Under these IRIs Virtuoso offers its built-in functions and stored procedures, which can read and write.
VIRTUOSO_FUNCTION = r"(?i)(bif|sql):|https?://www\.openlinksw\.com/schemas?/(bif|sql|sparql/extensions)#"
TEXT_SEARCH = ("bif:contains", "http://www.openlinksw.com/schemas/bif#contains")


def validate_sparql(query: str) -> str:
    """The query to send: a SELECT of at most 50 rows, or an ASK. Anything else raises ToolError."""
    if not isinstance(query, str):
        raise ToolError(f"The query must be text, not {type(query).__name__}.")
    written = _checked(unambiguous(_not_too_long(query)))
    limited = _with_limit(written)
    if not _passes(limited):
        raise syntax.syntax_error_in(written)
    syntax.check_prefixes(written)
    return limited


@lru_cache(maxsize=128)  # a query is validated before the gate, and again by the tool
def _passes(limited: str) -> bool:
    """Whether the query parses with its LIMIT. If so, it does without, so one parse is enough."""
    return syntax.parse(_checked(_not_too_long(limited))) is not None


def parse_sparql(query: str) -> Any:
    """The tree that rdflib's `translateQuery` takes, also for valid queries that its `parseQuery` refuses."""
    written = SparqlQuery(query)
    if (tree := syntax.parse(written)) is None:
        raise syntax.syntax_error_in(written)
    syntax.check_prefixes(written)
    return tree


def _not_too_long(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ToolError(TOO_LONG.format(f"{len(text):,} characters, and at most {MAX_CHARACTERS:,}"))
    return text


def _checked(text: str) -> SparqlQuery:
    """The query in tokens. Raises ToolError if it breaks a rule. This needs no parsing, which is slow."""
    query = SparqlQuery(text)
    if any(token.word in OTHER_FORMS and token.depth == 0 for token in query.body):
        raise ToolError("Only SELECT or ASK queries are allowed.")
    if len(query.tokens) > MAX_TOKENS:
        raise ToolError(TOO_LONG.format(f"at most {MAX_TOKENS:,} words and signs"))
    for token in query.tokens:
        if token.depth >= MAX_DEPTH and token.word in OPENING:
            raise ToolError(
                f"The query is nested too deeply at {line_and_column(text, token.start)}: "
                f"at most {MAX_DEPTH} brackets may be open at once."
            )
    for keyword, target in pairwise(token for token in query.body if token.word != "SILENT"):
        is_named = target.kind in ("iri", "name", "variable")
        if keyword.word == "SERVICE" and is_named and query.iri(target) != LABEL_SERVICE:
            raise ToolError(
                f"SERVICE is only allowed for wikibase:label (<{LABEL_SERVICE}>). "
                f"Remove SERVICE {_described(target, query)} at {line_and_column(text, keyword.start)}."
            )
    for token, following in pairwise(query.body):
        # Virtuoso keeps its two prefixes, whatever a query declares.
        readings = [query.iri(token), token.text if following.word == "(" else ""]
        if any(re.match(VIRTUOSO_FUNCTION, iri) and iri not in TEXT_SEARCH for iri in readings):
            raise ToolError(
                "Virtuoso's bif: and sql: functions are not allowed, except bif:contains. "
                f"Remove {_described(token, query)} at {line_and_column(text, token.start)}."
            )
    return query


def _described(token: Token, query: SparqlQuery) -> str:
    """A token as it was written, and what it stands for if that is not plain to see."""
    iri = query.iri(token)
    return for_message(token.text) + ("" if iri in token.text else f" (<{for_message(iri)}>)")


def _with_limit(query: SparqlQuery) -> str:
    """The query with an outer LIMIT of at most MAX_ROWS. An ASK needs none."""
    outer = [token for token in query.body if token.depth == 0]
    words = [token.word for token in outer]
    if words[:1] != ["SELECT"]:
        return query.text
    if "LIMIT" in words:
        number = outer[min(words.index("LIMIT") + 1, len(outer) - 1)]
        if re.fullmatch("[0-9]+", number.text) and float(number.text) > MAX_ROWS:
            return edited(query.text, [(number.start, number.end, str(MAX_ROWS))])
        return query.text
    if "VALUES" in words:
        start = outer[words.index("VALUES")].start
        return f"{query.text[:start].rstrip()}\nLIMIT {MAX_ROWS}\n{query.text[start:]}"
    return f"{query.text.rstrip()}\nLIMIT {MAX_ROWS}"
