"""Our vocabulary in five languages: occupations, nationalities, field names and sentences. See `data/`."""

import csv
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from workshop.records.words import WORD, fold, folded_words, without_accents

ENDINGS = {
    "en": ["", "s"],
    "de": ["", "in", "innen", "e", "en", "n", "s", "er", "es", "em"],
    "fr": ["", "s", "e", "es", "ne", "nes"],
    "it": [""],
    "es": ["", "s", "a", "as", "es"],
}
# An ending, and what else may stand in its place: acteur, actrice; pittore, pittori, pittrice.
OTHER_ENDINGS = {
    "en": {"man": ["woman", "men"]},
    "de": {"e": ["", "in", "innen"], "mann": ["frau"]},
    "fr": {"eur": ["rice", "euse"]},
    "it": {"o": ["i", "a"], "e": ["i"], "a": ["i"], "tore": ["trice"]},
    "es": {"o": ["a"]},
}
LONGEST_TERM = 4  # words
LANGUAGES = {"en": "English", "de": "German", "fr": "French", "it": "Italian", "es": "Spanish"}
DATA = Path(__file__).parent / "data"


class Term(NamedTuple):
    """An occupation, a nationality or a country, where a text names it."""

    table: str
    keys: frozenset[str]
    """The same in every language. More than one where a word has several senses."""
    start: int
    end: int


def occupations_in(text: str) -> set[str]:
    """The occupations that a text names: "Schriftstellerin" and "écrivain" both give {"writer"}."""
    return {key for term in find_terms(text) if term.table == "occupations" for key in term.keys}


@lru_cache(maxsize=10_000)
def occupation_fit(typed: str, recorded: str) -> Literal["agrees", "differs", ""]:
    """Whether two occupations agree or differ, or "" if unsure. Our table compares across languages."""
    if not (re.search(r"[^\W\d]{3}", typed) and recorded):
        return ""
    typed_keys, recorded_keys = occupations_in(typed), occupations_in(recorded)
    words = set(folded_words(typed))
    if any(set(folded_words(one)) <= words for one in recorded.split("; ")):
        return "agrees"
    typed_broadly, recorded_broadly = with_broader(typed_keys), with_broader(recorded_keys)
    if typed_keys & recorded_broadly or recorded_keys & typed_broadly:  # a poet is a writer
        return "agrees"
    return "differs" if typed_keys and recorded_keys and not typed_broadly & recorded_broadly else ""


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
    with (DATA / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@lru_cache(maxsize=10_000)
def _occupations_of_compound(word: str) -> frozenset[str]:
    """The occupations of a compound's last part, of five letters or more: Kinderbuchautorin, Autorin."""
    entries = (_terms()[0].get(word[start:]) for start in range(4, len(word) - 4))
    return next((keys for table, keys in filter(None, entries) if table == "occupations"), frozenset())


@cache
def _broader() -> dict[str, list[str]]:
    return {row["key"]: row["broader"].split("|") for row in table_rows("occupations") if row["broader"]}


@cache
def _terms() -> tuple[dict[str, tuple[str, frozenset[str]]], set[str]]:
    """Every wording with its table and keys, and the words with which a longer wording opens."""
    terms: dict[str, tuple[str, frozenset[str]]] = {}
    for table in ("occupations", "nationalities"):
        for row in table_rows(table):
            for wording in _wordings(row):
                known_table, keys = terms.get(wording, (table, frozenset()))
                if known_table == table:
                    terms[wording] = table, keys | {row["key"]}
    return terms, {wording.split()[0] for wording in terms if " " in wording}


def _wordings(row: dict[str, str]) -> Iterator[str]:
    for column in [*LANGUAGES, "country"]:
        for wording in filter(None, row.get(column, "").split("|")):
            folded = " ".join(folded_words(wording))
            yield from [folded] if column == "country" else _forms_of(folded, column)


def _forms_of(word: str, language: str) -> list[str]:
    """A word's plural, feminine and case forms. Very short stems are left out: `dann` is not `Däne`."""
    stems = [word]
    for ending, others in OTHER_ENDINGS[language].items():
        if word.endswith(ending):
            stems += [word.removesuffix(ending) + other for other in others]
    return [stem + ending for stem in stems if stem == word or len(stem) > 3 for ending in ENDINGS[language]]


@cache
def _catalogue() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((DATA / "wording.toml").read_text("utf-8"))


def likely_languages(text: str) -> list[str]:
    """The languages of which the text has the most everyday words. All five, if it has none."""
    words = re.findall(r"[a-z]+", without_accents(text))
    counts = {code: sum(word in known for word in words) for code, known in _everyday_words().items()}
    counts["es"] += 2 * text.count("¿")
    return [code for code, count in counts.items() if count == max(counts.values())]


@cache
def _everyday_words() -> dict[str, set[str]]:
    entries = [_catalogue()["common"]["words"], *_catalogue()["field"].values()]
    texts = [without_accents(" ".join(column)) for column in zip(*entries, strict=True)]
    words = [set(re.findall(r"[a-z]+", text)) - {"von"} for text in texts]  # names have it in any language
    return dict(zip(LANGUAGES, words, strict=True))


class Wording:
    """What code says about a record, in one language."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self._place = list(LANGUAGES).index(language)

    def _entry(self, table: str, key: str) -> str:
        """The wording for a key, or the key itself if we have none, as for a learner's `shelfmark`."""
        entry = _catalogue()[table].get(key)
        return entry[self._place] if entry else key

    def field(self, name: str) -> str:
        """`birth` gives "Born", or "Geboren"."""
        return self._entry("field", name)

    def value(self, name: str) -> str:
        """The translation of one of our own words, such as `female` or `spouse`."""
        return self._entry("value", name)

    def origin(self, name: str, day: str) -> str:
        return self._entry("origin", name).replace("{day}", self.date(day))

    def sentence(self, name: str, **values: object) -> str:
        return self._entry("sentence", name).format(**values)

    def date(self, written: str) -> str:
        """`1911-05-15` gives "15 May 1911", and `-0044` "44 BC". Anything else stays as it is."""
        found = re.fullmatch(r"(-?)(\d{4})(?:-(\d\d)-(\d\d))?", written)
        if not found:
            return written
        minus, year, month, day = found.groups()
        text = str(int(year))
        if day:
            from babel.dates import format_date

            text = written.removeprefix("-")
            with suppress(ValueError):  # a day that does not exist is shown as it was written
                in_a_leap_year = date(2000, int(month), int(day))
                pattern = {"de": "d. MMMM", "es": "d 'de' MMMM 'de'"}.get(self.language, "d MMMM")
                text = f"{format_date(in_a_leap_year, pattern, self.language)} {int(year)}"
        return self.sentence("before_christ", date=text) if minus else text
