"""The SELECTs of a query that parses, and the variables that each one's patterns bind."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from workshop.guard.reading import Token


class Select:
    """A query or subquery: the `head`, `where` and `tail` before, between and after its WHERE's braces."""

    def __init__(self, tokens: list[Token]) -> None:
        """The first token is its SELECT or ASK. Those after its end are left out."""
        self.depth = tokens[0].depth
        self.tokens = list(takewhile(lambda token: token.depth >= self.depth, tokens))
        start, end = self._place_of("{"), self._place_of("}")
        self.head, self.where, self.tail = tokens[:start], tokens[start + 1 : end], self.tokens[end + 1 :]
        self.opening, self.closing = tokens[start], tokens[end]
        self.ordering = self.tokens[self._place_of("ORDER") : self._place_of("VALUES")]
        self.values = self.tokens[self._place_of("VALUES") :]  # a final VALUES
        self.star = next((token for token in self.head[1:3] if token.word == "*"), None)

    def _place_of(self, word: str) -> int:
        """The index of a keyword or sign outside any brackets, or the end if there is none."""
        places = (
            i for i, token in enumerate(self.tokens) if token.depth == self.depth and token.word == word
        )
        return next(places, len(self.tokens))

    @property
    def bound(self) -> list[str]:
        """The variables that can have a value at the end of the WHERE."""
        names = []
        for part in _parts(self.where):
            if part[0].word == "SELECT":
                names += Select(part).selected
            elif part[0].word not in ("FILTER", "MINUS", "SERVICE"):
                names += variables(part[-2:])  # a single token, or the end of a BIND
        return names

    @property
    def available(self) -> list[str]:
        """The variables that SELECT * shows."""
        return list(dict.fromkeys(self.bound + variables(self.values)))

    @property
    def selected(self) -> list[str]:
        """The variables that the query gives as its result."""
        outer = [token for token in self.head if token.depth == self.depth]
        return self.available if self.star else variables(outer) + assigned(self.head)

    @property
    def filtered(self) -> list[str]:
        """The variables that a FILTER tests."""
        filters = [part for part in _parts(self.where) if part[0].word == "FILTER"]
        return variables([token for part in filters for token in outside_braces(part)])


def selects(tokens: list[Token]) -> list[Select]:
    """The query and its subqueries, each before those inside it."""
    return [Select(tokens[i:]) for i, token in enumerate(tokens) if token.word in ("SELECT", "ASK")]


def clause_at(tokens: list[Token], index: int) -> list[Token]:
    """A keyword with its brackets: FILTER regex(…), BIND(…), MINUS {…}, SERVICE wikibase:label {…}."""
    ends = (i for i in range(index, len(tokens)) if tokens[i].word in (")", "}"))
    return tokens[index : next(i for i in ends if tokens[i].depth == tokens[index].depth) + 1]


def variables(tokens: list[Token]) -> list[str]:
    """The names of the variables among the tokens, without ? or $, each once."""
    return list(dict.fromkeys(token.text[1:] for token in tokens if token.kind == "variable"))


def assigned(tokens: list[Token]) -> list[str]:
    """The variables after an AS."""
    return variables([after for token, after in pairwise(tokens) if token.word == "AS"])


def outside_braces(tokens: list[Token]) -> Iterator[Token]:
    """The tokens that are not in braces. That leaves out an EXISTS, whose variables are its own."""
    braces = 0
    for token in tokens:
        braces += {"{": 1, "}": -1}.get(token.word, 0)
        if not braces:
            yield token


def _parts(patterns: list[Token]) -> Iterator[list[Token]]:
    """The tokens one by one, except that a subquery, FILTER, BIND, MINUS or SERVICE comes in one piece."""
    index = 0
    while index < len(patterns):
        part = [patterns[index]]
        if part[0].word == "SELECT":
            part = Select(patterns[index:]).tokens
        elif part[0].word in ("FILTER", "BIND", "MINUS", "SERVICE"):
            part = clause_at(patterns, index)
        yield part
        index += len(part)
