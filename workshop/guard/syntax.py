"""Parsing a query, and saying where it goes wrong and what was expected there.

The grammar is rdflib's, in a copy of our own, so that fixing it changes nothing for other programs.
"""

import importlib.util
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from typing import Any

from workshop.errors import ToolError
from workshop.guard.reading import SparqlQuery, error_at, for_message, unescaped

VARIABLE, IRI, STRING, NUMBER = "a ?variable", "a prefix:name or <IRI>", 'a "string"', "a number"
# The signs that a message names. Operators and the signs of paths would crowd out the likely ones.
SIGNS = (".", ";", ",", "{", "}", "(", ")", "]")
UNLIKELY_WORDS = ("a", "true", "false", "CONSTRUCT", "DESCRIBE", "BASE", "GRAPH", "SERVICE", "REDUCED")
NAMED_BESIDE_EXPRESSION = (VARIABLE, "}", ")", "ASC", "DESC", "ORDER", "LIMIT")
ADVICE = {
    "WITH|INCLUDE": "Named subqueries are not standard SPARQL. Write { SELECT … } where it is needed.",
    "`": "Send the query alone, without a code fence.",
    "[“”„‘’«»]": 'Use straight quotes: ".',
    "[QP][0-9]*": "Write an item as wd:Q… and a property as wdt:P….",
    "COUNT|SUM|MIN|MAX|AVG|SAMPLE|GROUP_CONCAT": "In SELECT, write it like this: (COUNT(?x) AS ?count).",
}

# pyparsing finishes a grammar while it first uses it. Two threads doing that at once break it for good.
_ONE_AT_A_TIME = threading.Lock()
# A bracket takes some sixty nested calls, and more if another library has switched on pyparsing's cache.
_RECURSION_LIMIT = 3000


def parse(query: SparqlQuery) -> Any:
    """rdflib's parse tree of the query, with every IRI in full, or None if it does not parse."""
    from pyparsing import ParseBaseException

    with _parsing(), suppress(ParseBaseException):
        return _parser().Query.parse_string("".join(_rdflib_tokens(query)), parse_all=True)
    return None


def check_prefixes(query: SparqlQuery) -> None:
    """Raises ToolError if the query uses a prefix that is not declared."""
    for token in query.body:
        if token.kind == "name" and token.prefix not in query.prefixes:
            prefix = for_message(token.prefix)
            advice = f"Begin the query with PREFIX {prefix}: <its IRI>, or correct the name."
            raise error_at(query.text, token.start, f"the prefix {prefix}: is not declared. {advice}")


def _rdflib_tokens(query: SparqlQuery) -> Iterator[str]:
    """Each token in a spelling that rdflib reads rightly, with a space before it where rdflib takes one."""
    previous = ""
    for token in query.body:
        text = token.text
        if token.kind in ("name", "iri"):
            text = f"<{query.iri(token)}>"
        elif token.kind == "string":
            text = _rdflib_string(text)
        elif token.kind == "stray":
            text = "~"  # which is nowhere allowed
        is_attached = token.word in ("^^", "*", "+", "?") or token.kind == "language" or previous == "^^"
        yield text if is_attached else f" {text}"
        previous = token.word


