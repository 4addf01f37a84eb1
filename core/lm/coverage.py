"""How much of a held-out text the training text has seen."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import BoolArray, IntArray
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .dictionary import END, UNKNOWN
from .encoding import EncodedText
from .ngram_counts import NgramCounts, count_ngrams


@validate_arguments
def measure_coverage(
    counts: NgramCounts, held_out: Tokens, ns: Iterable[PositiveInt] = range(1, 7)
) -> pd.DataFrame:
    """Return the fraction of the held-out n-grams that training lacks, "by token" and "by type".

    By token, an n-gram counts each time that it occurs. By type, it counts once.

    Args:
        counts: The result of `count_ngrams` for the training text.
        held_out: The text whose scored n-grams are looked up.
        ns: The orders.
    """
    options = counts.options
    text = options.encode_text(held_out, counts.dictionary)
    orders = text.select_orders(ns)
    # Under the text's own dictionary, different unknown words stay different types.
    own = count_ngrams(held_out, markers=options.markers, punctuation=options.punctuation)
    counts, located = counts.restrict_to_text(text, max(orders))
    type_ids = own.locate_text(options.encode_text(held_out, own.dictionary), max(orders))
    rows = []
    for n in orders:
        is_scored = text.find_scored_positions(n)
        is_unseen = counts.get_table(n).counts[located[n - 1].ngram[is_scored]] == 0
        rows.append(_compute_rates(type_ids[n - 1].ngram[is_scored], is_unseen))
    return pd.DataFrame(rows, pd.Index(orders, name="n"), ["by token", "by type"])


def measure_oov_rates(text: EncodedText) -> tuple[float, float]:
    """Return the fractions of the tokens and of the types of `text` that are read as <unk>."""
    return _compute_rates(text.tokens.ids, text.ids[text.ids > END] == UNKNOWN)


def _compute_rates(type_ids: IntArray, is_missing: BoolArray) -> tuple[float, float]:
    missing_count, type_count = (
        np.count_nonzero(np.bincount(ids)) for ids in (type_ids[is_missing], type_ids)
    )
    return float(is_missing.mean()), float(missing_count / type_count)
