"""Export in the ARPA format: log₁₀ probabilities of n-grams and backoff weights of contexts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import FloatArray
from ..errors import InputError
from .dictionary import MARKERS, START, VISIBLE_SPACE, Dictionary
from .ngram_counts import NgramCounts
from .ngram_table import NgramIndices
from .smoother import Smoother

MAX_NGRAMS = 20_000_000


def check_arpa_support(counts: NgramCounts, n: int, smoother: Smoother) -> None:
    """Raise `InputError` if the ARPA format cannot represent the model."""
    if counts.train is None or not counts.options.markers or counts.options.counted_starts:
        raise InputError("An ARPA file needs a model of a text with the usual sentence markers.")
    tables = counts.get_tables(n)
    unseen = counts.locate_suffixes(np.array([tables[-1].unseen_row]), n)
    weights = smoother.compute_weights(smoother.collect_statistics(counts, n, unseen)[-1])
    if n > 1 and np.any(weights.backoff_weight != 1):
        raise InputError(
            "In an ARPA file an unseen context always falls back on a shorter one, and this "
            "smoothing does not."
        )
    if sum(table.unseen_row for table in tables) > MAX_NGRAMS:
        raise InputError(f"The model exceeds the limit of {MAX_NGRAMS:,} n-grams. Lower n.")


def format_arpa(counts: NgramCounts, n: int, smoother: Smoother) -> str:
    """Return the ARPA file of the model of order n with a fitted `smoother`."""
    check_arpa_support(counts, n, smoother)
    tables = counts.get_tables(n)
    probabilities, weights = [], []
    for table in tables:
        rows = np.arange(table.unseen_row)
        indices = counts.locate_suffixes(rows, table.order)
        probabilities.append(
            smoother.compute_probabilities(counts, n, indices) * np.ones(len(rows))
        )
        if table.order < n:
            weights.append(_compute_backoff_weights(counts, n, smoother, table.order))
    # The format has a single <s>, so "<s> w" represents the model's "<s> … <s> w".
    for index in reversed(range(n - 1)):
        padded_rows = np.arange(tables[index + 1].padded_row_count)
        suffix_rows = tables[index + 1].suffix_rows[padded_rows]
        probabilities[index][suffix_rows] = probabilities[index + 1][padded_rows]
        if index + 1 < len(weights):
            weights[index][suffix_rows] *= weights[index + 1][padded_rows]
    probabilities[0][START] = 0

    words = _escape_words(counts.dictionary)
    header, sections, ngrams = ["\\data\\"], [], words
    for index, table in enumerate(tables):
        if index:
            seen = slice(table.unseen_row)
            parts = ngrams.take(table.get_contexts(seen)), words.take(table.get_words(seen))
            ngrams = _join_columns(" ", *parts)
        backoff_column = map(_format_logs, weights[index : index + 1])
        lines = _join_columns("\t", _format_logs(probabilities[index]), ngrams, *backoff_column)
        header.append(f"ngram {table.order}={len(lines) - table.padded_row_count}")
        sections += ["", f"\\{table.order}-grams:", *lines[table.padded_row_count :].to_pylist()]
    return "\n".join([*header, *sections, "", "\\end\\", ""])


def _compute_backoff_weights(
    counts: NgramCounts, n: int, smoother: Smoother, order: int
) -> FloatArray:
    """Return the weight that each n-gram of `order`, as a context, gives to an unseen word."""
    contexts = np.arange(counts.get_table(order).unseen_row)
    unseen_rows = np.full(len(contexts), counts.get_table(order + 1).unseen_row)
    stats = smoother.collect_statistics(
        counts, n, [NgramIndices(unseen_rows, contexts)] * (order + 1)
    )
    weight = smoother.compute_weights(stats[-1]).backoff_weight if stats else 1
    return np.ones(len(contexts)) * weight


def _escape_words(dictionary: Dictionary) -> pa.Array:
    """Escape the words that look like markers, and write a space as ␣."""
    words = pc.replace_substring_regex(dictionary.words, "(?i)^<(/?s|unk)>$", r"&lt;\1&gt;")
    words = pc.replace_substring(words, " ", VISIBLE_SPACE)
    return pa.concat_arrays([pa.array(MARKERS, words.type), words])


def _format_logs(values: FloatArray) -> pa.Array:
    return pa.array(np.log10(np.maximum(values, 1e-99)).astype(np.float32)).cast(pa.large_string())


def _join_columns(separator: str, *columns: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))
