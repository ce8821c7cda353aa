"""A small neural network that learns from the library's own records how much each clue is worth."""

from collections.abc import Sequence

import numpy as np

from workshop.subjects.similarity import Array

UNITS, ROUNDS, STEP = 48, 12, 0.01


class Ranker:
    """Scores a table of clues, with a row for each candidate. Its first column is a rule of thumb.

    The network learns only a correction to that rule, so few examples change little and none change nothing.
    """

    def __init__(self, tables: Sequence[Array], right: Sequence[Array], clues: int) -> None:
        """`right` says for each row of each table whether that candidate is right."""
        sample = np.vstack(tables[:500] or [np.zeros(clues)])
        self.mean, self.spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
        random = np.random.default_rng(0)
        self.first = random.normal(0, 0.1, (clues, UNITS))
        self.bias, self.second = np.zeros(UNITS), np.zeros(UNITS)
        order = random.permutation(len(tables) * ROUNDS) // ROUNDS
        for done, place in enumerate(order):
            self._learn(tables[place], right[place], STEP * (1 - done / len(order)))

    def scores(self, table: Array) -> Array:
        return self._layers(table)[-1]

    def _layers(self, table: Array) -> tuple[Array, Array, Array]:
        scaled = (table - self.mean) / self.spread
        hidden = np.maximum(scaled @ self.first + self.bias, 0)
        return scaled, hidden, table[:, 0] + hidden @ self.second

    def _learn(self, table: Array, right: Array, step: float) -> None:
        """One step of gradient descent, which makes the right candidates likelier than they were."""
        scaled, hidden, scores = self._layers(table)
        odds = np.exp(scores - scores.max())
        error = step * (odds / odds.sum() - right / right.sum())
        hidden_error = np.outer(error, self.second) * (hidden > 0)
        self.first -= scaled.T @ hidden_error
        self.bias -= hidden_error.sum(axis=0)
        self.second -= error @ hidden
