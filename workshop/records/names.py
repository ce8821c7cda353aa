"""Reading a personal name as cataloguers type it. `persons` compares two of them."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from workshop.records import titles
from workshop.records.titles import NEVER_NAMES, PARTICLES, RANKS
from workshop.records.words import fold

Words = tuple[str, ...]

NO_NAMES = PARTICLES | NEVER_NAMES
APOSTROPHES = str.maketrans("’‘ʼ`´′", "''''''", "ʹʺʻʾʿ")
PLAIN = re.compile("[ -_a-zÀ-ÿ]*")
MARKS = re.compile("[\u0300-\u036f\ufe20-\ufe2f]")
SHORT_PARTICLE = re.compile(r"\b(?:v\.|[dD]'\s*)|(?<= )v$")
JOINED_INITIALS = re.compile(r"(?<=, )(?![IVX]+$|JR$)[B-DF-HJ-NP-TV-XZ]{2,3}$")
ABBREVIATED = re.compile(r"([^\W\d_]{3,})\.")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
HYPHENATED = re.compile(r"\w+(?=-\w)|(?<=\w-)\w+")
QUALIFIER = re.compile(r"[(<\[].*?[)>\]]")
OTHER_SURNAME = re.compile(
    r",? \(?(?:geb(?:orene?r?|\.)?|née?|born|nata|verh(?:eiratete|\.)|verw(?:itwete|\.)|épouse) "
    r"((?:(?:von|de) )?[^\W\d_a-zà-ÿ][^\W\d]+(?:-[^\W\d]+)?)\b(?!\.? ?\d)\)?"
)
NUMERAL = re.compile(r"(?<=[\w,] )(?=[IVX])(X{0,3}(?:IX|IV|V?I{0,3}))(?![\w'-])\.?")
ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
ROMANISED = re.compile(
    r"[čšžāēīōūėĭûḥṭṣṿḳʹʺʻʿ\ufe20]|(?<=\w\w)(?:[eo](?:va?|ff)|sk(?:ij|ii|y|aja|aya)|[eo](?:vich|witsch|vitch)"
    r"|vili|ou?los)\b",
    re.IGNORECASE,
)


class Fit(IntEnum):
    NONE = 0
    SURNAME = 1
    LOOSE = 2
    """Could as well be someone else: Meier and Meyer, or a forename more."""
    TYPO = 3
    """One slip, or another transliteration."""
    SHORTER = 4
    """Initials, or later forenames left out."""
    SAME = 5


class Reading(NamedTuple):
    surname: Words
    """Or the name of someone who has no surname: Aristoteles, Karl."""
    forenames: Words
    """Or what follows such a name: (von) Kues."""
    numeral: int = 0
    ranks: frozenset[str] = frozenset()
    """What the titles that this reading leaves out stand for."""
    unusual: bool = False
    """The surname comes first without a comma. People type that, and records do not."""


class Name(NamedTuple):
    words: Words
    """Folded, without degrees and particles."""
    readings: tuple[Reading, ...]
    """Nobody knows where a surname begins, or whether König is one. The likeliest reading is the first."""
    particle: bool = False
    generation: Words = ()
    romanised: bool = False
    """It looks as if it came from another script, and so has many spellings."""
    numeral: int = 0
    """Of any reading."""


def words_of(text: str) -> list[str]:
    """The words as typed. An apostrophe stays in its word."""
    return WORD.findall(_tidy(text))


def _tidy(text: str) -> str:
    if PLAIN.fullmatch(text):
        return text
    return MARKS.sub("", unicodedata.normalize("NFC", text)).translate(APOSTROPHES)


@lru_cache(maxsize=50_000)
def key(word: str) -> str:
    """The spelling in which a word is compared."""
    return fold(word).replace("'", "")


def name_words(text: str) -> list[str]:
    """The words as typed, without degrees and particles."""
    return _without_particles(_generation(titles.DEGREE.sub(" ", _tidy(text)))[0])


def _without_particles(text: str) -> list[str]:
    return [word for word in WORD.findall(SHORT_PARTICLE.sub(" ", text)) if key(word) not in NO_NAMES]


def _generation(text: str) -> tuple[str, Words]:
    """The text without Jr. and the like, and what they say."""
    found = [kind for kind, pattern in titles.GENERATIONS.items() if pattern.search(text)]
    for kind in found:
        text = titles.GENERATIONS[kind].sub(" ", text)
    return text, tuple(found)


@lru_cache(maxsize=50_000)
def personal_name(text: str) -> Name:
    romanised = bool(ROMANISED.search(unicodedata.normalize("NFC", text)))
    text = _tidy(text)
    other_surnames = OTHER_SURNAME.findall(text)
    text = QUALIFIER.sub(" ", OTHER_SURNAME.sub(" ", text) if other_surnames else text).strip()
    text, generation = _generation(titles.DEGREE.sub(" ", text))
    text = JOINED_INITIALS.sub(lambda found: " ".join(found[0]), text.strip(" ,"))
    parts = _parts(text)
    readings = [reading for form in _forms(text) for reading in _with_numeral(form)]
    if "-" in text and not RANKS.keys().isdisjoint(map(key, HYPHENATED.findall(text))):  # Anna König-Meier
        readings = [reading for reading in readings if not reading.ranks] or readings
    readings += [other for surname in other_surnames for other in _renamed(readings, surname)]
    words, numeral = sum(parts, ()), max(reading.numeral for reading in readings)
    left_out = PARTICLES.intersection(map(key, WORD.findall(text))).difference(words)
    particle = bool(left_out or SHORT_PARTICLE.search(text))
    return Name(words, _marked(readings, text), particle, generation, romanised, numeral)


def _forms(text: str) -> list[str]:
    """Without the letters of an order, and with them."""
    bare = titles.ORDER.sub(" ", text)
    return [bare, text] if bare != text and len(_without_particles(bare)) > 1 else [text]


@lru_cache(maxsize=8)
def _parts(text: str) -> tuple[Words, ...]:
    """The folded words between the commas."""
    first, *others = text.split(",")
    return _keys(first) or tuple(map(key, WORD.findall(first))), *map(_keys, others)  # Le, Thanh


@lru_cache(maxsize=50_000)
def _keys(text: str) -> Words:
    return tuple(map(key, _without_particles(text)))


def _with_numeral(text: str) -> list[Reading]:
    """`Karl V.` may be an emperor or have an initial. `Karl VI.` has no initial."""
    found = NUMERAL.search(text)
    if not found or not found[1]:
        return _readings(_parts(text))
    before, after = text[: found.start()], text[found.end() :]
    as_initial = _readings(_parts(text)) if len(found[1]) == 1 else []
    titled = any(key(word) in RANKS for word in WORD.findall(f"{before.split()[0]} {after}"))
    if as_initial and "," in before and not (titled and before.rstrip().endswith(",")):
        return as_initial
    regnal = _readings(_parts(f"{before.rstrip(', ')},{after}"), regnal=True)
    others = (
        _readings(_parts(f"{before} {after}")) if len(found[1]) > 1 and not titled else []
    )  # Henry Ford II
    numbered = [one._replace(numeral=roman(found[1])) for one in regnal + others]
    if titled and not re.match(r" +\w", after):
        return numbered
    return numbered + as_initial if titled else as_initial + numbered


def roman(numeral: str) -> int:
    values = [ROMAN[letter] for letter in numeral]
    return sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))


def _readings(keys: tuple[Words, ...], regnal: bool = False) -> list[Reading]:
    """Without the titles, and word for word."""
    if RANKS.keys().isdisjoint(sum(keys, ())) or (bare := _without_ranks(keys)) == keys:
        return _cuts(keys, regnal)
    left_out = [word for part, kept in zip(keys, bare, strict=True) for word in part if word not in kept]
    ranks = frozenset(RANKS[word] for word in left_out)
    untitled = [one._replace(ranks=ranks) for one in _cuts(bare, regnal)]
    if regnal:
        return untitled
    surname_alone = not (untitled[0].forenames or any(keys[1:]))  # KAISER Georg
    return _cuts(keys, regnal) + untitled if surname_alone else untitled + _cuts(keys, regnal)


def _without_ranks(parts: tuple[Words, ...]) -> tuple[Words, ...]:
    """The last word before a comma is a name, whatever else it could be: `Oskar Maria Graf`."""
    first, *others = parts
    kept = tuple(word for word in first[:-1] if word not in RANKS) + first[-1:]
    return kept, *(tuple(word for word in part if word not in RANKS) for part in others)


def _cuts(parts: tuple[Words, ...], regnal: bool) -> list[Reading]:
    first, *others = parts
    if others := [part for part in others if part]:
        whole = Reading(first, sum(others, ()))
        return [whole, Reading(first, others[0])] if others[1:] else [whole]  # Cato, Marcus, Censorius
    cuts = () if regnal else range(1, len(first))
    readings = [Reading(first[cut:], first[:cut]) for cut in reversed(cuts)]
    readings += [Reading(first[:cut], first[cut:], unusual=True) for cut in cuts]
    return [one for one in readings if min(map(len, one.surname)) > 1] or [Reading(first, ())]


def _renamed(readings: list[Reading], surname: str) -> list[Reading]:
    """Johanna Spyri, née Heusser, is also Johanna Heusser and Johanna Spyri-Heusser."""
    other, usual = _keys(surname), readings[0]
    return [usual._replace(surname=words) for words in (other, usual.surname + other, other + usual.surname)]


def _marked(readings: list[Reading], text: str) -> tuple[Reading, ...]:
    """A forename that was typed with a full stop keeps it."""
    if short := set(map(key, ABBREVIATED.findall(text))):
        readings = [
            one._replace(forenames=tuple(f"{word}." if word in short else word for word in one.forenames))
            for one in readings
        ]
    return tuple(dict.fromkeys(readings))
