"""rdflib's SPARQL grammar, in a copy of our own, so that mending it changes nothing for other programs."""

import importlib.util
import threading
from collections import defaultdict
from functools import cache
from types import ModuleType
from typing import Any

# pyparsing finishes a grammar while it first uses it. Two threads doing that at once break it for good.
_ONE_AT_A_TIME = threading.Lock()


class NoParse(Exception):
    """The furthest position that the parser reached, and what it would have taken there."""

    def __init__(self, position: int, expected: list[str]) -> None:
        self.position = position
        self.expected = expected


def parse_text(text: str) -> Any:
    """rdflib's parse tree of a text without comments. Raises NoParse."""
    from pyparsing import ParseBaseException

    with _ONE_AT_A_TIME:
        try:
            return _parser().Query.parse_string(text, parse_all=True)
        except ParseBaseException as error:
            raise _furthest_failure(text, error.loc) from None


@cache
def _parser() -> ModuleType:
    """The module rdflib.plugins.sparql.parser, loaded a second time."""
    specification = importlib.util.find_spec("rdflib.plugins.sparql.parser")
    assert specification and specification.loader
    parser = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(parser)
    _mend(parser)
    _speed_up(parser)
    return parser


def _mend(parser: Any) -> None:
    # Under its usual name, each SERVICE makes rdflib search the whole text again, and fail on some.
    parser.ServiceGraphPattern.set_name("Service")
    # A loop in place of a recursion, which ends at 85 triples.
    triples, dot = parser.ParamList("triples", parser.TriplesSameSubjectPath), parser.Suppress(".")
    parser.TriplesBlock <<= triples + parser.ZeroOrMore(dot + triples) + parser.Optional(dot)
    # rdflib cannot negate a decimal such as 1.5.
    parser.neg = lambda number: parser.rdflib.Literal(f"-{number}", datatype=number.datatype)


def _speed_up(parser: Any) -> None:
    for element in parser.Query.visit_all():
        element.ignoreExprs = []  # or it looks for a comment before every attempt at every token
    parser.Query.streamline()


def _furthest_failure(text: str, reported: int) -> NoParse:
    """Parse again, noting each failed attempt: the error itself names only where the clause began."""
    attempts: dict[int, list[str]] = defaultdict(list)
    names = _terminal_names()

    def note(_text: str, position: int, terminal: Any, _error: Exception) -> None:
        attempts[position + text.startswith(" ", position)].append(names[terminal])

    try:
        for terminal in names:
            terminal.set_fail_action(note)
        _parser().Query.matches(text)
    finally:
        for terminal in names:
            terminal.set_fail_action(None)
    furthest = max([reported, *attempts])
    return NoParse(furthest, list(dict.fromkeys(attempts[furthest])))


@cache
def _terminal_names() -> dict[Any, str]:
    """The smallest parts of the grammar, each with the text that it takes or an example of it."""
    from pyparsing import Keyword, Literal, Regex

    parser = _parser()
    examples = {parser.INTEGER.pattern: "1", parser.STRING_LITERAL2.pattern: '""'}
    elements = parser.Query.visit_all()
    fixed = {element: element.match for element in elements if isinstance(element, Keyword | Literal)}
    patterns = [element for element in elements if isinstance(element, Regex) and element.pattern in examples]
    return fixed | {element: examples[element.pattern] for element in patterns}
