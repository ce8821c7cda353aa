"""What the person asked for. It supplies the subject and the kind of identifier that an answer leaves out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workshop.checks.claims import is_negated
from workshop.checks.dates import Date, agrees
from workshop.checks.identifiers import Identifier, find_identifiers
from workshop.checks.labels import find_labels
from workshop.checks.layout import Reading
from workshop.checks.mentions import Mention
from workshop.checks.names import Names
from workshop.checks.records import Record
from workshop.checks.sentences import Parsed, parse
from workshop.records.words import Term, with_broader
from workshop.transcript import Message, persons_words


class Question(NamedTuple):
    text: str = ""
    kinds: tuple[str, ...] = ()
    subject: Mention | None = None
    """The one name in it, narrowed to the namesakes that fit its years and occupations."""
    ruled_out: frozenset[Record] = frozenset()
    """The namesakes that do not fit."""
    details: str = ""
    """The years and occupations, as written."""


def read_question(messages: Sequence[Message], names: Names) -> Question:
    text = "".join(persons_words(messages)[-1:])
    sentences = parse(Reading(text), names)
    mention = _only_name(sentences)
    if not mention:
        return Question(text, _kinds_asked(text))
    details = {
        parsed.text[value.start : value.end]: value
        for parsed in sentences
        for value, _ in parsed.claims
        if not isinstance(value, Identifier) and not is_negated(parsed.text, value.start, value.end)
    }
    fitting = _narrowed(mention.records, list(details.values()))
    subject = mention._replace(records=fitting or mention.records)
    return Question(
        text, _kinds_asked(text), subject, frozenset(mention.records) - set(fitting), ", ".join(details)
    )


def _only_name(sentences: list[Parsed]) -> Mention | None:
    """The one name that the question is about. In "a letter by Marta Keller" it is named in passing."""
    mentions = [(parsed, mention) for parsed in sentences for mention in parsed.mentions]
    named = [mention for _, mention in mentions if not mention.aside]
    named = named or [
        m for parsed, m in mentions if parsed.text[: m.start].endswith((" by ", " from ", " to "))
    ]
    named = [mention for mention in named if mention.records or len(mention.words) != 1] or named
    is_one = len({mention.records or mention.words for mention in named}) == 1
    return named[0] if is_one and named[0].words else None


def _kinds_asked(text: str) -> tuple[str, ...]:
    """The "GND" of "the HLS id for GND 118997718" is given, not asked for."""
    given = {found.kind for found in find_identifiers(text)}
    labels = [label for label in find_labels(text) if label.kind not in given and not label.source]
    if re.search(r"(?i)\b(?:query|SPARQL|Abfrage|requête|ask|search|use)\b", text):
        labels = [label for label in labels if label.explicit]
    return tuple(
        dict.fromkeys(label.kind for label in [label for label in labels if label.explicit] or labels)
    )


def _narrowed(records: tuple[Record, ...], details: list[Date | Term]) -> tuple[Record, ...]:
    for detail in details:
        if isinstance(detail, Term):
            fitting = [r for r in records if detail.keys & r.occupations] or [
                r for r in records if detail.keys & with_broader(r.occupations)
            ]
            records = tuple(fitting) or records
        elif fitting := [
            record for record in records if agrees(detail.value[:4], record.dates_as(detail.role))
        ]:
            records = tuple(fitting)
        elif detail.role in ("birth", "death"):
            records = tuple(record for record in records if not record.dates.get(detail.role))
    return records
