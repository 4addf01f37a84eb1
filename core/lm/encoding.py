"""A text as a language model reads it: word ids, padding and scored positions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypedDict

import numpy as np

from ..arrays import BoolArray, IntArray
from ..errors import InputError, check_choice
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .dictionary import END, START, UNKNOWN, Dictionary
from .ngram_table import NgramIndices, NgramTable, shift_to_contexts

MAX_N = 20
BATCH_LENGTH = 1_000_000


class EncodingKeywords(TypedDict, total=False):
    """The fields of `EncodingOptions`, as keyword arguments."""

    markers: bool
    counted_starts: int
    punctuation: bool
    min_count: PositiveInt
    dictionary: Tokens | None
    dictionary_size: PositiveInt | None
    per: str


@validate_arguments
@dataclass(frozen=True)
class EncodingOptions:
    """The conventions of a language model on which textbooks differ.

    Attributes:
        markers: Whether to put n − 1 <s> before and one </s> after each sentence. If False, each
            document is one sequence, scored from its n-th token.
        counted_starts: The number of <s> per sentence to count as words.
        punctuation: Whether punctuation marks are tokens.
        min_count: Words that occur less often become <unk>.
        dictionary: The tokens that define the dictionary. None uses the training text.
        dictionary_size: D. None counts the words, </s> and <unk>.
        per: What N counts in a perplexity: the "scored" tokens, all "words" without markers, or
            "padded" for the scored tokens and one <s> per sentence.
    """

    markers: bool = True
    counted_starts: int = 0
    punctuation: bool = True
    min_count: PositiveInt = 1
    dictionary: Tokens | None = None
    dictionary_size: PositiveInt | None = None
    per: str = "scored"

    def __post_init__(self) -> None:
        check_choice("per", self.per, ("scored", "words", "padded"))

    def filter_tokens(self, tokens: Tokens) -> Tokens:
        return tokens if self.punctuation else tokens.remove_punctuation()

    def build_dictionary(self, train: Tokens) -> Dictionary:
        markers = [UNKNOWN]
        if self.markers:
            markers = [START, END, UNKNOWN] if self.counted_starts else [END, UNKNOWN]
        source = self.filter_tokens(train if self.dictionary is None else self.dictionary)
        dictionary = Dictionary.from_tokens(source, self.min_count, markers)
        if self.dictionary_size is None:
            return dictionary
        if self.dictionary_size < (word_count := max(len(dictionary.words), 1)):
            raise InputError(
                f"dictionary_size (D) must be at least {word_count:,}, the number of words, "
                f"got {self.dictionary_size:,}."
            )
        outcomes = dictionary.outcomes
        if self.dictionary_size < len(outcomes) and UNKNOWN not in dictionary.encode_tokens(
            self.filter_tokens(train)
        ):
            outcomes = outcomes[outcomes != UNKNOWN]  # a closed vocabulary
        return replace(dictionary, size=self.dictionary_size, outcomes=outcomes)

    def encode_text(self, tokens: Tokens, dictionary: Dictionary) -> EncodedText:
        dictionary.check_tokenizer(tokens.tokenizer)
        tokens = self.filter_tokens(tokens)
        if not len(tokens):
            raise InputError("The text has no words to model. Add some.")
        bounds = tokens.sentence_bounds if self.markers else np.unique(tokens.document_bounds)
        bounds = bounds + np.arange(len(bounds)) * self.marker_count
        ids = np.full(bounds[-1], END, np.int32)
        is_token = np.ones(len(ids), bool)
        is_token[bounds[1:] - 1] = not self.markers
        is_token[bounds[:-1]] = False
        ids[bounds[:-1]] = START
        ids[is_token] = dictionary.encode_tokens(tokens)
        return EncodedText(ids, bounds, tokens, self)

    @property
    def marker_count(self) -> int:
        """The number of markers that `EncodedText` stores for each sequence."""
        return 2 if self.markers else 1


@dataclass(frozen=True, eq=False)
class EncodedText:
    """Word ids, with one <s> before each sequence and, if markers are on, </s> after it."""

    ids: IntArray
    bounds: IntArray  # of the sentences or, without markers, of the documents
    tokens: Tokens
    options: EncodingOptions

    def select_orders(self, ns: Iterable[int]) -> list[int]:
        """Return the orders in `ns` for which the text is long enough."""
        orders = [n for n in ns if n <= self.max_n]
        if not orders:
            raise InputError(f"ns must hold an n from 1 to {self.max_n}, got {list(ns)}.")
        return orders

    def find_scored_positions(self, n: int) -> BoolArray:
        """Return which positions an n-gram model predicts."""
        if self.options.markers:
            return np.asarray(self.ids != START)
        offsets = np.arange(len(self.ids)) - np.repeat(self.bounds[:-1], np.diff(self.bounds))
        return np.asarray(offsets >= n)

    def count_positions(self, min_offset: int) -> int:
        """Return the number of positions that lie `min_offset` or more after their <s>."""
        return int(np.maximum(np.diff(self.bounds) - min_offset, 0).sum())

    def compute_lengths(self, n: int) -> IntArray:
        """Return each sequence's contribution to the N of a perplexity."""
        if n > self.max_n:
            raise InputError(
                f"Without markers, n = {n} is longer than every document, so nothing can be "
                "scored. Lower n or switch markers on."
            )
        word_counts: IntArray = np.diff(self.bounds) - self.options.marker_count
        if self.options.per == "words":
            return word_counts
        if self.options.markers:
            return word_counts + (2 if self.options.per == "padded" else 1)
        return np.maximum(word_counts - n + 1, 0)

    def compute_total_length(self, n: int) -> int:
        """Return the N of a perplexity."""
        return int(self.compute_lengths(n).sum())

    @property
    def max_n(self) -> int:
        return MAX_N if self.options.markers else int(np.diff(self.bounds).max()) - 1

    def iterate_batches(self) -> Iterator[EncodedText]:
        """Yield whole sequences, about `BATCH_LENGTH` tokens at a time."""
        positions = [*range(0, len(self.ids), BATCH_LENGTH), len(self.ids)]
        for first, last in pairwise(np.unique(np.searchsorted(self.bounds, positions))):
            bounds = self.bounds[first : last + 1]
            yield replace(self, ids=self.ids[bounds[0] : bounds[-1]], bounds=bounds - bounds[0])

    def get_windows(self, ends: IntArray, n: int) -> IntArray:
        """Return the n ids that end at each position in `ends`, padded with <s>."""
        starts = self.bounds[np.searchsorted(self.bounds, ends, side="right") - 1]
        positions: IntArray = np.maximum(ends[:, None] + np.arange(1 - n, 1), starts[:, None])
        return self.ids[positions]

    def locate_ngrams(
        self, tables: Iterable[NgramTable]
    ) -> Iterator[tuple[NgramTable, NgramIndices]]:
        """For each order in turn, yield the rows of the n-grams that end at each position."""
        indices = NgramIndices(self.ids, np.zeros(len(self.ids), np.int32))
        for table in tables:
            if table.order > 1:
                contexts = shift_to_contexts(indices.ngram, self.bounds[:-1])
                indices = NgramIndices(
                    table.find_rows(contexts, self.ids), contexts.astype(np.int32)
                )
            yield table, indices
