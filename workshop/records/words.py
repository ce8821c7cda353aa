"""Comparing words, and the tables of occupations and nationalities in `data/`."""

import csv
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

WORD = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
# Scripts without spaces count a character as a word. A number keeps its separators: 1'200, 3.5.
# A footnote's raised number is no part of a word.
_IN_WORD = r"[^\W_\u3040-\u9fff¹²³⁰-⁹]"
TOKEN = re.compile(rf"\d+(?:[.,'’]\d+)*(?!{_IN_WORD})|{_IN_WORD}+|[\u3040-\u9fff]")
INVISIBLE = re.compile("[\xad\u200b\ufeff]")
OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u2e80-\ud7ff]")
ACCENTS = "".join(map(chr, range(0x300, 0x370)))
PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'", ACCENTS) | str.maketrans({"æ": "ae", "œ": "oe"})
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
    exact: bool = True
    """False for a German compound of which the table knows only the last part."""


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


def occupations_in(text: str) -> set[str]:
    """The occupations that a text names: "Schriftstellerin" and "écrivain" both give {"writer"}."""
    return {key for term in find_terms(text) if term.table == "occupations" for key in term.keys}


def in_german(text: str) -> list[str]:
    """The German words, masculine and feminine, for the occupations that a text names."""
    keys = occupations_in(text)
    words = [word for row in rows("occupations") if row["key"] in keys for word in row["de"].split("|")]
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
            if words[place][0][0].isupper() and (keys := _last_part(folded[place])):
                yield Term("occupations", keys, *words[place].span(), exact=False)
        place += 1


@cache
def rows(table: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "data" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@lru_cache(maxsize=10_000)
def _last_part(word: str) -> frozenset[str]:
    """A Kinderbuchautorin is an Autorin. Short endings would match by chance."""
    entries = (_terms()[0].get(word[start:]) for start in range(4, len(word) - 4))
    return next((keys for table, keys in filter(None, entries) if table == "occupations"), frozenset())


@cache
def _broader() -> dict[str, list[str]]:
    return {row["key"]: row["broader"].split("|") for row in rows("occupations") if row["broader"]}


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
        for row in rows(table):
            for language in ENDINGS:
                for wording in filter(None, row[language].split("|")):
                    for form in _inflected(" ".join(folded_words(wording)), language):
                        yield table, row["key"], form
    for row in rows("nationalities"):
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
