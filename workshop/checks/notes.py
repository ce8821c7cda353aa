"""What a reader should know whatever the answer says. A note is no alarm."""

from collections.abc import Iterator, Sequence

from workshop.checks.evidence import Retrieved, Value, records_of, texts_in
from workshop.checks.review import AnswerReview
from workshop.listing import first_few
from workshop.records.identifiers import Identifier, kinds_named, short_name
from workshop.records.matching import fit_of
from workshop.records.record import Record
from workshop.records.words import folded_words
from workshop.transcript import Call, calls, current_calls, last_question, note, results

LONGEST_NAME = 80
OWN_WORDS = "Nothing was looked up for this question, so these are the model's own words, from memory"


def notes(review: AnswerReview, ends_a_run: bool) -> list[str]:
    """The notes for an answer, each once. `ends_a_run` says whether the loop ends with this answer."""
    made = [
        call for call in current_calls(review.messages) if note(call.message).get("decision") != "repeated"
    ]
    found = [
        *_calls_without_result(made),
        *_namesakes(review),
        *_doubtful_matches(review),
        *_identifiers_left_out(review),
        *_never_looked_up(review, made),
        *(_words_from_memory(review, made) if ends_a_run else _values_from_memory(review)),
    ]
    return list(dict.fromkeys(found))


def _calls_without_result(made: list[Call]) -> Iterator[str]:
    """A note on each call that was refused, or gave nothing and was not made up for by a later one."""
    found = [records_of(call) for call in made]
    for place, call in enumerate(made):
        name, decision = _name_in(call), note(call.message).get("decision")
        what = f'The call to {call.tool} with "{name}"' if name else f"The call to {call.tool}"
        later = (record for records in found[place:] for record in records)
        is_made_up_for = any(decision == "invalid" or _is_record_for(one, name) for one in later)
        if decision == "refused":
            yield f"{what} was refused, so it did not run."
        elif decision == "suggested" or is_made_up_for:
            continue
        elif call.failed:
            yield f"{what} failed, so it does not show whether a record exists."
        elif '"not_in_offline_data"' in call.content:
            yield f"{what} found nothing in the data on this computer. A record may still exist."
        elif not any(map(str.isdigit, name)) and any(one.name and one.identifiers for one in found[place]):
            yield f"{what} returned no record with this name."


def _name_in(call: Call) -> str:
    """The call's first argument, unless that is a query."""
    first = next(texts_in(call.arguments), "")
    return first if len(first) < LONGEST_NAME and any(map(str.isalnum, first)) and "{" not in first else ""


def _is_record_for(record: Record, name: str) -> bool:
    return not name or any(value in name for _, value in record.identifiers) or bool(fit_of(name, record))


def _namesakes(review: AnswerReview) -> Iterator[str]:
    """A note on the namesakes of a record that the answer uses, unless it speaks of them too."""
    stated = [claim.value for claim in review.answer.claims]
    for mention, values in review.values_about.items():
        if len(mention.records) < 2:
            continue
        namesakes = [one for one in mention.records if one.is_person == mention.records[0].is_person]
        chosen = next((one for one in namesakes if _has_own_value(one, namesakes, values)), None)
        if not chosen or not review.named_in_full.isdisjoint(namesakes):
            continue
        others = [
            one for one in review.not_ruled_out(namesakes) if not _has_own_value(one, namesakes, stated)
        ]
        if others := [one for one in others if not _may_be_the_same(one.record, chosen.record)]:
            listed = first_few(map(_description, others), between="; ")
            yield f"Besides {chosen}, these have the name: {listed}."


def _has_own_value(retrieved: Retrieved, namesakes: Sequence[Retrieved], values: Sequence[Value]) -> bool:
    """Whether one of the values is this record's and not every namesake's."""
    held = filter(retrieved.fields_with, values)
    return any(not all(one.fields_with(value) for one in namesakes) for value in held)


def _may_be_the_same(one: Record, other: Record) -> bool:
    """Whether they come from different authorities, and have the same life dates."""
    kinds = [{kind for kind, _ in record.identifiers} for record in (one, other)]
    return kinds[0].isdisjoint(kinds[1]) and one.life == other.life


def _description(retrieved: Retrieved) -> str:
    record = retrieved.record
    number = f"GND {record.gnd}" if record.gnd else record.wikidata
    return ", ".join(filter(None, [str(retrieved), *record.occupations[:2], record.description[:60], number]))


def _doubtful_matches(review: AnswerReview) -> Iterator[str]:
    """A note on a record whose name is only nearly the question's, or that has no dates to compare."""
    used = {source.retrieved for verdict in review.in_answer for source in verdict.sources}
    for mention in review.question.mentions:
        for one in [one for one in mention.records if one in used][:1]:
            if mention.is_misspelt:
                yield f'The question says "{review.question.text_of(mention)}"; the record is {one}.'
            if review.question.dates and one.is_person and not one.record.life:
                yield f"The record {one} has no dates, so it may be a namesake's."


def _identifiers_left_out(review: AnswerReview) -> Iterator[str]:
    """A note with the identifier that was asked for and found, if the answer gives none."""
    if review.answer.identifiers or review.answer.dates or review.question.identifiers:
        return
    for one in [mention.records[0] for mention in review.question.mentions if len(mention.records) == 1]:
        for kind in kinds_named(review.question.text):
            if values := one.identifiers_of(kind):
                yield f"The record of {one} has {short_name(kind)} {first_few(values)}."


def _never_looked_up(review: AnswerReview, made: list[Call]) -> Iterator[str]:
    """Notes on the question's identifiers and names that no call has looked up."""
    latest = review.messages[last_question(review.messages) :]
    proposed = [arguments for message in latest for _, arguments in calls(message)]
    given = " ".join(texts_in([*proposed, *(call.arguments for call in made)]))
    verdicts = review.in_question + review.in_answer
    judged = {one.value.value for one in verdicts if isinstance(one.value, Identifier)}
    for value in review.asked_identifiers():
        is_retrieved = any(value in one.identifiers for one in review.evidence.records)
        if not (value in judged or value in given or is_retrieved):
            yield f"{value} was not looked up, so nothing shows whose it is."
    question, dealt_with = review.question, set(folded_words(given))
    if any(mention.records for mention in question.mentions):
        names = [question.text_of(one) for one in question.subjects() if not one.records]
        if names := [name for name in names if not set(folded_words(name)) <= dealt_with]:
            yield f"Also in the question, and not looked up: {first_few(names)}."


def _words_from_memory(review: AnswerReview, made: list[Call]) -> Iterator[str]:
    """A note that the answer is from memory, if no call succeeded. Even a bare yes states something."""
    if all(call.failed for call in made):
        yield f"{OWN_WORDS} or from earlier results." if any(results(review.messages)) else f"{OWN_WORDS}."


def _values_from_memory(review: AnswerReview) -> Iterator[str]:
    """A note with the answer's names and dates, if the conversation has no call at all."""
    names = [review.answer.text_of(one) for one in review.answer.mentions if one.is_unknown]
    dates = [
        date for date in map(review.answer.text_of, review.answer.dates) if date not in review.evidence.typed
    ]
    if (names or dates) and not review.has_calls:
        yield f"Nothing was looked up, so this is from the model's memory: {first_few(names + dates)}."
