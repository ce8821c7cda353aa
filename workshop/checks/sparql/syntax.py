"""Parsing a query with rdflib, and saying where it goes wrong and what was expected there."""

import re
from itertools import accumulate
from typing import Any

from workshop.checks.sparql import grammar
from workshop.checks.sparql.prefixes import Query
from workshop.checks.sparql.spelling import unescaped, unreadable
from workshop.checks.sparql.tokens import Token, shortened
from workshop.errors import ToolError

# The signs that a message names. Operators and the signs of paths would crowd out the likely ones.
SIGNS = (".", ";", ",", "{", "}", "(", ")", "]")
UNLIKELY_WORDS = ("a", "true", "false", "CONSTRUCT", "DESCRIBE", "BASE", "GRAPH", "SERVICE", "REDUCED")
ADVICE = {
    "WITH|INCLUDE": "Named subqueries are not standard SPARQL. Write { SELECT … } where it is needed.",
    "`": "Send the query alone, without a code fence.",
    "[\"'].*": "This string is not closed on its line, or holds a \\ that should be \\\\.",
    "[“”„‘’«»]": 'Use straight quotes: ".',
    "[QP][0-9]*": "Write an item as wd:Q… and a property as wdt:P….",
    "COUNT|SUM|MIN|MAX|AVG|SAMPLE|GROUP_CONCAT": "In SELECT, write it like this: (COUNT(?x) AS ?count).",
}


def parse(query: Query) -> Any:
    """rdflib's parse tree of the query, with every IRI in full. Raises ToolError."""
    if query.body and query.body[0].word == "PREFIX":
        reason = "expected a declaration such as PREFIX schema: <http://schema.org/>."
        raise unreadable(query.text, query.body[0].start, reason)
    pieces = _pieces(query)
    try:
        tree = grammar.parse_tree("".join(pieces))
        if tree is None:
            raise _syntax_error(query, pieces)
    except RecursionError:
        raise ToolError("The query is nested too deeply. Use fewer brackets inside one another.") from None
    return tree


def _pieces(query: Query) -> list[str]:
    """Each token in a spelling that rdflib reads rightly, with a space before it where rdflib takes one."""
    pieces = [""]
    for token in query.body:
        is_attached = token.word in ("^^", "*", "+", "?") or token.kind == "language" or pieces[-1] == "^^"
        pieces.append(("" if is_attached else " ") + _plain(token, query))
    return pieces[1:]


def _plain(token: Token, query: Query) -> str:
    match token.kind:
        case "name" | "iri":
            return f"<{query.iri(token)}>"
        case "string":
            return _plain_string(token.text)
        case "stray":
            return "~"  # which is nowhere allowed
    return token.text


def _plain_string(string: str) -> str:
    """A string of any of the four kinds as "…", with no escapes but those that rdflib knows there."""
    quotes = 3 if string[:3] in ('"""', "'''") else 1
    spelled = {"\\'": "'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    content = unescaped(string[quotes:-quotes])
    return '"' + re.sub(r'\\.|["\n\r\t]', lambda match: spelled.get(match[0], match[0]), content) + '"'


def _syntax_error(query: Query, pieces: list[str]) -> ToolError:
    """The error for the furthest token that the parser reached."""
    attempts = grammar.failed_attempts("".join(pieces))
    offsets = accumulate(map(len, pieces), initial=0)
    starts = [offset + piece.startswith(" ") for offset, piece in zip(offsets, [*pieces, ""], strict=True)]
    index = max(index for index, start in enumerate(starts) if start in attempts)
    reason = f"expected {_in_words(attempts[starts[index]])}{_after(query, index)}"
    if index == len(query.body):
        return unreadable(query.text, len(query.text.rstrip()), f"{reason}, but the query ends.")
    token = query.body[index]
    advice = [text for pattern, text in ADVICE.items() if re.fullmatch(pattern, token.text, re.I | re.S)]
    found = re.split(r"[ \t\r\n]", query.text[token.start :])[0] if token.kind != "string" else token.text
    return unreadable(
        query.text, token.start, " ".join([f"{reason}, but found `{shortened(found)}`.", *advice])
    )


def _after(query: Query, index: int) -> str:
    """The last words before a token. A model cannot count columns."""
    before = query.body[max(index - 3, 0) : index]
    return f" after `{shortened(query.text[before[0].start : before[-1].end])}`" if before else ""


def _in_words(expected: list[str]) -> str:
    """What the parser would have taken, as a list short enough to read."""
    names = [sign for sign in SIGNS if sign in expected]
    names += [name for name in expected if name[0].isalpha() and name not in UNLIKELY_WORDS]
    if "STRLEN" in names:
        kept = [
            name for name in names if name in (grammar.VARIABLE, "}", ")", "ASC", "DESC", "ORDER", "LIMIT")
        ]
        names = ["an expression"] if grammar.STRING in names else ["an expression in ( )", *kept]
    elif "&&" in expected:
        names = [name for name in names if name not in ("IN", "NOT", "(")] + ["an operator"]
    elif "^" in expected:
        names = [name for name in names if name not in ("DISTINCT", "(")]
    *others, last = [f"`{name}`" if name in SIGNS else name for name in dict.fromkeys(names)] or [
        "nothing more"
    ]
    return f"{', '.join(others)} or {last}" if others else last
