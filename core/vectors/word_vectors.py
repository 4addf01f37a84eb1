"""Dense word vectors, from a truncated SVD of the PPMI matrix."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import FloatArray, divide_or_default, find_top_indices
from ..display import render_excerpt
from ..errors import InputError, check_cell_limit
from ..parallel import ProgressCallback
from ..text.tokenizers import list_spellings
from ..text.tokens import Tokens
from ..validation import PositiveInt, validate_arguments
from .cooccurrence import compute_ppmi, count_cooccurrences
from .matrix import TermMatrix
from .svd import compute_truncated_svd

CONTEXT_EXPONENT = 0.75
MAX_DIMENSIONS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    """A row of `values` for each of `words`."""

    words: pd.Index
    values: FloatArray

    def __repr__(self) -> str:
        return f"<{len(self.words):,} word vectors of {self.values.shape[1]} dimensions>"

    def _repr_html_(self) -> str:
        return render_excerpt(self, self.to_frame())

    @cached_property
    def unit_vectors(self) -> FloatArray:
        return divide_or_default(self.values, np.linalg.norm(self.values, axis=1, keepdims=True))

    @validate_arguments
    def to_frame(self, words: Collection[str] | None = None) -> pd.DataFrame:
        """Return words × dimensions, which are numbered from 1. None is every word."""
        rows = slice(None) if words is None else self._find_rows(words)
        columns = pd.RangeIndex(1, self.values.shape[1] + 1, name="dimension")
        return pd.DataFrame(self.values[rows], self.words[rows], columns)

    def to_word2vec(self) -> str:
        """Return the vectors in word2vec's text format. A space inside a word is written as "_"."""
        lines = (
            " ".join(["_".join(word.split()), *(f"{value:.6g}" for value in vector)])
            for word, vector in zip(self.words, self.values.tolist(), strict=True)
        )
        return "\n".join(["{} {}".format(*self.values.shape), *lines, ""])

    @validate_arguments
    def find_neighbours(self, word: str, k: PositiveInt = 10) -> pd.Series:
        """Return the cosines of the `k` other words that are closest to `word`, closest first."""
        rows = self._find_rows([word])
        return self._rank_words(self.unit_vectors[rows[0]], rows, k)

    @validate_arguments
    def solve_analogy(self, a: str, b: str, c: str, k: PositiveInt = 5) -> pd.Series:
        """Answer "`a` is to `b` as `c` is to what?" by the cosine with b − a + c, of unit vectors.

        The three given words are not candidates.
        """
        rows = self._find_rows([a, b, c])
        return self._rank_words(np.array([-1, 1, 1]) @ self.unit_vectors[rows], rows, k)

    @validate_arguments
    def map_words(self, words: Collection[str]) -> pd.DataFrame:
        """Return "x" and "y": the unit vectors of `words` on their two principal components."""
        rows = self._find_rows(words)
        if len(rows) < 2:
            raise InputError(f"words must hold at least two words, got {len(rows)}.")
        vectors = self.unit_vectors[rows]
        left, singular_values, _ = np.linalg.svd(vectors - vectors.mean(axis=0), False)
        points = pd.DataFrame(left * singular_values, self.words[rows])
        return points.reindex(columns=[0, 1], fill_value=0.0).set_axis(["x", "y"], axis=1)

    def _find_rows(self, words: Collection[str]) -> list[int]:
        return list(self.words.get_indexer(pd.Index([find_word(self.words, w) for w in words])))

    def _rank_words(self, target: FloatArray, excluded_rows: list[int], k: int) -> pd.Series:
        if not target.any():
            raise InputError("That vector is all zeros, so it has no neighbour. Add more text.")
        cosines = np.clip(self.unit_vectors @ (target / np.linalg.norm(target)), -1, 1)
        candidates = np.setdiff1d(np.flatnonzero(self.values.any(axis=1)), excluded_rows)
        rows = candidates[find_top_indices(cosines[candidates], k)]
        return pd.Series(cosines[rows], self.words[rows], name="cosine")


def find_word(words: Collection[str], word: str) -> str:
    """Return a typed `word` as `words` spells it."""
    for spelling in list_spellings(word):
        if spelling in words:
            return spelling
    raise InputError(f"“{word}” has no vector: it is not one word of this text, or is too rare.")


@validate_arguments
def reduce_dimensions(
    matrix: TermMatrix,
    dimension_count: PositiveInt = 100,
    seed: int = 0,
    progress: ProgressCallback | None = None,
) -> WordVectors:
    """Return U √S from the randomised truncated SVD `matrix` ≈ U S Vᵀ.

    Args:
        matrix: Words × contexts, such as the result of `compute_ppmi`.
        dimension_count: The length of each vector. A smaller matrix gives fewer.
        seed: The seed of the random projection.
        progress: Receives the completed fraction.
    """
    if dimension_count > MAX_DIMENSIONS:
        raise InputError(
            f"dimension_count must be at most {MAX_DIMENSIONS}, got {dimension_count}."
        )
    if not matrix.values.nnz:
        raise InputError("No word is near another more often than chance predicts. Add more text.")
    count = min(dimension_count, *matrix.values.shape)
    check_cell_limit(len(matrix.names), count, "Raise the minimum count, or take fewer dimensions.")
    left, singular_values = compute_truncated_svd(matrix.values, count, seed, progress)
    is_nonzero = (matrix.norms[:, None] > 0) & (np.abs(left) > 1e-12)  # the rest is rounding error
    values = np.where(is_nonzero, left * np.sqrt(singular_values), 0)
    return WordVectors(pd.Index(matrix.names, name="word"), values.astype(float))


@validate_arguments
def train_word_vectors(
    tokens: Tokens,
    dimension_count: PositiveInt = 100,
    window_size: PositiveInt = 5,
    min_count: PositiveInt = 5,
    seed: int = 0,
    progress: ProgressCallback | None = None,
) -> WordVectors:
    """Apply `count_cooccurrences`, `compute_ppmi` with the exponent 0.75, and `reduce_dimensions`.

    Those three describe the parameters.

    Returns:
        The vectors, with `find_neighbours`, `solve_analogy`, `to_frame` and `to_word2vec`.
    """
    counts = count_cooccurrences(tokens, window_size, min_count, progress)
    return reduce_dimensions(
        compute_ppmi(counts, CONTEXT_EXPONENT), dimension_count, seed, progress
    )
