"""The n-gram counts of a training text."""

import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray, InvertedIndex, find_top_indices
from ..errors import InputError
from ..text.tokenizers import Tokenizer, WordTokenizer
from ..text.tokens import Tokens, find_words
from ..validation import validate_arguments
from .dictionary import MARKERS, START, Dictionary
from .encoding import MAX_N, EncodedText, EncodingKeywords, EncodingOptions
from .ngram_table import ContextCounts, NgramIndices, NgramTable, generate_tables

MAX_SAMPLED_NGRAMS = 20_000_000  # of all orders together


def check_order(n: int) -> None:
    if not 1 <= n <= MAX_N:
        raise InputError(f"n must be from 1 to {MAX_N}, got {n}.")


class NgramCounts:
    """The n-grams of every order in a text. Each order is counted on first use."""

    def __init__(
        self,
        dictionary: Dictionary,
        tables: Iterator[NgramTable],
        options: EncodingOptions,
        train: EncodedText | None = None,  # None for a table of counts
    ) -> None:
        self.dictionary, self.options, self.train = dictionary, options, train
        self._pending_tables = tables
        self._tables: list[NgramTable] = []
        self._continuation_counts: dict[tuple[int, bool], ContextCounts] = {}
        self._suffix_count_sums: dict[int, FloatArray] = {}
        self._lock = threading.Lock()  # sessions share one instance

    @property
    def tokenizer(self) -> Tokenizer:
        return self.train.tokens.tokenizer if self.train else WordTokenizer()

    @property
    def max_sampled_order(self) -> int:
        """Above this order, sampling searches the text, since the tables would be too large."""
        return max(MAX_SAMPLED_NGRAMS // max(len(self.train.ids), 1), 2) if self.train else MAX_N

    def get_table(self, n: int) -> NgramTable:
        check_order(n)
        if len(self._tables) < n:
            with self._lock:
                while len(self._tables) < n:
                    self._tables.append(next(self._pending_tables))
        return self._tables[n - 1]

    def get_tables(self, n: int) -> list[NgramTable]:
        """Return the tables of orders 1 to n."""
        self.get_table(n)
        return self._tables[:n]

    def locate_text(self, text: EncodedText, n: int) -> list[NgramIndices]:
        """Return the rows of the n-grams that end at each position, for orders 1 to n."""
        return [indices for _, indices in text.locate_ngrams(self.get_tables(n))]

    def restrict_to_text(self, text: EncodedText, n: int) -> tuple[NgramCounts, list[NgramIndices]]:
        """Return counts up to order n that are valid for `text` alone, and its `locate_text`."""
        if self.train is None or len(self._tables) >= n:
            return self, self.locate_text(text, n)
        tables, indices = zip(
            *islice(count_for_text(self.train, self.dictionary, text), n), strict=True
        )
        return NgramCounts(self.dictionary, iter(tables), self.options, self.train), list(indices)

    def locate_suffixes(self, rows: IntArray, n: int) -> list[NgramIndices]:
        """Return the rows of some n-grams of order n and of their suffixes, for orders 1 to n."""
        indices = []
        for table in reversed(self.get_tables(n)):
            indices.append(NgramIndices(rows, table.get_contexts(rows)))
            rows = table.suffix_rows[rows]
        return indices[::-1]

    def locate_context(self, context: Sequence[int]) -> list[int]:
        """Return the rows of the last 0, 1, 2… words of `context`."""
        rows = [0]
        for word in context:
            rows = [0, *(self.get_table(n).find_row(row, word) for n, row in enumerate(rows, 1))]
        return rows

    def locate_words(self, context: Sequence[int], words: IntArray) -> list[NgramIndices]:
        """Return the rows of each of `words` after one `context`, for each order."""
        return [
            NgramIndices(self.get_table(n).find_rows_after(row, words), np.array([row]))
            for n, row in enumerate(self.locate_context(context), 1)
        ]

    @cached_property
    def _inverted_index(self) -> InvertedIndex:
        assert self.train
        return InvertedIndex(self.train.ids, self.dictionary.id_count)

    def count_next_words(self, context: Sequence[int]) -> tuple[IntArray, IntArray]:
        """Return the ids that follow a non-empty `context`, and their counts, without a table."""
        assert self.train
        context = context[max(list(context).count(START) - 1, 0) :]  # a sequence has one <s>
        ends = self._inverted_index.find_sequence(np.array(context)) + len(context)
        words = self.train.ids[ends[ends < len(self.train.ids)]]
        return np.unique_counts(words[words != START])

    def get_continuation_counts(self, n: int, is_highest: bool) -> ContextCounts:
        """Return the counts that Kneser-Ney uses at order n.

        Below the highest order, an n-gram's count is the number of distinct words seen before it.
        Nothing precedes <s>, so n-grams that start with it keep their raw counts. A second <s>
        adds no information, so n-grams with two are left to the next lower order.
        """
        if (n, is_highest) not in self._continuation_counts:
            table = self.get_table(n)
            counts = table.counts.copy()
            if not is_highest:
                higher = self.get_table(n + 1)
                prefixes = np.bincount(higher.suffix_rows[:-1], minlength=len(counts))
                if higher.pruned_suffix_rows is not None:
                    prefixes += np.bincount(higher.pruned_suffix_rows, minlength=len(counts))
                counts[table.initial_row_count :] = prefixes[table.initial_row_count :]
            first_row, pruned_count = max(table.padded_row_count, 1), 0
            counts[:first_row] = 0
            if self.train and table.pruned_suffix_rows is not None:
                total = self.train.count_positions(n - 1 if self.options.markers else n)
                pruned_count = total - int(table.counts[first_row:].sum())
            result = ContextCounts(counts, table.keys, table.word_bits, pruned_count)
            self._continuation_counts[n, is_highest] = result
        return self._continuation_counts[n, is_highest]

    def get_suffix_count_sums(self, n: int) -> FloatArray:
        """For each context h of order n, sum c(h′, w) over the words w seen after h."""
        if n not in self._suffix_count_sums:
            table = self.get_table(n)
            counts = np.where(table.counts > 0, self.get_table(n - 1).counts[table.suffix_rows], 0)
            self._suffix_count_sums[n] = table.context_counts.sum_by_context(counts)
        return self._suffix_count_sums[n]

    def decode_ngrams(self, rows: IntArray, n: int) -> list[str]:
        """Return the n-grams in `rows`, as words separated by spaces."""
        columns = []
        for table in reversed(self.get_tables(n)):
            columns.append(self.dictionary.decode_ids(table.get_words(rows)))
            rows = table.get_contexts(rows)
        return [" ".join(words) for words in zip(*reversed(columns), strict=True)]

    @validate_arguments
    def commonest(
        self, n: int, count: int = 20, words_only: bool = False, padded: bool = True
    ) -> pd.Series:
        """Return the counts of the most frequent n-grams, in descending order.

        Args:
            n: The order.
            count: The maximum number of n-grams.
            words_only: Whether to exclude n-grams that contain a marker or punctuation.
            padded: Whether to include n-grams that start with more than one <s>.
        """
        counts = self.get_table(n).counts.copy()
        counts[: 0 if padded else self.get_table(n).padded_row_count] = 0
        if words_only:
            is_word = np.zeros(1 << self.get_table(1).word_bits, bool)
            is_word[len(MARKERS) : self.dictionary.id_count] = find_words(self.dictionary.words)
            is_kept = np.ones(2, bool)
            for table in self.get_tables(n):
                is_kept = is_kept[table.get_contexts()] & is_word[table.get_words()]
            counts = np.where(is_kept, counts, 0)
        rows = find_top_indices(counts, count)
        rows = rows[counts[rows] > 0]
        ngrams = pd.Index(self.decode_ngrams(rows, n), name="n-gram")
        return pd.Series(counts[rows], ngrams, name="count")


def generate_training_tables(
    train: EncodedText, dictionary: Dictionary, prune: bool = False
) -> Iterator[NgramTable]:
    """Yield the tables of orders 1, 2, 3… of `train`, with its `counted_starts` applied."""
    options = train.options
    for table in generate_tables(train.ids, dictionary.id_count, options.markers, prune):
        if table.order == 1 and options.markers:
            table.counts[START] = options.counted_starts * (len(train.bounds) - 1)
        yield table


def count_for_text(
    train: EncodedText, dictionary: Dictionary, text: EncodedText
) -> Iterator[tuple[NgramTable, NgramIndices]]:
    """Yield each order of `train`, pruned to what `text` needs, with the rows of `text` in it."""
    for table, indices in text.locate_ngrams(generate_training_tables(train, dictionary, True)):
        if table.is_extended is not None:
            table.is_extended[indices.ngram] = True
        yield table, indices


@validate_arguments
def count_ngrams(train: Tokens, **options: Unpack[EncodingKeywords]) -> NgramCounts:
    """Count the n-grams of a text, for models of any order and smoothing to share.

    Args:
        train: The training text.
        options: The fields of `EncodingOptions`.

    Returns:
        Counts that `NgramModel` and `smoother_curves` accept.
    """
    encoding = EncodingOptions(**options)
    dictionary = encoding.build_dictionary(train)
    text = encoding.encode_text(train, dictionary)
    return NgramCounts(dictionary, generate_training_tables(text, dictionary), encoding, text)
