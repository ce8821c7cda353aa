"""What a reader should know whatever the answer says. A note is no alarm."""

from collections.abc import Iterator, Sequence

from workshop.checks.claims import Value
from workshop.checks.evidence import Held, read_result, texts_in
from workshop.checks.review import Review
from workshop.checks.verdicts import holds, label, listed
from workshop.records.authorities import short_name
from workshop.records.matching import fit_of
from workshop.records.names import Fit
from workshop.records.record import Record
from workshop.records.words import folded_words
from workshop.transcript import Call, Message, answered_calls, calls, error_in, last_question, note

LONGEST_NAME = 80
TROUBLES = {
    "refused": "{} was refused, so it did not run.",
    "failed": "{} failed. That does not show that there is no record.",
    "offline": "{} found nothing in the offline data, a small extract. A record may still exist.",
    "others": "{} found no record that bears this name.",
}


def notes(review: Review) -> list[str]:
    current = review.messages[last_question(review.messages) :]
    about_the_answer = (
        *_namesakes(review),
        *_perhaps_another(review),
        *_left_out(review),
        *_never_looked_up(review, current),
        *_from_memory(review),
    )
    return list(dict.fromkeys([*_open_look_ups(current), *about_the_answer]))


def _open_look_ups(messages: Sequence[Message]) -> Iterator[str]:
    made = [call for call in answered_calls(messages) if note(call.message).get("decision") != "repeated"]
    found = [[] if call.failed else read_result(call.content, "") for call in made]
    noted = set()
    for place, call in enumerate(made):
        asked = next(texts_in(call.arguments), "")
        is_name = len(asked) < LONGEST_NAME and any(map(str.isalnum, asked)) and "{" not in asked
        later = (record for records in found[place:] for record in records)
        specific = is_name and note(call.message).get("decision") != "invalid"
        trouble = _trouble(call, found[place], asked if is_name else "")
        if trouble and asked not in noted and not any(not specific or _answers(one, asked) for one in later):
            noted.add(asked)
            what = f'The look-up of "{asked}"' if is_name else f"The call to {call.tool}"
            yield TROUBLES[trouble].format(what)


def _trouble(call: Call, records: list[Record], name: str) -> str:
    decision = note(call.message).get("decision")
    if call.failed:
        return {"refused": "refused", "suggested": ""}.get(decision or "", "failed")
    if '"not_in_offline_data"' in call.content and not error_in(call.content):
        return "offline"
    is_a_search = name and not any(map(str.isdigit, name)) and any(record.identifiers for record in records)
    return "others" if is_a_search and any(record.name for record in records) else ""


def _answers(record: Record, asked: str) -> bool:
    return any(value in asked for _, value in record.identifiers) or fit_of(asked, record) > Fit.NONE


def _namesakes(review: Review) -> Iterator[str]:
    """Of each record that the answer took values from, unless the answer speaks of them too."""
    stated = [claim.value for claim in review.answer.claims]
    for mention, claims in review.told.items():
        if len(mention.bearers) < 2 or review.named_in_full & set(mention.bearers):
            continue
        own = [claim.value for claim in claims]
        chosen = [held for held in mention.bearers if _stands_out(held, mention.bearers, own)]
        open = review.not_ruled_out(mention.bearers)
        others = [held for held in open if not _stands_out(held, mention.bearers, stated) and chosen]
        if others := [held for held in others if not _may_be_the_same(held.record, chosen[0].record)]:
            yield f"Besides {label(chosen[0])}, these bear the name: {listed(map(_described, others), '; ')}."


def _stands_out(held: Held, namesakes: Sequence[Held], values: Sequence[Value]) -> bool:
    """Whether one of the values is this record's and not every namesake's."""
    return any(holds(held, value) and not all(holds(one, value) for one in namesakes) for value in values)


def _may_be_the_same(one: Record, other: Record) -> bool:
    """A GND hit and a Wikidata hit share no identifier, but their life dates."""
    kinds = [{kind for kind, _ in record.identifiers} for record in (one, other)]
    return kinds[0].isdisjoint(kinds[1]) and one.life == other.life


def _described(held: Held) -> str:
    record = held.record
    number = f"GND {record.gnd}" if record.gnd else record.wikidata
    return ", ".join(filter(None, [label(held), *record.occupations[:2], record.description[:60], number]))


def _perhaps_another(review: Review) -> Iterator[str]:
    """A record whose name is only nearly the question's, or that has no dates to compare with its year."""
    used, question = {checked.verdict.held for checked in review.checked}, review.question
    for mention in question.mentions:
        for held in [held for held in mention.bearers if held in used][:1]:
            if mention.misspelt:
                typed = question.text[mention.start : mention.end]
                yield f'The question says "{typed}"; the record is {label(held)}.'
            if question.dates and held.is_person and not held.record.life:
                yield f"The record {label(held)} has no dates, so it may be a namesake's."


def _left_out(review: Review) -> Iterator[str]:
    """So that "I found no GND number" does not stand alone when one was found."""
    question = review.question
    if review.answer.identifiers or review.answer.dates or question.identifiers:
        return
    for held in [mention.bearers[0] for mention in question.mentions if len(mention.bearers) == 1]:
        for kind in sorted(question.authorities):
            if values := held.record.values(kind):
                yield f"The record of {label(held)} has {short_name(kind)} {listed(values)}."


def _never_looked_up(review: Review, current: Sequence[Message]) -> Iterator[str]:
    """So that neither a bare "Yes" to a number, nor an answer for one of two people, stands alone."""
    proposed = [arguments for message in current for _, arguments in calls(message)]
    given = " ".join(texts_in([*proposed, *(call.arguments for call in answered_calls(current))]))
    judged = {one.identifier.value for one in [*review.in_question, *review.checked] if one.identifier}
    for value in review.asked_identifiers:
        if not (value in review.evidence.holders or value in judged or value in given):
            yield f"{value} was not looked up, so nothing shows whose it is."
    question, dealt_with = review.question, set(folded_words(f"{given} {review.answer.text}"))
    if any(mention.bearers for mention in question.mentions):
        names = [question.text[one.start : one.end] for one in question.subjects() if not one.bearers]
        if names := [name for name in names if not set(folded_words(name)) <= dealt_with]:
            yield f"Also in the question, and not looked up: {listed(names)}."


def _from_memory(review: Review) -> Iterator[str]:
    answer = review.answer
    names = [answer.text[one.start : one.end] for one in answer.mentions if one.unheld]
    dates = [answer.text[one.start : one.end] for one in answer.dates]
    values = names + [date for date in dates if date not in review.evidence.typed]
    if values and not review.looked_up:
        yield f"Nothing was looked up, so this is from the model's memory: {listed(values)}."
