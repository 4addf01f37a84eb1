"""The smoothers with a closed form. P′ is the probability with one word less of context."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import FloatArray, IntArray, divide_or_default
from ..errors import InputError
from ..formatting import format_number
from ..validation import validate_arguments
from .ngram_counts import NgramCounts
from .smoother import InterpolationWeights, NgramStatistics, Smoother

ALPHA_GRID = [float(f"{digit}e{power}") for power in range(-6, 1) for digit in (1, 3)]
FRACTION_GRID = (0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def check_discount(discount: float) -> None:
    if not 0 <= discount <= 1:
        raise InputError(f"discount must be from 0 to 1, got {discount}.")


@validate_arguments
@dataclass(frozen=True)
class AddAlpha(Smoother):
    """Additive smoothing: P(w | h) = (c(h, w) + α) / (c(h) + αD).

    Args:
        alpha: The pseudo-count α that is added to every n-gram. 1 gives Laplace smoothing.
    """

    alpha: float = 0.001
    name = "add-α"
    uses_lower_orders = needs_lower_order_counts = False

    def __post_init__(self) -> None:
        if not 0 <= self.alpha < math.inf:
            raise InputError(f"alpha must be 0 or more, got {self.alpha}.")

    def list_variants(self, n: int) -> Sequence[Smoother]:
        return list(map(AddAlpha, ALPHA_GRID))

    def format_parameter(self) -> str:
        return f"α = {format_number(self.alpha)}"

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        if not self.alpha:
            return MaximumLikelihood().compute_weights(stats)
        count, total, size = stats.ngram_count, stats.context_count, stats.dictionary_size
        probability = divide_or_default(count, total + self.alpha * size)
        weight = divide_or_default(self.alpha * size, total + self.alpha * size)
        operands = (count, self.alpha, total, self.alpha, size)
        return InterpolationWeights(probability, weight, "({} + {}) / ({} + {} × {})", operands)


@dataclass(frozen=True)
class MaximumLikelihood(Smoother):
    """No smoothing: P(w | h) = c(h, w) / c(h), and 0 after an unseen context."""

    name = "maximum likelihood"
    uses_lower_orders = needs_lower_order_counts = changes_probabilities = False

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        count, total = stats.ngram_count, stats.context_count
        return InterpolationWeights(divide_or_default(count, total), 0.0, "{} / {}", (count, total))


@validate_arguments
@dataclass(frozen=True)
class AbsoluteDiscounting(Smoother):
    """P(w | h) = (max(c(h, w) − d, 0) + d T(h) P′) / c(h).

    Args:
        discount: The amount d that is subtracted from every count, from 0 to 1.
    """

    discount: float = 0.75
    name = "absolute discounting"
    needs_lower_order_counts = False

    def __post_init__(self) -> None:
        check_discount(self.discount)

    def list_variants(self, n: int) -> Sequence[Smoother]:
        return list(map(AbsoluteDiscounting, FRACTION_GRID))

    def format_parameter(self) -> str:
        return f"d = {self.discount:g}"

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        return apply_discount(stats, self.discount, self.discount * stats.continuation_type_count)


def apply_discount(
    stats: NgramStatistics, discount: FloatArray | float, discount_mass: FloatArray
) -> InterpolationWeights:
    """Subtract `discount` from each count, and pass `discount_mass` to the lower order."""
    count, total = stats.ngram_count, stats.context_count
    return InterpolationWeights(
        divide_or_default(np.maximum(count - discount, 0), total),
        divide_or_default(discount_mass, total, default=1),
        "max({} − {}, 0) / {} + {} / {} × {lower}",
        (count, discount, total, discount_mass, total),
    )


@dataclass(frozen=True)
class WittenBell(Smoother):
    """P(w | h) = (c(h, w) + T(h) P′) / (c(h) + T(h)), with T(h) distinct words seen after h."""

    name = "Witten-Bell"

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        type_count = stats.continuation_type_count
        denominator = stats.context_count + type_count
        return InterpolationWeights(
            divide_or_default(stats.ngram_count, denominator),
            divide_or_default(type_count, denominator, default=1),
            "({} + {} × {lower}) / ({} + {})",
            (stats.ngram_count, type_count, stats.context_count, type_count),
        )


@validate_arguments
@dataclass(frozen=True)
class Backoff(Smoother):
    """P(w | h) = (c(h, w) − d) / c(h) for a seen n-gram.

    Unseen n-grams get P′, scaled so that their sum is the discounted mass d T(h) / c(h).

    Args:
        discount: The amount d that is subtracted from every count, between 0 and 1.
    """

    discount: float = 0.5
    name = "backoff"
    needs_lower_order_counts = False

    def __post_init__(self) -> None:
        if not 0 < self.discount < 1:
            raise InputError(
                f"discount must be above 0 and below 1 for backoff, got {self.discount}."
            )

    def list_variants(self, n: int) -> Sequence[Smoother]:
        return list(map(Backoff, FRACTION_GRID))

    def format_parameter(self) -> str:
        return f"d = {self.discount:g}"

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        count, total = stats.ngram_count, stats.context_count
        type_count = stats.continuation_type_count
        discount = self._get_discount(type_count, stats)
        discount_mass = divide_or_default(discount * type_count, total, default=1)
        unseen_lower_mass = 1 - self._compute_seen_lower_mass(stats)
        probability = divide_or_default(np.maximum(count - discount, 0), total)
        weight = np.where(count > 0, 0, divide_or_default(discount_mass, unseen_lower_mass))
        if np.all(count > 0):
            return InterpolationWeights(
                probability, weight, "({} − {}) / {}", (count, discount, total)
            )
        operands = (discount, type_count, total, unseen_lower_mass)
        return InterpolationWeights(probability, weight, "({} × {} / {}) / {} × {lower}", operands)

    def _get_discount(self, type_count: IntArray, stats: NgramStatistics) -> FloatArray:
        """A context that every word has followed has no unseen n-gram, and so no discount."""
        return np.where(type_count < stats.dictionary_size, self.discount, 0.0)

    def _compute_seen_lower_mass(self, stats: NgramStatistics) -> FloatArray:
        """Return the sum of P′ over the words seen after each context."""
        uniform_mass = stats.continuation_type_count / stats.dictionary_size
        if stats.order == 1:
            return uniform_mass
        table = stats.counts.get_table(stats.order - 1)
        context, lower = table.suffix_rows[stats.indices.context], table.context_counts
        discount = self._get_discount(lower.continuation_type_counts[context], stats)
        count_sum = stats.counts.get_suffix_count_sums(stats.order)[stats.indices.context]
        mass = count_sum - discount * stats.continuation_type_count
        total = lower.totals[context]
        return np.where(total > 0, divide_or_default(mass, total), uniform_mass)


@validate_arguments
@dataclass(frozen=True)
class Interpolation(Smoother):
    """P(w | h) = λ₁ c(h, w) / c(h) + λ₂ (the same, with one word less of context) + …

    Args:
        lambdas: A weight for each order, highest first, and optionally one for 1 / D. By default
            each order takes half of the remaining weight.
        hand_down: Whether an order with an unseen context passes its weight to the lower orders,
            in proportion, so that the sum stays 1. If False it adds 0, as in many exercises.
    """

    lambdas: Sequence[float] = ()
    hand_down: bool = True
    name = "interpolation"
    is_weighted_sum = True

    def list_variants(self, n: int) -> Sequence[Smoother]:
        """Unigrams take 99% of what the higher orders leave, since 1 / D only avoids zeros."""
        return [
            Interpolation(_divide_weight([*[fraction] * (n - 1), 0.99]), self.hand_down)
            for fraction in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9)
        ]

    def format_parameter(self) -> str:
        return f"λ₁ = {self.lambdas[0] if self.lambdas else 0.5:g}"

    def fit_counts(self, counts: NgramCounts, n: int) -> Interpolation:
        lambdas = tuple(self.lambdas) or _divide_weight([0.5] * n)
        if len(lambdas) not in (n, n + 1):
            raise InputError(
                f"n = {n} takes {n} weights in lambdas, longest context first, and optionally one "
                f"more for 1 / D, got {len(lambdas)}."
            )
        if min(lambdas) < 0 or not abs(sum(lambdas) - 1) < 0.011:  # admits 0.33 0.33 0.33
            raise InputError(f"lambdas must be 0 or more and add up to 1, got {sum(lambdas):g}.")
        return Interpolation(lambdas, self.hand_down)

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        current, *lower = self.lambdas[stats.model_order - stats.order :]
        weight = float(divide_or_default(current, current + sum(lower)))
        return mix_orders(stats, np.where((stats.context_count == 0) & self.hand_down, 0, weight))


def _divide_weight(fractions: Sequence[float]) -> tuple[float, ...]:
    """Give each order its fraction of the remaining weight, and 1 / D the rest."""
    remaining = np.cumprod([1, *(1 - np.array(fractions))])
    return tuple((remaining * [*fractions, 1]).tolist())


def mix_orders(stats: NgramStatistics, weight: FloatArray) -> InterpolationWeights:
    """Return the terms of λ c(h, w) / c(h) + (1 − λ) P′, where λ is `weight`."""
    return InterpolationWeights(
        weight * divide_or_default(stats.ngram_count, stats.context_count),
        1 - weight,
        "{} × {} / {} + {} × {lower}",
        (weight, stats.ngram_count, stats.context_count, 1 - weight),
    )
