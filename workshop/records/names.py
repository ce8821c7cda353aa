"""Names as cataloguers type them, and how well two of them fit."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from workshop.records.words import fold

Words = tuple[str, ...]

PARTICLES = frozenset(
    re.findall(r"\w+", "von vom van de der den des du da di del della dos la le ter ten zu zur und")
)
TITLES = frozenset(
    re.findall(r"\w+", "dr prof med phil iur jur theol pfr herr frau mme mlle mr mrs sir hrsg")
)
GENERATIONS = frozenset(re.findall(r"\w+", "jr jun junior sen senior sr fils pere ii iii iv"))
ARTICLES = frozenset(re.findall(r"\w+", "der die das ein eine the a an le la les un une il lo"))
NO_NAMES = PARTICLES | TITLES | GENERATIONS
SHORT_PARTICLE = re.compile(r"\b(?:v\.|[dD]['’]\s*)")
JOINED_INITIALS = re.compile(r"(?<=, )[B-DF-HJ-NP-TV-XZ]{2,3}$")
ABBREVIATED = re.compile(r"([^\W\d_]{3,})\.")
WORD = re.compile(r"[^\W_]+")
QUALIFIER = re.compile(r"[(<\[].*?[)>\]]")


class Fit(IntEnum):
    NONE = 0
    SURNAME = 1
    LOOSE = 2
    """Could as well be someone else: Meier and Meyer, or a forename more."""
    TYPO = 3
    SHORTER = 4
    """Initials, or later forenames left out."""
    SAME = 5


class Reading(NamedTuple):
    surname: Words
    forenames: Words


class Name(NamedTuple):
    words: Words
    """Folded, without titles and particles."""
    readings: tuple[Reading, ...]
    """Without a comma, nobody knows where the surname begins, or whether it comes first."""
    particle: bool = False
    generation: Words = ()
    search: str = ""
    """The words to search for: few enough to find every rival."""


def _words(text: str) -> list[str]:
    return WORD.findall(re.sub(r"['’ʼ`´]", "", unicodedata.normalize("NFC", text)))


def name_words(text: str) -> list[str]:
    """The words as typed, without titles and particles."""
    words = _words(SHORT_PARTICLE.sub(" ", text))
    return [word for word in words if fold(word) not in NO_NAMES]


@lru_cache(maxsize=50_000)
def personal_name(text: str) -> Name:
    text = JOINED_INITIALS.sub(lambda found: " ".join(found[0]), QUALIFIER.sub(" ", text).strip())
    before, _, after = text.partition(",")
    first, second = name_words(before) or _words(before), name_words(after)  # Le is also a surname
    words = tuple(map(fold, first + second))
    readings = (Reading(words[: len(first)], words[len(first) :]),) if second else _readings(words)
    short = {fold(word) for word in ABBREVIATED.findall(text)}
    readings = tuple(
        Reading(one.surname, tuple(f"{word}." if word in short else word for word in one.forenames))
        for one in readings
    )
    marks = set(map(fold, _words(text))) - set(words)
    particle = bool(marks & PARTICLES or SHORT_PARTICLE.search(text))
    return Name(words, readings, particle, tuple(sorted(marks & GENERATIONS)), _search_words(first, second))


def _readings(words: Words) -> tuple[Reading, ...]:
    cuts = range(1, len(words))
    both_ways = [Reading(words[cut:], words[:cut]) for cut in cuts] + [
        Reading(words[:cut], words[cut:]) for cut in cuts
    ]
    return tuple(one for one in both_ways if min(map(len, one.surname)) > 1) or (Reading(words, ()),)


def _search_words(first: list[str], second: list[str]) -> str:
    """The surname and one forename. Initials are left out: a service need not match them as beginnings."""
    chosen = first[:1] + (second[:1] or first[1:][-1:])
    return " ".join([word for word in chosen if len(word) > 1] or sorted(first + second, key=len)[-1:])


@lru_cache(maxsize=50_000)
def other_name(text: str) -> Name:
    """A place, body, subject or work. `Magazin <Bibliothek>` is read with its qualifier and without."""
    bare = _words(QUALIFIER.sub(" ", text)) or _words(text)
    words = tuple(map(fold, _words(text)))
    return Name(words, (Reading(tuple(map(fold, bare)), ()),), search=" ".join(bare))


def other_fit(typed: Name, recorded: Name) -> Fit:
    ours, theirs = typed.readings[0].surname, recorded.readings[0].surname
    if typed.words == recorded.words:
        return Fit.SAME
    if typed.words == theirs:
        return Fit.SHORTER
    if ours == recorded.words or _without_articles(ours) == _without_articles(theirs):
        return Fit.LOOSE
    return _word_fit(" ".join(typed.words), " ".join(recorded.words))


def _without_articles(words: Words) -> Words:
    return tuple(word for word in words if word not in ARTICLES) or words


def personal_fit(typed: Name, recorded: Name, variant: bool = False) -> Fit:
    """The best fit of any reading. A record's name has its surname last, or before the comma."""
    theirs = recorded.readings[: max(1, len(recorded.words) - 1)]
    fit = max(_reading_fit(ours, other, variant) for ours in typed.readings for other in theirs)
    if (typed.particle and not recorded.particle) or typed.generation != recorded.generation:
        return min(fit, Fit.LOOSE)
    return fit


