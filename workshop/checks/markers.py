"""The marker lines under an answer."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from workshop.records.authorities import check_digit_ok, has_shape, title_of
from workshop.transcript import Message

if TYPE_CHECKING:
    from workshop.checks.identifiers import Identifier
    from workshop.checks.review import Checked

MARKER_LINE = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED): .*\](?: \(.*\))?")
BRACKETED = re.compile(
    r"(?:\\?[\[［【⟦〔]|&(?:#0*91|#[xX]0*5[bB]|lsqb|lbrack);)(?=(?P<opening>[^\[\]\n]{1,80}))"
)
MARKER_WORD = re.compile(r"(?:UN)?VERIFIED|MISMATCH|UNSUPPORTED")
LATIN_TWINS = str.maketrans("АЕІМНОРСЅТУХΑΕΙΜΝΗΟΡΤ", "AEIMHOPCSTYXAEIMNHOPT")
OWN_NOTE = "(the model's own note, not a check) "
LONGEST_REASON = 600


class Finding(NamedTuple):
    marker: str
    """UNVERIFIED, MISMATCH or UNSUPPORTED."""
    value: str
    """As the answer writes it."""
    line: str


def mark_answer(answer: str, messages: Sequence[Message]) -> str:
    """The answer, then one marker line for each value that the tool results in `messages` do not bear out."""
    return with_markers(answer, [finding.line for finding in check_answer(answer, messages)])


def with_markers(answer: str, lines: Sequence[str]) -> str:
    return "\n".join([defused(answer), "", *lines]) if lines else defused(answer)


def check_answer(answer: str, messages: Sequence[Message]) -> list[Finding]:
    """What `mark_answer` would mark."""
    from workshop.checks.review import review  # Its many patterns take a moment to compile.

    answer = defused(answer)
    return findings_of(answer, review(answer, messages))


def without_markers(text: str) -> str:
    """A marked answer without the lines that were added under it."""
    answer, gap, last = text.rpartition("\n\n")
    is_marked = gap and all(MARKER_LINE.fullmatch(line) for line in last.rstrip("\n").split("\n"))
    return answer if is_marked else text


def findings_of(answer: str, checked: Iterable[Checked]) -> list[Finding]:
    """One finding for each fault, however often and in whatever wrapper the answer repeats it."""
    findings: dict[tuple[str, str], Finding] = {}
    for start, end, verdict, identifier in checked:
        if verdict.marker:
            value = answer[start:end]
            line = f"[{verdict.marker}: {value} {_on_one_line(verdict.reason)}.]"
            line += _check_digit_note(identifier) if identifier and verdict.marker == "UNVERIFIED" else ""
            findings.setdefault(
                (identifier.value if identifier else value, verdict.reason),
                Finding(verdict.marker, value, line),
            )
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


def _on_one_line(reason: str) -> str:
    """A record's label is a service's text: it may not end the marker, or begin another."""
    return " ".join(reason.split())[:LONGEST_REASON].replace("[", "(").replace("]", ")")


def _check_digit_note(identifier: Identifier) -> str:
    kind, value = identifier.kind, identifier.value
    if not has_shape(kind, value) or check_digit_ok(kind, value):
        return ""
    return f" (Its check digit is impossible for {title_of(kind)}.)"
