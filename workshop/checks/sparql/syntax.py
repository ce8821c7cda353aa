"""Parsing a query with rdflib, and saying where it goes wrong."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from workshop.checks.sparql.grammar import NoParse, parse_text
from workshop.checks.sparql.prefixes import Query
from workshop.checks.sparql.spelling import unescaped, unreadable
from workshop.checks.sparql.tokens import Token, shortened
from workshop.errors import ToolError


def parse(query: Query) -> Any:
    pieces = _pieces(query)
    try:
        return parse_text("".join(pieces))
    except NoParse as failure:
        index = bisect_right(list(accumulate(map(len, pieces))), failure.position)
        raise unreadable(query.text, 0, f"{query.tokens[index:index+1]} {failure.expected}") from None


def _pieces(query: Query) -> list[str]:
    prologue = len(query.tokens) - len(query.body)
    texts = [token.text for token in query.tokens[:prologue]] + [_plain(token, query) for token in query.body]
    pieces = []
    for before, token, text in zip(["", *texts], query.tokens, texts):
        is_attached = before == "^^" or token.word in ("^^", "*", "+", "?") or token.kind == "language"
        pieces.append(text if is_attached else " " + text)
    return pieces


def _plain(token: Token, query: Query) -> str:
    if token.kind == "stray":
        return "~"
    if token.kind == "name" and (iri := query.iri(token)):
        return f"<{iri}>"
    if token.kind == "string":
        return '""'
    return token.text
