"""Word × context counts, and positive pointwise mutual information."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import FloatArray, IntArray, compute_offsets, divide_or_default
from ..errors import InputError
from ..parallel import THREAD_COUNT, ProgressCallback, map_parallel
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .matrix import TermMatrix
from .weighting import Weighting

MAX_WINDOW_SIZE = 50
BATCH_PAIRS = 5_000_000  # sorted at once by one thread


@validate_arguments
def count_cooccurrences(
    tokens: Tokens,
    window_size: PositiveInt = 5,
    min_count: PositiveInt = 5,
    progress: ProgressCallback | None = None,
) -> TermMatrix:
    """Count how often each word has each context word within `window_size` words of it.

    Windows skip punctuation and stay inside a sentence.

    Args:
        tokens: The tokenised corpus.
        window_size: The number of words on each side.
        min_count: A rarer word has no row or column, but keeps its position in a window.
        progress: Receives the completed fraction.

    Returns:
        The symmetric matrix of words × context words, with the most frequent word first.
    """
    if window_size > MAX_WINDOW_SIZE:
        raise InputError(f"window_size must be at most {MAX_WINDOW_SIZE}, got {window_size}.")
    is_kept = tokens.is_word & ~tokens.is_unknown & (tokens.frequencies >= min_count)
    kept_ids = np.flatnonzero(is_kept)
    kept_ids = kept_ids[np.argsort(-tokens.frequencies[kept_ids], kind="stable")]
    size = len(kept_ids)
    if not size:
        raise InputError(f"No word occurs {min_count} times. Lower the minimum count, or add text.")
    rows = np.full(len(tokens.vocabulary), -1, np.int32)
    rows[kept_ids] = np.arange(size)
    words = rows.take(tokens.ids[tokens.word_positions])
    lengths = np.diff(np.searchsorted(tokens.word_positions, tokens.sentence_bounds))
    sentences = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    def count_batch(start: int) -> csr_array:
        """Count the pairs whose first word is in one batch."""
        keys = []
        for offset in range(1, min(window_size, len(words) - 1 - start) + 1):
            stop = min(start + batch_size, len(words) - offset)
            first, second = slice(start, stop), slice(start + offset, stop + offset)
            is_pair = (sentences[first] == sentences[second]) & (words[first] | words[second] >= 0)
            keys.append((words[first].astype(np.int64) * size + words[second])[is_pair])
        return _count_cells(np.concatenate([np.zeros(0, np.int64), *keys]), size)

    batch_size = min(BATCH_PAIRS // window_size, -(-len(words) // THREAD_COUNT))
    starts, forward = range(0, len(words), batch_size), csr_array((size, size), dtype=np.int32)
    for index in range(0, len(starts), THREAD_COUNT):
        forward = sum(map_parallel(count_batch, starts[index : index + THREAD_COUNT]), forward)
        if progress:
            progress(index / len(starts))
    labels = tokens.decode_ids(kept_ids)
    return TermMatrix.from_counts(csr_array(forward + forward.T, dtype=float), labels, labels)


def _count_cells(keys: IntArray, size: int) -> csr_array:
    """Return the square matrix that counts each key, which is row × `size` + column."""
    cells, counts = np.unique(keys, return_counts=True)
    rows, columns = np.divmod(cells, size)
    offsets = compute_offsets(np.bincount(rows, minlength=size))
    arrays = (array.astype(np.int32) for array in (counts, columns, offsets))
    return csr_array(tuple(arrays), (size, size))


@validate_arguments
def compute_ppmi(cooccurrences: TermMatrix, context_exponent: float = 1.0) -> TermMatrix:
    """Return max(log₂(P(w, c) / (P(w) P(c))), 0) for each word w and context c.

    Args:
        cooccurrences: Any matrix of counts, with words as rows and contexts as columns.
        context_exponent: P(c) is proportional to count(c) to this power, from above 0 to 1. The
            usual 0.75 keeps rare contexts from getting the highest values (Levy et al., 2015).

    Returns:
        A matrix of the same shape, in bits.
    """
    if not 0 < context_exponent <= 1:
        raise InputError(f"context_exponent must be above 0 and at most 1, got {context_exponent}.")
    counts = cooccurrences.counts
    row_totals = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    contexts = compute_context_probabilities(counts, context_exponent).take(counts.indices)
    ratios = divide_or_default(counts.data, row_totals * contexts)
    values = np.log2(np.where(ratios > 1 + 1e-12, ratios, 1))  # less is rounding error
    ppmi = csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    ppmi.eliminate_zeros()
    return replace(cooccurrences, counts=ppmi, weighting=Weighting())


def compute_context_probabilities(counts: csr_array, context_exponent: float) -> FloatArray:
    """Return P(c) for each column."""
    powers = counts.sum(axis=0) ** context_exponent
    return divide_or_default(powers, powers.sum())


def find_shared_contexts(ppmi: TermMatrix, first: str, second: str, count: int = 8) -> pd.DataFrame:
    """Return the PPMI of two words in the contexts where the product of the two is largest."""
    rows = [ppmi.find_row(first), ppmi.find_row(second)]
    products = ppmi.get_vector(first) * ppmi.get_vector(second)
    columns = np.argsort(-products, kind="stable")[: min(count, np.count_nonzero(products))]
    return ppmi.to_frame(rows, columns).T.rename_axis(index="shared context", columns=None)
