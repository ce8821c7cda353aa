"""A text as sentences, each with its names and its claims."""

import re
from typing import NamedTuple

from workshop.checks.claims import Claim, find_claims
from workshop.checks.identifiers import Identifier, find_identifiers
from workshop.checks.labels import find_labels
from workshop.checks.layout import Reading, Sentence
from workshop.checks.mentions import Mention, find_mentions
from workshop.checks.names import Names
from workshop.records.words import find_terms

TITLE = re.compile(r"(?<!: )[\"“„«*][A-ZÀ-Ý]\w* [^\"“”„«»*:]{3,60}[\"“”»*](?![*\w])")


class Parsed(NamedTuple):
    """One sentence. All places count from its start."""

    sentence: Sentence
    text: str
    mentions: list[Mention]
    claims: list[Claim]


def parse(
    reading: Reading, names: Names, asked: tuple[str, ...] = (), strangers: set[tuple[str, ...]] | None = None
) -> list[Parsed]:
    identifiers = find_identifiers(reading.text, asked)
    spans = [(found.start, found.end) for found in identifiers]
    spans += [(label.start, label.end) for label in find_labels(reading.text)]
    blanked = _blanked(reading.text, spans)
    waiting, parsed = identifiers[::-1], []
    for sentence in reading.sentences():
        own = []
        while waiting and waiting[-1].start < sentence.end:
            found = waiting.pop()
            own.append(found._replace(start=found.start - sentence.start, end=found.end - sentence.start))
        parsed.append(
            _parse_sentence(sentence, blanked[sentence.start : sentence.end], own, names, strangers or set())
        )
    return parsed


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    """The digits of an identifier are no year, and the "Switzerland" of the HLS is no country."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "x" * (end - start)
    return "".join(letters)


def _parse_sentence(
    sentence: Sentence,
    text: str,
    identifiers: list[Identifier],
    names: Names,
    strangers: set[tuple[str, ...]],
) -> Parsed:
    terms = list(find_terms(text))
    mentions = find_mentions(text, terms, names, strangers)
    titles = [match.span() for match in TITLE.finditer(text)]
    taken = [*titles, *((mention.start, mention.end) for mention in mentions if mention.words)]
    terms = [term for term in terms if not any(start <= term.start < end for start, end in taken)]
    return Parsed(sentence, text, mentions, find_claims(text, identifiers, terms))
