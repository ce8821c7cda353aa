"""The model's sentence. It stands if the records bear it out; otherwise the records speak for themselves."""

from workshop.checks.markers import line, reviewed
from workshop.loop.guide.brief import identifier_lines, subject_lines
from workshop.loop.guide.form import Wants, read_form
from workshop.loop.guide.prompt import NO_RECORDS, handing_over, sent
from workshop.loop.guide.route import HALTS, Subject
from workshop.loop.repair import is_empty
from workshop.loop.run import Run, by_loop
from workshop.models import Request
from workshop.records.record import Record
from workshop.transcript import Message, calls


def answer_unaided(run: Run, language: str) -> list[Message] | None:
    """Thanks, or a general question. Offered tools, a small model would search for it."""
    reply = _ask(run, NO_RECORDS, language)
    return run.finish(reply) if _is_an_answer(reply) else None


def answer_from(
    run: Run, language: str, typed: list[Subject], named: list[Subject], wants: Wants
) -> list[Message]:
    verdicts = [one for subject in typed for one in identifier_lines(subject, named)]
    subjects = named or [subject for subject in typed if subject.records]
    lines = verdicts + [one for subject in subjects for one in subject_lines(subject, wants)]
    records = "\n".join(one.text for one in lines)
    if any(subject.halted or subject.trouble in HALTS for subject in [*typed, *named]):
        return _state(run, records, "a look-up was refused or failed")  # a small model says "not found"
    if any(subject.doubt for subject in named):
        return _state(run, records, "no record is known to be the one meant")
    if named and reviewed("", run.messages).in_question:  # a small model may say yes even to "No, it is not"
        return _state(run, records, "the question's number is someone else's, or nobody's")
    reply = _ask(run, records, language)
    if fault := _fault(reply, run.messages, named):
        run.add_draft(reply)
        return _state(run, records, fault)
    return run.finish(
        reply, [line("RECORD", one.text) for one in lines if not one.is_said_in(reply["content"])]
    )


def _ask(run: Run, records: str, language: str) -> Message:
    run.add(by_loop("user", handing_over(records, language), {"guide": "records"}))
    return run.ask_model(Request(sent(run.messages, run.tools)))


def _is_an_answer(reply: Message) -> bool:
    return not (calls(reply) or is_empty(reply["content"]) or read_form(reply["content"]))


def _fault(reply: Message, messages: list[Message], named: list[Subject]) -> str:
    """Why the sentence cannot stand, if it cannot."""
    if not _is_an_answer(reply):
        return "the model gave no answer"
    said = reply["content"]
    review = reviewed(said, messages)
    marked = [said[item.start : item.end] for item in review.checked if item.verdict.marker]
    if any(value not in review.question.text for value in marked):
        return "the records do not bear the model's sentence out"
    numbered = [[record for record in subject.records if _has_number_of(record, said)] for subject in named]
    if any(len(namesakes) > 1 for namesakes in numbered) and not (review.answer.dates or review.answer.terms):
        return "the model's sentence does not tell the namesakes apart"
    return ""


def _has_number_of(record: Record, said: str) -> bool:
    return any(value in said for _, value in record.identifiers)


def _state(run: Run, records: str, why: str) -> list[Message]:
    return run.finish(by_loop("assistant", records, {"recovery": f"{why}, so the loop states the records"}))
