"""The cost of spelling out a token that a model has read as <unk>."""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from ..text.tokens import Tokens
from .dictionary import UNKNOWN, Dictionary

CODE_POINT_COUNT = sys.maxunicode + 1


def compute_bits_per_character[Bits: (float, pd.Series)](
    model_bits: Bits, text: Tokens, dictionary: Dictionary
) -> Bits:
    """Return (`model_bits` + the bits that spell each unknown token) / the characters of `text`."""
    return (model_bits + compute_spelling_bits(text, dictionary)) / text.count_characters()


def compute_spelling_bits(text: Tokens, dictionary: Dictionary) -> float:
    """Return −Σ log₂ P(c) over the characters and the end of each unknown token of `text`.

    P(c) = (count + 1 / U) / (total + 1), counted in `dictionary`, with U possible code points.
    """
    known_words = dictionary.words.to_pylist()
    unknown_words = text.decode_ids(text.ids[dictionary.encode_tokens(text) == UNKNOWN])
    known, unknown = (
        Counter("".join(f"{word}\n" for word in words)) for words in (known_words, unknown_words)
    )
    counts = np.array([known[character] for character in unknown])
    probabilities = (counts + 1 / CODE_POINT_COUNT) / (known.total() + 1)
    return float(-np.log2(probabilities) @ list(unknown.values()))
