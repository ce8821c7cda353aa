"""Parsing a query with rdflib, and saying where it goes wrong and what was expected there."""

import re
from itertools import accumulate
from typing import Any

from workshop.errors import ToolError
from workshop.guard import grammar
from workshop.guard.prefixes import SparqlQuery
from workshop.guard.spelling import error_at, unescaped
from workshop.guard.tokens import Token, shortened

# The signs that a message names. Operators and the signs of paths would crowd out the likely ones.
SIGNS = (".", ";", ",", "{", "}", "(", ")", "]")
UNLIKELY_WORDS = ("a", "true", "false", "CONSTRUCT", "DESCRIBE", "BASE", "GRAPH", "SERVICE", "REDUCED")
NAMED_BESIDE_EXPRESSION = (grammar.VARIABLE, "}", ")", "ASC", "DESC", "ORDER", "LIMIT")
ADVICE = {
    "WITH|INCLUDE": "Named subqueries are not standard SPARQL. Write { SELECT … } where it is needed.",
    "`": "Send the query alone, without a code fence.",
    "[“”„‘’«»]": 'Use straight quotes: ".',
    "[QP][0-9]*": "Write an item as wd:Q… and a property as wdt:P….",
    "COUNT|SUM|MIN|MAX|AVG|SAMPLE|GROUP_CONCAT": "In SELECT, write it like this: (COUNT(?x) AS ?count).",
}


def parse(query: SparqlQuery) -> Any:
    """rdflib's parse tree of the query, with every IRI in full, or None if it does not parse."""
    return grammar.parse_tree("".join(_rdflib_tokens(query)))


def _rdflib_tokens(query: SparqlQuery) -> list[str]:
    """Each token in a spelling that rdflib reads rightly, with a space before it where rdflib takes one."""
    pieces = [""]
    for token in query.body:
        is_attached = token.word in ("^^", "*", "+", "?") or token.kind == "language" or pieces[-1] == "^^"
        pieces.append(("" if is_attached else " ") + _rdflib_token(token, query))
    return pieces[1:]


def _rdflib_token(token: Token, query: SparqlQuery) -> str:
    match token.kind:
        case "name" | "iri":
            return f"<{query.iri(token)}>"
        case "string":
            return _rdflib_string(token.text)
        case "stray":
            return "~"  # which is nowhere allowed
    return token.text


def _rdflib_string(string: str) -> str:
    """A string of any of the four kinds as "…", with no escapes but those that rdflib knows there."""
    quotes = 3 if string[:3] in ('"""', "'''") else 1
    spelled = {"\\'": "'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    content = unescaped(string[quotes:-quotes])
    return '"' + re.sub(r'\\.|["\n\r\t]', lambda match: spelled.get(match[0], match[0]), content) + '"'


def syntax_error(query: SparqlQuery) -> ToolError:
    """The error for a query that does not parse."""
    if query.body and query.body[0].word == "PREFIX":  # well-formed declarations are not part of the body
        reason = "expected a declaration such as PREFIX schema: <http://schema.org/>."
        return error_at(query.text, query.body[0].start, reason)
    index, expected = _furthest_failure(query)
    reason = f"expected {_in_words(expected)}{_words_before(query, index)}"
    if index == len(query.body):
        return error_at(query.text, len(query.text.rstrip()), f"{reason}, but the query ends.")
    token = query.body[index]
    found = token.text + re.split(r"[ \t\r\n]", query.text[token.end :])[0]
    return error_at(query.text, token.start, f"{reason}, but found `{shortened(found)}`.{_advice(token)}")


def _advice(token: Token) -> str:
    """A sentence on how to correct a common mistake, or nothing."""
    if token.kind == "stray" and token.text[0] in "\"'":
        return " This string is not closed on its line, or holds a \\ that should be \\\\."
    return "".join(f" {text}" for mistake, text in ADVICE.items() if re.fullmatch(mistake, token.text, re.I))


def _furthest_failure(query: SparqlQuery) -> tuple[int, list[str]]:
    """The index of the last token that the parser reached, and what it would have taken there."""
    pieces = [*_rdflib_tokens(query), ""]  # the last one stands for the end of the query
    attempts = grammar.failed_attempts("".join(pieces))
    ends = accumulate(map(len, pieces))
    starts = [end - len(piece.lstrip(" ")) for end, piece in zip(ends, pieces, strict=True)]
    index = max((index for index, start in enumerate(starts) if start in attempts), default=0)
    return index, attempts.get(starts[index], [])


def _words_before(query: SparqlQuery, index: int) -> str:
    """The last words before a token. A model cannot count columns."""
    before = query.body[max(index - 3, 0) : index]
    return f" after `{shortened(query.text[before[0].start : before[-1].end])}`" if before else ""


def _in_words(expected: list[str]) -> str:
    """What the parser would have taken, as a list short enough to read."""
    names = [sign for sign in SIGNS if sign in expected]
    names += [name for name in expected if name[0].isalpha() and name not in UNLIKELY_WORDS]
    if "STRLEN" in names:  # and all the other functions
        kept = [name for name in names if name in NAMED_BESIDE_EXPRESSION]
        names = ["an expression"] if grammar.STRING in names else ["an expression in ( )", *kept]
    elif "&&" in expected:
        names = [name for name in names if name not in ("IN", "NOT", "(")] + ["an operator"]
    elif "^" in expected:  # a property, or a path of them
        names = [name for name in names if name not in ("DISTINCT", "(")]
    quoted = [f"`{name}`" if name in SIGNS else name for name in dict.fromkeys(names)]
    *others, last = quoted or ["nothing more"]
    return f"{', '.join(others)} or {last}" if others else last
