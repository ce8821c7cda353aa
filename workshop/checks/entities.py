"""Which of several namesakes a claim is held against."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from workshop.checks.claims import Claim
from workshop.checks.dates import Date
from workshop.checks.identifiers import Identifier
from workshop.checks.mentions import Mention
from workshop.checks.names import Names
from workshop.checks.question import Question
from workshop.checks.records import Record
from workshop.checks.sentences import Parsed
from workshop.checks.subjects import Subject
from workshop.checks.verdicts import holds
from workshop.records.words import Term

Entity = list[Record]
"""A record, then those of the same name that no identifier ties to it and nothing sets apart."""
WEIGHTS = {Date: 3, Identifier: 2, Term: 1}
"""When "Alfred Abegg, born 1914" has the other Abegg's number, it is the number that is wrong."""


class Entities:
    def __init__(self, names: Names, question: Question, sentences: list[Parsed]) -> None:
        self.names, self.question, self.evidence = names, question, names.evidence
        mentions = [mention for parsed in sentences for mention in parsed.mentions]
        self.asked = set(question.subject.records) if question.subject else set()
        self.words_named = {mention.words for mention in mentions}
        self.named = dict.fromkeys(record for mention in mentions for record in mention.records)
        self.named_in_full = {
            record
            for mention in mentions
            if len(mention.words) > 1
            for record in mention.records
            if not mention.fits[0].misspelt
        }
        values = [claim.value for parsed in sentences for claim in parsed.claims if not claim.negated]
        self.given = {value.value for value in values if isinstance(value, Identifier)}
        self.identified = {record for value in self.given for record in self.evidence.holders.get(value, [])}

    def of(self, subject: Subject) -> Iterator[tuple[Parsed, Claim, list[Entity]]]:
        """Each claim with the entities that it may be about."""
        if len(subject.mentions) == 1:
            yield from self._of_one_name(subject)
            return
        claims = [claim for _, claim in subject.claims]
        entities = [
            self._closest(self._candidates(mention), claims)
            for mention in subject.mentions
            if mention.records
        ]
        entities = entities if subject.mentions or not subject.each else self._everyone()
        identifiers = [claim for claim in claims if isinstance(claim.value, Identifier)]
        is_in_turn = subject.listed_together and len(identifiers) == len(entities)
        for parsed, claim in subject.claims:
            yield (
                parsed,
                claim,
                [entities[identifiers.index(claim)]] if is_in_turn and claim in identifiers else entities,
            )

    def _of_one_name(self, subject: Subject) -> Iterator[tuple[Parsed, Claim, list[Entity]]]:
        """One name may head a list of its namesakes. Then each sentence is about one of them."""
        candidates = self._candidates(subject.mentions[0])
        is_a_list = _speaks_of_several(candidates, [claim for _, claim in subject.claims])
        for _, group in groupby(subject.claims, key=lambda pair: pair[0].sentence if is_a_list else None):
            pairs = list(group)
            claims = [claim for _, claim in pairs]
            if is_a_list and _speaks_of_several(candidates, claims):
                entities = [self._with_companions(record) for record in candidates]
            else:
                entities = [self._closest(candidates, claims)] if candidates else []
            yield from ((parsed, claim, entities) for parsed, claim in pairs)

    def _candidates(self, mention: Mention) -> Sequence[Record]:
        """A short form, such as a surname, means the one who was named in full or asked about."""
        if mention is self.question.subject or not mention.fits:
            return mention.records
        if len(mention.words) == 1 and (named := [r for r in mention.records if r in self.named_in_full]):
            return named
        meant = [fit.name.record for fit in mention.fits if fit.name.record in self.asked and not fit.extra]
        is_surname = len(mention.words) == 1 and len(self.identified) < 2
        if meant and (is_surname or meant[0] not in self.named) and meant[0] not in self.named_in_full:
            return meant
        return mention.records

    def _closest(self, candidates: Sequence[Record], claims: list[Claim]) -> Entity:
        def agreement(record: Record) -> tuple[int, bool]:
            held = [claim.value for claim in claims if not claim.negated and holds(record, claim.value)]
            return sum(WEIGHTS[type(value)] for value in held), record in self.asked

        return self._with_companions(max(candidates, key=agreement) if len(candidates) > 1 else candidates[0])

    def _with_companions(self, record: Record) -> Entity:
        return [record, *(other for other in self.names.namesakes(record) if other.could_be(record))]

    def _everyone(self) -> list[Entity]:
        named = [record for record in self.named if record.is_person]
        people = named if len(named) > 1 else [record for record in self.evidence.records if record.is_person]
        return [self._with_companions(record) for record in people]


def _speaks_of_several(candidates: Sequence[Record], claims: list[Claim]) -> bool:
    """Whether the claims give one kind of fact twice, for different candidates."""
    holders: dict[str, set[tuple[Record, ...]]] = {}
    for value in (
        claim.value for claim in claims if len(candidates) > 1 and not isinstance(claim.value, Term)
    ):
        if holding := tuple(record for record in candidates if holds(record, value)):
            kind = value.role if isinstance(value, Date) else holding[0].identifiers[value.value]
            holders.setdefault(kind, set()).add(holding)
    return any(len(sets) > 1 for sets in holders.values())
