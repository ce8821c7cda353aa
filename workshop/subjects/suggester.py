"""From a library's indexed records to the best five headings for a new one, each with its reason.

Examples and headings are known by their places in their lists, so that NumPy can weigh all at once.
"""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from workshop.display.progress import track
from workshop.models.embeddings import Embedder
from workshop.subjects.ranking import Ranker
from workshop.subjects.reading import Publication
from workshop.subjects.similarity import Array, Matches, TextIndex, highest, pieces, stems

BEST, CANDIDATES, MOST_PRACTISED = 5, 200, 5000
NEIGHBOURS, LEAST_SIMILARITY, TERMS_SEARCHED = 60, 0.06, 50
WHOLE_LABEL, MOST_OF_LABEL = 0.99, 0.6
# A laptop takes hours to embed all the labels of the GND.
MOST_LABELS_EMBEDDED, MOST_PRACTISED_WITH_MODEL, MOST_BY_MEANING = 10_000, 2000, 15
# What some of the clues are worth before anything is learned. With few examples, this decides.
RULE_OF_THUMB = {
    "text votes": 3,
    "title votes": 1,
    "whole label": 1.5,
    "word similarity": 4,
    "letter similarity": 8,
    "meaning": 10,
    "uses": 1,
    "mentions": -0.5,
    "words": -1.5,
    "length": 0.5,
}


class Suggestion(NamedTuple):
    gnd: str
    label: str
    reason: str


class Shortlist(NamedTuple):
    headings: Array
    clues: dict[str, Array]
    """What speaks for each heading. The first is its score by the rule of thumb."""
    neighbours: list[int]
    """The similar examples."""

    def table(self) -> Array:
        return np.column_stack(list(self.clues.values())).astype(np.float32)


