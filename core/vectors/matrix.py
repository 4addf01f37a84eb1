"""The document-term matrix."""

import io
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import BoolArray, FloatArray, IntArray, find_top_indices, sum_groups
from ..display import MAX_COLUMNS, MAX_ROWS, render_excerpt
from ..errors import InputError, check_cell_limit, check_choice
from ..text.corpus import match_labels
from ..text.periods import Scale, build_scale
from ..text.stop_lists import normalize_stop_word
from ..text.tokenization import tokenize_text
from ..text.tokenizers import Tokenizer, WordTokenizer, lowercase_text
from ..validation import PositiveInt, SignedInt, check_indices, validate_arguments
from .similarity import (
    MEASURES,
    SET_MEASURES,
    compare_all_rows,
    compare_row,
    find_nearest_rows,
    find_related,
    orient_scores,
)
from .weighting import Weighting, compute_row_norms

type Indices = Iterable[SignedInt]


@dataclass(frozen=True, eq=False, repr=False)
class TermMatrix:
    """A sparse matrix of documents × terms.

    Attributes:
        counts: The raw counts.
        names: The name of each row.
        terms: The term of each column.
        df: The document frequency of each term in the whole collection.
        document_count: N, the size of the whole collection. Selecting rows changes neither.
        metadata: A DataFrame with one row for each document.
        weighting: The weighting that turns `counts` into `values`.
        tokenizer: The tokenizer for the words of a query.
    """

    counts: csr_array
    names: tuple[str, ...]
    terms: pd.Index
    df: IntArray
    document_count: int
    metadata: pd.DataFrame
    weighting: Weighting = field(default_factory=Weighting)
    tokenizer: Tokenizer = field(default_factory=WordTokenizer)

    @classmethod
    def from_counts(
        cls, counts: csr_array, names: Iterable[str], terms: Iterable[str]
    ) -> TermMatrix:
        """Build a whole collection that has no metadata."""
        row_count, column_count = counts.shape
        df = np.bincount(counts.indices, minlength=column_count)
        labels = pd.Index(list(terms), dtype=str, name="term")
        metadata = pd.DataFrame(index=range(row_count))
        return cls(counts, tuple(names), labels, df, row_count, metadata)

    def __repr__(self) -> str:
        return f"<{len(self.names):,} documents × {len(self.terms):,} terms>"

    def _repr_html_(self) -> str:
        columns = np.sort(find_top_indices(self.totals, MAX_COLUMNS))
        return render_excerpt(self, self.to_frame(range(len(self.names))[:MAX_ROWS], columns))

    @validate_arguments
    def weighted(
        self,
        tf: str = "count",
        idf: str | None = "log",
        base: str | float = "e",
        norm: str | None = None,
    ) -> TermMatrix:
        """Return the matrix with the values tf × idf, each row divided by its norm.

        Args:
            tf: "count", "binary", "log1p" for log(1 + count), "1+log", or the count over the
                document's "max" count or its "length".
            idf: "log" for log(N / df), "smooth" for 1 + log((1 + N) / (1 + df)), "1+log" for
                1 + log(N / df), or None.
            base: The base of the logarithms: "e", 10 or 2.
            norm: None, "l1" or "l2".
        """
        base = "e" if base == math.e else str(base)
        return replace(self, weighting=Weighting(tf, idf or "none", base, (norm or "none").lower()))

    @cached_property
    def values(self) -> csr_array:
        """The weighted counts, as a SciPy sparse array."""
        return self.weighting.weight_counts(self.counts, self.df, self.document_count)

    @cached_property
    def idf(self) -> FloatArray:
        return self.weighting.compute_idf(self.df, self.document_count)

    @cached_property
    def totals(self) -> FloatArray:
        """The sum of each term's values over the documents."""
        return sum_groups(self.values.indices, self.values.data, len(self.terms))

    @cached_property
    def norms(self) -> FloatArray:
        """The L2 norm of each document."""
        return compute_row_norms(self.values)

    @property
    def sparsity(self) -> float:
        """The fraction of the counts that are 0."""
        return float(1 - self.counts.nnz / (len(self.names) * len(self.terms)))

    def find_row(self, document: int | str) -> int:
        """Return the index of a document that is given by its index or its name."""
        if isinstance(document, str) and document in self.names:
            return self.names.index(document)
        if not isinstance(document, str) and 0 <= document < len(self.names):
            return int(document)
        raise InputError(
            f"document must be a name or an index below {len(self.names):,}, got {document!r}."
        )

    @validate_arguments
    def find_column(self, term: str) -> int:
        """Return the index of `term`."""
        matches = np.flatnonzero(self.terms == term)
        if not len(matches):
            raise InputError(f"“{term}” is not one of the terms.")
        return int(matches[0])

    def match_terms(self, words: Collection[str]) -> BoolArray:
        """Return which terms are among `words`, in any letter case."""
        return self.terms.str.lower().str.rstrip("'").isin(list(map(normalize_stop_word, words)))

    def get_vector(self, document: int | str) -> FloatArray:
        """Return the values of one document as a dense array."""
        return np.asarray(self.values[[self.find_row(document)]].toarray()[0])

    @validate_arguments
    def match_label(self, label: Collection[str], column: str | None = None) -> BoolArray:
        """Return which documents have `label`, or one of several, in `column` or else as name."""
        return match_labels(self.metadata, self.names, column or None, label).to_numpy(bool)

    @cached_property
    def _scales_by_column(self) -> dict[str, Scale]:
        return {}

    def get_scale(self, column: str) -> Scale:
        """Return a metadata `column` as numbers or periods, which are parsed once."""
        if column not in self._scales_by_column:
            self._scales_by_column[column] = build_scale(self.metadata, column)
        return self._scales_by_column[column]

    @validate_arguments
    def match_range(self, first: str, last: str, column: str) -> BoolArray:
        """Return which documents have a number or date from `first` to `last` in `column`.

        Dates are given as in a trend: as ISO days or, if there are over 100, as months or years.
        """
        order = self.get_scale(column).counts.index.tolist()
        check_choice("first", first, order)
        check_choice("last", last, order)
        selected = order[order.index(first) : order.index(last) + 1]
        return self.get_scale(column).labels.isin(selected).to_numpy(bool)

    @validate_arguments
    def select(self, rows: Indices) -> TermMatrix:
        """Return the documents at the indices `rows`, with the idf of the whole collection."""
        check_indices("rows", rows, len(self.names))
        indices = np.asarray(rows, int)
        names = tuple(self.names[row] for row in indices)
        metadata = self.metadata.iloc[indices].reset_index(drop=True)
        return replace(self, counts=self.counts[indices], names=names, metadata=metadata)

    def transpose(self) -> TermMatrix:
        """Return the counts with rows and columns exchanged."""
        return TermMatrix.from_counts(csr_array(self.counts.T), self.terms, self.names)

    @validate_arguments
    def count_words(self, words: Collection[str]) -> TermMatrix:
        """Return one row that counts `words`, with this matrix's terms, weighting and idf.

        A string that is no term is tokenised and matched in any letter case.
        """
        row = np.zeros(len(self.terms))
        for word in words:
            if word in self.terms:
                row[self.terms.get_loc(word)] += 1
                continue
            for token in tokenize_text(word, self.tokenizer).document(0):
                folded = lowercase_text(token, self.tokenizer.language)
                row[np.flatnonzero(self._folded_terms == folded)[:1]] += 1
        return self.build_query(row)

    @cached_property
    def _folded_terms(self) -> pd.Index:
        return self.terms.map(partial(lowercase_text, language=self.tokenizer.language))

    def build_query(self, counts: FloatArray) -> TermMatrix:
        """Return a count for each term as one row, with this matrix's weighting and idf."""
        metadata = pd.DataFrame(index=[0])
        return replace(
            self, counts=csr_array(counts[None]), names=("Your text",), metadata=metadata
        )

    def select_terms(self, is_kept: BoolArray) -> TermMatrix:
        """Return the columns for which `is_kept` is set."""
        columns = np.flatnonzero(is_kept)
        return replace(
            self, counts=self.counts[:, columns], terms=self.terms[columns], df=self.df[columns]
        )

    @validate_arguments
    def to_frame(self, rows: Indices | None = None, columns: Indices | None = None) -> pd.DataFrame:
        """Return the values at the indices `rows` and `columns` as a dense table. None is all."""
        values, names, terms = self.values, self.names, self.terms
        check_indices("rows", rows or (), len(names))
        check_indices("columns", columns or (), len(terms))
        if rows is not None:
            values, names = values[np.asarray(rows, int)], tuple(names[row] for row in rows)
        if columns is not None:
            values, terms = values[:, np.asarray(columns, int)], terms[np.asarray(columns, int)]
        check_cell_limit(len(names), len(terms), "Use the sparse `.values`, or Matrix Market.")
        if self.weighting == Weighting() and not (values.data % 1).any():
            values = values.astype(int)
        return pd.DataFrame(values.toarray(), pd.Index(names, name="document"), terms)

    def to_matrix_market(self) -> bytes:
        """Return the non-zero values in the Matrix Market format."""
        from scipy.io import mmwrite

        values = self.values.copy()
        values.eliminate_zeros()
        buffer, comment = io.BytesIO(), f"documents x terms: {self.weighting.formula}"
        mmwrite(buffer, values, comment=comment, symmetry="general")
        return buffer.getvalue()

    def term_table(self) -> pd.DataFrame:
        """Return each term's "count", "df", "idf" and "total" value."""
        counts = sum_groups(self.counts.indices, self.counts.data, len(self.terms)).astype(int)
        columns = {"count": counts, "df": self.df, "idf": self.idf, "total": self.totals}
        return pd.DataFrame(columns, self.terms)

    @validate_arguments
    def top_terms(
        self, count: PositiveInt = 20, document: int | str | None = None, hide: Collection[str] = ()
    ) -> pd.Series:
        """Return the largest non-zero values, in descending order.

        Args:
            count: The maximum number of terms.
            document: The index or name of one document. None sums over all of them.
            hide: Terms to omit, in any letter case.
        """
        totals = self.totals if document is None else self.get_vector(document)
        totals = np.where(self.match_terms(hide), 0, totals)
        columns = find_top_indices(totals, count)
        columns = columns[totals[columns] > 0]
        return pd.Series(totals[columns], self.terms[columns], name="value")

    def _get_vectors(self, measure: str) -> csr_array:
        return self.counts.sign() if measure in SET_MEASURES else self.values

    def cosine(self) -> pd.DataFrame:
        """Return x · z / (‖x‖ ‖z‖) for every pair of documents, or NaN for a zero vector."""
        return self.compare("cosine")

    @validate_arguments
    def compare(self, measure: str = "cosine") -> pd.DataFrame:
        """Return a `measure` of every pair of documents.

        It is the "cosine", the "dot" product, the "euclidean" distance or, of the sets of terms
        A and B, "jaccard" = |A ∩ B| / |A ∪ B| or "dice" = 2 |A ∩ B| / (|A| + |B|).
        """
        check_choice("measure", measure, MEASURES)
        check_cell_limit(
            len(self.names), len(self.names), "Use `nearest`, which needs less memory."
        )
        names = pd.Index(self.names)
        return pd.DataFrame(
            compare_all_rows(self._get_vectors(measure), measure), names.rename("document"), names
        )

    @validate_arguments
    def nearest(self, k: PositiveInt = 5, measure: str = "cosine") -> pd.DataFrame:
        """Find the `k` closest documents to each document, by a `measure` as in `compare`.

        Returns:
            A DataFrame with the columns document, rank, neighbour and the measure. A cosine or a
            dot product of 0 makes no neighbour, so a document may have fewer than `k`.
        """
        check_choice("measure", measure, MEASURES)
        vectors = self._get_vectors(measure)
        rows = np.flatnonzero((compute_row_norms(vectors) > 0) | (measure == "euclidean"))
        if len(rows) < 2:
            raise InputError("Finding neighbours takes two documents with weights above zero.")
        matches, scores = find_nearest_rows(vectors[rows], k, measure)
        names = pd.Index(self.names)[rows]
        columns = {
            "document": names.repeat(matches.shape[1]),
            "rank": np.tile(np.arange(1, matches.shape[1] + 1), len(rows)),
            "neighbour": names[matches.ravel()],
            MEASURES[measure]: scores.ravel(),
        }
        return pd.DataFrame(columns)[find_related(scores.ravel(), measure)].reset_index(drop=True)

    @validate_arguments
    def nearest_to(
        self, target: int | str | TermMatrix, k: PositiveInt = 5, measure: str = "cosine"
    ) -> pd.Series:
        """Return the scores of the documents that are closest to `target`, closest first.

        Args:
            target: A document's index or name, or the result of `Terms.count_query`.
            k: The maximum number of documents.
            measure: As in `compare`.
        """
        check_choice("measure", measure, MEASURES)
        if isinstance(target, TermMatrix) and not target.terms.equals(self.terms):
            raise InputError(f"target must have this matrix's terms, got {target}.")
        query = target if isinstance(target, TermMatrix) else self.select([self.find_row(target)])
        scores = compare_row(query._get_vectors(measure), self._get_vectors(measure), measure)
        if not isinstance(target, TermMatrix):
            scores[self.find_row(target)] = np.nan
        rows = np.flatnonzero(find_related(scores, measure))
        rows = rows[find_top_indices(orient_scores(scores[rows], measure), k)]
        names = pd.Index([self.names[row] for row in rows], name="document")
        return pd.Series(scores[rows], names, name=MEASURES[measure])
