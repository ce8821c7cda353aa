"""What a reader should know whatever the answer says. A note is no alarm."""

from collections.abc import Iterator, Sequence

from workshop.checks.evidence import records_of, texts_in
from workshop.checks.retrieved import Retrieved, Value
from workshop.checks.review import Review
from workshop.checks.verdicts import listed
from workshop.records.identifiers import kinds_named, short_name
from workshop.records.matching import fit_of
from workshop.records.record import Record
from workshop.records.words import folded_words
from workshop.transcript import Call, Message, answered_calls, calls, last_question, note

LONGEST_NAME = 80


def notes(review: Review) -> list[str]:
    latest = review.messages[last_question(review.messages) :]
    found = [
        *_calls_without_result(latest),
        *_namesakes(review),
        *_doubtful_matches(review),
        *_identifiers_left_out(review),
    ]
    return list(dict.fromkeys([*found, *_never_looked_up(review, latest)]))


def _calls_without_result(messages: Sequence[Message]) -> Iterator[str]:
    """The calls that were refused, and those that gave nothing, unless a later one made up for it."""
    made = [call for call in answered_calls(messages) if note(call.message).get("decision") != "repeated"]
    found = [records_of(call) for call in made]
    for place, call in enumerate(made):
        name, decision = _name_in(call), note(call.message).get("decision")
        what = f'The call to {call.tool} with "{name}"' if name else f"The call to {call.tool}"
        later = [record for records in found[place:] for record in records]
        if decision == "refused":
            yield f"{what} was refused, so it did not run."
        elif decision == "suggested" or any(
            decision == "invalid" or _is_record_for(one, name) for one in later
        ):
            continue
        elif call.failed:
            yield f"{what} failed, so it does not show whether a record exists."
        elif '"not_in_offline_data"' in call.content:
            yield f"{what} found nothing in the data on this computer. A record may still exist."
        elif not any(map(str.isdigit, name)) and any(one.name and one.identifiers for one in found[place]):
            yield f"{what} returned no record with this name."


def _name_in(call: Call) -> str:
    """Its first argument, unless that is a query."""
    first = next(texts_in(call.arguments), "")
    return first if len(first) < LONGEST_NAME and any(map(str.isalnum, first)) and "{" not in first else ""


def _is_record_for(record: Record, name: str) -> bool:
    return not name or any(value in name for _, value in record.identifiers) or bool(fit_of(name, record))


def _namesakes(review: Review) -> Iterator[str]:
    """Of each record that the answer took values from, unless the answer speaks of them too."""
    stated = [claim.value for claim in review.answer.claims]
    for mention, values in review.values_about.items():
        namesakes = [one for one in mention.records if one.is_person == mention.records[0].is_person]
        chosen = next((one for one in namesakes if _has_own_value(one, namesakes, values)), None)
        if chosen and review.named_in_full.isdisjoint(namesakes):
            others = [
                one for one in review.not_ruled_out(namesakes) if not _has_own_value(one, namesakes, stated)
            ]
            if others := [one for one in others if not _may_be_the_same(one.record, chosen.record)]:
                yield f"Besides {chosen}, these have the name: {listed(map(_described, others), '; ')}."


def _has_own_value(retrieved: Retrieved, namesakes: Sequence[Retrieved], values: Sequence[Value]) -> bool:
    """Whether one of the values is this record's and not every namesake's."""
    own = filter(retrieved.fields_with, values)
    return any(not all(one.fields_with(value) for one in namesakes) for value in own)


def _may_be_the_same(one: Record, other: Record) -> bool:
    """A GND hit and a Wikidata hit share no identifier, but their life dates."""
    kinds = [{kind for kind, _ in record.identifiers} for record in (one, other)]
    return kinds[0].isdisjoint(kinds[1]) and one.life == other.life


def _described(retrieved: Retrieved) -> str:
    record = retrieved.record
    number = f"GND {record.gnd}" if record.gnd else record.wikidata
    return ", ".join(filter(None, [str(retrieved), *record.occupations[:2], record.description[:60], number]))


def _doubtful_matches(review: Review) -> Iterator[str]:
    """A record whose name is only nearly the question's, or that has no dates to compare with its year."""
    used = {source.retrieved for checked in review.in_answer for source in checked.verdict.sources}
    for mention in review.question.mentions:
        for one in [one for one in mention.records if one in used][:1]:
            if mention.is_misspelt:
                typed = review.question.text[mention.start : mention.end]
                yield f'The question says "{typed}"; the record is {one}.'
            if review.question.dates and one.is_person and not one.record.life:
                yield f"The record {one} has no dates, so it may be a namesake's."


def _identifiers_left_out(review: Review) -> Iterator[str]:
    """So that "I found no GND number" does not stand alone when one was found."""
    if review.answer.identifiers or review.answer.dates or review.question.identifiers:
        return
    for one in [mention.records[0] for mention in review.question.mentions if len(mention.records) == 1]:
        for kind in kinds_named(review.question.text):
            if values := one.identifiers_of(kind):
                yield f"The record of {one} has {short_name(kind)} {listed(values)}."


def _never_looked_up(review: Review, latest: Sequence[Message]) -> Iterator[str]:
    """So that neither a bare "Yes" to a number, nor an answer for one of two people, stands alone."""
    proposed = [arguments for message in latest for _, arguments in calls(message)]
    given = " ".join(texts_in([*proposed, *(call.arguments for call in answered_calls(latest))]))
    judged = {one.identifier.value for one in [*review.in_question, *review.in_answer] if one.identifier}
    for value in review.asked_identifiers():
        if not (
            value in judged
            or value in given
            or any(value in one.identifiers for one in review.evidence.records)
        ):
            yield f"{value} was not looked up, so nothing shows whose it is."
    question, dealt_with = review.question, set(folded_words(given))
    if any(mention.records for mention in question.mentions):
        names = [question.text[one.start : one.end] for one in question.subjects() if not one.records]
        if names := [name for name in names if not set(folded_words(name)) <= dealt_with]:
            yield f"Also in the question, and not looked up: {listed(names)}."


def from_memory(review: Review) -> list[str]:
    """The names and dates of an answer in a conversation without any call."""
    answer = review.answer
    names = [answer.text[one.start : one.end] for one in answer.mentions if one.is_unknown]
    dates = [answer.text[one.start : one.end] for one in answer.dates]
    values = names + [date for date in dates if date not in review.evidence.typed]
    if review.has_calls or not values:
        return []
    return [f"Nothing was looked up, so this is from the model's memory: {listed(values)}."]
