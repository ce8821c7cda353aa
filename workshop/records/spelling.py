"""How far apart two spellings of one word are."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from workshop.records.names import Fit

TWO_SLIPS_FROM = 8
OLD_LETTERS = str.maketrans("cyjw", "kiiv")
SOUNDS = [
    (r"(?:s|t?s?c|z)h+(?:t?s?ch)?|t[sz]|[cs]z|kh|sc|[cz]", "s"),  # Chekhov, Tschechow, Čechov
    (r"x", "ks"),
    (r"ph|w|f+\b", "v"),
    (r"[jy]", "i"),
    (r"ou", "u"),
    (r"(?<=\w)h|i+(?=[aeou])", ""),
    (r"ev(?=a?\b)", "ov"),
    (r"(\w)\1+", r"\1"),
]


def word_fit(typed: str, recorded: str, romanised: bool = False) -> Fit:
    """One slip of the finger is a typo, unless such a slip often makes another real name."""
    if typed == recorded:
        return Fit.SAME
    length = max(len(typed), len(recorded))
    if length < 4:
        return Fit.NONE
    if romanised and _sound(typed) == _sound(recorded):
        return Fit.TYPO if length >= 6 else Fit.LOOSE
    slips = OSA.distance(typed, recorded, score_cutoff=2)
    if slips > 1 and romanised and OSA.distance(_sound(typed), _sound(recorded), score_cutoff=1) == 1:
        return Fit.LOOSE if length >= 6 else Fit.NONE
    if slips > 2 or re.search(r"\d", typed + recorded):  # the 3rd conference is not the 4th
        return Fit.NONE
    if slips == 2:
        return Fit.LOOSE if length >= TWO_SLIPS_FROM else Fit.NONE
    swapped = sorted(typed) == sorted(recorded)
    inside = len(typed) != len(recorded) and typed[0] == recorded[0] and typed[-1] == recorded[-1]
    return Fit.TYPO if length >= (5 if swapped else 6 if inside else 8) else Fit.LOOSE


def same_forename(one: str, other: str) -> bool:
    """Josef and Joseph, Curt and Kurt, Modest and Modestus."""
    return min(len(one), len(other)) > 3 and _modern(one) == _modern(other)


@lru_cache(maxsize=50_000)
def _modern(forename: str) -> str:
    return re.sub(r"(?<=\w{4})us$", "", forename).replace("ph", "f").replace("th", "t").translate(OLD_LETTERS)


@lru_cache(maxsize=50_000)
def _sound(word: str) -> str:
    """What the English, German, French and scholarly transliterations of a word have in common."""
    for pattern, replacement in SOUNDS:
        word = re.sub(pattern, replacement, word)
    return word
