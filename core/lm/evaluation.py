"""Comparing models across smoothers, folds and training set sizes."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd

from ..errors import InputError
from ..parallel import THREAD_COUNT, ProgressCallback, map_parallel
from ..text.tokens import Tokens
from ..validation import validate_arguments
from .base import compute_perplexity
from .encoding import EncodingKeywords
from .ngram_counts import NgramCounts
from .ngram_model import NgramModel
from .perplexity_grid import DEFAULT_ALPHAS, DEFAULT_NS, PerplexityGrid, compute_perplexity_grid
from .smoother import Smoother

MAX_PARALLEL_TOKENS = 2_000_000  # above this, counting several folds at once takes too much memory


@validate_arguments
def smoother_curves(
    counts: NgramCounts,
    held_out: Tokens,
    smoothers: Mapping[str, Smoother],
    ns: Iterable[int] = DEFAULT_NS,
    progress: ProgressCallback | None = None,
) -> pd.DataFrame:
    """Compute held-out perplexity for each order and smoother, over one dictionary.

    Args:
        counts: The result of `count_ngrams` for the training text.
        held_out: The text to score.
        smoothers: The smoothers, by the names of their columns.
        ns: The orders.
        progress: Receives the completed fraction.

    Returns:
        A DataFrame of n × smoother.
    """
    text = counts.options.encode_text(held_out, counts.dictionary)
    orders = text.select_orders(ns)
    if any(smoother.is_fitted_on_ngrams for smoother in smoothers.values()):
        indices = counts.locate_text(text, max(orders))
    else:
        counts, indices = counts.restrict_to_text(text, max(orders))

    def compute_likelihood(n: int, smoother: Smoother) -> float:
        return float(NgramModel(counts, n, smoother).compute_log_probabilities(text, indices).sum())

    rows = []
    for n in orders:
        likelihoods = np.array(map_parallel(partial(compute_likelihood, n), smoothers.values()))
        rows.append(compute_perplexity(likelihoods, text.compute_total_length(n)))
        if progress:
            progress(len(rows) / len(orders))
    return pd.DataFrame(rows, pd.Index(orders, name="n"), list(smoothers))


@validate_arguments
def cross_validate(
    tokens: Tokens,
    folds: int = 5,
    seed: int = 0,
    ns: Iterable[int] = DEFAULT_NS,
    alphas: Iterable[float] = DEFAULT_ALPHAS,
    progress: ProgressCallback | None = None,
    **options: Unpack[EncodingKeywords],
) -> pd.DataFrame:
    """Find the α with the lowest mean held-out perplexity over k folds of sentences.

    Args:
        tokens: The whole text. By default it defines the one dictionary that all folds share.
        folds: The number of folds k.
        seed: The seed of the assignment to folds.
        ns: The orders.
        alphas: The candidate values of α.
        progress: Receives the completed fraction.
        options: The fields of `EncodingOptions`.

    Returns:
        For each n, the "best α" and the "mean", "lowest" and "highest" perplexity at that α.
    """
    if not 2 <= folds <= tokens.sentence_count:
        raise InputError(
            f"folds must be from 2 to the number of sentences, {tokens.sentence_count:,}, "
            f"got {folds}."
        )
    if options.get("dictionary") is None:
        options["dictionary"] = tokens
    fold_ids = tokens.permute_sentences(seed) % folds
    ns, alphas = list(ns), list(alphas)

    def evaluate_fold(fold: int) -> PerplexityGrid:
        train, test = map(tokens.select_sentences, (fold_ids != fold, fold_ids == fold))
        return compute_perplexity_grid(train, test, ns, alphas, **options)

    grids: list[PerplexityGrid] = []
    batch_size = THREAD_COUNT if len(tokens) < MAX_PARALLEL_TOKENS else 1
    while len(grids) < folds:
        grids += map_parallel(evaluate_fold, range(len(grids), folds)[:batch_size])
        if progress:
            progress(len(grids) / folds)
    orders = grids[0].ns[: min(len(grid.ns) for grid in grids)]
    scores = np.array([grid.held_out[: len(orders)] for grid in grids])
    best_indices = scores.mean(axis=0).argmin(axis=1)
    best_scores = scores[:, np.arange(len(orders)), best_indices]
    columns = {"best α": np.take(alphas, best_indices), "mean": best_scores.mean(axis=0)}
    columns |= {"lowest": best_scores.min(axis=0), "highest": best_scores.max(axis=0)}
    return pd.DataFrame(columns, pd.Index(orders, name="n"))


@validate_arguments
def learning_curve(
    train: Tokens,
    held_out: Tokens,
    n: int,
    smoothing: Smoother,
    seed: int = 0,
    progress: ProgressCallback | None = None,
    **options: Unpack[EncodingKeywords],
) -> pd.DataFrame:
    """Compute perplexity as the training text doubles from 1/64 of its sentences to all of them.

    Args:
        train: The training text. By default it defines the one dictionary that all points share.
        held_out: The text to score.
        n: The order of the models.
        smoothing: The smoother.
        seed: The seed of the order in which sentences are added.
        progress: Receives the completed fraction.
        options: The fields of `EncodingOptions`.

    Returns:
        The "train" and "held-out" perplexity, indexed by the number of training tokens.
    """
    if options.get("dictionary") is None:
        options["dictionary"] = train
    ranks = train.permute_sentences(seed)
    sentence_counts = np.unique(np.ceil(train.sentence_count / 2.0 ** np.arange(7)))
    rows = []
    for sentence_count in sentence_counts:
        subset = train.select_sentences(ranks < sentence_count)
        model = NgramModel(subset, n, smoothing, **options)
        rows.append((len(subset), model.perplexity(subset), model.perplexity(held_out)))
        if progress:
            progress(sentence_count / sentence_counts[-1])
    table = pd.DataFrame(rows, columns=["training tokens", "train", "held-out"])
    return table.set_index("training tokens")