def _reading_fit(typed: Reading, recorded: Reading, variant: bool) -> Fit:
    surname = _surname_fit(typed.surname, recorded.surname)
    if not surname:
        return Fit.NONE
    if not typed.forenames:
        long_and_misspelt = (
            len(typed.surname) == len(recorded.surname) and len("".join(recorded.surname)) >= 8
        )
        return Fit.SURNAME if surname >= Fit.TYPO else Fit.LOOSE if long_and_misspelt else Fit.NONE
    forenames = _forenames_fit(typed.forenames, recorded.forenames, variant)
    if Fit.SAME in (surname, forenames) or not forenames:
        return min(surname, forenames)
    return Fit.LOOSE if forenames > Fit.LOOSE else Fit.NONE  # two liberties at once


def _surname_fit(typed: Words, recorded: Words) -> Fit:
    fit = _word_fit("".join(typed), "".join(recorded))
    half_of_double_name = set(typed) < set(recorded) or set(recorded) < set(typed)
    return fit or (Fit.LOOSE if half_of_double_name else Fit.NONE)


def _forenames_fit(typed: Words, recorded: Words, variant: bool) -> Fit:
    if not recorded:
        return Fit.NONE
    if "".join(typed) == "".join(recorded):  # also Hans Peter and Hanspeter
        return Fit.SAME if len(typed[0]) > 1 else Fit.SHORTER
    in_step = [_forename_fit(ours, theirs, variant) for ours, theirs in zip(typed, recorded, strict=False)]
    if all(in_step) and len(typed) <= len(recorded):
        slips = in_step.count(Fit.TYPO)
        return Fit.LOOSE if slips > 1 else min(*in_step, Fit.SHORTER)
    # More forenames than the record has, or not its first. A variant has often lost some.
    if (all(in_step) and not variant) or _among(typed, recorded):
        return Fit.LOOSE
    return Fit.NONE


def _among(typed: Words, recorded: Words) -> bool:
    remaining = iter(recorded)
    return all(
        any(_forename_fit(ours, theirs, True) >= Fit.SHORTER for theirs in remaining) for ours in typed
    )


def _forename_fit(typed: str, recorded: str, variant: bool) -> Fit:
    if typed == recorded:
        return Fit.SAME
    if recorded.startswith(typed.rstrip(".")):
        return Fit.SHORTER if len(typed) <= 2 or typed.endswith(".") else Fit.LOOSE  # Joh., but not Paul(a)
    if typed.startswith(recorded.rstrip(".")):
        return Fit.NONE if variant else Fit.LOOSE  # the variant `H. Mann` does not make Heinrich a Hans
    fit = _word_fit(typed, recorded)
    return min(fit, Fit.LOOSE) if typed[:-1] == recorded[:-1] else fit  # Francesco and Francesca


def _word_fit(typed: str, recorded: str) -> Fit:
    """One slip of the finger is a typo, unless such a slip often makes another real name."""
    if typed == recorded:
        return Fit.SAME
    length = max(len(typed), len(recorded))
    slips = OSA.distance(typed, recorded, score_cutoff=2)
    if length < 4 or slips > (2 if length >= 8 else 1):
        return Fit.NONE
    if any(character.isdigit() for character in typed + recorded):  # the 3rd conference is not the 4th
        return Fit.NONE
    if slips == 2:
        return Fit.LOOSE
    swapped = sorted(typed) == sorted(recorded)
    inside = len(typed) != len(recorded) and typed[0] == recorded[0] and typed[-1] == recorded[-1]
    return Fit.TYPO if length >= (5 if swapped else 6 if inside else 8) else Fit.LOOSE
