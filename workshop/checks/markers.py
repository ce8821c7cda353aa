"""The marker lines under an answer."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.records.authorities import check_digit_ok, has_shape, title_of
from workshop.transcript import Message, last_question, results

if TYPE_CHECKING:
    from workshop.checks.review import Review
    from workshop.records.identifiers import Identifier

MARKER_LINE = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD): .*\](?: \(.*\))?")
BRACKETED = re.compile(
    r"(?:\\?[\[［【⟦〔]|&(?:#0*91|#[xX]0*5[bB]|lsqb|lbrack);)(?=(?P<opening>[^\[\]\n]{1,80}))"
)
MARKER_WORD = re.compile(r"(?:UN)?VERIFIED|MISMATCH|UNSUPPORTED|NOTE|RECORD")
LATIN_TWINS = str.maketrans("АЕІМНОРСЅТУХΑΕΙΜΝΗΟΡΤ", "AEIMHOPCSTYXAEIMNHOPT")
OWN_NOTE = "(the model's own note, not a check) "
FROM_MEMORY = "Nothing was looked up for this question, so these are the model's own words, from memory."
LONGEST_REASON = 600


class Finding(NamedTuple):
    marker: str
    """UNVERIFIED, MISMATCH or UNSUPPORTED."""
    value: str
    """As the answer writes it."""
    line: str


def mark_answer(answer: str, messages: Sequence[Message]) -> str:
    """The answer, a marker for each value that the results in `messages` do not bear out, and notes."""
    return with_markers(answer, lines_of(reviewed(answer, messages)))


def lines_under(answer: str, messages: Sequence[Message]) -> list[str]:
    """The markers and notes for an answer that the loop ends with."""
    lines = lines_of(reviewed(answer, messages))
    if any(results(messages[last_question(messages) :])):
        return lines
    return [*(one for one in lines if "from the model's memory" not in one), line("NOTE", FROM_MEMORY)]


def with_markers(answer: str, lines: Sequence[str]) -> str:
    return "\n".join([defused(answer), "", *lines]) if lines else defused(answer)


def check_answer(answer: str, messages: Sequence[Message]) -> list[Finding]:
    """What `mark_answer` would mark. A note is no finding."""
    return findings_of(reviewed(answer, messages))


def reviewed(answer: str, messages: Sequence[Message]) -> Review:
    from workshop.checks.review import Review  # Its patterns take a moment to compile.

    return Review(defused(answer), messages)


def lines_of(review: Review) -> list[str]:
    from workshop.checks.notes import notes

    return [finding.line for finding in findings_of(review)] + [line("NOTE", text) for text in notes(review)]


def line(word: str, text: str) -> str:
    """A record's label is a service's text: it may not end the line, or begin another."""
    return f"[{word}: {' '.join(text.split())[:LONGEST_REASON].replace('[', '(').replace(']', ')')}]"


def without_markers(text: str) -> str:
    """A marked answer without the lines that were added under it."""
    answer, gap, last = text.rpartition("\n\n")
    is_marked = gap and all(MARKER_LINE.fullmatch(line) for line in last.rstrip("\n").split("\n"))
    return answer if is_marked else text


def findings_of(review: Review) -> list[Finding]:
    """One finding for each fault, however often and in whatever wrapper the answer repeats it."""
    findings: dict[tuple[str, str], Finding] = {}
    typed = {checked.identifier.value for checked in review.in_question if checked.identifier}
    for text, checked in ((review.question.text, review.in_question), (review.answer.text, review.checked)):
        for start, end, verdict, identifier in checked:
            key = identifier.value if identifier else text[start:end]
            if verdict.marker:
                where = " in the question" * (checked is review.in_question)
                marked = line(verdict.marker, f"{text[start:end]}{where} {verdict.reason}.")
                marked += (
                    _check_digit_note(identifier) if identifier and verdict.marker == "UNVERIFIED" else ""
                )
                finding = Finding(verdict.marker, text[start:end], marked)
                findings.setdefault((key, "" if key in typed else verdict.reason), finding)
    return list(findings.values())


def defused(answer: str) -> str:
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


def _check_digit_note(identifier: Identifier) -> str:
    kind, value = identifier.kind, identifier.value
    if not has_shape(kind, value) or check_digit_ok(kind, value):
        return ""
    return f" (Its check digit is impossible for {title_of(kind)}.)"
