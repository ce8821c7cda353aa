"""Telling names from everyday words, and whether a source has a word. Cited answers use this too."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from workshop.records.words import comparable, fold, folded_words, words

SHORTEST_PART = 4
LONG_WORD = 6
LANGUAGE_SAMPLE = 200  # words


@cache
def table() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / "everyday.toml").read_text("utf-8"))


@cache
def _by_language() -> dict[str, set[str]]:
    return {language: set(folded_words(text)) for language, text in table()["words"].items()}


@lru_cache(maxsize=20_000)
def is_everyday(word: str) -> bool:
    """A word of the lists, or a German noun that ends in one: `Geburtsjahr`."""
    return is_listed(word) or bool(_german_noun().fullmatch(fold(word)))


def is_listed(word: str) -> bool:
    """In the singular or the plural."""
    forms = {fold(word), fold(word).removesuffix("s")}
    return any(forms & known for known in _by_language().values())


@cache
def _german_noun() -> re.Pattern[str]:
    nouns = "|".join(folded_words(table()["german"]["nouns"]))
    return re.compile(rf"(?:.{{{SHORTEST_PART},}})?(?:{nouns})(?:e?[ns]|s?e|en)?")


def is_german(text: str) -> bool:
    sample = folded_words(text)[:LANGUAGE_SAMPLE]
    counts = {language: sum(word in known for word in sample) for language, known in _by_language().items()}
    return max(counts, key=lambda language: counts[language]) == "de"


def events_in(text: str) -> list[str]:
    """`birth` or `death` for each word that speaks of one."""
    return [str(word.lastgroup) for word in _event_words().finditer(text)]


@cache
def _event_words() -> re.Pattern[str]:
    events = "|".join(f"(?P<{event}>{'|'.join(words.split())})" for event, words in table()["events"].items())
    return re.compile(rf"(?<![^\W_])(?<!\*)(?:{events})", re.IGNORECASE)


class Words:
    """The words and numbers of some texts, in any inflection or as the last part of a compound."""

    def __init__(self, texts: Iterable[str]) -> None:
        found = {comparable(word) for text in texts for word in set(words(text))}
        self.there = "".join(f" {form} " for word in found for form in {word, stem(word)})

    def __contains__(self, word: str) -> bool:
        """A name or a number must be there whole. Of another word, the beginning will do."""
        plain = comparable(word)
        if word.islower() and word.isalpha():
            return (plain[:-3] if len(plain) > 7 else f" {plain[: max(4, len(plain) - 2)]}") in self.there
        edge = "" if len(plain) >= LONG_WORD and plain.isalpha() else " "
        return f"{edge}{plain} " in self.there or f"{edge}{stem(plain)} " in self.there


@lru_cache(maxsize=50_000)
def stem(folded: str) -> str:
    return re.sub(r"(?<=.{4})(?:e?[ns]|e)$", "", folded)
