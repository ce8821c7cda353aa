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


@lru_cache(maxsize=200_000)
def _stem(word: str) -> str:
    return ENDING.sub("", fold(word))


def stems(text: str) -> list[str]:
    """The words without their endings: "Grüne Städte" gives grun and stadt."""
    return list(map(_stem, WORD.findall(text)))


def pieces(text: str) -> list[str]:
    """Every four letters in a row. They find "Bagger" in "Hydraulikbagger"."""
    words = [f" {stem} " for stem in " ".join(stems(text)).translate(SAME_SOUND).split()]
    return [word[start : start + 4] for word in words for start in range(len(word) - 3)]


def highest(scores: Array, most: int | None, above: float = -np.inf) -> Array:
    """The places of the highest scores, best first."""
    places = np.flatnonzero(scores > above)
    return places[np.argsort(-scores[places], kind="stable")[:most]]


class Matches(NamedTuple):
    """The terms that a new text shares with the texts of an index, with an entry for each term and text."""

    size: int
    texts: Array
    weight_there: Array
    weight_here: Array
    counts: Array

    def similarity(self) -> Array:
        """For each text of the index: from 0 (no term in common) to 1 (the same terms)."""
        return np.bincount(self.texts, self.weight_here * self.weight_there, self.size)

    def share(self) -> Array:
        """For each text of the index: how much of it stands in the new text, from 0 to 1."""
        return np.bincount(self.texts, self.weight_there**2, self.size)

    def rare_terms(self) -> Array:
        """For each text of the index: the terms in common, of which a rare one counts far more."""
        return np.bincount(self.texts, self.weight_here / np.sqrt(self.counts + 2), self.size)


class TextIndex:
    """For each term: the texts that have it, and how much it weighs in each."""

    def __init__(self, texts: Iterable[str], split: Callable[[str], list[str]]) -> None:
        self.split = split
        self.numbers: dict[str, int] = defaultdict(count().__next__)  # a new term gets the next number
        lengths, terms, repeats = array("i"), array("i"), array("f")
        for text in texts:
            counted = Counter(split(text))
            lengths.append(len(counted))
            terms.extend(map(self.numbers.__getitem__, counted))
            repeats.extend(counted.values())
        self.size, self.counts = len(lengths), np.bincount(terms, minlength=1)
        owners = np.arange(self.size, dtype=np.int32).repeat(lengths)
        weights = self._weights(np.asarray(repeats), self.counts.astype(np.float32)[terms])
        weights /= np.sqrt(np.bincount(owners, weights**2), dtype=np.float32)[owners]
        by_term = np.argsort(terms, kind="stable")  # all the lists stand end to end, to save memory
        self.texts, self.weights = owners[by_term], weights[by_term]
        self.starts = self.counts.cumsum() - self.counts

    def _weights(self, repeats: Array, counts: Array) -> Array:
        """A term weighs more if it is repeated in a text, and if few texts have it."""
        return np.asarray((1 + np.log(repeats)) * np.log((self.size + 1) / counts.clip(min=1)))

    def count(self, term: str) -> int:
        """How many texts have the term."""
        return int(self.counts[self.numbers[term]]) if term in self.numbers else 0

    def matches(self, text: str, most_terms: int | None = None, without: int = -1) -> Matches:
        """Leaves out the text at the place `without`, and the commonest terms, which tell little."""
        counted = Counter(self.split(text))
        counts = np.array(list(map(self.count, counted)), int)
        starts = self.starts[[self.numbers.get(term, 0) for term in counted]]
        weights = self._weights(np.array(list(counted.values())), counts)
        weights /= np.linalg.norm(weights)
        chosen = highest(weights * (counts > 0) * (counts < max(500, self.size / 20)), most_terms, above=0)
        found = np.concatenate([np.arange(0), *(np.arange(counts[one]) + starts[one] for one in chosen)])
        is_wanted = self.texts[found] != without
        found, terms = found[is_wanted], chosen.repeat(counts[chosen])[is_wanted]
        return Matches(self.size, self.texts[found], self.weights[found], weights[terms], counts[terms])
