"""What the readers of Word, OpenDocument, HTML and EAD share: how text, notes and lists are written out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import NamedTuple

from workshop.documents.tidying import APART, kept_apart, lowered, one_line, raised

# A footnote or a text box lies between these two characters until its paragraph is complete.
ASIDE = re.compile("\x02([^\x03]*)\x03")
LONGEST_NOTE_MARK = 3
ROMAN_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
ROMAN_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"]


class Look(NamedTuple):
    """How a piece of text is set."""

    hidden: bool = False
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    bold: bool = False

    def shown(self, text: str) -> str:
        if self.hidden:
            return ""
        if self.raised or self.lowered:
            text = self._off_the_line(text)
        return f"~~{text}~~" if self.struck and text.strip() else text

    def _off_the_line(self, text: str) -> str:
        """A note's mark is kept from its word. The ending of 2nd or Mme is not."""
        if len(text.strip()) > LONGEST_NOTE_MARK or (len(text) == 1 and text.isalpha()):
            return APART + text + APART
        return raised(text) if self.raised else lowered(text)


PLAIN = Look()


def paragraph(text: str, level: int = 0) -> str:
    """`level` makes it a heading. Its footnotes follow it directly, so that they land in the same passage."""
    asides = ""
    if "\x02" in text:
        text, asides = ASIDE.sub("", text), "".join(ASIDE.findall(text))
    text = kept_apart(text).replace("~~~~", "").strip()
    if text and level:
        text = f"{'#' * level} {' '.join(text.split())}"
    return f"\n\n{text}{asides}\n\n"


def with_marker(paragraphs: str, marker: str) -> str:
    """With a bullet or number in front of the first word."""
    start = re.match(r"\s*(?:#+ )?(?=[^\s|])", paragraphs) if marker else None
    return f"{start[0]}{marker} {paragraphs[start.end() :]}" if start else paragraphs


def text_box(text: str) -> str:
    return f"\x02\n\n{paragraph(text)}\x03"


def footnote(number: int, text: str) -> str:
    mark = raised(str(number))
    return f"{mark}{APART}\x02\n{mark} {one_line(text)}\x03"


def number_in(text: str | None, default: int = 1) -> int:
    found = re.match(r"\s*-?\d{1,9}", text) if text else None
    return int(found[0]) if found else default


def is_bold(weight: str) -> bool:
    return weight.startswith("bold") or number_in(weight) >= 600


class ListLevel(NamedTuple):
    pattern: str = "-"
    """%1 stands for the first level's number, and %2 for the second's: "%1.%2)"."""
    numerals: str = "1"
    """1, a, A, i or I."""
    start: int = 1


@dataclass
class Numbering:
    """The numbers of a list's items. A file does not hold them: the program that shows it counts."""

    levels: Sequence[ListLevel]
    counts: dict[int, int] = field(default_factory=dict)

    def next_marker(self, depth: int, restart: int | None = None) -> str:
        if not 0 <= depth < len(self.levels):
            return "-"
        following = self.counts.get(depth, self.levels[depth].start - 1) + 1
        self.counts = {level: count for level, count in self.counts.items() if level < depth}
        self.counts[depth] = following if restart is None else restart
        return re.sub(r"%([1-9])", lambda found: self._numeral(int(found[1]) - 1), self.levels[depth].pattern)

    def _numeral(self, depth: int) -> str:
        level = self.levels[min(depth, len(self.levels) - 1)]
        number = self.counts.get(depth, level.start)
        if level.numerals in ("a", "A") and 0 < number <= len(ascii_lowercase):
            numeral = ascii_lowercase[number - 1]
        elif level.numerals in ("i", "I") and 0 < number < 100:
            numeral = ROMAN_TENS[number // 10] + ROMAN_ONES[number % 10]
        else:
            numeral = str(number)
        return numeral.upper() if level.numerals.isupper() else numeral
