"""The `Smoother` interface.

Every smoother is one recurrence, applied at each order from unigrams upwards:

    P(w | h) = discounted_probability + backoff_weight × P(w | h without its first word)

Below the unigrams, P(w) = 1 / D.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import FloatArray, IntArray
from .ngram_counts import NgramCounts
from .ngram_table import ContextCounts, NgramIndices

type Operand = FloatArray | IntArray | float


class InterpolationWeights(NamedTuple):
    discounted_probability: Operand
    backoff_weight: Operand
    template: str = ""  # the formula, with {} for each operand and {lower} for the lower order
    operands: Sequence[Operand] = ()


@dataclass(frozen=True, eq=False)
class NgramStatistics:
    """The training counts of some n-grams, at one order of a model."""

    counts: NgramCounts
    order: int
    model_order: int
    indices: NgramIndices
    context_counts: ContextCounts

    @property
    def dictionary_size(self) -> int:
        return self.counts.dictionary.size

    @cached_property
    def ngram_count(self) -> IntArray:
        """c(h, w), the count of each n-gram."""
        return self.context_counts.counts[self.indices.ngram]

    @cached_property
    def context_count(self) -> IntArray:
        """c(h), the count of each context."""
        return self.context_counts.totals[self.indices.context]

    @cached_property
    def continuation_type_count(self) -> IntArray:
        """T(h), the number of distinct words seen after each context."""
        return self.context_counts.continuation_type_counts[self.indices.context]

    def use_continuation_counts(self) -> NgramStatistics:
        """Return the statistics of the same n-grams under Kneser-Ney's counts."""
        counts = self.counts.get_continuation_counts(self.order, self.order == self.model_order)
        return replace(self, context_counts=counts)


class Smoother(ABC):
    """A rule that divides probability between an order and the next lower order."""

    name: ClassVar[str]
    uses_lower_orders: ClassVar[bool] = True  # if False, the lower order is the uniform 1 / D
    needs_lower_order_counts: ClassVar[bool] = True  # which a table of counts does not have
    is_fitted_on_ngrams: ClassVar[bool] = False  # `fit_counts` needs counts that are not pruned
    is_weighted_sum: ClassVar[bool] = False  # its derivation is one sum over all orders
    changes_probabilities: ClassVar[bool] = True  # from the relative frequencies

    @abstractmethod
    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        """Return the two terms of the recurrence at the order of `stats`."""

    def fit_counts(self, counts: NgramCounts, n: int) -> Smoother:
        """Return this smoother with the parameters that it estimates from `counts`."""
        return self

    def list_variants(self, n: int) -> Sequence[Smoother]:
        """Return this smoother at each value of its parameter that tuning tries."""
        return ()

    def format_parameter(self) -> str:
        return ""

    def list_notes(self, counts: NgramCounts, n: int) -> list[str]:
        """Return remarks for the user on how the smoother applies to `counts`."""
        return []

    def get_fit_history(self) -> Sequence[float]:
        """Return the mean log probability after each iteration of `fit_counts`."""
        return ()

    def collect_statistics(
        self, counts: NgramCounts, n: int, indices: Sequence[NgramIndices]
    ) -> list[NgramStatistics]:
        """Return the statistics of each order in use. `indices` starts at order 1."""
        orders = range(1 if self.uses_lower_orders else n, min(n, len(indices)) + 1)
        return [
            NgramStatistics(
                counts, order, n, indices[order - 1], counts.get_table(order).context_counts
            )
            for order in orders
        ]

    def compute_probabilities(
        self, counts: NgramCounts, n: int, indices: Sequence[NgramIndices]
    ) -> FloatArray:
        """Return P(w | h) for the n-grams at `indices`, in a model of order n."""
        weights = list(map(self.compute_weights, self.collect_statistics(counts, n, indices)))
        return interpolate_orders(weights, counts.dictionary.size)[-1]


def interpolate_orders(
    weights: Sequence[InterpolationWeights], dictionary_size: int
) -> list[FloatArray]:
    """Apply the recurrence, and return the probabilities at each order, starting with 1 / D."""
    probabilities_by_order: list[FloatArray] = [np.array(1 / dictionary_size)]
    for discounted_probability, backoff_weight, *_ in weights:
        lower = probabilities_by_order[-1]
        probabilities_by_order.append(discounted_probability + backoff_weight * lower)
    return probabilities_by_order
