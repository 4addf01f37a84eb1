"""The `LanguageModel` interface, and the evaluation that follows from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray, sum_segments
from ..text.tokenization import tokenize_text
from ..text.tokenizers import Tokenizer
from ..text.tokens import Tokens
from ..validation import validate_arguments
from .dictionary import Dictionary
from .encoding import EncodedText, EncodingOptions
from .spelling import compute_bits_per_character


class LanguageModel(ABC):
    """A distribution over the next token, given up to n − 1 previous tokens."""

    n: int
    dictionary: Dictionary
    options: EncodingOptions
    tokenizer: Tokenizer

    @abstractmethod
    def compute_log_probabilities(self, text: EncodedText) -> FloatArray:
        """Return ln P for each position of `text`, and 0 where nothing is predicted."""

    @abstractmethod
    def compute_next_distribution(self, context: Sequence[int]) -> tuple[IntArray, FloatArray]:
        """Return the ids that can follow `context`, and their probabilities."""

    @property
    def dictionary_size(self) -> int:
        """D, the number of outcomes."""
        return self.dictionary.size

    def encode_text(self, text: Tokens | str) -> EncodedText:
        """Return `text` as this model's ids, with markers."""
        tokens = tokenize_text(text, self.tokenizer) if isinstance(text, str) else text
        return self.options.encode_text(tokens, self.dictionary)

    @validate_arguments
    def perplexity(self, text: Tokens | str) -> float:
        """Return exp(−(1 / N) Σ ln P(word | context)) over the N scored tokens of `text`.

        The result is ∞ if any probability is 0.
        """
        encoded = self.encode_text(text)
        length = encoded.compute_total_length(self.n)
        return float(compute_perplexity(self._sum_log_probabilities(encoded), length))

    @validate_arguments
    def compute_bits_per_character(self, held_out: Tokens | str) -> float:
        """Return (−Σ log₂ P + the bits that spell each <unk>) / the characters of `held_out`.

        Unlike perplexity, this compares models of different units. A space and a sentence end are
        one character each. An unknown token is spelled by the dictionary's letter frequencies.
        """
        encoded = self.encode_text(held_out)
        bits = float(-self._sum_log_probabilities(encoded) / np.log(2))
        return compute_bits_per_character(bits, encoded.tokens, self.dictionary)

    def _sum_log_probabilities(self, text: EncodedText) -> float:
        return sum(float(self.compute_log_probabilities(b).sum()) for b in text.iterate_batches())

    @validate_arguments
    def sentence_scores(self, text: Tokens | str) -> pd.DataFrame:
        """Return the natural "log probability", "N" and "perplexity" of each sentence of `text`."""
        encoded = self.encode_text(text)
        lengths = encoded.compute_lengths(self.n)
        sums = sum_segments(self.compute_log_probabilities(encoded), encoded.bounds)
        perplexities = compute_perplexity(sums, lengths)
        return pd.DataFrame({"log probability": sums, "N": lengths, "perplexity": perplexities})


def compute_perplexity(log_probability: FloatArray | float, length: IntArray | int) -> FloatArray:
    """Return exp(−`log_probability` / `length`)."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.exp(-np.divide(log_probability, length)))
