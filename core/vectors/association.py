"""Measures of association, computed from 2 × 2 contingency tables."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ..arrays import FloatArray, divide_or_default
from ..errors import check_choice

ASSOCIATION_MEASURES = {"log-likelihood": "log-likelihood G²", "pmi": "PMI", "log-dice": "logDice"}


class Contingency(NamedTuple):
    """Tables of events A × B, one for each item of the arrays."""

    joint: FloatArray  # the count of A and B
    first: FloatArray  # the count of A
    second: FloatArray  # the count of B
    total: float

    def select_items(self, indices: np.ndarray | int) -> Contingency:
        return Contingency(
            self.joint[indices], self.first[indices], self.second[indices], self.total
        )

    @property
    def observed(self) -> FloatArray:
        """The cells, as (A, not A) × (B, not B) × item."""
        joint, first, second, total = self
        # "ha ha ha" has more pairs that contain "ha" than it has tokens.
        neither = np.maximum(total - first - second + joint, 0)
        return np.array([[joint, first - joint], [second - joint, neither]], float)

    @property
    def expected(self) -> FloatArray:
        """The cells under independence: row total × column total / total."""
        cells = self.observed
        return divide_or_default(
            cells.sum(1, keepdims=True) * cells.sum(0, keepdims=True), cells.sum((0, 1))
        )

    def compute_scores(self, measure: str) -> FloatArray:
        """Return G² = 2 Σ O ln(O / E), PMI = log₂(O₁₁ / E₁₁), or logDice = 14 + log₂ Dice."""
        check_choice("measure", measure, ASSOCIATION_MEASURES)
        if measure == "log-dice":
            return np.asarray(14 + np.log2(2 * self.joint / (self.first + self.second)))
        if measure == "pmi":
            return np.asarray(np.log2(self.joint / self.expected[0, 0]))
        observed = self.observed
        return np.asarray(
            2 * xlogy(observed, divide_or_default(observed, self.expected)).sum((0, 1))
        )
