"""A comparison of smoothers that neither unknown words nor untuned parameters decide."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import FloatArray
from ..errors import InputError, check_choice
from ..parallel import ProgressCallback, map_parallel
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .base import compute_perplexity
from .dictionary import UNKNOWN
from .encoding import EncodingKeywords
from .ngram_counts import NgramCounts, count_ngrams
from .ngram_model import NgramModel
from .ngram_table import NgramIndices
from .perplexity_grid import DEFAULT_NS
from .smoother import Smoother

TUNING_FRACTION, MAX_TUNING_TOKENS = 0.1, 10_000
MAX_PART_COUNT = 5  # one tenth of a short text is too little to tune on
MAX_TUNING_TRAIN_TOKENS = 2_000_000
BATCH_SIZE = 1 << 16  # positions; scoring one takes several arrays for each order


@dataclass(frozen=True, eq=False)
class SmootherComparison:
    """The result of `compare_smoothers`. Each table is n × smoother.

    Attributes:
        perplexities: The held-out perplexity over in-vocabulary tokens.
        smoothers: The smoother that gave it, with its parameter.
        seen_log_probabilities: The mean ln P of the tokens whose n-gram occurs in training.
        unseen_log_probabilities: The mean ln P of the other in-vocabulary tokens.
        unseen_fractions: For each n, the fraction of in-vocabulary tokens that are those others.
        oov_rate: The fraction of the held-out tokens that are out of vocabulary.
        notes: Remarks on how the smoothers were estimated.
    """

    perplexities: pd.DataFrame
    smoothers: pd.DataFrame
    seen_log_probabilities: pd.DataFrame
    unseen_log_probabilities: pd.DataFrame
    unseen_fractions: pd.Series
    oov_rate: float
    notes: list[str]


class _InVocabularyText:
    """The positions of a text whose word occurs in training, located in the training counts."""

    def __init__(
        self, counts: NgramCounts, tokens: Tokens, ns: Iterable[int], prune: bool = True
    ) -> None:
        self.text = counts.options.encode_text(tokens, counts.dictionary)
        self.orders = self.text.select_orders(ns)
        if not prune:
            counts.get_table(max(self.orders))
        self.counts, self.indices = counts.restrict_to_text(self.text, max(self.orders))
        self.is_known = (self.text.ids != UNKNOWN) & (counts.get_table(1).counts[self.text.ids] > 0)

    def locate_ngrams(self, n: int) -> list[NgramIndices]:
        is_kept = self.is_known & self.text.find_scored_positions(n)
        return [
            NgramIndices(ngram[is_kept], context[is_kept]) for ngram, context in self.indices[:n]
        ]

    def compute_logs(self, indices: list[NgramIndices], smoother: Smoother) -> FloatArray:
        model = NgramModel(self.counts, len(indices), smoother)
        logs = np.empty(len(indices[0].ngram))
        for start in range(0, len(logs), BATCH_SIZE):
            part = slice(start, start + BATCH_SIZE)
            batch = [NgramIndices(ngram[part], context[part]) for ngram, context in indices]
            with np.errstate(divide="ignore"):
                logs[part] = np.log(model.compute_probabilities(batch))
        return logs


@validate_arguments
def compare_smoothers(
    train: Tokens,
    held_out: Tokens,
    smoothers: Mapping[str, Smoother],
    ns: Iterable[PositiveInt] = DEFAULT_NS,
    fixed: Collection[str] = (),
    seed: int = 0,
    progress: ProgressCallback | None = None,
    **options: Unpack[EncodingKeywords],
) -> SmootherComparison:
    """Compute exp(−mean ln P) over the held-out tokens whose word occurs in `train`.

    For each n, a smoother's parameter is the best on a tenth of `train`, under counts of the rest.

    Args:
        train: The training text.
        held_out: The text to score. It has no influence on any parameter.
        smoothers: The smoothers, by the names of their columns.
        ns: The orders.
        fixed: The names of the smoothers that keep the parameter they were given.
        seed: The seed of the tenth.
        progress: Receives the completed fraction.
        options: The fields of `EncodingOptions`. N counts the scored tokens, whatever `per` is.
    """
    for name in fixed:
        check_choice("fixed", name, smoothers)
    tuned_smoothers = _tune_smoothers(train, smoothers, list(ns), fixed, seed, options)
    test = _InVocabularyText(count_ngrams(train, **options), held_out, tuned_smoothers)
    totals, seen, unseen, unseen_fractions = {}, {}, {}, {}
    for n in test.orders:
        indices = test.locate_ngrams(n)
        is_seen = test.counts.get_table(n).counts[indices[-1].ngram] > 0
        if not (len(is_seen) and test.is_known[test.text.ids > UNKNOWN].any()):
            raise InputError("No held-out word occurs in the training text. Add more text.")
        logs = map_parallel(partial(test.compute_logs, indices), tuned_smoothers[n])
        totals[n] = compute_perplexity(np.array([values.sum() for values in logs]), len(is_seen))
        seen[n] = [_compute_mean(values[is_seen]) for values in logs]
        unseen[n] = [_compute_mean(values[~is_seen]) for values in logs]
        unseen_fractions[n] = 1 - is_seen.mean()
        if progress:
            progress(len(totals) / len(test.orders))

    def build_table(rows: Mapping[int, Iterable[object]]) -> pd.DataFrame:
        index = pd.Index(test.orders, name="n")
        return pd.DataFrame([list(rows[n]) for n in test.orders], index, list(smoothers))

    notes = [
        f"For {name}: {note}"
        for name, smoother in smoothers.items()
        for note in smoother.list_notes(test.counts, max(test.orders))
    ]
    return SmootherComparison(
        build_table(totals),
        build_table(tuned_smoothers),
        build_table(seen),
        build_table(unseen),
        pd.Series(unseen_fractions),
        float(1 - test.is_known[test.text.find_scored_positions(1)].mean()),
        notes,
    )


def _compute_mean(values: FloatArray) -> float:
    return float(values.mean()) if len(values) else np.nan


def _tune_smoothers(
    train: Tokens,
    smoothers: Mapping[str, Smoother],
    ns: list[int],
    fixed: Collection[str],
    seed: int,
    options: EncodingKeywords,
) -> dict[int, list[Smoother]]:
    if train.sentence_count < 2:
        raise InputError("Comparing smoothers takes at least two training sentences.")
    if len(train) > MAX_TUNING_TRAIN_TOKENS:
        train = train.split(MAX_TUNING_TRAIN_TOKENS / len(train), seed)[1]
    ranks = train.permute_sentences(seed)
    size = max(round(min(TUNING_FRACTION, MAX_TUNING_TOKENS / len(train)) * len(ranks)), 1)
    part_count = min(MAX_PART_COUNT, max(MAX_TUNING_TOKENS // len(train), 1), len(ranks))
    texts = [
        _InVocabularyText(
            count_ngrams(train.select_sentences(~is_part), **options),
            train.select_sentences(is_part),
            ns,
            prune=part > 0,  # a smoother is fitted on the first
        )
        for part, is_part in enumerate(ranks // size == part for part in range(part_count))
    ]

    def select_best(located: list[list[NgramIndices]], name: str) -> Smoother:
        def compute_likelihood(variant: Smoother) -> float:
            pairs = zip(texts, located, strict=True)
            return sum(float(text.compute_logs(indices, variant).sum()) for text, indices in pairs)

        variants = [] if name in fixed else smoothers[name].list_variants(len(located[0]))
        best = max(variants, key=compute_likelihood, default=smoothers[name])
        return (
            best.fit_counts(texts[0].counts, len(located[0])) if best.is_fitted_on_ngrams else best
        )

    return {
        n: map_parallel(partial(select_best, [text.locate_ngrams(n) for text in texts]), smoothers)
        for n in min((text.orders for text in texts), key=len)
    }
