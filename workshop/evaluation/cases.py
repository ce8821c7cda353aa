"""Labelled questions, and the judgement of an answer to one."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from workshop import settings
from workshop.checks import without_markers
from workshop.errors import WorkshopError
from workshop.files import decoded
from workshop.records.identifiers import kinds_named
from workshop.transcript import parsed

FORMAT_VERSION = 2  # version 1 lacks before, confirms, no_look_up and reference
# The checks have their own pattern. If it were used here too, a fault in it would improve the score.
IDENTIFIER = re.compile(r"(?<![\w-])(?:Q\d+|\d{5,}(?:-[\dX]|[A-Za-z])?)(?!\w)")
DENIAL = re.compile(
    r"\b(no|not|none|nothing|cannot|unable|unknown|unavailable|nicht|nichts|kein\w*|pas|aucune?|introuvable"
    r"|nein|non|nessun\w*|ning[uú]n\w*|wrong|incorrect|falsch)\b|n['’]t",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Case:
    """A question, and what a right answer to it must say."""

    question: str
    expect: dict[str, str] = field(default_factory=dict)
    """The identifiers that the answer must state, each with its kind: {"012274": "hls"}."""
    allow: dict[str, str] = field(default_factory=dict)
    """Further identifiers of the same entity, which it may state."""
    words: list[str] = field(default_factory=list)
    """Words that it must hold; "a|b" accepts either."""
    absent: bool = False
    """The entity is not in the data, and the answer must say so."""
    tags: list[str] = field(default_factory=list)
    before: list[str] = field(default_factory=list)
    """Earlier questions of the same conversation."""
    confirms: bool = False
    """The question's own number is right, and the answer must not deny it."""
    no_look_up: bool = False
    """The question needs no tool, so none may run."""
    reference: str = ""
    """What a right answer says, for someone who reads the answers."""

    def stated(self, answer: str) -> set[str]:
        """The identifiers in an answer that were not in the question."""
        return set(_identifiers(_without_notes(answer))) - set(_identifiers(self.question))

    def is_right(self, answer: str, by_desk: bool = False) -> bool:
        """Whether the answer has the right identifiers and words, and no wrong identifier.

        The desk also states identifiers that nobody asked for. They count only if the case lists some.
        """
        answer = _without_notes(answer)
        kinds = {value.upper(): _kind(kind) for value, kind in (self.allow | self.expect).items()}
        has_no_record = self.absent and not _identifiers(self.question)
        stated = self.stated(answer) if kinds or has_no_record or not by_desk else set()
        if not set(map(str.upper, self.expect)) <= stated <= set(kinds):
            return False
        for before, value in zip(IDENTIFIER.split(answer), _identifiers(answer), strict=False):
            named = kinds_named(before)
            if value in kinds and named and kinds[value] not in named:
                return False
        if (self.absent or self.confirms) and bool(DENIAL.search(answer)) != self.absent:
            return False
        return all(any(_holds(answer, word) for word in either.split("|")) for either in self.words)


def _holds(answer: str, word: str) -> bool:
    """Whether the answer has the word. A year does not count inside a longer number: 1856 in 11856109X."""
    not_between_digits = r"(?!(?<=\d)\d)"
    return bool(re.search(not_between_digits + re.escape(word.lower()) + not_between_digits, answer.lower()))


def _identifiers(text: str) -> list[str]:
    return [value.upper() for value in IDENTIFIER.findall(text)]


def _kind(name: str) -> str:
    """The kind of identifier, however a case spells it: "GND" and "GND-ID" give "gnd"."""
    return next(iter(kinds_named(name)), name.strip().lower())


def _without_notes(answer: str) -> str:
    """The answer without markers and notes. In results of release 0.2, a RECORD line belongs to it."""
    text = without_markers(answer)
    return "\n".join([text, *re.findall(r"(?m)^\[RECORD: .*", answer[len(text) :])])


def read_cases(path: Path) -> list[Case]:
    """The cases in a file that has one JSON object a line, or one JSON list."""
    text = decoded(path.read_bytes())
    if isinstance(listed := parsed(text), list):
        cases = [_read_case(fields, f"{path}, case {number}") for number, fields in enumerate(listed, 1)]
    else:
        lines = enumerate(text.split("\n"), 1)
        cases = [_read_case(parsed(line), f"{path}, line {number}") for number, line in lines if line.strip()]
    if not cases:
        raise WorkshopError(f"{path} holds no cases.")
    return cases


def bundled_cases(half: str) -> list[Case]:
    """Our own questions: the "tuning" or "test" half."""
    cases = read_cases(settings.bundled("fixtures") / "lessons" / "questions.jsonl")
    return [case for case in cases if half in case.tags]


def _read_case(fields: object, place: str) -> Case:
    from pydantic import TypeAdapter, ValidationError

    if not isinstance(fields, dict):
        raise WorkshopError(f'{place} is not one JSON object, such as {{"question": "…", "words": ["…"]}}.')
    if str(fields.pop("version", 1)) not in ("1", str(FORMAT_VERSION)):
        raise WorkshopError(f"{place} was written for a newer workshop. Update the package.")
    if unknown := set(fields) - set(Case.__dataclass_fields__):
        raise WorkshopError(f"{place} has an unknown field: {', '.join(sorted(unknown))}.")
    try:
        case = TypeAdapter(Case).validate_python(fields)
    except ValidationError as error:
        raise WorkshopError(f"{place}: {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None
    if not case.question.strip():
        raise WorkshopError(f"{place} has an empty question.")
    if not (case.expect or case.words or case.absent or case.confirms or case.no_look_up):
        raise WorkshopError(f"{place} does not say what is right. Give it expect, words or absent.")
    if unreadable := [value for value in case.expect if not IDENTIFIER.fullmatch(value)]:
        raise WorkshopError(f"{place}: {unreadable[0]} is not a bare number or Q-id. Put it under words.")
    return case
