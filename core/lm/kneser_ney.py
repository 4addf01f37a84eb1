"""Kneser-Ney smoothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import FloatArray
from ..formatting import format_list
from ..validation import validate_arguments
from .ngram_counts import NgramCounts
from .ngram_table import ContextCounts
from .smoother import InterpolationWeights, NgramStatistics, Smoother
from .smoothers import FRACTION_GRID, apply_discount, check_discount

DEFAULT_DISCOUNTS = np.array([0, 0.5, 1, 1.5])


@validate_arguments
@dataclass(frozen=True)
class KneserNey(Smoother):
    """P(w | h) = (max(c(h, w) − d, 0) + d T(h) P′) / c(h), with continuation counts.

    Below the highest order, c is the number of distinct words that precede an n-gram. "Francisco"
    is frequent but follows only "San", so it gets little probability in a new context.

    Args:
        discount: The discount d, from 0 to 1. None gives modified Kneser-Ney (Chen and Goodman,
            1998), which estimates three discounts for each order.
    """

    discount: float | None = None
    name = "Kneser-Ney"

    def __post_init__(self) -> None:
        check_discount(self.discount or 0)

    def list_variants(self, n: int) -> Sequence[Smoother]:
        return [] if self.discount is None else list(map(KneserNey, FRACTION_GRID))

    def format_parameter(self) -> str:
        return "" if self.discount is None else f"d = {self.discount:g}"

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        stats = stats.use_continuation_counts()
        if self.discount is not None:
            type_count = stats.continuation_type_count
            return apply_discount(stats, self.discount, self.discount * type_count)
        discounts = estimate_discounts(stats.context_counts)
        if discounts is None:
            discounts = DEFAULT_DISCOUNTS
        mass = stats.context_counts.get_discount_mass(tuple(discounts))[stats.indices.context]
        return apply_discount(stats, discounts[np.minimum(stats.ngram_count, 3)], mass)

    def list_notes(self, counts: NgramCounts, n: int) -> list[str]:
        sparse_orders = [
            str(order)
            for order in range(1, n + 1)
            if estimate_discounts(counts.get_continuation_counts(order, order == n)) is None
        ]
        if self.discount is not None or not sparse_orders:
            return []
        return [
            "The counts are too few to estimate discounts for n = "
            f"{format_list(sparse_orders, 8)}, so the fixed discounts 0.5, 1 and 1.5 are used "
            "there."
        ]


def estimate_discounts(counts: ContextCounts) -> FloatArray | None:
    """Return the discounts for counts of 0, 1, 2, and 3 or more, or None if any is invalid.

    With nₖ n-grams of count k and Y = n₁ / (n₁ + 2 n₂), the discount is k − (k + 1) Y nₖ₊₁ / nₖ.
    """
    n, k = counts.count_of_counts, np.array([1, 2, 3])
    if not n[k].all():
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = k - (k + 1) * y * n[k + 1] / n[k]
    return np.append(0, discounts) if np.all(discounts > 0) else None
