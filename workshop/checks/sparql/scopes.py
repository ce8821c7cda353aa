"""The SELECTs of a query that parses, and the variables that each one's patterns bind."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from workshop.checks.sparql.prefixes import Query
from workshop.checks.sparql.tokens import Edit, Token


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
        """The one that begins with this SELECT or ASK."""
        depth = tokens[index].depth
        opening = next(
            i for i in range(index, len(tokens)) if tokens[i].word == "{" and tokens[i].depth == depth
        )
        closing = closing_of(tokens, opening)
        end = next((i for i in range(closing, len(tokens)) if tokens[i].depth < depth), len(tokens))
        where = tokens[opening + 1 : closing]
        return cls(tokens[index:opening], tokens[opening], where, tokens[closing], tokens[closing + 1 : end])

    def __len__(self) -> int:
        return len(self.head) + len(self.where) + len(self.tail) + 2

    @property
    def star(self) -> Token | None:
        """The * of SELECT *."""
        return next((token for token in self.head[1:3] if token.word == "*"), None)

    @property
    def selected(self) -> list[str]:
        if self.star:
            return bound_variables(self.where)
        outer = [token for token in self.head if token.depth == self.opening.depth]
        return variables(outer) + assigned(self.head)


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
    return variables([after for token, after in zip(tokens, tokens[1:], strict=False) if token.word == "AS"])


def bound_variables(patterns: list[Token]) -> list[str]:
    """The variables that can have a value after these patterns, which SELECT * would show."""
    return list(dict.fromkeys(_bound(patterns)))


def _bound(patterns: list[Token]) -> Iterator[str]:
    for part in parts(patterns):
        match part[0].word:
            case "SELECT":
                yield from Select.at(part, 0).selected
            case "BIND":
                yield from variables(part[-2:])
            case "":
                yield from variables(part)


def parts(patterns: list[Token]) -> Iterator[list[Token]]:
    """The tokens one by one, except that a subquery, FILTER, BIND, MINUS or SERVICE comes in one piece."""
    index = 0
    while index < len(patterns):
        part = [patterns[index]]
        if part[0].word == "SELECT":
            part = patterns[index : index + len(Select.at(patterns, index))]
        elif part[0].word in ("FILTER", "BIND", "MINUS", "SERVICE"):
            part = clause_at(patterns, index)
        yield part
        index += len(part)


def removal(query: Query, pattern: list[Token]) -> Edit:
    """The edit that takes a pattern out of its group, with the dot after it."""
    index = bisect_left(query.tokens, pattern[0].start, key=lambda token: token.start)
    before, last = query.tokens[index - 1], index + len(pattern) - 1
    last += query.tokens[last + 1].word == "."
    keeps_apart = before.word not in ("{", ".") and query.tokens[last + 1].word != "}"
    return Edit(
        pattern[0].start, query.tokens[last].end, "{}" if keeps_apart else ""
    )  # or two triples run together
