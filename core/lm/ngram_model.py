"""The n-gram language model."""

from collections.abc import Sequence
from itertools import chain
from typing import Unpack

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray, find_top_indices
from ..display import MAX_ROWS, render_excerpt
from ..errors import InputError
from ..text.tokenization import tokenize_text
from ..text.tokenizers import normalize_text
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .arpa import format_arpa
from .base import LanguageModel
from .dictionary import MARKERS, START, UNKNOWN
from .encoding import EncodedText, EncodingKeywords
from .generation import sample_text
from .ngram_counts import NgramCounts, check_order, count_ngrams
from .ngram_table import NgramIndices
from .smoother import NgramStatistics, Smoother
from .smoothers import AddAlpha, MaximumLikelihood
from .tabulated_counts import TabulatedNgramCounts

type Context = str | Sequence[str]


class NgramModel(LanguageModel):
    """P(word | the n − 1 words before it), estimated from counts.

    Args:
        train: The training tokens, or counts from `count_ngrams` or `read_ngram_counts`.
        n: The order of the model.
        smoothing: A smoother such as `KneserNey()`. None is `AddAlpha()`.
        options: The fields of `EncodingOptions`, if `train` is tokens.

    >>> from wordlab.core import AddAlpha, Corpus, tokenize
    >>> model = NgramModel(tokenize(Corpus.from_texts(["a a b"])), n=2, smoothing=AddAlpha(1))
    >>> round(model.probability("a", after="<s>"), 9)
    0.4
    """

    @validate_arguments
    def __init__(
        self,
        train: Tokens | NgramCounts,
        n: int = 3,
        smoothing: Smoother | None = None,
        **options: Unpack[EncodingKeywords],
    ) -> None:
        if options and isinstance(train, NgramCounts):
            raise InputError(
                f"train is already counted. Pass {', '.join(options)} to count_ngrams."
            )
        counts = train if isinstance(train, NgramCounts) else count_ngrams(train, **options)
        smoothing = smoothing or AddAlpha()
        if isinstance(counts, TabulatedNgramCounts):
            counts.check_model(n, smoothing)
        check_order(n)
        self.counts, self.n, self.smoothing = counts, n, smoothing.fit_counts(counts, n)
        self.dictionary, self.options = counts.dictionary, counts.options
        self.tokenizer = counts.tokenizer

    def __repr__(self) -> str:
        return f"<{self.n}-gram model, {self.smoothing}, D = {self.dictionary.size:,}>"

    def _repr_html_(self) -> str:
        counts = self.counts.get_table(self.n).counts
        rows = find_top_indices(counts, min(MAX_ROWS, int(np.count_nonzero(counts))))
        ngrams = self.counts.decode_ngrams(rows, self.n)
        probabilities = self.compute_probabilities(self.counts.locate_suffixes(rows, self.n))
        return render_excerpt(
            self, pd.DataFrame({"count": counts[rows], "P": probabilities}, ngrams)
        )

    def list_notes(self) -> list[str]:
        """Return remarks for the user on how the model was estimated."""
        notes = self.smoothing.list_notes(self.counts, self.n)
        if self.smoothing.changes_probabilities and self.dictionary.size < len(
            self.dictionary.outcomes
        ):
            notes.append(
                "D leaves out a marker that the model predicts, so probabilities add up to more "
                "than 1."
            )
        return notes

    @validate_arguments
    def probability(self, word: str, after: Context = "") -> float:
        """Return P(`word` | `after`).

        Args:
            word: One token. "</s>" is the end marker, and a word outside the dictionary is <unk>.
            after: The context, of which the last n − 1 tokens count. A shorter context starts a
                sentence.
        """
        context, ids = self.encode_context(after), self.encode_word(word)
        if ids[0] not in self.dictionary.outcomes and ids[0] != UNKNOWN:
            return 0.0
        return float(self.compute_probabilities(self.counts.locate_words(context, ids))[0])

    @validate_arguments
    def generate(
        self,
        seed: int = 0,
        opening: str = "",
        temperature: float = 1.0,
        at_least: int = 0,
        at_most: int = 100,
        top_k: PositiveInt | None = None,
        top_p: float = 1.0,
    ) -> str:
        """Return text that is sampled token by token. `sample_text` describes the parameters."""
        if self.counts.train is None:
            raise InputError("Generation needs a model of a text, not of a table of counts.")
        return sample_text(self, seed, opening, temperature, at_least, at_most, top_k, top_p).text

    def to_arpa(self) -> str:
        """Return the model in the ARPA format, which KenLM and SRILM read."""
        return format_arpa(self.counts, self.n, self.smoothing)

    def collect_statistics(self, indices: Sequence[NgramIndices]) -> list[NgramStatistics]:
        return self.smoothing.collect_statistics(self.counts, self.n, indices)

    def compute_probabilities(self, indices: Sequence[NgramIndices]) -> FloatArray:
        return self.smoothing.compute_probabilities(self.counts, self.n, indices)

    def compute_log_probabilities(
        self, text: EncodedText, indices: Sequence[NgramIndices] | None = None
    ) -> FloatArray:
        """`indices` is the result of `counts.locate_text`, where several models share it."""
        probabilities = self.compute_probabilities(indices or self.counts.locate_text(text, self.n))
        with np.errstate(divide="ignore"):
            return np.where(text.find_scored_positions(self.n), np.log(probabilities), 0)

    def compute_next_distribution(self, context: Sequence[int]) -> tuple[IntArray, FloatArray]:
        """A context of fewer than n − 1 ids gets relative frequencies."""
        counts, n = self.counts, len(context) + 1
        smoother = self.smoothing if n == self.n else MaximumLikelihood()
        if not smoother.changes_probabilities and n > counts.max_sampled_order:
            words, frequencies = counts.count_next_words(context)
            return words, frequencies / max(int(frequencies.sum()), 1)
        rows = counts.get_table(n).find_continuations(counts.locate_context(context)[-1])
        probabilities = smoother.compute_probabilities(counts, n, counts.locate_suffixes(rows, n))
        if probabilities.sum() >= 1 - 1e-9:
            return counts.get_table(n).get_words(rows), probabilities
        words = self.dictionary.outcomes  # smoothing has given mass to unseen words
        return words, smoother.compute_probabilities(counts, n, counts.locate_words(context, words))

    def encode_word(self, word: str) -> IntArray:
        """Return the id of one token, as an array. Several tokens raise `InputError`."""
        ids = self.encode_words(word if word.strip() else [word])
        if len(ids) != 1:
            raise InputError(
                f"word must be one token, got “{word}”. Put earlier words in the context."
            )
        return ids

    def encode_words(self, words: Context) -> IntArray:
        """Return the ids of a list of tokens, or of tokens separated by spaces."""
        if isinstance(words, str):
            text = normalize_text(words).replace("…", "...")
            is_table = self.counts.train is None
            words = (
                [text.strip()] if is_table else list(chain(*map(self._split_chunk, text.split())))
            )
        return self.dictionary.encode_words(
            [word if word in MARKERS else self.tokenizer.fold_case(word) for word in words]
        )

    def normalize_context(self, after: Context) -> str:
        """Return the context `after` as the model reads it."""
        return " ".join(self.dictionary.decode_ids(self.encode_context(after)))

    def _split_chunk(self, chunk: str) -> list[str]:
        """Tokenise `chunk`, such as "lord,", unless it is a token already."""
        word_id = self.encode_words([chunk])[0]
        if word_id != UNKNOWN or chunk in MARKERS:
            return [chunk]
        return self.options.filter_tokens(tokenize_text(chunk, self.tokenizer)).document(0)

    def encode_context(self, after: Context) -> list[int]:
        """Return the last n − 1 ids of `after`, padded with <s>."""
        ids = self.encode_words(after).tolist() if after else []
        if START in ids:
            ids = ids[len(ids) - ids[::-1].index(START) :]
        if len(ids) < self.n - 1 and not self.options.markers:
            raise InputError(
                f"Without markers, n = {self.n} needs a context of length {self.n - 1}, "
                f"got {len(ids)}."
            )
        padded: list[int] = [START] * self.n + ids
        return padded[len(padded) - self.n + 1 :]
