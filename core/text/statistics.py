"""The size, vocabulary and sentence length of each document."""

import numpy as np
import pandas as pd

from ..arrays import divide_or_default, sort_with_indices, sum_segments
from ..validation import PositiveInt, validate_arguments
from .tokens import Tokens


@validate_arguments
def summarize_documents(tokens: Tokens, window_size: PositiveInt = 50) -> pd.DataFrame:
    """Measure each document. MATTR is the mean of types / words over all windows of words.

    Unlike the plain type-token ratio, it does not fall with length (Covington and McFall, 2010).

    Args:
        tokens: The tokenised corpus.
        window_size: The number of words in a window. A shorter document is one window.

    Returns:
        The columns of `Tokens.sizes`, then "types", "MATTR" and "sentence length" in words.
    """
    sizes = tokens.sizes()
    ids = tokens.ids[tokens.word_positions]
    bounds = np.searchsorted(tokens.word_positions, tokens.document_bounds)
    lengths = np.diff(bounds)
    sorted_ids, order = sort_with_indices(ids.astype(np.int64))
    # The distance back to the previous occurrence of each word, or more than any document's length.
    gaps = np.full(len(ids), len(ids) + 1, np.int32)
    gaps[order[1:]] = np.where(np.diff(sorted_ids) == 0, np.diff(order), len(ids) + 1)
    indices = np.arange(len(ids), dtype=np.int32) - np.repeat(bounds[:-1].astype(np.int32), lengths)

    # A word is a new type in each window that starts after its previous occurrence.
    widths = np.minimum(lengths, window_size)
    last_starts = np.minimum(indices, np.repeat((lengths - widths).astype(np.int32), lengths))
    first_starts = np.maximum(indices - np.minimum(gaps, min(window_size, len(ids))) + 1, 0)
    type_sums = sum_segments(np.maximum(last_starts - first_starts + 1, 0), bounds)
    columns = {
        "types": sum_segments(gaps > indices, bounds),
        "MATTR": divide_or_default(type_sums, widths * (lengths - widths + 1), np.nan),
        "sentence length": divide_or_default(lengths, sizes["sentences"], np.nan),
    }
    return sizes.assign(**columns)
