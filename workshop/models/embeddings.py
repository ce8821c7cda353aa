"""Search by meaning: an embedding model turns each text into a vector, and like texts get like vectors."""

import textwrap
from collections.abc import Callable, Iterable, Sequence

import numpy
from numpy.typing import NDArray

from workshop.errors import ModelError
from workshop.models import ollama

Vectors = NDArray[numpy.float32]
Batches = Iterable[Sequence[str]]

BATCH = 16
SHORTEST_PIECE = 20
# What a family of models expects in front of a question, by a part of its name. Passages get nothing.
QUESTION_PREFIXES = {
    "qwen3-embedding": "Instruct: Given a question, find the passages that answer it\nQuery:",
}


class Embedder:
    """Turns texts into vectors. One that is too long for the model is done in pieces, which are averaged."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.piece_size = 100_000  # in characters; it shrinks whenever the model refuses a batch

    def all_vectors(
        self,
        texts: Sequence[str],
        as_questions: bool = False,
        track: Callable[[list[Sequence[str]]], Batches] = iter,
    ) -> Vectors:
        """A vector for each text, made in batches. `track` is handed the batches, and can show progress."""
        prefixes = (prefix for family, prefix in QUESTION_PREFIXES.items() if family in self.model.lower())
        prefix = next(prefixes, "") if as_questions else ""
        batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
        return numpy.vstack([self.vectors(batch, prefix) for batch in track(batches)])

    def vectors(self, texts: Sequence[str], prefix: str = "") -> Vectors:
        """A vector of length 1 for each text of one batch."""
        while True:
            size = self.piece_size
            pieces = [[text] if len(text) <= size else textwrap.wrap(text, size) for text in texts]
            try:
                return self._average(pieces, prefix)
            except ModelError as error:
                longest = max(len(piece) for of_text in pieces for piece in of_text)
                if "too long" not in str(error) or longest <= SHORTEST_PIECE:
                    raise
                self.piece_size = longest * 2 // 3

    def _average(self, pieces: list[list[str]], prefix: str) -> Vectors:
        rows = iter(self._embed([prefix + piece for of_text in pieces for piece in of_text]))
        sums = numpy.array([sum(next(rows) * len(piece) for piece in of_text) for of_text in pieces])
        vectors: Vectors = sums / numpy.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    def _embed(self, texts: list[str]) -> Vectors:
        unusable = ModelError(
            f"{self.model} did not give one vector for each text. Is it an embedding model?"
        )
        try:
            rows = numpy.array(ollama.embed(self.model, texts), dtype=numpy.float32)
        except (ValueError, TypeError):
            raise unusable from None
        if rows.ndim != 2 or len(rows) != len(texts) or not rows.size or not numpy.isfinite(rows).all():
            raise unusable
        return rows
