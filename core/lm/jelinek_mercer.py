"""Jelinek-Mercer smoothing, fitted by expectation maximisation."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import FloatArray, IntArray, divide_or_default
from .ngram_counts import NgramCounts
from .smoother import InterpolationWeights, NgramStatistics, Smoother, interpolate_orders
from .smoothers import mix_orders

SAMPLE_SIZE = 20_000
MAX_ITERATIONS = 40
COUNT_BUCKETS = 12  # by c(h): 0, 1, 2–3, 4–7…
DIVERSITY_BUCKETS = 3  # by T(h) / c(h)


@dataclass(frozen=True)
class JelinekMercer(Smoother):
    """P(w | h) = λ(h) c(h, w) / c(h) + (1 − λ(h)) P′.

    Contexts with similar counts and diversity share a λ. EM fits the λs on a sample of the training
    n-grams, each scored with leave-one-out counts. No held-out text is used.
    """

    weights: FloatArray | None = field(default=None, compare=False, repr=False)  # order × bucket
    history: tuple[float, ...] = field(default=(), repr=False)
    name = "Jelinek-Mercer"
    is_fitted_on_ngrams = True

    def compute_weights(self, stats: NgramStatistics) -> InterpolationWeights:
        assert self.weights is not None
        buckets = _assign_buckets(stats.context_count, stats.continuation_type_count)
        return mix_orders(stats, self.weights[stats.order - 1, buckets])

    def get_fit_history(self) -> tuple[float, ...]:
        return self.history

    def fit_counts(self, counts: NgramCounts, n: int) -> JelinekMercer:
        if self.weights is not None and len(self.weights) == n:
            return self
        frequencies, buckets = self._sample_leave_one_out(counts, n)
        lambdas = np.full((n, COUNT_BUCKETS * DIVERSITY_BUCKETS), 0.5)
        lambdas[:, 0] = 0  # an unseen context has no relative frequency
        history: list[float] = []
        while frequencies.size and len(history) < MAX_ITERATIONS:
            weights = np.take_along_axis(lambdas, buckets, axis=1)
            terms = weights * frequencies
            by_order = list(map(InterpolationWeights, terms, 1 - weights, strict=True))
            probabilities = interpolate_orders(by_order, counts.dictionary.size)
            history.append(float(np.log(probabilities[-1]).mean()))
            if len(history) > 1 and history[-1] - history[-2] < 1e-4:
                break
            # E: the posterior that each word reached an order, and that the order emitted it.
            # M: a bucket's λ is its expected emissions over its expected visits.
            reached = np.ones(buckets.shape[1])
            for index in reversed(range(n)):
                emitted = reached * terms[index] / probabilities[index + 1]
                visits = np.bincount(buckets[index], reached, lambdas.shape[1])
                emissions = np.bincount(buckets[index], emitted, lambdas.shape[1])
                lambdas[index, 1:] = divide_or_default(emissions, visits, 0.5)[1:].clip(
                    0.001, 0.999
                )
                reached = reached - emitted
        return replace(self, weights=lambdas, history=tuple(history))

    def _sample_leave_one_out(self, counts: NgramCounts, n: int) -> tuple[FloatArray, IntArray]:
        """Return the relative frequencies and buckets of sampled n-grams, order × sample."""
        cumulative_counts = np.cumsum(counts.get_table(n).counts)
        total = int(cumulative_counts[-1])
        positions = np.random.default_rng(0).choice(total, min(total, SAMPLE_SIZE), replace=False)
        rows = np.searchsorted(cumulative_counts, np.sort(positions), side="right")
        frequencies, buckets = [], []
        for stats in self.collect_statistics(counts, n, counts.locate_suffixes(rows, n)):
            frequencies.append(divide_or_default(stats.ngram_count - 1, stats.context_count - 1))
            type_count = stats.continuation_type_count - (stats.ngram_count == 1)
            buckets.append(_assign_buckets(stats.context_count - 1, type_count))
        return np.array(frequencies), np.array(buckets)


def _assign_buckets(context_count: IntArray, type_count: IntArray) -> IntArray:
    count_bucket = np.minimum(np.frexp(context_count)[1], COUNT_BUCKETS - 1)
    diversity = DIVERSITY_BUCKETS * divide_or_default(type_count, context_count)
    diversity_bucket = np.minimum(diversity, DIVERSITY_BUCKETS - 1).astype(int)
    return np.asarray(count_bucket * DIVERSITY_BUCKETS + diversity_bucket)
