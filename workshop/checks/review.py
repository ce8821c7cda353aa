"""Going through an answer, claim by claim."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workshop.checks.claims import NEGATION, Claim, is_negated
from workshop.checks.dates import Date, role_named
from workshop.checks.entities import Entities, Entity
from workshop.checks.evidence import Evidence
from workshop.checks.facts import Facts
from workshop.checks.identifiers import Identifier
from workshop.checks.layout import Reading
from workshop.checks.mentions import Mention
from workshop.checks.names import Names
from workshop.checks.numbers import miscopied
from workshop.checks.ownership import Ownership
from workshop.checks.question import read_question
from workshop.checks.sentences import Parsed, parse
from workshop.checks.subjects import Subject, find_subjects
from workshop.checks.verdicts import Verdict
from workshop.records.words import Term
from workshop.transcript import Message


class Checked(NamedTuple):
    """A stretch of the answer, and what became of it."""

    start: int
    end: int
    verdict: Verdict
    identifier: Identifier | None = None


def review(answer: str, messages: Sequence[Message]) -> list[Checked]:
    """Every value that could be checked, in the order of the answer."""
    numbers = [Checked(*found) for found in miscopied(answer, messages)]
    taken = {number.start for number in numbers}
    others = [checked for checked in Review(answer, messages).checked() if checked.start not in taken]
    return sorted([*numbers, *others], key=lambda checked: checked.start)


class Review:
    def __init__(self, answer: str, messages: Sequence[Message]) -> None:
        evidence = Evidence(messages)
        names = Names(evidence)
        self.question = question = read_question(messages, names)
        strangers = {question.subject.words} if question.subject and question.subject.is_stranger else set()
        self.reading = Reading(answer)
        self.sentences = parse(self.reading, names, question.kinds, strangers)
        self.entities = Entities(names, question, self.sentences)
        self.ownership = Ownership(self.entities, self.sentences)
        self.facts = Facts(evidence)
        dates = [
            claim for parsed in self.sentences for claim in parsed.claims if isinstance(claim.value, Date)
        ]
        is_bare_date = len(dates) == 1 and len(answer) < 30
        self.role_asked = role_named(question.text) if is_bare_date else ""

    def checked(self) -> Iterator[Checked]:
        for parsed in self.sentences:
            for mention in parsed.mentions:
                yield from self._placed(parsed, mention, self._judge_name(parsed, mention))
        for subject in find_subjects(self.sentences, self.question.subject):
            for parsed, claim, entities in self.entities.of(subject):
                yield from self._placed(parsed, claim.value, self._judge(parsed, claim, subject, entities))

    def _placed(
        self, parsed: Parsed, value: Mention | Identifier | Date | Term, verdict: Verdict | None
    ) -> Iterator[Checked]:
        offset = parsed.sentence.start
        if verdict and (place := self.reading.place_in_answer(offset + value.start, offset + value.end)):
            yield Checked(*place, verdict, value if isinstance(value, Identifier) else None)

    def _judge_name(self, parsed: Parsed, mention: Mention) -> Verdict | None:
        if not mention.fits:
            return None
        name = mention.fits[0].name
        if not mention.fits[0].misspelt:
            is_plain = len(mention.records) == 1 and not mention.fits[0].extra
            return Verdict("", record=name.record) if is_plain else None
        is_quoted = parsed.text[mention.start : mention.end].split()[-1] in self.question.text and (
            name.record in self.entities.named_in_full or NEGATION.search(parsed.text)
        )
        if is_quoted or is_negated(parsed.text, mention.start, mention.end):
            return None
        return Verdict("MISMATCH", f'is spelt otherwise in the record: "{name.text}"', name.record)

    def _judge(
        self, parsed: Parsed, claim: Claim, subject: Subject, entities: list[Entity]
    ) -> Verdict | None:
        value = claim.value
        if isinstance(value, Identifier):
            return self.ownership.judge(value, claim.negated, parsed, subject, entities)
        if claim.negated:
            return None
        if isinstance(value, Date) and not value.role:
            value = value._replace(role=self.role_asked or _role_after_a_title(parsed, value))
            if not value.role:
                is_checked = self.facts.passages and value.value not in self.question.text
                return self.facts.judge_unowned(value) if is_checked else None
        if not entities:
            return self.facts.judge_unowned(value) if self.facts.passages or not subject.mentions else None
        verdicts = [self.facts.judge(value, entity) for entity in entities]
        marked = [verdict for verdict in verdicts if verdict and verdict.marker]
        if subject.each and isinstance(value, Term) and marked:
            return self.facts.not_for_all(value, marked) if len(marked) > 1 else marked[0]
        return next((verdict for verdict in verdicts if not (verdict and verdict.marker)), verdicts[0])


def _role_after_a_title(parsed: Parsed, date: Date) -> str:
    """In "Die Wahlverwandtschaften (1809)" the year is the work's."""
    things = [
        m for m in parsed.mentions if m.records and m.records[0].is_person is False and m.records[0].dates
    ]
    is_attached = any(re.fullmatch(r"[*_\"”]* \(", parsed.text[m.end : date.start]) for m in things)
    return "event" if is_attached else ""
