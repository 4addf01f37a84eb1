"""Ranking documents for a query by BM25."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import FloatArray, divide_or_default
from ..errors import InputError
from ..validation import validate_arguments
from .matrix import TermMatrix

type Query = TermMatrix | Collection[str]


@dataclass(frozen=True, eq=False)
class QueryStatistics:
    """What BM25 needs of a collection for the terms of one query."""

    counts: TermMatrix  # documents × the query's terms
    query_counts: FloatArray
    lengths: FloatArray

    @classmethod
    def from_query(cls, counts: TermMatrix, query: Query) -> QueryStatistics:
        if not isinstance(query, TermMatrix):
            query = counts.count_words(query)
        if not query.terms.equals(counts.terms):
            raise InputError(f"query must have the terms of counts, got {query}.")
        totals = query.counts.sum(axis=0)
        return cls(counts.select_terms(totals > 0), totals[totals > 0], counts.counts.sum(axis=1))

    @property
    def idf(self) -> FloatArray:
        df = self.counts.df
        return np.asarray(np.log1p((self.counts.document_count - df + 0.5) / (df + 0.5)))

    def compute_contributions(self, k1: float, b: float) -> TermMatrix:
        """Return documents × terms, whose rows add up to the scores."""
        if not (k1 >= 0 and 0 <= b <= 1):
            raise InputError(f"k1 must be 0 or more and b from 0 to 1, got {k1} and {b}.")
        values = self.counts.counts.astype(float)
        saturations = k1 * (1 - b + b * divide_or_default(self.lengths, self.lengths.mean()))
        values.data /= values.data + np.repeat(saturations, np.diff(values.indptr))
        values.data *= (self.query_counts * self.idf).take(values.indices)
        return TermMatrix.from_counts(values, self.counts.names, self.counts.terms)


@validate_arguments
def score_bm25(counts: TermMatrix, query: Query, k1: float = 1.5, b: float = 0.75) -> pd.Series:
    """Return Σ idf × tf / (tf + k₁ (1 − b + b × length / mean length)) over the query's terms.

    This is Lucene's form, with idf = ln(1 + (N − df + 0.5) / (df + 0.5)).

    Args:
        counts: The result of `count_terms`.
        query: Terms, or the result of `Terms.count_query`. A repeated term counts each time.
        k1: How slowly the weight of a term saturates with its count tf.
        b: How much a document's length counts against it, from 0 to 1.

    Returns:
        The score of each document, in the order of `counts`.
    """
    contributions = QueryStatistics.from_query(counts, query).compute_contributions(k1, b)
    names = pd.Index(counts.names, name="document")
    return pd.Series(contributions.counts.sum(axis=1), names, name="BM25")
