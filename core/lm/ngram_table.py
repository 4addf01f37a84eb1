"""The n-grams of one order, as sorted arrays.

An n-gram's key is one integer: the row of its first n − 1 words in the next lower order, followed
by its last word. Keys are sorted, so n-grams with one context are adjacent. Row 0 is the n-gram
that consists of <s> only, and the last row represents every unseen n-gram.

An n-gram whose context occurs once also occurs once, at every longer order too. Where a known text
is to be scored, such n-grams are pruned unless that text has their context, and are never sorted.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    find_unique_keys,
    sort_with_indices,
    sum_groups,
)
from .dictionary import START


class NgramIndices(NamedTuple):
    """The rows of some n-grams in one order, and of their contexts in the next lower order."""

    ngram: IntArray
    context: IntArray


@dataclass(frozen=True, eq=False)
class NgramTable:
    order: int
    keys: IntArray
    counts: IntArray
    suffix_rows: IntArray  # in the next lower order, of each n-gram without its first word
    word_bits: int
    initial_row_count: int  # the leading rows, which start with <s>
    padded_row_count: int  # the leading rows that start with more than one <s>
    is_extended: BoolArray | None = None  # the contexts that the next order keeps; None is all
    pruned_suffix_rows: IntArray | None = None  # of the n-grams that this order is first to prune

    @classmethod
    def from_keys(
        cls,
        keys: IntArray,
        counts: IntArray,
        suffix_rows: IntArray,
        lower: NgramTable | None,
        word_bits: int,
    ) -> NgramTable:
        """Build a table from distinct, sorted `keys`, and append the row for unseen n-grams."""
        lower_unseen_row = lower.unseen_row if lower else 1
        keys = np.append(keys, (lower_unseen_row + 1 << word_bits) - 1)
        counts = np.append(counts, np.int32(0))
        suffix_rows = np.append(suffix_rows, np.int32(lower_unseen_row))
        if lower is None:
            return cls(1, keys, counts, suffix_rows, word_bits, 1, 0)
        limits = np.array([lower.initial_row_count, lower.padded_row_count]) << word_bits
        initial, padded = np.searchsorted(keys, limits).tolist()
        return cls(lower.order + 1, keys, counts, suffix_rows, word_bits, initial, max(padded, 1))

    @property
    def unseen_row(self) -> int:
        return len(self.keys) - 1

    def get_contexts(self, rows: IntArray | slice = slice(None)) -> IntArray:
        return self.keys[rows] >> self.word_bits

    def get_words(self, rows: IntArray | slice = slice(None)) -> IntArray:
        return self.keys[rows] & (1 << self.word_bits) - 1

    def find_continuations(self, context: int) -> IntArray:
        """Return the rows of the n-grams that were seen after `context`."""
        ends = np.searchsorted(self.keys, np.array([context, context + 1]) << self.word_bits)
        rows = np.arange(*ends)
        return rows[self.counts[rows] > 0]

    def find_rows_after(self, context: int, words: IntArray) -> IntArray:
        """Return `find_rows` for many `words` after one `context`."""
        continuations = self.find_continuations(context)
        rows = np.full(1 << self.word_bits, self.unseen_row, np.int32)
        rows[self.get_words(continuations)] = continuations
        return rows[words]

    def find_row(self, context: int, word: int) -> int:
        """Return `find_rows` for a single n-gram."""
        key = int(context) << self.word_bits | int(word)
        row = int(self.keys.searchsorted(key))
        return row if self.keys[row] == key else self.unseen_row

    def find_rows(self, contexts: IntArray, words: IntArray) -> IntArray:
        """Return the row of each n-gram, or `unseen_row`."""
        keys = contexts.astype(np.int64) << self.word_bits | words
        rows = np.full(len(keys), self.unseen_row, np.int32)
        candidates = np.flatnonzero(contexts < self.keys[-1] >> self.word_bits)  # a seen context
        sorted_keys, indices = sort_with_indices(keys[candidates])  # for cache locality
        matches = np.searchsorted(self.keys, sorted_keys)
        is_found = self.keys[matches] == sorted_keys
        rows[candidates[indices]] = np.where(is_found, matches, self.unseen_row)
        return rows

    @cached_property
    def context_counts(self) -> ContextCounts:
        return ContextCounts(self.counts, self.keys, self.word_bits)


@dataclass(frozen=True, eq=False)
class ContextCounts:
    """A count for each n-gram of one order, and the sums by context that smoothers need."""

    counts: IntArray
    keys: IntArray
    word_bits: int
    pruned_count: int = 0  # of further n-grams, each with the count 1
    _discount_masses: dict[tuple[float, ...], FloatArray] = field(default_factory=dict)

    def sum_by_context(self, values: FloatArray | IntArray | BoolArray) -> FloatArray:
        return sum_groups(self.keys >> self.word_bits, values)

    @cached_property
    def totals(self) -> IntArray:
        """c(h): the number of tokens that followed each context."""
        return self.sum_by_context(self.counts).astype(self.counts.dtype)

    @cached_property
    def continuation_type_counts(self) -> IntArray:
        """T(h): the number of distinct words that followed each context."""
        return self.sum_by_context(self.counts > 0).astype(np.int32)

    @cached_property
    def count_of_counts(self) -> IntArray:
        """The number of n-grams with each count from 0 to 4."""
        counts = np.bincount(np.minimum(self.counts, 5), minlength=5)[:5]
        counts[1] += self.pruned_count
        return counts

    def get_discount_mass(self, discounts: tuple[float, ...]) -> FloatArray:
        """Sum the discounts by context. A count k has `discounts[k]`, or else the last one."""
        if discounts not in self._discount_masses:
            values = np.take(discounts, self.counts, mode="clip")
            self._discount_masses[discounts] = self.sum_by_context(values)
        return self._discount_masses[discounts]


def shift_to_contexts(ngram_rows: IntArray, starts: IntArray) -> IntArray:
    """The n-gram that ends at a position is the context of the next. Only <s> precedes <s>."""
    contexts = np.empty(len(ngram_rows), np.int64)
    contexts[1:] = ngram_rows[:-1]
    contexts[starts] = 0
    return contexts


def generate_tables(
    ids: IntArray, id_count: int, markers: bool, prune: bool = False
) -> Iterator[NgramTable]:
    """Yield the tables of orders 1, 2, 3… for word `ids` in which one <s> starts each sequence.

    Without `markers`, <s> only separates documents, and n-grams that contain it have count 0.
    With `prune`, the caller adds the contexts that it needs to `is_extended` of each table.
    """
    # Every dictionary word has a unigram, seen or not, so its id is its row.
    counts = np.bincount(ids, minlength=id_count).astype(np.int32)
    suffix_rows, rows = np.zeros(id_count, np.int32), ids
    table = NgramTable.from_keys(
        np.arange(id_count), counts, suffix_rows, None, id_count.bit_length()
    )
    while True:
        if prune and table.order > 1:
            table = replace(table, is_extended=table.counts > 1)
        table.counts[: 1 if markers else table.initial_row_count] = 0
        yield table
        table, rows, ids = _count_next_order(table, rows, ids)


def _count_next_order(
    lower: NgramTable, lower_rows: IntArray, ids: IntArray
) -> tuple[NgramTable, IntArray, IntArray]:
    """Return the next table, and the row and the word at each position that is not pruned."""
    bits, starts, pruned_rows = lower.word_bits, np.flatnonzero(ids == START), None
    if lower.is_extended is None:
        keys = shift_to_contexts(lower_rows, starts)
    else:
        # Contexts are renumbered without gaps, so that a key and its index fit in one integer.
        contexts = np.append(0, np.flatnonzero(lower.is_extended[1:]) + 1)
        ranks = np.full(len(lower.keys), -1, np.int32)
        ranks[contexts] = np.arange(len(contexts))
        keys = shift_to_contexts(ranks.take(lower_rows), starts)
        pruned_rows, kept = lower_rows.compress(keys < 0), np.flatnonzero(keys >= 0)
        keys, ids, lower_rows = keys.take(kept), ids.take(kept), lower_rows.take(kept)
    keys <<= bits
    keys |= ids
    keys, counts, first_indices, rows = find_unique_keys(keys)
    if lower.is_extended is not None:
        keys = contexts.take(keys >> bits) << bits | keys & (1 << bits) - 1
    table = NgramTable.from_keys(keys, counts, lower_rows.take(first_indices), lower, bits)
    return replace(table, pruned_suffix_rows=pruned_rows), rows, ids
