"""Removing hints such as `hint:Prior hint:rangeSafe true`.

They speed a query up on Wikidata's old engine. Any other engine takes them for data, and finds nothing.
"""

from itertools import takewhile

from workshop.guard.prefixes import WIKIDATA_PREFIXES, SparqlQuery
from workshop.guard.scopes import removal
from workshop.guard.tokens import Token, edited

SUBJECTS = {WIKIDATA_PREFIXES["hint"] + scope for scope in ("Query", "SubQuery", "Group", "Prior")}


def without_hints(query: SparqlQuery) -> str:
    tokens = query.body
    starts = [i for i, token in enumerate(tokens) if query.iri(token) in SUBJECTS and _is_subject(tokens, i)]
    return edited(query.text, [removal(query, list(takewhile(_continues, tokens[i:]))) for i in starts])


def _is_subject(tokens: list[Token], index: int) -> bool:
    return tokens[index - 1].word in ("{", "}", ".", ")") and tokens[index + 1].kind in ("name", "iri")


def _continues(token: Token) -> bool:
    return token.word in ("", ";", ",", "^^", "TRUE", "FALSE")
