"""N-gram counts from a table, with no text behind them."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..files.count_tables import TOTAL_TITLE, TableInput, parse_count_table, split_off_column
from ..text.tokenizers import normalize_text
from ..validation import PositiveInt, validate_arguments
from .dictionary import END, MARKERS, START, Dictionary
from .encoding import EncodingOptions
from .ngram_counts import NgramCounts
from .ngram_table import NgramTable
from .smoother import Smoother

OTHER_WORDS = "(other words)"
UNIGRAM_TITLE = r"totals?|counts?|unigrams?( counts?)?|c(ount)?\(.*\)"


class TabulatedNgramCounts(NgramCounts):
    """Each row label is one context, whatever its length, so the model's n is 2."""

    contexts: list[str]
    words: list[str]
    is_complete: bool  # the table lists every word that was seen after its contexts

    def check_model(self, n: int, smoother: Smoother) -> None:
        """Raise `InputError` if the table lacks the counts that the model needs."""
        if n != 2:
            raise InputError(f"n must be 2 for a table of counts, got {n}.")
        if smoother.needs_lower_order_counts:
            raise InputError(
                f"A table has no counts of shorter n-grams, which {smoother.name} needs. "
                "Choose add-α, backoff or absolute discounting."
            )
        if smoother.uses_lower_orders and not self.is_complete:
            raise InputError(
                "Discounting needs every word seen after a context, and this table's totals are "
                "larger than its rows. Choose add-α."
            )


@validate_arguments
def read_ngram_counts(
    table: TableInput, dictionary_size: PositiveInt | None = None
) -> TabulatedNgramCounts:
    """Read a table with a row for each context and a column for each next word.

    Args:
        table: Typed text, a `Path` or a DataFrame. A column named "total", or such a row of
            unigram counts, gives c(context) where the table lists only some of the words.
        dictionary_size: D. None counts the words in the header.

    Returns:
        Counts that `NgramModel` accepts with n = 2.
    """
    frame, totals = _split_off_totals(parse_count_table(table))
    frame = frame.fillna(0).rename(index=_normalize_label, columns=_normalize_label)
    if not frame.index.is_unique or not frame.columns.is_unique:
        raise InputError("Two labels differ only in letter case. Give each once.")
    contexts, words = list(frame.index), list(frame.columns)
    if not words or MARKERS[START] in words:
        raise InputError("The header must list the words that come next, and <s> never does.")
    frame[OTHER_WORDS] = 0 if totals is None else (totals.to_numpy() - frame.sum(axis=1)).fillna(0)
    if (frame[OTHER_WORDS] < 0).any():
        context = frame[OTHER_WORDS].idxmin()
        raise InputError(f"The total for “{context}” is less than the sum of its row.")
    is_complete = not frame[OTHER_WORDS].any()
    size, min_size = dictionary_size or len(words), len(words) if is_complete else len(words) + 1
    if size < min_size:
        raise InputError(f"dictionary_size (D) must be at least {min_size}, got {dictionary_size}.")

    names = [name for name in dict.fromkeys([*frame.columns, *contexts]) if name not in MARKERS]
    ids = {name: index for index, name in enumerate([*MARKERS, *names])}
    outcomes = np.array([ids[word] for word in words])
    dictionary = Dictionary(pa.array(names, pa.large_string()), outcomes, size)
    word_bits, zeros = len(ids).bit_length(), np.zeros(len(ids), np.int32)
    unigrams = NgramTable.from_keys(np.arange(len(ids)), zeros, zeros, None, word_bits)
    counts_by_key = {0: 0} | {
        ids[context] << word_bits | ids[word]: int(count)
        for context, row in zip(contexts, frame.to_numpy(), strict=True)
        for word, count in zip(frame.columns, row, strict=True)
        if count
    }
    keys, counts = np.array(sorted(counts_by_key.items())).T
    bigrams = NgramTable.from_keys(keys, counts, keys & (1 << word_bits) - 1, unigrams, word_bits)
    options = EncodingOptions(markers=MARKERS[START] in contexts and MARKERS[END] in words)
    result = TabulatedNgramCounts(dictionary, iter([unigrams, bigrams]), options)
    result.contexts, result.words, result.is_complete = contexts, words, is_complete
    return result


def _split_off_totals(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return the counts, and c(context) from a column of totals or else a row of unigram counts."""
    frame, totals = split_off_column(table, TOTAL_TITLE)
    transposed, unigrams = split_off_column(frame.T, UNIGRAM_TITLE)
    if unigrams is None or unigrams.name in frame.columns:  # the row is a context like any other
        return frame, totals
    if totals is not None:
        return transposed.T, totals.drop(unigrams.name)
    if unigrams.equals(transposed.sum(axis=1)):  # a margin, which adds nothing
        return transposed.T, None
    totals = unigrams.rename(_normalize_label).groupby(level=0).first()
    totals = totals.reindex(transposed.columns.map(_normalize_label))
    if totals.isna().all():
        raise InputError(
            f"The row “{unigrams.name}” counts no context. Give the totals as a column."
        )
    return transposed.T, totals


def _normalize_label(label: str) -> str:
    return " ".join(normalize_text(label).lower().split())
