"""Finding the texts that share rare terms with a given one (TF-IDF), on NumPy alone."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workshop.records.words import fold

Array = NDArray[Any]
WORD = re.compile(r"\w[\w\u0300-\u036f]+")
ENDING = re.compile(r"(?<=....)(?:e[nmrs]?|s|n)$")
SAME_SOUND = str.maketrans("czy", "kki")  # so that "Cybernetics" resembles "Kybernetik"
PIECE_LENGTH, TERMS_SEARCHED = 4, 50


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return ENDING.sub("", fold(word))


def stems(text: str) -> list[str]:
    """The words without their endings: "Grüne Städte" gives grun and stadt."""
    return list(map(_stem, WORD.findall(text)))


def pieces(text: str) -> list[str]:
    """Every four letters in a row. They find "Bagger" in "Hydraulikbagger"."""
    words = [f" {stem} " for stem in " ".join(stems(text)).translate(SAME_SOUND).split()]
    return [word[end - PIECE_LENGTH : end] for word in words for end in range(PIECE_LENGTH, len(word) + 1)]


def highest(scores: Array, most: int, above: float) -> Array:
    """The places of the highest scores, best first."""
    places = np.flatnonzero(scores > above)
    return places[np.argsort(-scores[places], kind="stable")[:most]]


class Lists:
    """Many lists of numbers, end to end in one array. Each number has a weight."""

    def __init__(self, lengths: Array, numbers: Array, weights: Array) -> None:
        self.lengths, self.numbers, self.weights = lengths, numbers, weights
        self.starts = lengths.cumsum() - lengths

    def take(self, chosen: Array) -> tuple[Array, Array, Array]:
        """For each number in the chosen lists: its list's place in `chosen`, the number, and its weight."""
        lengths = self.lengths[chosen]
        places = np.arange(len(chosen)).repeat(lengths)
        found = np.arange(len(places)) + (self.starts[chosen] - lengths.cumsum() + lengths)[places]
        return places, self.numbers[found], self.weights[found]

    def inverted(self, size: int) -> "Lists":
        """For each number below `size`, the lists that hold it."""
        order = self.numbers.argsort(kind="stable")
        owners = np.arange(len(self.lengths), dtype=np.int32).repeat(self.lengths)
        return Lists(np.bincount(self.numbers, minlength=size), owners[order], self.weights[order])


class Terms(NamedTuple):
    numbers: Array
    weights: Array


class TextSearch:
    def __init__(self, texts: Iterable[str], split: Callable[[str], list[str]]) -> None:
        self.split = split
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        lengths, numbers, repeats = array("i"), array("i"), array("f")
        for text in texts:
            counted = Counter(split(text))
            lengths.append(len(counted))
            numbers.extend(map(self.numbers.__getitem__, counted))
            repeats.extend(counted.values())
        self.size = len(lengths)
        self.terms_of = self._weighted(np.asarray(lengths), np.asarray(numbers), np.asarray(repeats))
        self.texts_with = self.terms_of.inverted(len(self.rarity))

    def _weighted(self, lengths: Array, numbers: Array, repeats: Array) -> Lists:
        """A rare term weighs more, and each text's squared weights add up to 1."""
        having = np.bincount(numbers, minlength=len(self.numbers) + 1)  # the last stands for unknown terms
        self.rarity = np.log((self.size + 1) / having.clip(min=1)).astype(np.float32)
        weights = (1 + np.log(repeats)) * self.rarity[numbers]
        filled = lengths[lengths > 0]
        weights /= np.sqrt(np.add.reduceat(weights**2, filled.cumsum() - filled)).repeat(filled)
        return Lists(lengths, numbers, weights)

    def terms(self, text: str) -> Terms:
        """A new text's terms, the weightiest first."""
        counted = Counter(self.split(text))
        numbers = np.array([self.numbers.get(term, len(self.numbers)) for term in counted], dtype=int)
        weights = (1 + np.log(list(counted.values()))) * self.rarity[numbers]
        order = highest(weights * (numbers < len(self.numbers)), len(numbers), 0)
        return Terms(numbers[order], weights[order] / np.linalg.norm(weights))

    def telling(self, terms: Terms, most: int = TERMS_SEARCHED) -> Terms:
        """Without those that very many texts have, which cost much time and tell little."""
        is_rare = self.texts_with.lengths[terms.numbers] < max(500, self.size / 20)
        return Terms(terms.numbers[is_rare][:most], terms.weights[is_rare][:most])

    def similarities(self, terms: Terms) -> Array:
        """For each text, from 0 (no term in common) to 1 (the same terms)."""
        terms = self.telling(terms)
        places, texts, weights = self.texts_with.take(terms.numbers)
        return np.bincount(texts, weights * terms.weights[places], self.size)

    def contained_in(self, terms: Terms, share: float) -> Array:
        """The texts of which at least this share is among the terms."""
        _, texts, weights = self.texts_with.take(self.telling(terms, len(terms.numbers)).numbers)
        return np.flatnonzero(np.bincount(texts, weights**2) >= share)

    def overlap(self, terms: Terms, texts: Array) -> tuple[Array, Array]:
        """For each of these texts: the share of it that is among the terms, and its similarity."""
        given = np.zeros(len(self.rarity), np.float32)
        given[terms.numbers] = terms.weights
        places, numbers, weights = self.terms_of.take(texts)
        share = np.bincount(places, weights**2 * (given[numbers] > 0), len(texts))
        return share, np.bincount(places, weights * given[numbers], len(texts))
