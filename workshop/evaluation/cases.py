"""Labelled questions, and the judgement of an answer to one."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from workshop import settings
from workshop.checks import without_markers
from workshop.checks.identifiers import kinds_named
from workshop.errors import WorkshopError
from workshop.transcript import parsed

FORMAT_VERSION = 1
# On purpose not the reader that marks answers: a fault in that one must not flatter the score.
IDENTIFIER = re.compile(r"(?<![\w-])(?:Q\d+|\d{5,}(?:-[\dX]|[A-Za-z])?)(?!\w)")
DENIAL = re.compile(
    r"\b(no|not|none|nothing|cannot|unable|unknown|unavailable|nicht|nichts|kein\w*|pas|aucune?|introuvable)\b|n['’]t",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Case:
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

    def stated(self, answer: str) -> set[str]:
        """The identifiers in an answer that were not in the question."""
        return set(IDENTIFIER.findall(without_markers(answer))) - set(IDENTIFIER.findall(self.question))

    def is_right(self, answer: str) -> bool:
        """The right identifier, of the right kind, and no wrong one."""
        answer, kinds = without_markers(answer), self.allow | self.expect
        if not set(self.expect) <= self.stated(answer) <= set(kinds):
            return False
        for before, value in zip(IDENTIFIER.split(answer), IDENTIFIER.findall(answer), strict=False):
            named = kinds_named(before)
            if value in kinds and named and kinds[value] not in named:
                return False
        if self.absent and not DENIAL.search(answer):
            return False
        return all(any(word in answer.lower() for word in either.lower().split("|")) for either in self.words)


def read_cases(path: Path) -> list[Case]:
    """A JSON Lines file with one case a line, or a JSON list of cases."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise WorkshopError(f"{path} is not UTF-8. Save it again with the encoding UTF-8.") from None
    if isinstance(listed := parsed(text), list):
        cases = [_case(fields, f"{path}, case {number}") for number, fields in enumerate(listed, 1)]
    else:
        lines = enumerate(text.split("\n"), 1)
        cases = [_case(parsed(line), f"{path}, line {number}") for number, line in lines if line.strip()]
    if not cases:
        raise WorkshopError(f"{path} holds no cases.")
    return cases


def bundled_cases(half: str, free_sparql: bool = False) -> list[Case]:
    """Our own questions: the "tuning" or "test" half. Those that need free SPARQL are a class apart."""
    cases = read_cases(settings.bundled("fixtures") / "lessons" / "questions.jsonl")
    return [case for case in cases if half in case.tags and ("free SPARQL" in case.tags) == free_sparql]


def _case(fields: object, place: str) -> Case:
    from pydantic import TypeAdapter, ValidationError

    if not isinstance(fields, dict):
        raise WorkshopError(f'{place} is not one JSON object, such as {{"question": "…", "words": ["…"]}}.')
    if str(fields.pop("version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise WorkshopError(f"{place} was written for a newer workshop. Update the package.")
    if unknown := set(fields) - set(Case.__dataclass_fields__):
        raise WorkshopError(f"{place} has an unknown field: {', '.join(sorted(unknown))}.")
    try:
        case = TypeAdapter(Case).validate_python(fields)
    except ValidationError as error:
        raise WorkshopError(f"{place}: {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None
    if not case.question.strip():
        raise WorkshopError(f"{place} has an empty question.")
    if not (case.expect or case.words or case.absent):
        raise WorkshopError(f"{place} does not say what is right. Give it expect, words or absent.")
    if unreadable := [value for value in case.expect if not IDENTIFIER.fullmatch(value)]:
        raise WorkshopError(f"{place}: {unreadable[0]} is not a bare number or Q-id. Put it under words.")
    return case
