"""Training and held-out perplexity of add-α models, for every n and α at once.

The log likelihood is Σ ln(c(h, w) + α) − Σ ln(c(h) + αD). It depends only on the frequency of each
count, so two small histograms for each n give every α.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray
from ..errors import InputError
from ..parallel import ProgressCallback
from ..text.tokens import Tokens
from ..validation import validate_arguments
from .base import compute_perplexity
from .coverage import measure_oov_rates
from .dictionary import START
from .encoding import MAX_N, EncodingKeywords, EncodingOptions
from .ngram_counts import count_for_text

DEFAULT_NS = range(1, 9)
# 0, then 10⁻⁶ to 10 in twenty steps per decade, rounded so that each equals its printed value.
DEFAULT_ALPHAS = (0.0, *(float(f"{10 ** (step / 20):.2g}") for step in range(-120, 21)))


@dataclass(frozen=True)
class PerplexityGrid:
    ns: list[int]
    alphas: list[float]
    train: FloatArray  # n × α
    held_out: FloatArray
    dictionary_size: int
    held_out_lengths: list[int]  # N, for each n
    unseen_fractions: list[float]  # of the held-out n-grams, for each n
    held_out_sentence_count: int
    oov_rates: tuple[float, float]  # by token and by type

    @property
    def cross_entropies(self) -> FloatArray:
        """log₂ of each held-out perplexity, in bits per token."""
        return np.log2(self.held_out)

    def to_frame(self) -> pd.DataFrame:
        """Return the columns n, alpha, train and held_out."""
        return pd.DataFrame(
            {
                "n": np.repeat(self.ns, len(self.alphas)),
                "alpha": np.tile(self.alphas, len(self.ns)),
                "train": self.train.ravel(),
                "held_out": self.held_out.ravel(),
            }
        )


@validate_arguments
def compute_perplexity_grid(
    train: Tokens,
    held_out: Tokens,
    ns: Iterable[int] = DEFAULT_NS,
    alphas: Iterable[float] = DEFAULT_ALPHAS,
    progress: ProgressCallback | None = None,
    **options: Unpack[EncodingKeywords],
) -> PerplexityGrid:
    """Return the values of `perplexity_curves` as n × α arrays, with the unseen n-gram rates."""
    orders, alpha = sorted(set(ns)), np.array(list(alphas), float)
    if not orders or not 1 <= orders[0] <= orders[-1] <= MAX_N:
        raise InputError(f"ns must hold at least one n, each from 1 to {MAX_N}, got {orders}.")
    if not len(alpha) or not np.all((alpha >= 0) & np.isfinite(alpha)):
        raise InputError(f"alphas must hold at least one α, each 0 or more, got {alpha.tolist()}.")
    encoding = EncodingOptions(**options)
    dictionary = encoding.build_dictionary(train)
    training, test = (encoding.encode_text(text, dictionary) for text in (train, held_out))
    orders = [n for n in orders if n <= min(training.max_n, test.max_n) or n == orders[0]]
    added_mass = alpha * dictionary.size

    train_rows, test_rows, unseen_fractions = [], [], []
    tables = islice(count_for_text(training, dictionary, test), orders[-1])
    for table, indices in tables:  # one order is in memory at a time
        n = table.order
        if n in orders:
            counts, totals = table.counts, table.context_counts.totals
            likelihood = _sum_logs(counts[1:], alpha, True) - _sum_logs(totals, added_mass, True)
            pruned_count = training.count_positions(1 if encoding.markers else n) - counts[1:].sum()
            likelihood += pruned_count * (np.log1p(alpha) - np.log1p(added_mass))
            if n == 1:  # <s> may be counted, but is never scored
                likelihood += counts[START] * np.log(totals[0] + added_mass)
            train_rows.append(compute_perplexity(likelihood, training.compute_total_length(n)))

            is_scored = test.find_scored_positions(n)
            counts, totals = counts[indices.ngram[is_scored]], totals[indices.context[is_scored]]
            with np.errstate(invalid="ignore"):  # 0 / 0 at α = 0 is a probability of 0
                likelihood = _sum_logs(counts, alpha) - _sum_logs(totals, added_mass)
            likelihood[np.isnan(likelihood)] = -np.inf
            test_rows.append(compute_perplexity(likelihood, test.compute_total_length(n)))
            unseen_fractions.append(float(np.mean(counts == 0)))
        if progress:
            progress(n / orders[-1])
    return PerplexityGrid(
        orders,
        alpha.tolist(),
        np.array(train_rows),
        np.array(test_rows),
        dictionary.size,
        [test.compute_total_length(n) for n in orders],
        unseen_fractions,
        test.tokens.sentence_count,
        measure_oov_rates(test),
    )


@validate_arguments
def perplexity_curves(
    train: Tokens,
    held_out: Tokens,
    ns: Iterable[int] = DEFAULT_NS,
    alphas: Iterable[float] = DEFAULT_ALPHAS,
    **options: Unpack[EncodingKeywords],
) -> pd.DataFrame:
    """Compute exp(−(1 / N) Σ ln((c(h, w) + α) / (c(h) + αD))) for each n and α.

    Args:
        train: The text that is counted.
        held_out: The text that is only scored.
        ns: The orders. Without markers, an n that is longer than every document is omitted.
        alphas: The values of α.
        options: The fields of `EncodingOptions`.

    Returns:
        A DataFrame with the columns n, alpha, train and held_out.
    """
    return compute_perplexity_grid(train, held_out, ns, alphas, **options).to_frame()


def _sum_logs(counts: IntArray, addends: FloatArray, is_training: bool = False) -> FloatArray:
    """Return Σ ln(count + addend) for each addend. In training, a count c occurs c times."""
    histogram = np.bincount(counts)
    if is_training:
        histogram *= np.arange(len(histogram))
    values = np.flatnonzero(histogram)
    with np.errstate(divide="ignore"):
        return np.asarray((np.log(values + addends[:, None]) * histogram[values]).sum(axis=1))
