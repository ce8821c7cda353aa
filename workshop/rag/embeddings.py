"""Search by meaning: an embedding model turns each text into a vector, and like texts get like vectors."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workshop.display.progress import track
from workshop.errors import ModelError
from workshop.models import ollama
from workshop.rag.chunker import chunk_text

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

BATCH = 16
SHORTEST_PIECE = 20
# What a family of models expects in front of a question, by a part of its name. Passages get nothing.
QUESTION_PREFIXES = {
    "qwen3-embedding": "Instruct: Given a question, find the passages that answer it\nQuery:",
}


class Embedder:
    """Nothing is cut off: a text too long for the model is embedded in pieces, which are then averaged."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.piece_size = 100_000  # in characters; it shrinks whenever the model refuses a batch

    def all_vectors(self, texts: Sequence[str]) -> "NDArray[float32]":
        import numpy

        batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
        shown = track(batches, f"Embedding {len(texts)} passages with {self.model}, in batches")
        return numpy.vstack([self.vectors(batch) for batch in shown])

    def question_vector(self, question: str) -> "NDArray[float32]":
        prefixes = (prefix for family, prefix in QUESTION_PREFIXES.items() if family in self.model.lower())
        vector: NDArray[float32] = self.vectors([question], next(prefixes, ""))[0]
        return vector

    def vectors(self, texts: Sequence[str], prefix: str = "") -> "NDArray[float32]":
        """One row of length 1 for each text."""
        while True:
            pieces = [chunk_text(text, self.piece_size, overlap=0) for text in texts]
            try:
                return self._averaged(pieces, prefix)
            except ModelError as error:
                longest = max(len(piece) for of_text in pieces for piece in of_text)
                if "too long" not in str(error) or longest <= SHORTEST_PIECE:
                    raise
                self.piece_size = longest * 2 // 3

    def _averaged(self, pieces: list[list[str]], prefix: str) -> "NDArray[float32]":
        import numpy

        rows = iter(self._embedded([prefix + piece for of_text in pieces for piece in of_text]))
        sums = numpy.array([sum(next(rows) * len(piece) for piece in of_text) for of_text in pieces])
        vectors: NDArray[float32] = sums / numpy.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
        return vectors

    def _embedded(self, texts: list[str]) -> "NDArray[float32]":
        import numpy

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
