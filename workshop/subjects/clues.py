"""Which headings come into question for a record, and what speaks for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workshop.subjects.similarity import Array, Lists, Terms, TextSearch, highest, pieces, stems

NEIGHBOURS, LEAST_SIMILARITY = 60, 0.06
MOST_BY_EXAMPLES, MOST_BY_LABEL, MOST_BY_MEANING = 45, 25, 15
LONGEST_ABSTRACT, TERMS_COUNTED = 3000, 30
WHOLE_LABEL, MOST_OF_LABEL = 0.99, 0.6
# What the clues are worth before anything is learned.
RULE_OF_THUMB = {
    "text votes": 3,
    "title votes": 1,
    "uses": 1,
    "weight of letters in title": 8,
    "weight of words in text": 4,
    "all words in text": 1.5,
    "length": 0.5,
    "words": -1.5,
    "mentions": -0.5,
    "meaning": 10,
}


class Publication(NamedTuple):
    title: str
    abstract: str = ""
    subjects: tuple[str, ...] = ()
    """GND numbers."""

    @property
    def text(self) -> str:
        """The title counts three times."""
        return " ".join([self.title, self.title, self.title, self.abstract[:LONGEST_ABSTRACT]])


class Comparison(NamedTuple):
    """A record beside the examples, either by its title or by its whole text."""

    search: TextSearch
    terms: Terms
    neighbours: Array
    similarities: Array


class FoundHeadings(NamedTuple):
    headings: Array
    """Their places in the vocabulary."""
    clues: dict[str, Array]
    neighbours: Array
    """The similar examples, the most similar first."""

    def table(self) -> Array:
        return np.column_stack(list(self.clues.values())).astype(np.float32)


class CandidateFinder:
    def __init__(self, examples: Sequence[Publication], subjects: list[list[int]], labels: list[str]) -> None:
        """`subjects` has each example's headings, as places in `labels`."""
        given = np.array([heading for headings in subjects for heading in headings], dtype=np.int32)
        self.headings_of = Lists(np.array(list(map(len, subjects))), given, np.ones(len(given)))
        self.uses = np.bincount(given, minlength=len(labels))
        self.texts = TextSearch((example.text for example in examples), stems)
        self.titles = TextSearch((example.title for example in examples), pieces)
        self.label_stems, self.label_pieces = TextSearch(labels, stems), TextSearch(labels, pieces)
        self.lengths = np.array(list(map(len, labels)))
        self.mentions = np.array([self._mentions(label) for label in labels])

    def _mentions(self, label: str) -> int:
        """How many examples have the label's rarest word. A common word is seldom meant as a subject."""
        numbers = [self.texts.numbers.get(stem, -1) for stem in stems(label)]
        return int(min((self.texts.texts_with.lengths[number] for number in numbers), default=0))

    def find(self, record: Publication, meaning: Array, hidden: int = -1) -> FoundHeadings:
        """`hidden` is the example to do without: when an example is the record, it must not find itself."""
        by_text = self._compare(self.texts, record.text, hidden)
        by_title = self._compare(self.titles, record.title, hidden)
        words, letters = self.label_stems.terms(record.text), self.label_pieces.terms(record.title)
        found = [self._voted(by_text), self._voted(by_title), self._named(words, letters)]
        headings = np.unique(np.concatenate([*found, highest(meaning, MOST_BY_MEANING, 0)]))
        uses = self.uses[headings]
        if hidden >= 0:
            uses -= np.isin(headings, self.headings_of.take(np.array([hidden]))[1])
        clues = self._label_clues(record, words, letters, headings)
        for name, compared in {"text": by_text, "title": by_title}.items():
            clues |= self._neighbour_clues(name, compared, headings)
            clues |= self._term_clues(name, compared, headings, uses, hidden)
        clues |= {
            "uses": np.log1p(uses),
            "unused": uses == 0,
            "meaning": meaning[headings] if len(meaning) else np.zeros(len(headings)),
        }
        neighbours = np.concatenate([by_text.neighbours, by_title.neighbours])
        rule = np.sum([weight * clues[name] for name, weight in RULE_OF_THUMB.items()], axis=0)
        return FoundHeadings(headings, {"rule": rule, **clues}, neighbours)

    def _compare(self, search: TextSearch, text: str, hidden: int) -> Comparison:
        terms = search.terms(text)
        similarities = search.similarities(terms)
        if hidden >= 0:
            similarities[hidden] = 0
        neighbours = highest(similarities, NEIGHBOURS, LEAST_SIMILARITY)
        return Comparison(search, terms, neighbours, similarities[neighbours])

    def _voted(self, compared: Comparison) -> Array:
        """The headings that the similar examples have most."""
        neighbours, given, _ = self.headings_of.take(compared.neighbours)
        headings, places = np.unique(given, return_inverse=True)
        votes = np.bincount(places, compared.similarities[neighbours] ** 2)
        return headings[highest(votes, MOST_BY_EXAMPLES, 0)]

    def _named(self, words: Terms, letters: Terms) -> Array:
        """The headings whose label stands in the text, or nearly so in the title."""
        in_text = self.label_stems.contained_in(words, WHOLE_LABEL)
        in_title = self.label_pieces.contained_in(letters, MOST_OF_LABEL)
        meant = (self.uses[in_text] + 0.3) / (self.mentions[in_text] + 5)
        meant *= self.label_stems.overlap(words, in_text)[1]
        likeness = self.label_pieces.overlap(letters, in_title)[1] + 0.05 * np.log1p(self.uses[in_title])
        best = [in_text[highest(meant, MOST_BY_LABEL, 0)], in_title[highest(likeness, MOST_BY_LABEL, 0)]]
        return np.concatenate(best)

    def _label_clues(
        self, record: Publication, words: Terms, letters: Terms, headings: Array
    ) -> dict[str, Array]:
        by_words, by_letters = self.label_stems, self.label_pieces
        parts = {
            "words in text": (by_words, words),
            "words in title": (by_words, by_words.terms(record.title)),
            "letters in title": (by_letters, letters),
        }
        clues = {"length": np.log1p(self.lengths[headings]), "mentions": np.log1p(self.mentions[headings])}
        clues["words"] = np.log1p(by_words.terms_of.lengths[headings])
        for name, (search, terms) in parts.items():
            clues[name], clues[f"weight of {name}"] = search.overlap(terms, headings)
            clues[f"all {name}"] = clues[name] >= WHOLE_LABEL
        return clues

    def _having(self, examples: Array, headings: Array) -> tuple[Array, Array]:
        """Each pair of an example and a heading that it has, as places in these two arrays."""
        places = np.full(len(self.uses), -1, np.int16)
        places[headings] = np.arange(len(headings))
        owners, given, _ = self.headings_of.take(examples)
        is_candidate = places[given] >= 0
        return owners[is_candidate], places[given[is_candidate]]

    def _neighbour_clues(self, name: str, compared: Comparison, headings: Array) -> dict[str, Array]:
        """How similar the examples are that have each heading."""
        similarity = np.zeros((len(compared.neighbours), len(headings)))
        neighbours, places = self._having(compared.neighbours, headings)
        similarity[neighbours, places] = compared.similarities[neighbours]
        return {
            f"{name} votes": np.sqrt((similarity**2).sum(axis=0) / (np.sum(compared.similarities**2) + 0.1)),
            f"{name} nearest": similarity.max(axis=0, initial=0),
            f"{name} nearest of all": np.full(len(headings), compared.similarities.max(initial=0)),
        }

    def _term_clues(
        self, name: str, compared: Comparison, headings: Array, uses: Array, hidden: int
    ) -> dict[str, Array]:
        """How often each heading goes together with the record's terms, in all the examples."""
        terms = compared.search.telling(compared.terms, TERMS_COUNTED)
        term_places, examples, _ = compared.search.texts_with.take(terms.numbers)
        term_places, examples = term_places[examples != hidden], examples[examples != hidden]
        owners, places = self._having(examples, headings)
        shape = len(terms.numbers), len(headings)
        together = np.bincount(term_places[owners] * shape[1] + places, minlength=np.prod(shape)).reshape(
            shape
        )
        share = together / (np.bincount(term_places, minlength=shape[0])[:, None] + 2)
        mutual = np.sqrt(share * together / (uses + 2))
        return {
            f"{name} highest share": np.sqrt(share.max(axis=0, initial=0)),
            f"{name} shares": np.sqrt(terms.weights @ share),
            f"{name} highest mutual share": mutual.max(axis=0, initial=0),
            f"{name} mutual shares": terms.weights @ mutual,
        }
