"""How the readers write formatted text as plain text: headings, raised numbers, notes and list numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase, digits
from typing import NamedTuple

from workshop.documents.tidying import APART, LOWERED_DIGITS, RAISED_DIGITS, keep_apart, one_line, tidy_text

RAISE, LOWER = str.maketrans(digits, RAISED_DIGITS), str.maketrans(digits, LOWERED_DIGITS)
# A footnote or a text box lies between these two characters until its paragraph is complete.
ASIDE = re.compile("\x02([^\x03]*)\x03")
LONGEST_NOTE_MARK = 3
ROMAN_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
ROMAN_TENS = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"]


class Look(NamedTuple):
    """The formatting of a piece of text."""

    hidden: bool = False
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    bold: bool = False

    def write(self, text: str) -> str:
        """The text with this look. A note's mark stays apart from its word, but not the ending of 2nd."""
        if self.hidden:
            return ""
        if self.raised or self.lowered:
            is_word = len(text.strip()) > LONGEST_NOTE_MARK or (len(text) == 1 and text.isalpha())
            text = APART + text + APART if is_word else text.translate(RAISE if self.raised else LOWER)
        return f"~~{text}~~" if self.struck and text.strip() else text


PLAIN = Look()


def paragraph(text: str, level: int = 0) -> str:
    """A paragraph, or with a level a heading. Its notes follow directly, to land in the same passage."""
    asides = ""
    if "\x02" in text:
        text, asides = ASIDE.sub("", text), "".join(ASIDE.findall(text))
    text = keep_apart(text).replace("~~~~", "").strip()
    if text and level:
        text = f"{'#' * level} {' '.join(text.split())}"
    return f"\n\n{text}{asides}\n\n"


def top_heading(text: str) -> str:
    """The heading with which a text begins, or ""."""
    found = re.match(r"#+ +(.+)|(.+)\n=+\n", tidy_text(text.lstrip()[:1000]))
    return found[1] or found[2] if found else ""


def with_marker(paragraphs: str, marker: str) -> str:
    """The paragraphs with a bullet or number in front of the first word."""
    start = re.match(r"\s*(?:#+ )?(?=[^\s|])", paragraphs) if marker else None
    return f"{start[0]}{marker} {paragraphs[start.end() :]}" if start else paragraphs


def text_box(text: str) -> str:
    return f"{APART}\x02\n\n{paragraph(text)}\x03"


def footnote(number: int, text: str) -> str:
    mark = str(number).translate(RAISE)
    return f"{mark}{APART}\x02\n{mark} {one_line(text)}\x03"


def number_in(text: str | None, default: int = 1) -> int:
    """The whole number with which an attribute's value begins."""
    found = re.match(r"\s*-?\d{1,9}", text) if text else None
    return int(found[0]) if found else default


def count_in(text: str | None) -> int:
    """How many columns, rows or levels an attribute names: at least 1."""
    return max(1, number_in(text))


def is_bold(weight: str) -> bool:
    return weight.startswith("bold") or number_in(weight) >= 600


class ListLevel(NamedTuple):
    pattern: str
    """%1 stands for the first level's number, and %2 for the second's: "%1.%2)"."""
    numerals: str = "1"
    """1, a, A, i or I."""
    start: int = 1


@dataclass
class Numbering:
    """Counts the items of a list, since a file does not hold their numbers."""

    levels: Sequence[ListLevel]
    counts: dict[int, int] = field(default_factory=dict)

    def next_marker(self, depth: int, restart: str | None = None) -> str:
        """The next item's bullet or number. `restart` is the number that the file gives it, if any."""
        if not 0 <= depth < len(self.levels):
            return "-"
        following = self.counts.get(depth, self.levels[depth].start - 1) + 1
        self.counts = {level: count for level, count in self.counts.items() if level < depth}
        self.counts[depth] = number_in(restart, following)
        return re.sub(r"%([1-9])", lambda found: self._numeral(int(found[1]) - 1), self.levels[depth].pattern)

    def _numeral(self, depth: int) -> str:
        level = self.levels[min(depth, len(self.levels) - 1)]
        number = self.counts.get(depth, level.start)
        numeral = str(number)
        if level.numerals in ("a", "A") and 0 < number <= len(ascii_lowercase):
            numeral = ascii_lowercase[number - 1]
        if level.numerals in ("i", "I") and 0 < number < 100:
            numeral = ROMAN_TENS[number // 10] + ROMAN_ONES[number % 10]
        return numeral.upper() if level.numerals.isupper() else numeral
