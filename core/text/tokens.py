"""A tokenised corpus as one array of token ids."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import (
    BoolArray,
    IntArray,
    InvertedIndex,
    compute_offsets,
    sum_segments,
)
from ..display import MAX_ROWS, render_excerpt
from ..errors import MAX_CELLS, InputError, check_limit
from ..validation import SignedInt, check_indices, validate_arguments
from .corpus import Corpus
from .sentences import NO_GAP, match_pattern
from .tokenizers import UNKNOWN_TOKEN, Tokenizer


def find_words(tokens: pa.Array) -> BoolArray:
    """Return which `tokens` contain a letter or a digit."""
    return match_pattern(tokens, r"[\pL\pN]")


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    """Every token of a corpus, in order.

    Document i spans `document_bounds[i]` to `document_bounds[i + 1]`, and `sentence_bounds` works
    in the same way. A selection keeps every document, if necessary with no tokens.
    """

    corpus: Corpus
    tokenizer: Tokenizer
    vocabulary: pa.Array  # the distinct tokens, case-folded
    ids: IntArray  # each token's index in `vocabulary`
    forms: pa.Array  # the tokens as written
    form_ids: IntArray  # each token's index in `forms`
    gaps: IntArray  # the kind of white space after each token
    document_bounds: IntArray
    find_sentence_bounds: Callable[[], IntArray]  # deferred: a term matrix does not need them

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<{len(self):,} tokens in {self.sentence_count:,} sentences>"

    def _repr_html_(self) -> str:
        rows = map(pd.Series, self.list_sentences(max_count=MAX_ROWS))
        return render_excerpt(self, pd.DataFrame(rows).fillna(""))

    @cached_property
    def sentence_bounds(self) -> IntArray:
        return self.find_sentence_bounds()

    @property
    def sentence_count(self) -> int:
        """The number of sentences in all documents."""
        return len(self.sentence_bounds) - 1

    @cached_property
    def is_word(self) -> BoolArray:
        """Whether each vocabulary entry contains a letter or a digit."""
        return find_words(self.vocabulary)

    @cached_property
    def is_unknown(self) -> BoolArray:
        """Whether each vocabulary entry is the <unk> marker."""
        return match_pattern(self.vocabulary, f"^{UNKNOWN_TOKEN}$")

    @cached_property
    def frequencies(self) -> IntArray:
        """The count of each vocabulary entry."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    def decode_ids(self, ids: IntArray) -> list[str]:
        """Return the vocabulary entries at `ids`."""
        return list(self.vocabulary.take(ids).to_pylist())

    @validate_arguments
    def document(self, index: SignedInt) -> list[str]:
        """Return the tokens of the document at `index`."""
        check_indices("index", [index], len(self.corpus))
        index %= len(self.corpus)
        start, end = self.document_bounds[index : index + 2]
        return self.decode_ids(self.ids[start:end])

    @validate_arguments
    def list_sentences(
        self, document: int | None = None, max_count: int | None = None, start: int = 0
    ) -> list[list[str]]:
        """Return `max_count` sentences from index `start`, of one `document` or of the corpus."""
        bounds = self.sentence_bounds
        if document is not None:
            check_indices("document", [document], len(self.corpus))
            first, last = np.searchsorted(bounds, self.document_bounds[document : document + 2])
            bounds = bounds[first : last + 1]
        bounds = bounds[start:][: None if max_count is None else max_count + 1]
        return [self.decode_ids(self.ids[first:end]) for first, end in pairwise(bounds)]

    def format_spans(self, starts: IntArray, ends: IntArray) -> pd.Series:
        """Return the tokens from each start to its end on one line, in their original case."""
        offsets = compute_offsets(ends - starts)
        check_limit(int(offsets[-1]), MAX_CELLS, "tokens of context")
        positions = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)
        empty, space = (pa.scalar(text, self.forms.type) for text in ("", " "))
        gaps = pc.if_else(pa.array(self.gaps[positions] > 0), space, empty)
        pieces = pc.binary_join_element_wise(self.forms.take(self.form_ids[positions]), gaps, empty)
        return pd.Series(
            pc.binary_join(pa.LargeListArray.from_arrays(offsets, pieces), empty), dtype=str
        )

    @cached_property
    def word_positions(self) -> IntArray:
        """The position of every token that is a word."""
        return np.flatnonzero(self.is_word.take(self.ids))

    def find_sentences(self, positions: IntArray) -> IntArray:
        """Return the sentence index of each token position."""
        return np.searchsorted(self.sentence_bounds, positions, side="right") - 1

    def find_documents(self, positions: IntArray) -> IntArray:
        """Return the document index of each token position."""
        return np.searchsorted(self.document_bounds, positions, side="right") - 1

    def sizes(self) -> pd.DataFrame:
        """Return the number of words, tokens and sentences in each document."""
        bounds = self.document_bounds
        columns = {
            "words": sum_segments(self.is_word[self.ids], bounds),
            "tokens": np.diff(bounds),
            "sentences": np.diff(np.searchsorted(self.sentence_bounds, bounds)),
        }
        return pd.DataFrame(columns, index=pd.Index(self.corpus.names, name="document"))

    @cached_property
    def _inverted_index(self) -> InvertedIndex:
        return InvertedIndex(self.ids, len(self.vocabulary))

    def find_phrase(self, phrase: IntArray) -> IntArray:
        """Return every position at which the ids in `phrase` start."""
        return self._inverted_index.find_sequence(phrase)

    def find_inner_spaces(self) -> BoolArray:
        """Return which tokens are followed by white space inside their sentence."""
        has_space: BoolArray = self.gaps != NO_GAP
        has_space[self.sentence_bounds[1:] - 1] = False
        return has_space

    def count_characters(self) -> int:
        """Return the length of the text, with one character for each space and sentence end."""
        letter_count = pc.utf8_length(self.forms).to_numpy().take(self.form_ids).sum(dtype=int)
        return int(letter_count + self.find_inner_spaces().sum() + self.sentence_count)

    def remove_punctuation(self) -> Tokens:
        """Return the words, and the tokens by which a subword unit separates them."""
        separator = self.tokenizer.word_end or " "
        is_kept = self.is_word | match_pattern(self.vocabulary, f"^{separator}$")
        return self._filter(is_kept[self.ids])

    def select_sentences(self, is_selected: BoolArray) -> Tokens:
        """Return the sentences for which `is_selected` is set."""
        return self._filter(np.repeat(is_selected, np.diff(self.sentence_bounds)))

    def select_documents(self, rows: Sequence[int] | IntArray) -> Tokens:
        """Return the tokens of the documents at the indices `rows`."""
        is_selected = np.zeros(len(self.corpus), bool)
        is_selected[list(rows)] = True
        return self._filter(np.repeat(is_selected, np.diff(self.document_bounds)))

    def permute_sentences(self, seed: int | None) -> IntArray:
        """Return the rank of each sentence in a seeded random permutation."""
        return np.random.default_rng(seed).permutation(self.sentence_count)

    @validate_arguments
    def split(
        self, held_out: float = 0.2, seed: int | None = 0, documents: Sequence[int] | None = None
    ) -> tuple[Tokens, Tokens]:
        """Split the text into training and held-out sentences.

        Args:
            held_out: The fraction of the sentences to hold out.
            seed: The seed of the random selection. None differs at each call.
            documents: Indices of whole documents to hold out instead.

        Returns:
            The training tokens and the held-out tokens.
        """
        if documents is not None:
            check_indices("documents", documents, len(self.corpus))
            is_held_out = np.isin(self.find_documents(self.sentence_bounds[:-1]), documents)
            if is_held_out.all() or not is_held_out.any():
                raise InputError("Hold out at least one document, and leave one to train on.")
        elif not 0 < held_out < 1:
            raise InputError(f"held_out must be between 0 and 1, got {held_out}.")
        elif self.sentence_count < 2:
            raise InputError(
                "Holding text out takes at least two sentences: one to train on and one to test. "
                "Add more text."
            )
        else:
            count = np.clip(round(held_out * self.sentence_count), 1, self.sentence_count - 1)
            is_held_out = self.permute_sentences(seed) < count
        return self.select_sentences(~is_held_out), self.select_sentences(is_held_out)

    def _filter(self, is_kept: BoolArray) -> Tokens:
        lengths = sum_segments(is_kept, self.sentence_bounds)
        first_sentences = np.searchsorted(self.sentence_bounds, self.document_bounds)
        return replace(
            self,
            ids=self.ids[is_kept],
            form_ids=self.form_ids[is_kept],
            gaps=self.gaps[is_kept],
            document_bounds=compute_offsets(lengths)[first_sentences],
            find_sentence_bounds=partial(compute_offsets, lengths[lengths > 0]),
        )
