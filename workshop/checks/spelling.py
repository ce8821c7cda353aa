"""Whether two words are one name: inflected, translated or transliterated, or else misspelt."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from workshop.records.words import fold, rows

SLAVIC_ENDING = re.compile(
    r"(?:[sz]k[iy][ijy]?|skaja|skaya|[eo](?:w|v|ff)a?|[wv]i(?:tsch|t?ch|c)|sto[ijy]|[kn]in)$"
)
SAME_SOUND = [
    (r"t?sch|t?ch|[sz]h|kh|t[sz]|[cszh]", "s"),
    (r"w|ff?", "v"),
    (r"[aeiou]*[ijy]+[aeiou]*|e|ou|[ou]", "i"),
    (r"x", "ks"),
    (r"(.)\1+", r"\1"),
    (r"i$", ""),
]


def name_word(word: str) -> str:
    """A word as names are compared: "Genève" and "Genf" give the same."""
    folded = fold(word)
    return _translations().get(folded, folded)


@cache
def generic_words() -> frozenset[str]:
    """Words such as "Kanton", which many names share and which English writes in lower case."""
    return frozenset(fold(row["de"]) for row in rows("places") if row["generic"])


def is_inflection(word: str, name: str) -> bool:
    """ "Goethes" for Goethe, "Werther" for Werthers."""
    return len(name) > 2 and (word in (name + "s", name + "ens") or word + "s" == name)


def looks_transliterated(words: tuple[str, ...]) -> bool:
    return any(len(word) > 5 and SLAVIC_ENDING.search(word) for word in words)


@lru_cache(maxsize=10_000)
def sound(word: str) -> str:
    """What the German, English and French spellings of a Russian name have in common."""
    for letters, replacement in SAME_SOUND:
        word = re.sub(letters, replacement, word)
    return word


def near_misses(word: str, names: Iterable[str]) -> list[str]:
    """The names that are one slip away from this word, or two for a long one."""
    from rapidfuzz.distance import OSA

    slips = 0 if len(word) < 3 else 1 if len(word) < 8 else 2
    return [name for name in names if OSA.distance(word, name, score_cutoff=slips) <= slips]


@cache
def _translations() -> dict[str, str]:
    return {
        fold(other): fold(row["de"]) for row in rows("places") for other in row["others"].split("|") if other
    }
