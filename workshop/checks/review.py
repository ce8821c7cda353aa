"""A verdict for each value of an answer. Each reason stays true even if the sentence denies the value."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from workshop.checks import numbers
from workshop.checks.claims import DASH, Claim, Prose, events_in
from workshop.checks.evidence import Evidence, Retrieved, Source, Value
from workshop.checks.names import Mention, NameFinder
from workshop.checks.vocabulary import is_listed
from workshop.listing import first_few
from workshop.records.dates import Date, find_dates
from workshop.records.identifiers import Identifier, has_shape, kinds_named, title_of
from workshop.records.languages import Term, find_terms, occupations_in
from workshop.records.words import Span, folded_words
from workshop.transcript import Message, persons_words

LONGEST_QUESTION = 5000
LONGEST_BARE_ANSWER = 30


class Verdict(NamedTuple):
    """What the checks say about one value: a marker and its reason, or the sources that support it."""

    value: Value | Mention | Span
    marker: Literal["UNVERIFIED", "MISMATCH", "UNSUPPORTED", ""] = ""
    reason: str = ""
    """The rest of the sentence that begins with the value."""
    sources: Sequence[Source] = ()


class AnswerReview:
    """Checks an answer against the results in `messages`.

    `in_answer` has a verdict for each value that was checked, and `in_question` one for each mismatch.
    """

    def __init__(self, answer: str, messages: Sequence[Message]) -> None:
        self.messages, self.evidence = messages, Evidence(messages)
        self.has_calls = any(message.get("role") == "tool" for message in messages)
        finder = NameFinder(self.evidence)
        self.question = Prose("".join(persons_words(messages)[-1:])[-LONGEST_QUESTION:], finder)
        asked = [one for one in self.question.mentions if one.records] or self.question.subjects()
        self.answer = Prose(answer, finder, asked)
        self.named_in_full = {one.records[0] for one in asked + self.answer.mentions if len(one.records) == 1}
        self.values_about: dict[Mention, list[Value]] = {}
        for claim in self.answer.claims:
            for mention in claim.about:
                self.values_about.setdefault(mention, []).append(claim.value)
        verdicts = sorted(self._judge_answer(), key=lambda one: (one.value.start, not one.marker))
        self.in_answer = _with_life_spans(verdicts, answer)
        self.in_question = [one for one in self._judge_question() if one.marker == "MISMATCH"]

    def not_ruled_out(self, namesakes: Sequence[Retrieved]) -> list[Retrieved]:
        """The namesakes whom a date in the question fits, or else all of them."""
        return _with_a_date_of(self.question.dates, namesakes) or list(namesakes)

    def asked_identifiers(self) -> list[str]:
        """The identifiers in the question. A plain number counts only if an authority is named for it."""
        return [
            found.value
            for found, _, given_as in self.question.claims
            if isinstance(found, Identifier) and (given_as or found.kind not in ("number", "url"))
        ]

    def _records_meant(self, mention: Mention) -> list[Retrieved]:
        """The namesakes whom the answer's dates or occupations fit, or else the question's year."""
        records = list(mention.records)
        if len(records) < 2:
            return records
        if mention.is_surname and (named := [one for one in records if one in self.named_in_full]):
            return named
        values = self.values_about.get(mention, [])
        dated = _with_a_date_of([value for value in values if isinstance(value, Date)], records)
        terms = [value for value in values if isinstance(value, Term)]
        described = [one for one in records if any(one.fields_with(term) for term in terms)]
        return dated or described or self.not_ruled_out(records)

    def _judge_answer(self) -> Iterator[Verdict]:
        miscopied = list(numbers.miscopied_results(self.answer.text, self.messages))
        yield from (Verdict(span, "MISMATCH", reason) for span, reason in miscopied)
        verdicts = list(map(self._judge_claim, self.answer.claims))
        if self.has_calls:
            verdicts += map(self._judge_name, self.answer.mentions)
            reason = "is in no result, nor a count or an age that follows"
            verdicts += [
                Verdict(one, "UNSUPPORTED", reason)
                for one in numbers.unsupported_counts(self.answer, self.evidence)
            ]
        marked = {span.start for span, _ in miscopied}
        yield from (one for one in verdicts if one and one.value.start not in marked)

    def _judge_question(self) -> Iterator[Verdict]:
        """A verdict for each identifier that the person has beside a name. The answer may be only "Yes"."""
        for found, about, given_as in self.question.claims:
            if not (isinstance(found, Identifier) and about):
                continue
            owners = [one for mention in about for one in mention.records]
            verdict = self._compare_identifier(found, frozenset(), owners, has_name=True)
            kinds = [kind for kind in sorted(given_as) or [found.kind] if has_shape(kind, found.value)]
            kinds = [kind for kind in kinds if owners and all(one.identifiers_of(kind) for one in owners)]
            if verdict.marker == "UNVERIFIED" and kinds:
                verdict = Verdict(
                    found, "MISMATCH", f"is not in the record{_right_value(owners[0], kinds[0])}"
                )
            yield verdict

    def _judge_claim(self, claim: Claim) -> Verdict | None:
        """The verdict on a claim, or None if it is not checked. Without a call, only identifiers are."""
        owners = list(dict.fromkeys(one for mention in claim.about for one in self._records_meant(mention)))
        if isinstance(claim.value, Identifier):
            return self._judge_identifier(claim.value, claim, owners)
        if not self.has_calls:
            return None
        if isinstance(claim.value, Date):
            return self._judge_date(claim.value, claim.given_as, owners)
        return self._judge_term(claim.value, owners)

    def _judge_identifier(self, found: Identifier, claim: Claim, owners: list[Retrieved]) -> Verdict | None:
        given_as, text = claim.given_as, self.answer.text
        if found.kind != "url" and "/" in self.answer.text_of(found):
            given_as = frozenset([found.kind])
        elif given_as == {"wikidata"} and found.kind != "wikidata":  # it may be named as the source
            given_as |= set(kinds_named(f"{text} {self.question.text}"))
        elif len(self.answer.identifiers) == 1 and not (self.question.identifiers or kinds_named(text)):
            given_as = frozenset(kinds_named(self.question.text))
        verdict = self._compare_identifier(found, given_as, owners, bool(claim.about))
        is_typed_number = found.kind == "number" and found.value in self.evidence.typed
        is_identifier = given_as or found.value in self.asked_identifiers()
        if verdict.marker == "UNVERIFIED" and is_typed_number and not is_identifier:
            return None  # such as a term of a sum
        return verdict

    def _compare_identifier(
        self, found: Identifier, given_as: frozenset[str], owners: list[Retrieved], has_name: bool
    ) -> Verdict:
        of_owners = self._own_sources(found, owners)
        sources = of_owners or _sources(found, self.evidence.records)
        if not sources:
            return Verdict(found, "UNVERIFIED", "did not come from any tool result")
        holder = sources[0].retrieved
        kinds = [source.retrieved.identifiers[found.value][1] for source in sources]
        faults = []
        if given_as and all(kinds) and given_as.isdisjoint(kinds):
            faults.append(
                f"is {title_of(kinds[0])}, not {first_few(map(title_of, sorted(given_as)), between=' or ')}"
            )
        if not of_owners:
            faults.append(f"belongs to {holder}")
        if faults:
            right = _right_value(owners[0] if owners else holder, min(given_as or kinds))
            return Verdict(found, "MISMATCH", ", and ".join(faults) + right, sources)
        if has_name and not owners and holder.is_person:  # a body's name may just be translated
            return Verdict(found, "MISMATCH", f"belongs to {holder}, who has another name", sources)
        return Verdict(found, sources=sources)

    def _judge_date(self, date: Date, given_as: frozenset[str], owners: list[Retrieved]) -> Verdict | None:
        if not given_as and len(self.answer.text) < LONGEST_BARE_ANSWER:
            given_as = frozenset(events_in(self.question.text))
        own = _sources(date, owners)
        if own and given_as and {source.field for source in own} <= {"birth", "death"} - given_as:
            verdict = Verdict(date, "MISMATCH", f"is the date of {own[0].field} of {own[0].retrieved}", own)
        elif sources := own or self._own_sources(date, owners):
            return Verdict(date, sources=sources)
        elif others := _sources(date, self.evidence.records):
            reason = f"is not in the record of {owners[0]}, but of {others[0].retrieved}"
            verdict = Verdict(date, "MISMATCH", reason, others)
        else:
            verdict = _not_in_record(date, owners)
        is_contradicted = any(field in given_as for one in owners for field, _ in one.dates)
        is_typed = any(map(date.agrees, find_dates(self.evidence.background)))
        return None if is_typed and not is_contradicted else verdict

    def _judge_term(self, term: Term, owners: list[Retrieved]) -> Verdict | None:
        """The verdict on an occupation, a nationality or a country."""
        if sources := self._own_sources(term, owners):
            return Verdict(term, sources=sources)
        is_work = any(one.record.type == "Work" for one in owners)
        unknown = [word for one in owners for word in one.record.occupations if not occupations_in(word)]
        if term.table == "occupations" and (unknown or is_work):
            return None  # it may translate a word that our table lacks, or mean the work's author
        is_plain = is_listed(self.answer.text_of(term))  # "the author is not in the record"
        is_typed = any(term.keys & typed.keys for typed in find_terms(self.evidence.typed))
        opens_a_name = self.answer.text.startswith(" National", term.end)  # the Swiss National Library
        return None if is_plain or is_typed or opens_a_name else _not_in_record(term, owners)

    def _judge_name(self, mention: Mention) -> Verdict:
        if mention.is_unknown:
            return Verdict(mention, "UNSUPPORTED", "is in no result and not in the question")
        words = set(folded_words(self.answer.text_of(mention)))
        if mention.is_misspelt and not words <= set(folded_words(self.evidence.typed)):
            reason = f"is spelt otherwise in the record: {self._records_meant(mention)[0]}"
            return Verdict(mention, "MISMATCH", reason)
        links = list(mention.records[0].linked_from) if len(mention.records) == 1 else []
        return Verdict(mention, sources=mention.copied_from or links)

    def _own_sources(self, value: Value, owners: list[Retrieved]) -> list[Source]:
        """The owners' sources for the value, or else those in nameless results. Without owners, anyone's."""
        nameless = (one for one in self.evidence.records if not one.record.name)
        return _sources(value, owners or self.evidence.records) or _sources(value, nameless)


def _sources(value: Value, records: Iterable[Retrieved]) -> list[Source]:
    return [Source(one, field) for one in records for field in one.fields_with(value)]


def _not_in_record(value: Value, owners: list[Retrieved]) -> Verdict:
    return Verdict(
        value, "UNSUPPORTED", f"is not in the record of {owners[0]}" if owners else "is in no result"
    )


def _right_value(owner: Retrieved, kind: str) -> str:
    values = owner.identifiers_of(kind)
    return f"; {owner} has the {title_of(kind).partition(' ')[2]} {first_few(values)}" if values else ""


def _with_a_date_of(dates: list[Date], records: Sequence[Retrieved]) -> list[Retrieved]:
    """The records whose birth or death is one of the dates."""
    return [one for one in records if any({"birth", "death"} & set(one.fields_with(date)) for date in dates)]


def _with_life_spans(verdicts: list[Verdict], answer: str) -> list[Verdict]:
    """The verdicts with one for `1906–1999`, if both years have the same marker."""
    joined: list[Verdict] = []
    for one in verdicts:
        is_same = joined and one.marker and joined[-1].reason == one.reason
        if is_same and DASH.fullmatch(answer, joined[-1].value.end, one.value.start):
            first = joined.pop()
            span = Span(first.value.start, one.value.end)
            one = Verdict(span, one.marker, one.reason, [*first.sources, *one.sources])
        joined.append(one)
    return joined
