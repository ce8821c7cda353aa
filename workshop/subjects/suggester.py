"""From a library's indexed records to the best five headings for a new one, each with its reason."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from workshop.display.progress import track
from workshop.models.embeddings import Embedder
from workshop.subjects.clues import (
    MOST_BY_MEANING,
    MOST_OF_LABEL,
    CandidateFinder,
    FoundHeadings,
    Publication,
)
from workshop.subjects.ranking import Ranker
from workshop.subjects.similarity import Array, highest

BEST = 5
MOST_PRACTISED = 5000
# A laptop takes hours to embed all the labels of the GND.
MOST_LABELS_EMBEDDED, MOST_PRACTISED_WITH_MODEL = 10_000, 2000


class Suggestion(NamedTuple):
    gnd: str
    label: str
    reason: str


class Suggester:
    def __init__(self, examples: Sequence[Publication], labels: dict[str, str], embedding_model: str) -> None:
        self.examples, self.numbers, self.labels = examples, list(labels), list(labels.values())
        places = {number: place for place, number in enumerate(labels)}
        self.subjects = [[places[one] for one in example.subjects if one in places] for example in examples]
        self.finder = CandidateFinder(examples, self.subjects, self.labels)
        self.embedder = Embedder(embedding_model) if embedding_model else None
        self.embedded = highest(self.finder.uses, MOST_LABELS_EMBEDDED, -1)
        self.label_vectors = self._vectors([self.labels[place] for place in self.embedded], "labels")
        self.ranker = self._practise(MOST_PRACTISED_WITH_MODEL if embedding_model else MOST_PRACTISED)

    def _practise(self, most: int) -> Ranker:
        """Treat some examples as if they were new, and learn which clues point to their real headings."""
        chosen = Random(0).sample(range(len(self.examples)), min(most, len(self.examples)))
        meanings = self._meanings([self.examples[place] for place in chosen])
        tables, right = [], []
        for place, meaning in zip(track(chosen, "Learning from the examples"), meanings, strict=True):
            found = self.finder.find(self.examples[place], meaning, hidden=place)
            if (is_right := np.isin(found.headings, self.subjects[place])).any():
                tables.append(found.table())
                right.append(is_right)
        return Ranker(tables, right)

    def suggest(self, records: Sequence[Publication]) -> Iterator[list[Suggestion]]:
        meanings = self._meanings(records)
        for record, meaning in zip(track(records, "Suggesting headings"), meanings, strict=True):
            found = self.finder.find(record, meaning)
            best = highest(self.ranker.scores(found.table()), BEST, -np.inf)
            yield [self._suggestion(found, place) for place in best]

    def _vectors(self, texts: list[str], what: str) -> Array:
        if not (self.embedder and texts):
            return np.zeros((len(texts), 0))
        return self.embedder.all_vectors(texts, track=partial(track, description=f"Embedding the {what}"))

    def _meanings(self, records: Sequence[Publication]) -> Iterator[Array]:
        """For each record, by how much each label is nearer to its title than the general run of labels."""
        vectors = iter(self._vectors([record.title for record in records if record.title], "titles"))
        for record in records:
            meaning = np.zeros(len(self.labels), np.float32)
            if self.embedder and record.title:
                nearness = self.label_vectors @ next(vectors)
                ordinary = np.sort(nearness)[-min(MOST_BY_MEANING, len(nearness) // 2) - 1]
                meaning[self.embedded] = (nearness - ordinary).clip(min=0)
            yield meaning

    def _suggestion(self, found: FoundHeadings, place: int) -> Suggestion:
        heading = found.headings[place]
        clues = {name: values[place] for name, values in found.clues.items()}
        similar = [n for n in dict.fromkeys(found.neighbours.tolist()) if heading in self.subjects[n]]
        reasons = [_label_reason(clues), self._example_reason(similar)]
        if clues["meaning"]:
            reasons.append("The label is near the title in meaning.")
        return Suggestion(self.numbers[heading], self.labels[heading], " ".join(filter(None, reasons)))

    def _example_reason(self, similar: list[int]) -> str:
        if not similar:
            return ""
        title = textwrap.shorten(self.examples[similar[0]].title, 70, placeholder=" …")
        if len(similar) == 1:
            return f"A similar record has it: “{title}”."
        return f"{len(similar)} similar records have it, such as “{title}”."


def _label_reason(clues: dict[str, float]) -> str:
    if clues["all words in title"]:
        return "The title has the label's words."
    if clues["all words in text"]:
        return "The abstract has words of the label."
    return "The label resembles a part of the title." if clues["letters in title"] >= MOST_OF_LABEL else ""
