"""Going through an answer: find its values first, then require a record for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workshop.checks import numbers
from workshop.checks.claims import DASH, Claim, Prose
from workshop.checks.evidence import Evidence
from workshop.checks.names import Mention, NameIndex
from workshop.checks.retrieved import Retrieved, Value
from workshop.checks.verdicts import Verdict, judge_date, judge_identifier, judge_term, right_value
from workshop.checks.vocabulary import events_in, is_listed
from workshop.records.dates import Date, find_dates
from workshop.records.identifiers import Identifier, has_shape, kinds_named
from workshop.records.languages import Term, find_terms
from workshop.records.words import folded_words
from workshop.transcript import Message, persons_words

LONGEST_QUESTION = 5000
LONGEST_BARE_ANSWER = 30


class Checked(NamedTuple):
    """A stretch of the answer or the question, and its verdict."""

    start: int
    end: int
    verdict: Verdict
    identifier: Identifier | None = None


class Review:
    """`in_answer` and `in_question` have a verdict for each value that was checked."""

    def __init__(self, answer: str, messages: Sequence[Message]) -> None:
        self.messages, self.evidence = messages, Evidence(messages)
        self.has_calls = any(message.get("role") == "tool" for message in messages)
        index = NameIndex(self.evidence)
        self.question = Prose("".join(persons_words(messages)[-1:])[-LONGEST_QUESTION:], index)
        asked = [one for one in self.question.mentions if one.records] or self.question.subjects()
        self.answer = Prose(answer, index, asked)
        self.named_in_full = {
            one.records[0] for one in (*asked, *self.answer.mentions) if len(one.records) == 1
        }
        self.values_about: dict[Mention, list[Value]] = {}
        for claim in self.answer.claims:
            for mention in claim.about:
                self.values_about.setdefault(mention, []).append(claim.value)
        checked = sorted(self._in_answer(), key=lambda one: (one.start, not one.verdict.marker))
        self.in_answer = _with_life_spans(checked, answer)
        self.in_question = list(self._in_question())

    def records_meant(self, mention: Mention) -> list[Retrieved]:
        """Which namesakes: those that the answer's dates or occupations fit, or else the question's year."""
        records = list(mention.records)
        if len(records) < 2:
            return records
        if mention.is_surname and (named := [one for one in records if one in self.named_in_full]):
            return named
        said = self.values_about.get(mention, [])
        dated = _with_a_date_of([value for value in said if isinstance(value, Date)], records)
        described = [one for one in records if any(isinstance(v, Term) and one.fields_with(v) for v in said)]
        return dated or described or self.not_ruled_out(records)

    def not_ruled_out(self, namesakes: Sequence[Retrieved]) -> list[Retrieved]:
        return _with_a_date_of(self.question.dates, namesakes) or list(namesakes)

    def _in_answer(self) -> Iterator[Checked]:
        computed = [Checked(*found) for found in numbers.miscopied(self.answer.text, self.messages)]
        yield from computed
        miscopied = {one.start for one in computed}
        for claim in self.answer.claims:
            if claim.value.start not in miscopied and (verdict := self._judge(claim)):
                identifier = claim.value if isinstance(claim.value, Identifier) else None
                yield Checked(claim.value.start, claim.value.end, verdict, identifier)
        if self.has_calls:
            for mention in self.answer.mentions:
                yield Checked(mention.start, mention.end, self._judge_name(mention))
            counts = numbers.unsupported(self.answer, self.evidence)
            yield from (Checked(*found) for found in counts if found[0] not in miscopied)

    def _judge(self, claim: Claim) -> Verdict | None:
        owners = list(dict.fromkeys(one for mention in claim.about for one in self.records_meant(mention)))
        if isinstance(claim.value, Identifier):
            return self._judge_identifier(claim.value, claim, owners)
        if not self.has_calls:
            return None
        if isinstance(claim.value, Date):
            return self._judge_date(claim.value, claim.given_as, owners)
        return self._judge_term(claim.value, owners)

    def _judge_identifier(self, found: Identifier, claim: Claim, owners: list[Retrieved]) -> Verdict | None:
        given_as, text = claim.given_as, self.answer.text
        if found.kind != "url" and "/" in text[found.start : found.end]:
            given_as = frozenset([found.kind])
        elif given_as == {"wikidata"} and found.kind != "wikidata":  # it may be named as the source
            given_as |= set(kinds_named(f"{text} {self.question.text}"))
        elif len(self.answer.identifiers) == 1 and not (self.question.identifiers or kinds_named(text)):
            given_as = frozenset(kinds_named(self.question.text))
        verdict = judge_identifier(found, given_as, owners, self.evidence)
        is_typed_number = found.kind == "number" and found.value in self.evidence.typed
        is_identifier = given_as or found.value in self.asked_identifiers()
        if verdict.marker == "UNVERIFIED" and is_typed_number and not is_identifier:
            return None  # such as a term of a sum
        return verdict if owners else _under_another_name(verdict, claim)

    def asked_identifiers(self) -> list[str]:
        """Those of the question, without the numbers that it names no authority for."""
        return [
            found.value
            for found, _, given_as in self.question.claims
            if isinstance(found, Identifier) and (given_as or found.kind not in ("number", "url"))
        ]

    def _judge_date(self, date: Date, given_as: frozenset[str], owners: list[Retrieved]) -> Verdict | None:
        if not given_as and len(self.answer.text) < LONGEST_BARE_ANSWER:
            given_as = frozenset(events_in(self.question.text))
        verdict = judge_date(date, given_as, owners, self.evidence)
        is_contradicted = any(field in given_as for one in owners for field, _ in one.dates)
        if not verdict.marker or is_contradicted:
            return verdict
        is_typed = any(map(date.agrees, find_dates(self.evidence.background)))
        return None if is_typed else verdict

    def _judge_term(self, term: Term, owners: list[Retrieved]) -> Verdict | None:
        verdict = judge_term(term, owners, self.evidence)
        if not (verdict and verdict.marker):
            return verdict
        is_plain = is_listed(self.answer.text[term.start : term.end])  # "the author is not in the record"
        is_typed = any(term.keys & typed.keys for typed in find_terms(self.evidence.typed))
        opens_a_name = self.answer.text.startswith(" National", term.end)  # the Swiss National Library
        return None if is_plain or is_typed or opens_a_name else verdict

    def _judge_name(self, mention: Mention) -> Verdict:
        if mention.is_unknown:
            return Verdict("UNSUPPORTED", "is in no result and not in the question")
        words = folded_words(self.answer.text[mention.start : mention.end])
        if mention.is_misspelt and not set(words) <= set(folded_words(self.evidence.typed)):
            return Verdict("MISMATCH", f"is spelt otherwise in the record: {self.records_meant(mention)[0]}")
        links = list(mention.records[0].linked_from) if len(mention.records) == 1 else []
        return Verdict(sources=mention.copied_from or links)

    def _in_question(self) -> Iterator[Checked]:
        """Identifiers that the person has beside the wrong name. The answer may be no more than "Yes"."""
        for claim in self.question.claims:
            if isinstance(found := claim.value, Identifier) and claim.about:
                verdict = self._judge_typed(found, claim)
                if verdict.marker == "MISMATCH":
                    yield Checked(found.start, found.end, verdict, found)

    def _judge_typed(self, found: Identifier, claim: Claim) -> Verdict:
        owners = [one for mention in claim.about for one in mention.records]
        verdict = judge_identifier(found, frozenset(), owners, self.evidence)
        if not owners:
            return _under_another_name(verdict, claim)
        for kind in sorted(claim.given_as) or [found.kind]:
            has_another = has_shape(kind, found.value) and all(one.identifiers_of(kind) for one in owners)
            if verdict.marker == "UNVERIFIED" and has_another:
                return Verdict("MISMATCH", f"is not in the record{right_value(owners[0], kind)}")
        return verdict


def _with_a_date_of(dates: list[Date], records: Sequence[Retrieved]) -> list[Retrieved]:
    """The records whose birth or death is one of the dates."""
    return [one for one in records if any({"birth", "death"} & set(one.fields_with(date)) for date in dates)]


def _with_life_spans(checked: list[Checked], answer: str) -> list[Checked]:
    """`1906–1999` gets one marker, if both years would get the same."""
    joined: list[Checked] = []
    for one in checked:
        is_same = joined and one.verdict.marker and joined[-1].verdict.reason == one.verdict.reason
        if is_same and DASH.fullmatch(answer, joined[-1].end, one.start):
            first = joined.pop()
            verdict = one.verdict._replace(sources=[*first.verdict.sources, *one.verdict.sources])
            one = Checked(first.start, one.end, verdict)
        joined.append(one)
    return joined


def _under_another_name(verdict: Verdict, claim: Claim) -> Verdict:
    """A person's identifier beside a name that no record has. A body's name may just be translated."""
    if verdict.marker or not claim.about or not verdict.sources[0].retrieved.is_person:
        return verdict
    return Verdict(
        "MISMATCH", f"belongs to {verdict.sources[0].retrieved}, who has another name", verdict.sources
    )
