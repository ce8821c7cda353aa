"""Going through an answer: find its values first, then require a record for each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workshop.checks import numbers
from workshop.checks.claims import Claim, Reading
from workshop.checks.dates import DASH, Date, events_in
from workshop.checks.evidence import Evidence, Held
from workshop.checks.names import Mention, Names
from workshop.checks.verdicts import (
    Verdict,
    holds,
    judge_date,
    judge_identifier,
    judge_term,
    judge_typed,
    label,
)
from workshop.checks.vocabulary import is_everyday
from workshop.records.identifiers import Identifier
from workshop.records.namesakes import with_a_year_of
from workshop.records.words import Term, folded_words
from workshop.transcript import Message, persons_words

INSTITUTION = re.compile(r" (?:National|Federal)")  # the Swiss National Library
LONGEST_QUESTION = 5000
A_BARE_ANSWER = 30  # characters


class Checked(NamedTuple):
    """A stretch of the answer or the question, and what became of it."""

    start: int
    end: int
    verdict: Verdict
    identifier: Identifier | None = None


class Review:
    def __init__(self, answer: str, messages: Sequence[Message]) -> None:
        self.messages, self.evidence = messages, Evidence(messages)
        self.looked_up = any(message.get("role") == "tool" for message in messages)
        names = Names(self.evidence)
        self.question = Reading("".join(persons_words(messages)[-1:])[-LONGEST_QUESTION:], names)
        asked_about = [
            mention for mention in self.question.mentions if mention.bearers
        ] or self.question.subjects()
        self.answer = Reading(answer, names, asked_about)
        everyone = [*asked_about, *self.answer.mentions]
        self.named_in_full = {mention.bearers[0] for mention in everyone if len(mention.bearers) == 1}
        self.told: dict[Mention, list[Claim]] = {}
        for claim in self.answer.claims:
            for mention in claim.about:
                self.told.setdefault(mention, []).append(claim)
        self.asked_identifiers = [
            found.value
            for found, _, called in self.question.claims
            if isinstance(found, Identifier) and (called or found.kind not in ("number", "url"))
        ]
        """Those of the question, without the numbers that it gives no authority for."""
        checked = sorted(self._checked(), key=lambda item: (item.start, not item.verdict.marker))
        self.checked = _with_life_spans(checked, answer)
        self.in_question = list(self._typed_identifiers())

    def meant(self, mention: Mention) -> list[Held]:
        """Which namesakes: those that the answer's dates or occupations fit, or else the question's year."""
        if len(mention.bearers) < 2:
            return list(mention.bearers)
        in_full = [held for held in mention.bearers if held in self.named_in_full]
        if mention.is_surname and in_full:
            return in_full  # a surname stands for someone who has been named
        facts = [
            claim.value for claim in self.told.get(mention, []) if not isinstance(claim.value, Identifier)
        ]
        described = [held for held in mention.bearers if any(holds(held, fact) for fact in facts)]
        dated = [
            held for held in described if any(isinstance(fact, Date) and holds(held, fact) for fact in facts)
        ]
        return dated or described or self.not_ruled_out(mention.bearers)

    def not_ruled_out(self, namesakes: Sequence[Held]) -> list[Held]:
        dated = with_a_year_of(self.question.text, [held.record for held in namesakes])
        return [held for held in namesakes if held.record in dated or not dated]

    def is_typed(self, mention: Mention) -> bool:
        """Whether the person spelt the name so."""
        return set(folded_words(self.answer.text[mention.start : mention.end])) <= set(
            folded_words(self.evidence.typed)
        )

    def _checked(self) -> Iterator[Checked]:
        computed = [Checked(*found) for found in numbers.miscopied(self.answer.text, self.messages)]
        yield from computed
        taken = {checked.start for checked in computed}
        for claim in self.answer.claims:
            if claim.value.start not in taken and (verdict := self._judge(claim)):
                found = claim.value if isinstance(claim.value, Identifier) else None
                yield Checked(claim.value.start, claim.value.end, verdict, found)
        if self.looked_up:
            yield from (
                Checked(*one[:2], verdict)
                for one in self.answer.mentions
                if (verdict := self._judge_name(one))
            )
            counted = numbers.contradicted(self.answer, self.evidence)
            yield from (Checked(*found) for found in counted if found[0] not in taken)

    def _judge(self, claim: Claim) -> Verdict | None:
        value, meant = claim.value, [self.meant(mention) for mention in claim.about]
        owners = list(dict.fromkeys(held for namesakes in meant for held in namesakes))
        if isinstance(value, Identifier):
            verdict = self._judge_identifier(value, claim, owners)
        elif not self.looked_up:
            return None
        elif isinstance(value, Date):
            verdict = self._judge_date(value, owners)
        else:
            verdict = self._judge_term(value, claim, owners)
        if not verdict or not verdict.confirmed:
            return verdict
        rivals = [held for held in owners if held.is_person == (verdict.held and verdict.held.is_person)]
        is_certain = all(holds(held, value) for held in rivals) and not any(
            one.misspelt for one in claim.about
        )
        return verdict._replace(confirmed=is_certain)

    def _judge_identifier(self, found: Identifier, claim: Claim, owners: list[Held]) -> Verdict | None:
        called, text = claim.called, self.answer.text
        is_alone = len(self.answer.identifiers) == 1 and not self.question.identifiers
        if found.kind != "url" and "/" in text[found.start : found.end]:
            called = frozenset([found.kind])
        elif called == {"wikidata"} and found.kind != "wikidata":  # it may be named as the source
            called |= self.answer.authorities | self.question.authorities
        elif is_alone and not self.answer.authorities:
            called = self.question.authorities
        verdict = judge_identifier(found, called, owners, self.evidence)
        if verdict.marker == "UNVERIFIED" and found.kind == "number" and found.value in self.evidence.typed:
            return verdict if called or found.value in self.asked_identifiers else None
        return _of_a_stranger(verdict, claim) if not owners else verdict

    def _judge_date(self, date: Date, owners: list[Held]) -> Verdict | None:
        if not date.events and len(self.answer.text) < A_BARE_ANSWER:
            date = date._replace(
                events=frozenset(str(word.lastgroup) for word in events_in(self.question.text))
            )
        verdict = judge_date(date, owners, self.evidence)
        contradicts = any(event in date.events for held in owners for event, _ in held.dates)
        is_typed = verdict.marker and any(date.agrees(typed) for typed in self.evidence.typed_dates)
        return None if is_typed and not contradicts else verdict

    def _judge_term(self, term: Term, claim: Claim, owners: list[Held]) -> Verdict | None:
        verdict = judge_term(term, owners, self.evidence)
        if not verdict or not verdict.marker:
            return verdict
        is_typed = not term.keys.isdisjoint(self.evidence.typed_terms)
        is_a_namesakes = any(holds(held, term) for mention in claim.about for held in mention.bearers)
        opens_a_name = term.table == "nationalities" and INSTITUTION.match(self.answer.text, term.end)
        word = self.answer.text[term.start : term.end]
        is_plain = word.islower() and is_everyday(word)  # "the author is not in the record"
        return None if is_plain or is_typed or is_a_namesakes or opens_a_name else verdict

    def _judge_name(self, mention: Mention) -> Verdict | None:
        if mention.unheld:
            return Verdict("UNSUPPORTED", "is in no result and not in the question")
        if mention.misspelt and not self.is_typed(mention):
            meant = self.meant(mention)
            return Verdict("MISMATCH", f"is spelt otherwise in the record: {label(meant[0])}", meant[0])
        return None

    def _typed_identifiers(self) -> Iterator[Checked]:
        """These need no reading of the answer, which may be no more than "Yes"."""
        for claim in self.question.claims:
            if isinstance(found := claim.value, Identifier) and claim.about:
                owners = [held for mention in claim.about for held in mention.bearers]
                verdict = judge_typed(found, claim.called, owners, self.evidence)
                verdict = verdict if owners else _of_a_stranger(verdict, claim)
                if verdict.marker == "MISMATCH":
                    yield Checked(found.start, found.end, verdict, found)


def _with_life_spans(checked: list[Checked], answer: str) -> list[Checked]:
    """`1906–1999` gets one marker, if both years would get the same."""
    joined: list[Checked] = []
    for item in checked:
        is_same = joined and item.verdict.marker and joined[-1].verdict == item.verdict
        if is_same and DASH.fullmatch(answer, joined[-1].end, item.start):
            item = item._replace(start=joined.pop().start)
        joined.append(item)
    return joined


def _of_a_stranger(verdict: Verdict, claim: Claim) -> Verdict:
    """A person's identifier beside a name that no record bears. A body's name may just be translated."""
    if verdict.marker or not claim.about or not (verdict.held and verdict.held.is_person):
        return verdict
    return Verdict("MISMATCH", f"belongs to {label(verdict.held)}, who bears another name", verdict.held)
