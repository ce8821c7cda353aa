"""Which records a name may stand for."""

import re
from functools import cached_property
from typing import NamedTuple

from workshop.checks.evidence import Evidence
from workshop.checks.records import Record
from workshop.checks.spelling import (
    generic_words,
    is_inflection,
    looks_transliterated,
    name_word,
    near_misses,
    sound,
)
from workshop.records.words import WORD, without_accents

PARTICLES = {
    "von",
    "van",
    "de",
    "du",
    "der",
    "den",
    "des",
    "d",
    "di",
    "da",
    "della",
    "zu",
    "la",
    "le",
    "of",
    "vom",
}


class Name(NamedTuple):
    """One name of one record."""

    record: Record
    text: str
    words: tuple[str, ...]
    surname: tuple[str, ...]
    has_particle: bool


class Fit(NamedTuple):
    """How written words differ from a name. The smallest is the best."""

    misspelt: int
    extra: int
    missing: int
    particle: bool
    name: Name


class Names:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.by_word: dict[str, list[Name]] = {}
        self.surnames: set[str] = set()
        self._by_words: dict[frozenset[str], list[Record]] = {}
        self._fits: dict[tuple[tuple[str, ...], bool], list[Fit]] = {}
        self._spellings: dict[str, dict[str, bool]] = {}
        for name in (_name(record, text) for record in evidence.records for text in record.names):
            self._by_words.setdefault(frozenset(name.words), []).append(name.record)
            self.surnames.update(name.surname)
            for word in set(name.words):
                self.by_word.setdefault(word, []).append(name)

    def fits(self, words: tuple[str, ...], has_particle: bool = False) -> list[Fit]:
        """The names that these words could be, best first."""
        if (words, has_particle) not in self._fits:
            sharing = [
                [name for known in self.spellings(word) for name in self.by_word[known]] for word in words
            ]
            # A name that fits shares every word, or all of its own: the commonest word finds nothing new.
            rarer = sorted(filter(None, sharing), key=len)
            names = dict.fromkeys(name for found in rarer[:-1] or rarer for name in found)
            fits = filter(None, (self._fit(words, has_particle, name) for name in names))
            self._fits[words, has_particle] = sorted(fits, key=lambda fit: fit[:4])
        return self._fits[words, has_particle]

    def namesakes(self, record: Record) -> list[Record]:
        """The other records of the very same name."""
        return [
            other
            for text in record.names[:1]
            for other in self._by_words[frozenset(_name(record, text).words)]
            if other is not record
        ]

    def is_personal(self, record: Record) -> bool:
        return any(_name(record, text).surname for text in record.names[:1])

    def spellings(self, word: str) -> dict[str, bool]:
        """The words of known names that this word may be, and whether it spells each rightly."""
        if word not in self._spellings:
            found = {self._words[near]: False for near in near_misses(word, self._words.keys())}
            found |= dict.fromkeys(self._by_sound.get(sound(word), []) if self._by_sound else [], True)
            forms = (word, word[:-1], word[:-3], word + "s")
            found |= {
                known: True
                for known in forms
                if known in self.by_word and (known == word or is_inflection(word, known))
            }
            self._spellings[word] = found
        return self._spellings[word]

    @cached_property
    def _words(self) -> dict[str, str]:
        """Each word of a name as it is compared, also under the spelling that keeps the e of "Goethe"."""
        written = {
            word for record in self.evidence.records for name in record.names for word in WORD.findall(name)
        }
        words = {
            without_accents(word): name_word(word) for word in written if name_word(word) in self.by_word
        }
        return words | {word: word for word in self.by_word}

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word, names in self.by_word.items():
            if any(name.surname and looks_transliterated(name.surname) for name in names):
                found.setdefault(sound(word), []).append(word)
        return found

    def _fit(self, words: tuple[str, ...], has_particle: bool, name: Name) -> Fit | None:
        missing, misspelt, extra = list(name.words), 0, 0
        for word in sorted(words, key=lambda word: word not in name.words):
            known, is_right = self._counterpart(word, missing, name)
            misspelt, extra = misspelt + (not is_right), extra + (not known)
            if known:
                missing.remove(known)
        fit = Fit(misspelt, extra, len(missing), has_particle != name.has_particle, name)
        return fit if _is_plausible(fit, words, set(name.words) - set(missing)) else None

    def _counterpart(self, word: str, candidates: list[str], name: Name) -> tuple[str, bool]:
        spellings = self.spellings(word)
        for known in candidates:
            is_initial = min(len(word), len(known)) == 1 and word[0] == known[0] and known not in name.surname
            if is_initial or spellings.get(known):
                return known, True
        is_in_prose = any(word in words for words in self.evidence.prose_words.values())
        near = [known for known in candidates if known in spellings and name.surname and not is_in_prose]
        return (near[0], False) if near else ("", True)


def _is_plausible(fit: Fit, words: tuple[str, ...], shared: set[str]) -> bool:
    if not fit.name.surname:
        return not fit.extra and bool(not fit.missing or shared - generic_words())
    if fit.extra:
        return not fit.missing and len(shared) > 1 and fit.misspelt < 2
    if fit.misspelt:
        is_telling = len(words[0]) >= 8 if len(words) == 1 else fit.misspelt < len(words) or not fit.missing
        return is_telling and bool(shared & set(fit.name.surname))
    return max(map(len, words)) > 1


def _name(record: Record, text: str) -> Name:
    """A name of a thing has no surname. Two words of unknown type are taken for a person's."""
    bare = re.sub(r"\([^()]*\)|<[^<>]*>", "", text)
    words = _name_words(bare)
    is_person = record.is_person or (
        record.is_person is None and len(words) == 2 and not generic_words() & set(words) and bare.istitle()
    )
    surname = _name_words(bare.partition(",")[0]) if "," in bare else _name_words(" ".join(bare.split()[-1:]))
    return Name(record, text, words, surname if is_person else (), len(words) < len(WORD.findall(bare)))


def _name_words(text: str) -> tuple[str, ...]:
    return tuple(name_word(word) for word in WORD.findall(text) if word not in PARTICLES)
