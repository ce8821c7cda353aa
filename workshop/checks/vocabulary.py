"""Telling names from everyday words, and whether a source has a word. Cited answers use this too."""

import re
import tomllib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from workshop.records.words import comparable, fold, folded_words, words

EVERYDAY = tomllib.loads((Path(__file__).parent / "data" / "everyday.toml").read_text("utf-8"))
BY_LANGUAGE = {str(language): set(folded_words(text)) for language, text in EVERYDAY["words"].items()}
LISTED = set[str]().union(*BY_LANGUAGE.values())
GERMAN_NOUN = re.compile(
    rf"(?:.{{4,}})?(?:{'|'.join(folded_words(EVERYDAY['german']['nouns']))})(?:e?[ns]|s?e)?"
)
LONG_WORD = 6  # letters


def is_everyday(word: str) -> bool:
    """Whether it is a word of the lists, or a German noun that ends in one: `Geburtsjahr`."""
    return is_listed(word) or bool(GERMAN_NOUN.fullmatch(fold(word)))


def is_listed(word: str) -> bool:
    """Whether the word, or its singular, is in `data/everyday.toml`."""
    return fold(word) in LISTED or fold(word).removesuffix("s") in LISTED


def is_german(text: str) -> bool:
    sample = folded_words(text)[:200]
    return (
        max(BY_LANGUAGE, key=lambda language: sum(word in BY_LANGUAGE[language] for word in sample)) == "de"
    )


class KnownWords:
    """The words and numbers of some texts, in any inflection or as the last part of a compound."""

    def __init__(self, texts: Iterable[str]) -> None:
        found = {comparable(word) for text in texts for word in set(words(text))}
        self.forms = "".join(f" {form} " for word in found for form in {word, stem(word)})

    def __contains__(self, word: str) -> bool:
        """Whether the texts have the word: a name or a number whole, or the beginning of any other word."""
        plain = comparable(word)
        if word.islower() and word.isalpha():
            return (plain[:-3] if len(plain) > 7 else f" {plain[: max(4, len(plain) - 2)]}") in self.forms
        edge = "" if len(plain) >= LONG_WORD and plain.isalpha() else " "
        return f"{edge}{plain} " in self.forms or f"{edge}{stem(plain)} " in self.forms


@lru_cache(maxsize=50_000)
def stem(folded: str) -> str:
    """The word without an ending such as -e, -en or -s."""
    return re.sub(r"(?<=.{4})(?:e?[ns]|e)$", "", folded)