def _rdflib_string(string: str) -> str:
    """A string of any of the four kinds as "…", with no escapes but those that rdflib knows there."""
    quotes = 3 if string[:3] in ('"""', "'''") else 1
    spelled = {"\\'": "'", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    content = unescaped(string[quotes:-quotes])
    return '"' + re.sub(r'\\.|["\n\r\t]', lambda match: spelled.get(match[0], match[0]), content) + '"'


def syntax_error_in(query: SparqlQuery) -> ToolError:
    """The error for a query that does not parse."""
    if query.body and query.body[0].word == "PREFIX":  # well-formed declarations are not part of the body
        reason = "expected a declaration such as PREFIX schema: <http://schema.org/>."
        return error_at(query.text, query.body[0].start, reason)
    index, expected = _furthest_failure(query)
    reason = f"expected {_in_words(expected)}"
    if before := query.body[max(index - 3, 0) : index]:  # a model cannot count columns
        reason += f" after `{for_message(query.text[before[0].start : before[-1].end])}`"
    if index == len(query.body):
        return error_at(query.text, len(query.text.rstrip()), f"{reason}, but the query ends.")
    token = query.body[index]
    found = token.text + re.split(r"[ \t\r\n]", query.text[token.end :])[0]
    advice = [text for mistake, text in ADVICE.items() if re.fullmatch(mistake, token.text, re.IGNORECASE)]
    if token.kind == "stray" and token.text[0] in "\"'":
        advice = ["This string is not closed on its line, or holds a \\ that should be \\\\."]
    return error_at(
        query.text, token.start, " ".join([f"{reason}, but found `{for_message(found)}`.", *advice])
    )


def _furthest_failure(query: SparqlQuery) -> tuple[int, list[str]]:
    """The index of the last token that the parser reached, and what it looked for there in vain."""
    pieces = list(_rdflib_tokens(query))
    index_at = {start: index for index, start in enumerate(accumulate(map(len, pieces), initial=0))}
    attempts = defaultdict(list)

    def note(text: str, position: int, rule: Any, _error: Exception) -> None:
        start = position - 1 if text[position - 1 : position] == " " else position
        if start in index_at:
            attempts[index_at[start]].append(_token_rules()[rule])

    with _parsing():  # the parser's own error names only where a clause began
        try:
            for rule in _token_rules():
                rule.set_fail_action(note)
            _parser().Query.matches("".join(pieces))
        finally:
            for rule in _token_rules():
                rule.set_fail_action(None)
    return max(attempts.items(), default=(0, []))


def _in_words(expected: list[str]) -> str:
    """What the parser would have taken, as a list short enough to read."""
    names = [sign for sign in SIGNS if sign in expected]
    names += [name for name in expected if name[0].isalpha() and name not in UNLIKELY_WORDS]
    if "STRLEN" in names:  # and all the other functions
        kept = [name for name in names if name in NAMED_BESIDE_EXPRESSION]
        names = ["an expression"] if STRING in names else ["an expression in ( )", *kept]
    elif "&&" in expected:
        names = [name for name in names if name not in ("IN", "NOT", "(")] + ["an operator"]
    elif "^" in expected:  # a property, or a path of them
        names = [name for name in names if name not in ("DISTINCT", "(")]
    quoted = [f"`{name}`" if name in SIGNS else name for name in dict.fromkeys(names)]
    *others, last = quoted or ["nothing more"]
    return f"{', '.join(others)} or {last}" if others else last


@contextmanager
def _parsing() -> Iterator[None]:
    """Lets one thread at a time parse, with enough room for nested calls."""
    with _ONE_AT_A_TIME:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
        try:
            yield
        except RecursionError:
            raise ToolError("The query is nested too deeply. Use fewer brackets.") from None
        finally:
            sys.setrecursionlimit(usual)


@cache
def _token_rules() -> dict[Any, str]:
    """The parts of the grammar that take one token, each with its name."""
    from pyparsing import Keyword, Literal

    parser = _parser()
    fixed = [part for part in parser.Query.visit_all() if isinstance(part, Keyword | Literal)]
    named = {parser.Var: VARIABLE, parser.IRIREF: IRI, parser.STRING_LITERAL2: STRING, parser.INTEGER: NUMBER}
    return {part: part.match for part in fixed if part.match not in (":", "$", "?", "@", "<", ">")} | named


@cache
def _parser() -> Any:
    """The module rdflib.plugins.sparql.parser, loaded a second time."""
    specification = importlib.util.find_spec("rdflib.plugins.sparql.parser")
    assert specification and specification.loader
    parser = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(parser)
    _fix_faults(parser)
    _speed_up(parser)
    return parser


def _fix_faults(parser: Any) -> None:
    # Under its usual name, each SERVICE makes rdflib search the whole text again, and fail on some.
    parser.ServiceGraphPattern.set_name("Service")
    # A loop in place of a recursion that ends at 85 triples.
    triples, dot = parser.ParamList("triples", parser.TriplesSameSubjectPath), parser.Suppress(".")
    parser.TriplesBlock <<= triples + parser.ZeroOrMore(dot + triples) + parser.Optional(dot)
    # rdflib cannot negate a decimal such as 1.5.
    parser.neg = lambda number: parser.rdflib.Literal(f"-{number}", datatype=number.datatype)
    # In ?x<?a&&?b>?y the standard sees an IRI, where rdflib sees two comparisons.
    for part in parser.RelationalExpression.visit_all():
        if part.customName == "op" and getattr(part.expr, "match", "") in ("<", "<="):
            part.expr = parser.Regex(f"{part.expr.match}(?![^ ]*>)")


def _speed_up(parser: Any) -> None:
    """Takes out the attempts that cannot succeed, since the text is already cut into plain tokens."""
    from pyparsing import MatchFirst

    strings = [parser.STRING_LITERAL1, parser.STRING_LITERAL_LONG1, parser.STRING_LITERAL_LONG2]
    never = {parser.PrefixedName, *strings}
    for part in parser.Query.streamline().visit_all():
        part.ignoreExprs = []  # or it looks for a comment before every attempt
        if isinstance(part, MatchFirst):  # functions go last, or some sixty are tried on every variable
            part.exprs = [choice for choice in part.exprs if choice not in never]
            part.exprs.sort(key=lambda choice: str(choice.customName).startswith(("Builtin_", "Aggregate_")))