class Suggester:
    def __init__(self, examples: Sequence[Publication], labels: dict[str, str], embedding_model: str) -> None:
        self.examples, self.numbers, self.labels = examples, list(labels), list(labels.values())
        places = {number: place for place, number in enumerate(labels)}
        self.subjects = [[places[one] for one in example.subjects if one in places] for example in examples]
        # Each pair of an example and a heading that it has.
        self.pair_examples = np.arange(len(examples)).repeat(list(map(len, self.subjects)))
        self.pair_headings = np.array([heading for headings in self.subjects for heading in headings])
        self.uses = np.bincount(self.pair_headings, minlength=len(labels))
        self.texts = TextIndex((example.text for example in examples), stems)
        self.titles = TextIndex((example.title for example in examples), pieces)
        self.label_words, self.label_letters = TextIndex(self.labels, stems), TextIndex(self.labels, pieces)
        # How many examples have a label's rarest word. A common word is seldom meant as a subject.
        self.mentions = np.array([min(map(self.texts.count, stems(one)), default=0) for one in self.labels])
        self.words = np.bincount(self.label_words.texts, minlength=len(labels))
        self.embedder = Embedder(embedding_model) if embedding_model else None
        self.embedded = highest(self.uses, MOST_LABELS_EMBEDDED)
        self.label_vectors = self._vectors([self.labels[place] for place in self.embedded], "labels")
        self.ranker = self._practise(MOST_PRACTISED_WITH_MODEL if embedding_model else MOST_PRACTISED)

    def suggest(self, records: Sequence[Publication]) -> Iterator[list[Suggestion]]:
        """For each record its suggestions, the best first."""
        meanings = self._meanings(records)
        for record, meaning in zip(track(records, "Suggesting headings"), meanings, strict=True):
            found = self._shortlist(record, meaning)
            best = highest(self.ranker.scores(found.table()), BEST)
            yield [self._suggestion(record, found, place) for place in best]

    def _practise(self, most: int) -> Ranker:
        """Treat some examples as if they were new, and learn which clues point to their real headings."""
        chosen = Random(0).sample(range(len(self.examples)), min(most, len(self.examples)))
        meanings = self._meanings([self.examples[place] for place in chosen])
        tables, right = [], []
        for place, meaning in zip(track(chosen, "Learning from the examples"), meanings, strict=True):
            found = self._shortlist(self.examples[place], meaning, without=place)
            if (is_right := np.isin(found.headings, self.subjects[place])).any():
                tables.append(found.table())
                right.append(is_right)
        return Ranker(tables, right, len(found.clues))

    def _shortlist(self, record: Publication, meaning: Array, without: int = -1) -> Shortlist:
        """The headings that come into question. An example that is practised on must do `without` itself."""
        by_text = self.texts.matches(record.text, TERMS_SEARCHED, without)
        by_title = self.titles.matches(record.title, TERMS_SEARCHED, without)
        near_text, near_title = _neighbours(by_text), _neighbours(by_title)
        neighbours = list(near_text | near_title)
        words, letters = self.label_words.matches(record.text), self.label_letters.matches(record.title)
        word_share, letter_share = words.share(), letters.share()
        is_candidate = (word_share >= WHOLE_LABEL) | (letter_share >= MOST_OF_LABEL) | (meaning > 0)
        is_candidate[[heading for example in neighbours for heading in self.subjects[example]]] = True
        headings = np.flatnonzero(is_candidate)
        uses = self.uses[headings] - np.isin(headings, self.subjects[without] if without >= 0 else [])
        clues = {
            **self._clues_from_examples("text", by_text, near_text, headings, uses),
            **self._clues_from_examples("title", by_title, near_title, headings, uses),
            "whole label": word_share[headings] >= WHOLE_LABEL,
            "word share": word_share[headings],
            "word similarity": words.similarity()[headings],
            "letter share": letter_share[headings],
            "letter similarity": letters.similarity()[headings],
            "meaning": meaning[headings],
            "uses": np.log1p(uses),
            "mentions": np.log1p(self.mentions[headings]),
            "words": np.log1p(self.words[headings]),
            "length": np.log1p([len(self.labels[heading]) for heading in headings]),
        }
        rule = np.sum([worth * clues[name] for name, worth in RULE_OF_THUMB.items()], axis=0)
        best = highest(rule, CANDIDATES)
        clues = {name: values[best] for name, values in {"rule": rule, **clues}.items()}
        return Shortlist(headings[best], clues, neighbours)

    def _clues_from_examples(
        self, name: str, matches: Matches, neighbours: dict[int, float], headings: Array, uses: Array
    ) -> dict[str, Array]:
        """For each heading: how similar the examples are that have it, and how many rare terms they share."""
        similarities = np.zeros((len(neighbours), len(headings)))
        for row, (example, similarity) in enumerate(neighbours.items()):
            similarities[row, headings.searchsorted(self.subjects[example])] = similarity
        all_votes = sum(similarity**2 for similarity in neighbours.values())
        terms = np.bincount(self.pair_headings, matches.rare_terms()[self.pair_examples], len(self.labels))
        return {
            f"{name} votes": np.sqrt((similarities**2).sum(axis=0) / (all_votes + 0.1)),
            f"{name} nearest": similarities.max(axis=0, initial=0),
            f"{name} terms": np.sqrt(terms[headings] / np.sqrt(uses + 2)),
        }

    def _vectors(self, texts: list[str], what: str) -> Array:
        if not (self.embedder and texts):
            return np.zeros((len(texts), 0))
        return self.embedder.all_vectors(texts, track=partial(track, description=f"Embedding the {what}"))

    def _meanings(self, records: Sequence[Publication]) -> Iterator[Array]:
        """For each record, how far the few labels that are nearest to its title stand out from the rest."""
        vectors = iter(self._vectors([record.title for record in records if record.title], "titles"))
        for record in records:
            meaning = np.zeros(len(self.labels), np.float32)
            if self.embedder and record.title:
                nearness = self.label_vectors @ next(vectors)
                ordinary = np.sort(nearness)[-min(MOST_BY_MEANING, len(nearness) // 2) - 1]
                meaning[self.embedded] = (nearness - ordinary).clip(min=0)
            yield meaning

    def _suggestion(self, record: Publication, found: Shortlist, place: int) -> Suggestion:
        heading, reasons = found.headings[place], []
        clues = {name: values[place] for name, values in found.clues.items()}
        if clues["whole label"]:
            only_in_abstract = set(stems(record.abstract)) - set(stems(record.title))
            if only_in_abstract.isdisjoint(stems(self.labels[heading])):
                reasons.append("The title has the label's words.")
            else:
                reasons.append("The abstract has words of the label.")
        elif clues["letter share"] >= MOST_OF_LABEL:
            reasons.append("The label resembles a part of the title.")
        if similar := [one for one in found.neighbours if heading in self.subjects[one]]:
            title = textwrap.shorten(self.examples[similar[0]].title, 70, placeholder=" …")
            several = f"{len(similar)} similar records have it, such as"
            reasons.append(f"{several if len(similar) > 1 else 'A similar record has it:'} “{title}”.")
        if clues["meaning"]:
            reasons.append("The label is near the title in meaning.")
        return Suggestion(self.numbers[heading], self.labels[heading], " ".join(reasons))


def _neighbours(matches: Matches) -> dict[int, float]:
    """The most similar examples, each with its similarity."""
    similarity = matches.similarity()
    return {int(one): float(similarity[one]) for one in highest(similarity, NEIGHBOURS, LEAST_SIMILARITY)}
