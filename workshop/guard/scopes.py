"""The SELECTs of a query that parses, and the variables that each one's patterns bind."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from workshop.guard.prefixes import SparqlQuery
from workshop.guard.tokens import Edit, Token


@dataclass
class Select:
    """A query or subquery, as the tokens before, between and after the braces of its WHERE."""

    head: list[Token]
    opening: Token
    where: list[Token]
    closing: Token
    tail: list[Token]

    @classmethod
    def at(cls, tokens: list[Token], index: int) -> "Select":
        """The query or subquery that begins with the SELECT or ASK at this index."""
        depth = tokens[index].depth
        opening = next(
            i for i in range(index, len(tokens)) if tokens[i].word == "{" and tokens[i].depth == depth
        )
        closing = closing_of(tokens, opening)
        end = next((i for i in range(closing, len(tokens)) if tokens[i].depth < depth), len(tokens))
        where = tokens[opening + 1 : closing]
        return cls(tokens[index:opening], tokens[opening], where, tokens[closing], tokens[closing + 1 : end])

    @property
    def tokens(self) -> list[Token]:
        return [*self.head, self.opening, *self.where, self.closing, *self.tail]

    @property
    def star(self) -> Token | None:
        """The * of SELECT *."""
        return next((token for token in self.head[1:3] if token.word == "*"), None)

    def tail_from(self, keyword: str) -> list[Token]:
        """The tail from its ORDER or VALUES on, if it has one."""
        outer = (i for i, token in enumerate(self.tail) if token.depth == self.closing.depth)
        return self.tail[next((i for i in outer if self.tail[i].word == keyword), len(self.tail)) :]

    @property
    def bound(self) -> list[str]:
        """The variables that can have a value at the end of the WHERE."""
        return list(dict.fromkeys(name for part in _parts(self.where) for name in _bound_by(part)))

    @property
    def available(self) -> list[str]:
        """The variables that SELECT * shows."""
        return list(dict.fromkeys(self.bound + variables(self.tail_from("VALUES"))))

    @property
    def selected(self) -> list[str]:
        outer = [token for token in self.head if token.depth == self.opening.depth]
        return self.available if self.star else variables(outer) + assigned(self.head)

    @property
    def filtered(self) -> list[str]:
        """The variables that a FILTER tests."""
        filters = [part for part in _parts(self.where) if part[0].word == "FILTER"]
        return variables([token for part in filters for token in outside_braces(part)])


def selects(tokens: list[Token]) -> list[Select]:
    """The query and its subqueries, each before those inside it."""
    return [Select.at(tokens, index) for index, token in enumerate(tokens) if token.word in ("SELECT", "ASK")]


def closing_of(tokens: list[Token], opening: int) -> int:
    """The index of the bracket that closes the one at this index."""
    return next(i for i in range(opening + 1, len(tokens)) if tokens[i].depth <= tokens[opening].depth)


def clause_at(tokens: list[Token], index: int) -> list[Token]:
    """A keyword with its brackets: FILTER regex(…), BIND(…), MINUS {…}, SERVICE wikibase:label {…}."""
    opening = next(i for i in range(index, len(tokens)) if tokens[i].word in ("(", "{"))
    return tokens[index : closing_of(tokens, opening) + 1]


def variables(tokens: list[Token]) -> list[str]:
    """The names without ? or $, each once."""
    return list(dict.fromkeys(token.text[1:] for token in tokens if token.kind == "variable"))


def assigned(tokens: list[Token]) -> list[str]:
    """The variables after an AS."""
    return variables([after for token, after in pairwise(tokens) if token.word == "AS"])


def outside_braces(tokens: list[Token]) -> Iterator[Token]:
    """Leaves out the patterns of an EXISTS, whose variables are its own."""
    braces = 0
    for token in tokens:
        braces += {"{": 1, "}": -1}.get(token.word, 0)
        if not braces:
            yield token


def _bound_by(part: list[Token]) -> list[str]:
    match part[0].word:
        case "SELECT":
            return Select.at(part, 0).selected
        case "BIND":
            return variables(part[-2:])
        case "FILTER" | "MINUS" | "SERVICE":
            return []
    return variables(part)


def _parts(patterns: list[Token]) -> Iterator[list[Token]]:
    """The tokens one by one, except that a subquery, FILTER, BIND, MINUS or SERVICE comes in one piece."""
    index = 0
    while index < len(patterns):
        part = [patterns[index]]
        if part[0].word == "SELECT":
            part = Select.at(patterns, index).tokens
        elif part[0].word in ("FILTER", "BIND", "MINUS", "SERVICE"):
            part = clause_at(patterns, index)
        yield part
        index += len(part)


def removal(query: SparqlQuery, pattern: list[Token]) -> Edit:
    """The edit that takes a pattern out of its group, with the dot after it. {} keeps two triples apart."""
    index = bisect_left(query.tokens, pattern[0].start, key=lambda token: token.start)
    before, last = query.tokens[index - 1], index + len(pattern) - 1
    if query.tokens[last + 1].word == ".":
        last += 1
    could_run_together = before.word not in ("{", ".") and query.tokens[last + 1].word != "}"
    return Edit(pattern[0].start, query.tokens[last].end, "{}" if could_run_together else "")
