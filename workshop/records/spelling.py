"""The grades of fit, and how far apart two spellings of one word are."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import OSA

from workshop.records.words import without_accents

Words = tuple[str, ...]

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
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


def words_of(text: str) -> list[str]:
    """The words as typed. An apostrophe stays in its word."""
    return WORD.findall(tidy(text))


def tidy(text: str) -> str:
    """With one kind of apostrophe, and without accents that stand apart from their letters."""
    if text.isascii():
        return text.replace("`", "'")
    return LOOSE_MARKS.sub("", unicodedata.normalize("NFC", text)).translate(APOSTROPHES)


@lru_cache(maxsize=50_000)
def key(word: str) -> str:
    """The spelling in which a word is compared: Müller and MUELLER give the same, and Muller another."""
    plain = without_accents(word.lower().translate(UMLAUTS)).replace("'", "")
    return "st" if plain in ("sankt", "saint") else plain


@lru_cache(maxsize=100_000)
def word_fit(typed: str, recorded: str) -> Fit:
    """One wrong letter is a TYPO, or only LOOSE where such a change often makes another real name."""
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
    """Two swapped letters, or a change inside a long word. Lachmann and Bachmann are two names."""
    length = max(len(typed), len(recorded))
    if sorted(typed) == sorted(recorded):
        return length >= 5
    inside = typed[0] == recorded[0] and typed[-1] == recorded[-1]
    return inside and length >= (8 if len(typed) == len(recorded) else 6)


@lru_cache(maxsize=50_000)
def sound(word: str) -> str:
    """What old spellings and the various transliterations of a word have in common."""
    for pattern, replacement in SOUNDS:
        word = re.sub(pattern, replacement, word)
    return word
