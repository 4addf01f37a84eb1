"""The mapping between words and the ids of a language model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import IntArray
from ..errors import InputError
from ..text.tokenizers import UNKNOWN_TOKEN, Tokenizer
from ..text.tokens import Tokens

# The markers have their own ids, so a "<s>" in the middle of a line is an ordinary word.
MARKERS = ("<s>", "</s>", UNKNOWN_TOKEN)
START, END, UNKNOWN = range(3)
VISIBLE_SPACE = "␣"


@dataclass(frozen=True, eq=False)
class Dictionary:
    words: pa.Array  # the word with id i is words[i - len(MARKERS)]
    outcomes: IntArray  # the ids that a model can predict
    size: int  # D, which may include words that the text does not contain
    # The vocabulary that `words` was selected from, and the id of each of its entries.
    source_vocabulary: pa.Array | None = None
    source_ids: IntArray | None = None
    tokenizer: Tokenizer | None = None

    @classmethod
    def from_tokens(cls, tokens: Tokens, min_count: int, markers: Sequence[int]) -> Dictionary:
        """Build a dictionary of `markers` and the words that occur at least `min_count` times."""
        kept_ids = np.flatnonzero((tokens.frequencies >= max(min_count, 1)) & ~tokens.is_unknown)
        word_ids = len(MARKERS) + np.arange(len(kept_ids))
        ids = np.full(len(tokens.vocabulary), UNKNOWN, np.int32)
        ids[kept_ids] = word_ids
        outcomes = np.concatenate([markers, word_ids])
        words = tokens.vocabulary.take(kept_ids)
        return cls(words, outcomes, len(outcomes), tokens.vocabulary, ids, tokens.tokenizer)

    def check_tokenizer(self, other: Tokenizer) -> None:
        """Raise `InputError` if `other` spells tokens differently from this dictionary."""
        own = self.tokenizer or other
        if own.spelling != other.spelling:
            raise InputError(
                f"The text must have the unit and lowercase of the dictionary, {own}, got {other}."
            )

    @property
    def id_count(self) -> int:
        return len(MARKERS) + len(self.words)

    def encode_tokens(self, tokens: Tokens) -> IntArray:
        """Return the id of each token, or `UNKNOWN`."""
        if tokens.vocabulary is self.source_vocabulary and self.source_ids is not None:
            return self.source_ids.take(tokens.ids)
        return self._look_up_words(tokens.vocabulary).take(tokens.ids)

    def encode_words(self, words: Sequence[str]) -> IntArray:
        """Return the id of each typed word. "<s>" and "</s>" denote the markers."""
        spellings = [" " if word == VISIBLE_SPACE else word for word in words]
        ids = self._look_up_words(pa.array(spellings, self.words.type))
        marker_ids = np.array(
            [MARKERS.index(word) if word in MARKERS else -1 for word in words], int
        )
        return np.where(marker_ids >= 0, marker_ids, ids).astype(np.int64)

    def decode_ids(self, ids: IntArray | Sequence[int]) -> list[str]:
        """Return the word for each id, with a space written as ␣."""
        indices = np.asarray(ids, np.int64) - len(MARKERS)
        words = self.words.take(pa.array(indices, mask=indices < 0))
        return [
            MARKERS[word_id] if word is None else VISIBLE_SPACE if word == " " else word
            for word_id, word in zip(ids, words.to_pylist(), strict=True)
        ]

    def _look_up_words(self, words: pa.Array) -> IntArray:
        # Hashing the few query words is faster than hashing the dictionary.
        queries = words.dictionary_encode()
        indices = pc.index_in(self.words, queries.dictionary).fill_null(-1).to_numpy()
        ids = np.full(len(queries.dictionary), UNKNOWN, np.int32)
        ids[indices[indices >= 0]] = len(MARKERS) + np.flatnonzero(indices >= 0)
        return np.asarray(ids[queries.indices.to_numpy()])
