"""A small neural network that learns from the library's own records how much each clue is worth."""

from collections.abc import Sequence

import numpy as np

from workshop.subjects.similarity import Array

UNITS, ROUNDS, BATCH = 48, 10, 16
STEP, DECAY = 0.01, 0.001


class Ranker:
    """Clues come as a table with a row for each candidate. Its first column is a rule of thumb.

    The network learns only a correction to that rule, so few examples change little and none change nothing.
    """

    def __init__(self, tables: Sequence[Array], right: Sequence[Array]) -> None:
        self.weights: list[Array] = []
        if not tables:
            return
        sample = np.vstack(tables[:500])
        self.mean, self.spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
        random = np.random.default_rng(0)
        self.weights = [random.normal(0, 0.1, (len(self.mean), UNITS)), np.zeros(UNITS), np.zeros(UNITS)]
        self._learn(tables, right, random.integers(len(tables), size=(len(tables) * ROUNDS // BATCH, BATCH)))

    def scores(self, clues: Array) -> Array:
        return clues[:, 0] + self._layers(clues)[1] @ self.weights[2] if self.weights else clues[:, 0]

    def _layers(self, clues: Array) -> tuple[Array, Array]:
        scaled = (clues - self.mean) / self.spread
        return scaled, np.maximum(scaled @ self.weights[0] + self.weights[1], 0)

    def _learn(self, tables: Sequence[Array], right: Sequence[Array], batches: Array) -> None:
        """Gradient descent by the Adam method, in steps that get smaller."""
        means = [np.zeros_like(weights) for weights in self.weights]
        squares = [np.zeros_like(weights) for weights in self.weights]
        for done, batch in enumerate(batches):
            slopes = self._slopes([tables[n] for n in batch], [right[n] for n in batch])
            for weights, slope, mean, square in zip(self.weights, slopes, means, squares, strict=True):
                slope += DECAY * weights
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                weights -= STEP * (1 - done / len(batches)) * mean / (np.sqrt(square) + 1e-8)

    def _slopes(self, tables: list[Array], right: list[Array]) -> list[Array]:
        """The loss is the cross-entropy between each record's softmax and its right headings."""
        clues, records = np.vstack(tables), np.arange(BATCH).repeat([len(table) for table in tables])
        scaled, hidden = self._layers(clues)
        odds = np.exp((clues[:, 0] + hidden @ self.weights[2]).clip(-50, 50))
        wanted = np.concatenate([marks / marks.sum() for marks in right])
        error = (odds / np.bincount(records, odds)[records] - wanted) / BATCH
        hidden_error = np.outer(error, self.weights[2]) * (hidden > 0)
        return [scaled.T @ hidden_error, hidden_error.sum(axis=0), error @ hidden]
