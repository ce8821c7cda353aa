"""What the guard refuses even in a query that parses, and the LIMIT that it sets."""

import re
from itertools import pairwise

from workshop.errors import ToolError
from workshop.guard.prefixes import WIKIDATA_PREFIXES, SparqlQuery, prefix_of
from workshop.guard.spelling import error_at
from workshop.guard.tokens import OPENING, Edit, Token, edited, line_and_column, shortened

MAX_ROWS = 50
MAX_CHARACTERS = 20_000
MAX_TOKENS = 5_000
MAX_DEPTH = 16  # rdflib's parser runs out of stack at about 19 functions inside one another

LABEL_SERVICE = WIKIDATA_PREFIXES["wikibase"] + "label"
UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY"}
OTHER_FORMS = UPDATES | {"CONSTRUCT", "DESCRIBE"}
# Under these IRIs Virtuoso offers its built-in functions and stored procedures, which can read and write.
VIRTUOSO_FUNCTION = r"(?i)(bif|sql):|https?://www\.openlinksw\.com/schemas?/(bif|sql|sparql/extensions)#"
TEXT_SEARCH = ("bif:contains", "http://www.openlinksw.com/schemas/bif#contains")


def check_size(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ToolError(
            f"The query is too long: {len(text):,} characters, and at most {MAX_CHARACTERS:,} are allowed. "
            "Split it into several."
        )


def check(query: SparqlQuery) -> None:
    """The rules that need no parsing, which is slow."""
    if any(token.word in OTHER_FORMS and token.depth == 0 for token in query.body):
        raise ToolError("Only SELECT or ASK queries are allowed.")
    _check_count_and_depth(query)
    _check_services(query)
    _check_functions(query)


def _check_count_and_depth(query: SparqlQuery) -> None:
    if len(query.tokens) > MAX_TOKENS:
        raise ToolError(
            f"The query is too long: at most {MAX_TOKENS:,} words and signs are allowed. "
            "Split it into several."
        )
    for token in query.tokens:
        if token.depth >= MAX_DEPTH and token.word in OPENING:
            raise ToolError(
                f"The query is nested too deeply at {line_and_column(query.text, token.start)}: "
                f"at most {MAX_DEPTH} brackets may be open at once."
            )


def _check_services(query: SparqlQuery) -> None:
    tokens = [token for token in query.body if token.word != "SILENT"]
    for keyword, target in pairwise(tokens):
        is_named = target.kind in ("iri", "name", "variable")
        if keyword.word == "SERVICE" and is_named and query.iri(target) != LABEL_SERVICE:
            raise ToolError(
                f"SERVICE is only allowed for wikibase:label (<{LABEL_SERVICE}>). "
                f"Remove SERVICE {_described(target, query)} at {line_and_column(query.text, keyword.start)}."
            )


def _check_functions(query: SparqlQuery) -> None:
    for token, following in pairwise(query.body):
        # Virtuoso keeps its two prefixes, whatever a query declares.
        readings = [query.iri(token), token.text if following.word == "(" else ""]
        if any(re.match(VIRTUOSO_FUNCTION, iri) and iri not in TEXT_SEARCH for iri in readings):
            raise ToolError(
                "Virtuoso's bif: and sql: functions are not allowed, except bif:contains. "
                f"Remove {_described(token, query)} at {line_and_column(query.text, token.start)}."
            )


def check_prefixes(query: SparqlQuery) -> None:
    for token in query.body:
        if token.kind == "name" and prefix_of(token) not in query.prefixes:
            prefix = shortened(prefix_of(token))
            advice = f"Begin the query with PREFIX {prefix}: <its IRI>, or correct the name."
            raise error_at(query.text, token.start, f"the prefix {prefix}: is not declared. {advice}")


def _described(token: Token, query: SparqlQuery) -> str:
    """A token as it was written, and what it stands for if that is not plain to see."""
    iri = query.iri(token)
    return shortened(token.text) + ("" if iri in token.text else f" (<{shortened(iri)}>)")


def with_limit(query: SparqlQuery) -> str:
    """The query with an outer LIMIT of at most MAX_ROWS. An ASK needs none."""
    outer = [token for token in query.body if token.depth == 0]
    words = [token.word for token in outer]
    if words[:1] != ["SELECT"]:
        return query.text
    if "LIMIT" in words:
        number = outer[min(words.index("LIMIT") + 1, len(outer) - 1)]
        if re.fullmatch("[0-9]+", number.text) and float(number.text) > MAX_ROWS:
            return edited(query.text, [Edit(number.start, number.end, str(MAX_ROWS))])
        return query.text
    if "VALUES" in words:
        start = outer[words.index("VALUES")].start
        return f"{query.text[:start].rstrip()}\nLIMIT {MAX_ROWS}\n{query.text[start:]}"
    return f"{query.text.rstrip()}\nLIMIT {MAX_ROWS}"
