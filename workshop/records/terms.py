"""Finding occupations and nationalities in a text, in five languages. Their tables are in `data/`."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from workshop.records.words import WORD, fold, folded_words

ENDINGS = {
    "en": ["", "s"],
    "de": ["", "in", "innen", "e", "en", "n", "s", "er", "es", "em"],
    "fr": ["", "s", "e", "es", "ne", "nes"],
    "it": [""],
    "es": ["", "s", "a", "as", "es"],
}
LONGEST_TERM = 4


class Term(NamedTuple):
    """An occupation or a nationality, where a text names it."""

    table: str
    keys: frozenset[str]
    """Language-neutral. More than one where a word has several senses."""
    start: int
    end: int


def occupations_in(text: str) -> set[str]:
    """The occupations that a text names: "Schriftstellerin" and "écrivain" both give {"writer"}."""
    return {key for term in find_terms(text) if term.table == "occupations" for key in term.keys}


def in_german(text: str) -> list[str]:
    """The German words, masculine and feminine, for the occupations that a text names."""
    keys = occupations_in(text)
    words = [word for row in table_rows("occupations") if row["key"] in keys for word in row["de"].split("|")]
    return [form for word in words if word.isalpha() for form in (word, f"{word.removesuffix('e')}in")]


def with_broader(occupations: Iterable[str]) -> set[str]:
    """These occupations and what they imply: a poet is a writer."""
    found = set(occupations)
    broader = {key for occupation in found for key in _broader().get(occupation, [])}
    return found | with_broader(broader) if broader else found


def find_terms(text: str) -> Iterator[Term]:
    """Each occupation, nationality and country in a text. The longest wording wins."""
    words = list(WORD.finditer(text))
    folded = [fold(word[0]) for word in words]
    terms, openings = _terms()
    place = 0
    while place < len(words):
        length = LONGEST_TERM if folded[place] in openings else 1
        for last in reversed(range(place, min(place + length, len(words)))):
            start, end = words[place].start(), words[last].end()
            entry = terms.get(" ".join(folded[place : last + 1]))
            if entry and not re.search(r"[,;.|\n]", text[start:end]):
                yield Term(*entry, start, end)
                place = last
                break
        else:
            if words[place][0][0].isupper() and (keys := _occupations_of_compound(folded[place])):
                yield Term("occupations", keys, *words[place].span())
        place += 1


@cache
def table_rows(table: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "data" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@lru_cache(maxsize=10_000)
def _occupations_of_compound(word: str) -> frozenset[str]:
    """A Kinderbuchautorin is an Autorin. Short endings would match by chance."""
    entries = (_terms()[0].get(word[start:]) for start in range(4, len(word) - 4))
    return next((keys for table, keys in filter(None, entries) if table == "occupations"), frozenset())


@cache
def _broader() -> dict[str, list[str]]:
    return {row["key"]: row["broader"].split("|") for row in table_rows("occupations") if row["broader"]}


@cache
def _terms() -> tuple[dict[str, tuple[str, frozenset[str]]], set[str]]:
    """Every wording with its table and keys, and the words with which a longer wording opens."""
    terms: dict[str, tuple[str, frozenset[str]]] = {}
    for table, key, wording in _wordings():
        known_table, keys = terms.get(wording, (table, frozenset()))
        if known_table == table:
            terms[wording] = table, keys | {key}
    return terms, {wording.split()[0] for wording in terms if " " in wording}


def _wordings() -> Iterator[tuple[str, str, str]]:
    for table in ("occupations", "nationalities"):
        for row in table_rows(table):
            for language in ENDINGS:
                for wording in filter(None, row[language].split("|")):
                    for form in _inflected(" ".join(folded_words(wording)), language):
                        yield table, row["key"], form
    for row in table_rows("nationalities"):
        for country in row["country"].split("|"):
            yield "countries", row["key"], " ".join(folded_words(country))


def _inflected(word: str, language: str) -> list[str]:
    """Plural, feminine and case forms. A form that does not exist does no harm."""
    stems = [word]
    if language == "de" and word.endswith("e"):
        stems.append(word[:-1])  # Soziologe, Soziologin
    if language == "fr" and word.endswith("eur"):
        stems += [word[:-3] + "rice", word[:-3] + "euse"]  # acteur, actrice; danseur, danseuse
    if language == "it":  # pittore, pittori, pittrice; filosofo, filosofa
        stems += [word[:-1] + "i", re.sub("o$", "a", word), re.sub("tore$", "trice", word)]
    if language == "es" and word.endswith("o"):
        stems.append(word[:-1] + "a")
    if word.endswith(("man", "mann")):
        stems += [re.sub("man$", "woman", word), re.sub("man$", "men", word), re.sub("mann$", "frau", word)]
    return [stem + ending for stem in stems for ending in ENDINGS[language]]
