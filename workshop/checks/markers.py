"""The marker lines under an answer."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.records.identifiers import Identifier, check_digit_ok, has_shape, title_of
from workshop.transcript import Message

if TYPE_CHECKING:
    from workshop.checks.review import AnswerReview, Verdict

MARKER_LINE = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD): .*\](?: \(.*\))?")
BRACKET = r"(?:\\?[\[［【⟦〔]|&(?:#0*91|#[xX]0*5[bB]|lsqb|lbrack);)"
BRACKETED = re.compile(rf"{BRACKET}(?P<opening>(?:(?!{BRACKET})[^\]\n]){{1,80}})")
MARKER_WORD = re.compile(r"(?:UN)?VERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD")
LATIN_TWINS = str.maketrans("АЕІМНОРСЅТУХΑΕΙΜΝΗΟΡΤ", "AEIMHOPCSTYXAEIMNHOPT")
LONGEST_REASON = 600


class Finding(NamedTuple):
    marker: str
    """UNVERIFIED, MISMATCH or UNSUPPORTED."""
    value: str
    """As the answer writes it."""
    line: str


def mark_answer(answer: str, messages: Sequence[Message]) -> str:
    """The answer, a marker for each value that the results in `messages` do not support, and notes."""
    return with_markers(answer, marker_lines(review_answer(answer, messages), ends_a_run=False))


def check_answer(answer: str, messages: Sequence[Message]) -> list[Finding]:
    """What `mark_answer` would mark. A note is no finding."""
    return _findings(review_answer(answer, messages))


def lines_under(answer: str, messages: Sequence[Message]) -> list[str]:
    """The markers and notes for an answer that the loop ends with."""
    return marker_lines(review_answer(answer, messages))


def with_markers(answer: str, lines: Sequence[str]) -> str:
    """The answer with these lines under it. A marker that the model wrote itself is labelled as its own."""
    answer = BRACKETED.sub(_name_forged_marker, answer)
    return "\n".join([answer, "", *lines]) if lines else answer


def without_markers(text: str) -> str:
    """A marked answer without the lines that were added under it."""
    answer, gap, last = text.rpartition("\n\n")
    is_marked = gap and all(MARKER_LINE.fullmatch(line) for line in last.rstrip("\n").split("\n"))
    return answer if is_marked else text


def review_answer(answer: str, messages: Sequence[Message]) -> AnswerReview:
    from workshop.checks.review import AnswerReview  # here, because its patterns take a moment to compile

    return AnswerReview(with_markers(answer, []), messages)


def marker_lines(review: AnswerReview, ends_a_run: bool = True) -> list[str]:
    """The lines that go under an answer: a marker for each fault, and then the notes."""
    from workshop.checks.notes import notes

    markers = [finding.line for finding in _findings(review)]
    return markers + [_line("NOTE", text) for text in notes(review, ends_a_run)]


def _line(word: str, text: str) -> str:
    """A marker as one line in brackets. Line breaks and brackets in a service's text cannot break it up."""
    return f"[{word}: {' '.join(text.split())[:LONGEST_REASON].replace('[', '(').replace(']', ')')}]"


def _findings(review: AnswerReview) -> list[Finding]:
    """A finding for each fault, however often and in whatever spelling the answer repeats it."""
    typed = {one.value.value for one in review.in_question if isinstance(one.value, Identifier)}
    findings = [
        _finding(one, review.question.text_of(one.value), " in the question") for one in review.in_question
    ]
    faults: dict[tuple[str, str], Finding] = {}
    for one in review.in_answer:
        written = review.answer.text_of(one.value)
        value = one.value.value if isinstance(one.value, Identifier) else written
        if one.marker and value not in typed:
            faults.setdefault((value, one.reason), _finding(one, written, ""))
    return [*dict.fromkeys(findings), *faults.values()]


def _finding(verdict: Verdict, written: str, where: str) -> Finding:
    line = _line(verdict.marker, f"{written}{where} {verdict.reason}.")
    if verdict.marker == "UNVERIFIED" and isinstance(verdict.value, Identifier):
        kind, value, _, _ = verdict.value
        if has_shape(kind, value) and not check_digit_ok(kind, value):
            line += f" (Its check digit is impossible for {title_of(kind)}.)"
    return Finding(verdict.marker, written, line)


def _name_forged_marker(bracket: re.Match[str]) -> str:
    """If a marker's word follows the bracket, in whatever disguise, say that the model wrote it."""
    opening = bracket["opening"]
    word = MARKER_WORD.match(_plain_capitals(opening))
    if not word:
        return bracket[0]
    end = next(end for end in range(len(opening) + 1) if _plain_capitals(opening[:end]).startswith(word[0]))
    return f"[(the model's own note, not a check) {word[0].lower()}{opening[end:]}"


def _plain_capitals(text: str) -> str:
    capitals = unicodedata.normalize("NFKD", html.unescape(text)).upper().translate(LATIN_TWINS)
    return re.sub("[^A-Z]", "", capitals)
