"""Splitting a text into words, spelling them alike for a comparison, and the word lists."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
# Scripts without spaces count a character as a word. A number keeps its separators: 1'200, 3.5.
# A footnote's raised number is no part of a word.
_IN_WORD = r"[^\W_\u3040-\u9fff¹²³⁰-⁹]"
TOKEN = re.compile(rf"\d+(?:[.,'’]\d+)*(?!{_IN_WORD})|{_IN_WORD}+|[\u3040-\u9fff]")
INVISIBLE = re.compile("[\xad\u200b\ufeff]")
OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u2e80-\ud7ff]")
ACCENTS = "".join(map(chr, range(0x300, 0x370)))
PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'", ACCENTS) | str.maketrans({"æ": "ae", "œ": "oe"})


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """A spelling for comparing names: "Dürrenmatt", "DUERRENMATT" and "Durrenmatt" all give the same."""
    return re.sub(r"(?<=[aou])e+", "", without_accents(text))


def latin_only(text: str) -> str:
    """With a blank for each letter of another script, which may stand right against a number: `1920年`."""
    return OTHER_SCRIPT.sub(" ", text)


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFKD", text.casefold()).translate(PLAIN_LETTERS)


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def words(text: str) -> list[str]:
    return TOKEN.findall(INVISIBLE.sub("", unicodedata.normalize("NFC", text)))


def comparable(word: str) -> str:
    """One spelling: Zuerich gives zurich; 1'200 and 1,200 give 1200; 3,5 gives 3.5; 23rd gives 23."""
    if not word[:1].isdigit():
        return fold(word)
    return re.sub(r"[.,'’](?=\d{3}(?!\d))|(?:st|nd|rd|th|er|e|s)$", "", word.lower()).replace(",", ".")


def roman(numeral: str) -> int:
    """`XIV` gives 14."""
    values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in numeral]
    return sum(-one if one < after else one for one, after in pairwise([*values, 0]))


def word_list(name: str) -> frozenset[str]:
    """One of the lists in `data/words.toml`, folded."""
    return frozenset(map(fold, _word_lists()[name].split()))


@cache
def _word_lists() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text("utf-8"))
