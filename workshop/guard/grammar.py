"""rdflib's SPARQL grammar, in a copy of our own, so that fixing it changes nothing for other programs."""

import importlib.util
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from workshop.errors import ToolError

VARIABLE, IRI, STRING, NUMBER = "a ?variable", "a prefix:name or <IRI>", 'a "string"', "a number"

# pyparsing finishes a grammar while it first uses it. Two threads doing that at once break it for good.
_ONE_AT_A_TIME = threading.Lock()
# A bracket takes some sixty nested calls, and more if another library has switched on pyparsing's cache.
_RECURSION_LIMIT = 3000


@contextmanager
def _parsing() -> Iterator[None]:
    with _ONE_AT_A_TIME:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
        try:
            yield
        except RecursionError:
            raise ToolError("The query is nested too deeply. Use fewer brackets.") from None
        finally:
            sys.setrecursionlimit(usual)


def parse_tree(text: str) -> Any:
    """rdflib's parse tree, or None. The text has no comments and no prefixed names."""
    from pyparsing import ParseBaseException

    with _parsing():
        try:
            return _parser().Query.parse_string(text, parse_all=True)
        except ParseBaseException:
            return None


def failed_attempts(text: str) -> dict[int, list[str]]:
    """What the parser looked for in vain, by position. Its own error names only where a clause began."""
    attempts = defaultdict(list)

    def note(_text: str, position: int, rule: Any, _error: Exception) -> None:
        attempts[position + 1 if text.startswith(" ", position) else position].append(_rules()[rule])

    with _parsing():
        try:
            for rule in _rules():
                rule.set_fail_action(note)
            _parser().Query.matches(text)
        finally:
            for rule in _rules():
                rule.set_fail_action(None)
    return attempts


@cache
def _rules() -> dict[Any, str]:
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
    """The text is already cut into plain tokens, so some of the parser's attempts can never succeed."""
    from pyparsing import MatchFirst

    never = {
        parser.PrefixedName,
        parser.STRING_LITERAL1,
        parser.STRING_LITERAL_LONG1,
        parser.STRING_LITERAL_LONG2,
    }
    for part in parser.Query.streamline().visit_all():
        part.ignoreExprs = []  # or it looks for a comment before every attempt
        if isinstance(part, MatchFirst):
            choices = [choice for choice in part.exprs if choice not in never]
            part.exprs = sorted(choices, key=_is_function)  # or some sixty are tried on every variable


def _is_function(choice: Any) -> bool:
    return str(choice.customName).startswith(("Builtin_", "Aggregate_"))
