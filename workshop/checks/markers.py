"""The marker lines under an answer."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.records.identifiers import check_digit_ok, has_shape, title_of
from workshop.transcript import Message, last_question, results

if TYPE_CHECKING:
    from workshop.checks.review import Checked, Review

MARKER_LINE = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD): .*\](?: \(.*\))?")
BRACKETED = re.compile(
    r"(?:\\?[\[［【⟦〔]|&(?:#0*91|#[xX]0*5[bB]|lsqb|lbrack);)(?=(?P<opening>[^\[\]\n]{1,80}))"
)
MARKER_WORD = re.compile(r"(?:UN)?VERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD")
LATIN_TWINS = str.maketrans("АЕІМНОРСЅТУХΑΕΙΜΝΗΟΡΤ", "AEIMHOPCSTYXAEIMNHOPT")
OWN_NOTE = "(the model's own note, not a check) "
FROM_MEMORY = "Nothing was looked up for this question, so these are the model's own words, from memory."
FROM_EARLIER = f"{FROM_MEMORY[:-1]} or from earlier results."
LONGEST_REASON = 600


class Finding(NamedTuple):
    marker: str
    """UNVERIFIED, MISMATCH or UNSUPPORTED."""
    value: str
    """As the answer writes it."""
    line: str


def mark_answer(answer: str, messages: Sequence[Message]) -> str:
    """The answer, a marker for each value that the results in `messages` do not support, and notes."""
    from workshop.checks.notes import from_memory

    review = reviewed(answer, messages)
    return with_markers(answer, _lines(review, from_memory(review)))


def check_answer(answer: str, messages: Sequence[Message]) -> list[Finding]:
    """What `mark_answer` would mark. A note is no finding."""
    return _findings(reviewed(answer, messages))


def lines_under(answer: str, messages: Sequence[Message]) -> list[str]:
    """The markers and notes for an answer that the loop ends with."""
    return lines_of(reviewed(answer, messages))


def with_markers(answer: str, lines: Sequence[str]) -> str:
    return "\n".join([_own_markers_named(answer), "", *lines]) if lines else _own_markers_named(answer)


def without_markers(text: str) -> str:
    """A marked answer without the lines that were added under it."""
    answer, gap, last = text.rpartition("\n\n")
    is_marked = gap and all(MARKER_LINE.fullmatch(line) for line in last.rstrip("\n").split("\n"))
    return answer if is_marked else text


def reviewed(answer: str, messages: Sequence[Message]) -> Review:
    from workshop.checks.review import Review  # Its patterns take a moment to compile.

    return Review(_own_markers_named(answer), messages)


def lines_of(review: Review) -> list[str]:
    if any(results(review.messages[last_question(review.messages) :])):
        return _lines(review, [])
    return _lines(review, [FROM_EARLIER if any(results(review.messages)) else FROM_MEMORY])


def _lines(review: Review, last_notes: list[str]) -> list[str]:
    from workshop.checks.notes import notes

    markers = [finding.line for finding in _findings(review)]
    return markers + [_line("NOTE", text) for text in notes(review) + last_notes]


def _line(word: str, text: str) -> str:
    """A record's label is a service's text: it may not end the line, or begin another."""
    return f"[{word}: {' '.join(text.split())[:LONGEST_REASON].replace('[', '(').replace(']', ')')}]"


def _findings(review: Review) -> list[Finding]:
    """One for each fault, however often and in whatever spelling the answer repeats it."""
    typed = {one.identifier.value for one in review.in_question if one.identifier}
    findings = [_finding(one, review.question.text, " in the question") for one in review.in_question]
    faults: dict[tuple[str, str], Checked] = {}
    for one in review.in_answer:
        value = one.identifier.value if one.identifier else review.answer.text[one.start : one.end]
        if one.verdict.marker and value not in typed:
            faults.setdefault((value, one.verdict.reason), one)
    return list(dict.fromkeys(findings)) + [_finding(one, review.answer.text, "") for one in faults.values()]


def _finding(checked: Checked, text: str, where: str) -> Finding:
    start, end, (marker, reason, _), found = checked
    line = _line(marker, f"{text[start:end]}{where} {reason}.")
    if (
        found
        and marker == "UNVERIFIED"
        and has_shape(found.kind, found.value)
        and not check_digit_ok(found.kind, found.value)
    ):
        line += f" (Its check digit is impossible for {title_of(found.kind)}.)"
    return Finding(marker, text[start:end], line)


def _own_markers_named(answer: str) -> str:
    """A marker that the model wrote itself is named as such, and no longer looks like ours."""
    pieces, place = [], 0
    for bracket in BRACKETED.finditer(answer):
        if bracket.start() >= place and (length := _length_of_marker_word(bracket["opening"])):
            word = _letters(bracket["opening"][:length]).lower()
            pieces += [answer[place : bracket.start()], f"[{OWN_NOTE}{word}"]
            place = bracket.end() + length
    return "".join([*pieces, answer[place:]])


def _length_of_marker_word(opening: str) -> int:
    """How many characters it takes to spell a marker's word, in whatever case and disguise; else 0."""
    if not MARKER_WORD.match(_letters(opening)):
        return 0
    return next(end for end in range(len(opening) + 1) if MARKER_WORD.match(_letters(opening[:end])))


def _letters(text: str) -> str:
    return re.sub(
        "[^A-Z]", "", unicodedata.normalize("NFKD", html.unescape(text)).upper().translate(LATIN_TWINS)
    )
