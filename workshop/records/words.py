"""Splitting a text into words, and comparing the spellings of a word."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
# Scripts without spaces count a character as a word. A number keeps its separators: 1'200, 3.5.
# A footnote's raised number is no part of a word.
_IN_WORD = r"[^\W_\u3040-\u9fff¹²³⁰-⁹]"
TOKEN = re.compile(rf"\d+(?:[.,'’]\d+)*(?!{_IN_WORD})|{_IN_WORD}+|[\u3040-\u9fff]")
INVISIBLE = re.compile("[\xad\u200b\ufeff]")
OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u2e80-\ud7ff]")
ACCENTS = "".join(map(chr, range(0x300, 0x370)))
PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'", ACCENTS) | str.maketrans({"æ": "ae", "œ": "oe"})
BLANK = "\0"
WORD_LISTS = tomllib.loads((Path(__file__).parent / "data" / "words.toml").read_text("utf-8"))

# For comparing names.
Words = tuple[str, ...]
NAME_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
BRACKET = re.compile(r"[(<\[]([^)>\]]*)[)>\]]?")
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
APOSTROPHES = str.maketrans("’‘ʼ`´′", "''''''", "ʹʺʻʾʿ")
LOOSE_MARKS = re.compile("[\u0300-\u036f\ufe20-\ufe2f]")
SOUNDS = [
    (r"c(?=[aoulrk])|(?<!i)c$", "k"),  # Carl, Karl
    (r"(?:s|t?s?c|z)h+(?:t?s?ch)?|t[sz]|[cs]z|kh|[cz]", "s"),  # Chekhov, Tschechow, Čechov
    (r"ph", "f"),  # Stephan, Stefan
    (r"w|f+$", "v"),  # Gustaf, Gustav
    (r"[jy]", "i"),  # Meyer, Meier
    (r"(?<=.)h", ""),  # Walther, Walter
    (r"(.)\1+", r"\1"),  # Matthias, Mathias
]
SLAVIC = re.compile(r"(?:[eo]va?|ski|skaia)$")


class Fit(IntEnum):
    """How well two names fit, from worst to best."""

    NONE = 0
    LOOSE = 1
    """Only similar, like Meier and Meyer."""
    SURNAME = 2
    """The surname agrees, and no more is given."""
    PARTLY = 3
    """One has a word that the other lacks: a forename, or half of a double name."""
    TYPO = 4
    """One slip, or another spelling of the same name."""
    SHORTER = 5
    """Initials, or later forenames left out."""
    SAME = 6


class Span(NamedTuple):
    start: int
    end: int


@lru_cache(maxsize=50_000)
def fold(text: str) -> str:
    """The text in a spelling for comparing: "Dürrenmatt", "DUERRENMATT" and "Durrenmatt" give the same."""
    return re.sub(r"(?<=[aou])e+", "", without_accents(text))


def latin_only(text: str) -> str:
    """The text with a space for each letter of another script, so that `1920年` has the word 1920."""
    return OTHER_SCRIPT.sub(" ", text)


def blank_out(text: str, spans: Iterable[Any], sign: str = BLANK) -> str:
    """The text with `sign` for each character between the `start` and the `end` of each span."""
    letters = list(text)
    for span in spans:
        letters[span.start : span.end] = sign * (span.end - span.start)
    return "".join(letters)


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFKD", text.casefold()).translate(PLAIN_LETTERS)


def folded_words(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def words(text: str) -> list[str]:
    """The words and numbers of running text, as written."""
    return TOKEN.findall(INVISIBLE.sub("", unicodedata.normalize("NFC", text)))


def comparable(word: str) -> str:
    """A word or number in one spelling: Zuerich gives zurich; 1'200 gives 1200; 3,5 gives 3.5; 23rd, 23."""
    if not word[:1].isdigit():
        return fold(word)
    return re.sub(r"[.,'’](?=\d{3}(?!\d))|(?:st|nd|rd|th|er|e|s)$", "", word.lower()).replace(",", ".")


def roman(numeral: str) -> int:
    """`XIV` gives 14."""
    values = [{"I": 1, "V": 5, "X": 10, "L": 50}[letter] for letter in numeral]
    return sum(-one if one < after else one for one, after in pairwise([*values, 0]))


def word_list(name: str) -> frozenset[str]:
    """One of the lists in `data/words.toml`, folded."""
    return frozenset(map(fold, WORD_LISTS[name].split()))


def name_words(text: str) -> list[str]:
    """The words of a name, as typed. An apostrophe stays in its word."""
    return NAME_WORD.findall(tidy(text))


def tidy(text: str) -> str:
    """The text with one kind of apostrophe, and without accents that stand apart from their letters."""
    if text.isascii():
        return text.replace("`", "'")
    return LOOSE_MARKS.sub("", unicodedata.normalize("NFC", text)).translate(APOSTROPHES)


@lru_cache(maxsize=50_000)
def name_key(word: str) -> str:
    """The spelling in which a word is compared: Müller and MUELLER give the same, and Muller another."""
    plain = without_accents(word.lower().translate(UMLAUTS)).replace("'", "")
    return "st" if plain in ("sankt", "saint") else plain


@lru_cache(maxsize=100_000)
def word_fit(typed: str, recorded: str) -> Fit:
    """How well two words fit. One wrong letter is a TYPO, or LOOSE where it often makes another name."""
    if typed == recorded:
        return Fit.SAME
    typed, recorded = _without_umlauts(typed), _without_umlauts(recorded)
    length = max(len(typed), len(recorded))
    sound_alike = sound(typed) == sound(recorded)
    if typed == recorded or (sound_alike and SLAVIC.search(sound(typed))):
        return Fit.TYPO
    if length < 4 or not (typed + recorded).isalpha():  # the 3rd conference is not the 4th
        return Fit.NONE
    slips = OSA.distance(typed, recorded, score_cutoff=2)
    if slips == 1:
        return Fit.TYPO if _is_typo(typed, recorded) else Fit.LOOSE
    return Fit.LOOSE if (slips == 2 and length >= 8) or sound_alike else Fit.NONE


@lru_cache(maxsize=50_000)
def _without_umlauts(word: str) -> str:
    """`mueller` gives `muller`. The `ue` of `bauer` is no umlaut, and stays."""
    return re.sub(r"(?<![aeiouq])([aou])e", r"\1", word)


def _is_typo(typed: str, recorded: str) -> bool:
    """Whether the slip is two swapped letters, or inside a long word. Lachmann and Bachmann are two names."""
    length = max(len(typed), len(recorded))
    if sorted(typed) == sorted(recorded):
        return length >= 5
    inside = typed[0] == recorded[0] and typed[-1] == recorded[-1]
    return inside and length >= (8 if len(typed) == len(recorded) else 6)


@lru_cache(maxsize=50_000)
def sound(word: str) -> str:
    """The word roughly as it sounds, so that Carl and Karl, or Chekhov and Tschechow, give the same."""
    for pattern, replacement in SOUNDS:
        word = re.sub(pattern, replacement, word)
    return word
