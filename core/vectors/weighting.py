"""Term weighting: tf × idf, followed by a row norm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..arrays import FloatArray, IntArray, divide_or_default, sum_segments
from ..errors import check_choice


class WeightingScheme(NamedTuple):
    template: str  # the formula, for `str.format` with names or with numbers
    compute: Callable[..., FloatArray]


# Each takes a logarithm, the non-zero counts, and functions for their row maxima and row sums.
TF_SCHEMES = {
    "count": WeightingScheme("{count}", lambda log, count, top, length: count),
    "binary": WeightingScheme("min({count}, 1)", lambda log, count, top, length: np.sign(count)),
    "log1p": WeightingScheme("{log}(1 + {count})", lambda log, count, top, length: log(1 + count)),
    "1+log": WeightingScheme(
        "(1 + {log}({count}))", lambda log, count, top, length: 1 + log(count)
    ),
    "max": WeightingScheme("({count} / {top})", lambda log, count, top, length: count / top()),
    "length": WeightingScheme(
        "({count} / {length})", lambda log, count, top, length: count / length()
    ),
}
IDF_SCHEMES = {
    "log": WeightingScheme("{log}({N} / {df})", lambda log, n, df: log(n / df)),
    "smooth": WeightingScheme(
        "(1 + {log}((1 + {N}) / (1 + {df})))", lambda log, n, df: 1 + log((1 + n) / (1 + df))
    ),
    "1+log": WeightingScheme("(1 + {log}({N} / {df}))", lambda log, n, df: 1 + log(n / df)),
    "none": WeightingScheme("1", lambda log, n, df: np.ones_like(df)),
}
LOGARITHMS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "e": ("ln", np.log),
    "10": ("log₁₀", np.log10),
    "2": ("log₂", np.log2),
}
NORMS = ("none", "l1", "l2")


@dataclass(frozen=True)
class Weighting:
    """The default leaves counts unchanged."""

    tf: str = "count"
    idf: str = "none"
    base: str = "e"
    norm: str = "none"

    def __post_init__(self) -> None:
        check_choice("tf", self.tf, TF_SCHEMES)
        check_choice("idf", self.idf, IDF_SCHEMES)
        check_choice("base", self.base, LOGARITHMS)
        check_choice("norm", self.norm, NORMS)

    @property
    def formula(self) -> str:
        """
        >>> Weighting("log1p", "log", "10").formula
        'log₁₀(1 + count) × log₁₀(N / df)'
        """
        text = self.format_tf(count="count", top="largest count", length="document length")
        if self.idf != "none":
            text += " × " + self.format_idf(N="N", df="df")
        return text if self.norm == "none" else f"{text} / {self.norm.upper()} length of the row"

    def format_tf(self, **operands: str) -> str:
        return TF_SCHEMES[self.tf].template.format(log=LOGARITHMS[self.base][0], **operands)

    def format_idf(self, **operands: str) -> str:
        return IDF_SCHEMES[self.idf].template.format(log=LOGARITHMS[self.base][0], **operands)

    def compute_idf(self, df: IntArray, document_count: int) -> FloatArray:
        """Return the idf of each term. It is 0 for a term that is in no document."""
        log = LOGARITHMS[self.base][1]
        idf = IDF_SCHEMES[self.idf].compute(log, document_count, np.maximum(df, 1.0))
        return np.where(df > 0, idf, 0.0)

    def compute_tf(self, counts: csr_array) -> FloatArray:
        """Return the tf of each stored count. The tf of a count of 0 is always 0."""
        row_sizes = np.diff(counts.indptr)
        return TF_SCHEMES[self.tf].compute(
            LOGARITHMS[self.base][1],
            counts.data,
            lambda: np.repeat(counts.max(axis=1).toarray(), row_sizes),
            lambda: np.repeat(counts.sum(axis=1), row_sizes),
        )

    def weight_counts(self, counts: csr_array, df: IntArray, document_count: int) -> csr_array:
        weights = self.compute_tf(counts) * self.compute_idf(df, document_count).take(
            counts.indices
        )
        return normalize_rows(_replace_data(counts, weights), self.norm)


def compute_row_norms(matrix: csr_array, norm: str = "l2") -> FloatArray:
    """Return the "l1" or "l2" norm of each row."""
    if norm == "l1":
        return sum_segments(np.abs(matrix.data), matrix.indptr)
    return np.asarray(np.sqrt(sum_segments(matrix.data**2, matrix.indptr)))


def normalize_rows(matrix: csr_array, norm: str = "l2") -> csr_array:
    """Divide each row by its norm. A row of zeros is unchanged."""
    if norm == "none":
        return matrix
    scale = divide_or_default(1, compute_row_norms(matrix, norm))
    return _replace_data(matrix, matrix.data * np.repeat(scale, np.diff(matrix.indptr)))


def _replace_data(matrix: csr_array, data: FloatArray) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
