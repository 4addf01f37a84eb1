"""Multinomial naive Bayes, and the choice of its α."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from ..arrays import FloatArray, IntArray, divide_or_default, sum_segments
from ..display import render_excerpt
from ..errors import InputError, check_cell_limit
from ..validation import validate_arguments
from ..vectors.matrix import TermMatrix

CANDIDATE_ALPHAS = (1.0, 0.3, 0.1, 0.03, 0.01)


@dataclass(frozen=True, eq=False, repr=False)
class NaiveBayes:
    """P(c) = N_c / N, and P(w | c) = (count(w, c) + α) / (count(c) + α |V|).

    Attributes:
        document_counts: N_c, the number of training documents of each class, or a given prior.
        term_counts: Terms × classes. Its rows are the vocabulary V.
        alpha: The count that is added to each cell.
    """

    document_counts: pd.Series
    term_counts: pd.DataFrame
    alpha: float

    def __repr__(self) -> str:
        term_count, class_count = self.term_counts.shape
        return f"<naive Bayes, {class_count} classes, |V| = {term_count:,}, α = {self.alpha:g}>"

    def _repr_html_(self) -> str:
        return render_excerpt(self, self.likelihoods)

    @property
    def priors(self) -> pd.Series:
        """P(c) of each class."""
        return pd.Series(self.document_counts / self.document_counts.sum(), name="prior")

    @cached_property
    def likelihoods(self) -> pd.DataFrame:
        """P(w | c), as terms × classes."""
        smoothed = self.term_counts.to_numpy() + self.alpha
        values = divide_or_default(smoothed, smoothed.sum(axis=0))
        return pd.DataFrame(values, self.term_counts.index, self.term_counts.columns)

    @cached_property
    def log_likelihoods(self) -> FloatArray:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.likelihoods.to_numpy()))

    def align_counts(self, counts: TermMatrix) -> csr_array:
        """Return `counts` over the vocabulary, without any other term."""
        rows = self.term_counts.index.get_indexer(counts.terms)
        known = np.flatnonzero(rows >= 0)
        shape = (len(rows), len(self.term_counts))
        return counts.counts @ csr_array((np.ones(len(known)), (known, rows[known])), shape)

    @validate_arguments
    def compute_log_joint(self, query_counts: TermMatrix) -> pd.DataFrame:
        """Return ln P(c) + Σ ln P(w | c), as documents × classes. Unknown terms are dropped."""
        values = self.align_counts(query_counts) @ self.log_likelihoods + np.log(self.priors.values)
        names = pd.Index(query_counts.names, name="document")
        return pd.DataFrame(values, names, self.term_counts.columns)

    @validate_arguments
    def compute_posteriors(self, query_counts: TermMatrix) -> pd.DataFrame:
        """Return P(c | document), as documents × classes. It is NaN if every product is 0."""
        joint = self.compute_log_joint(query_counts)
        with np.errstate(invalid="ignore"):
            return pd.DataFrame(softmax(joint.to_numpy(), axis=1), joint.index, joint.columns)


@validate_arguments
def train_naive_bayes(
    counts: TermMatrix,
    labels: Collection[str | float | bool],
    alpha: float = 1.0,
    priors: Mapping[str | float | bool, float] | None = None,
) -> NaiveBayes:
    """Estimate the priors and the add-α likelihoods of multinomial naive Bayes.

    Args:
        counts: The training documents. Every column is part of the vocabulary.
        labels: The class of each document.
        alpha: The count that is added to each term in each class.
        priors: P(c) by class, where it is given. None takes it from `labels`.

    Returns:
        The model, with `priors`, `likelihoods`, `compute_log_joint` and `compute_posteriors`.
    """
    if len(labels) != len(counts.names):
        raise InputError(f"labels must have {len(counts.names):,} items, got {len(labels):,}.")
    class_ids, classes = pd.factorize(pd.Series(list(labels)), sort=True)
    if class_ids.min(initial=0) < 0:
        raise InputError(
            f"labels must name a class for each document, and item {class_ids.argmin()} is missing."
        )
    model = fit_naive_bayes(counts, class_ids, classes, alpha)
    if priors is None:
        return model
    if (
        set(priors) != set(classes)
        or min(priors.values()) <= 0
        or abs(sum(priors.values()) - 1) > 1e-6
    ):
        raise InputError(
            f"priors must give each of {list(classes)} a value above 0, adding up to 1."
        )
    return replace(model, document_counts=pd.Series(priors).reindex(model.document_counts.index))


def fit_naive_bayes(
    counts: TermMatrix, class_ids: IntArray, classes: Collection[object], alpha: float
) -> NaiveBayes:
    if alpha < 0:
        raise InputError(f"alpha must be 0 or more, got {alpha}.")
    check_cell_limit(len(counts.terms), len(classes), "Use fewer classes.")
    names = pd.Index(list(classes), name="class")
    sums = sum_rows_by_group(counts.counts, class_ids, len(names)).toarray()
    sizes = pd.Series(np.bincount(class_ids, minlength=len(names)), names, name="documents")
    return NaiveBayes(sizes, pd.DataFrame(sums.T, counts.terms, names), alpha)


def sum_rows_by_group(matrix: csr_array, group_ids: IntArray, group_count: int) -> csr_array:
    """Return the sum of the rows of each group."""
    rows = np.arange(len(group_ids))
    return csr_array((np.ones(len(rows)), (group_ids, rows)), (group_count, len(rows))) @ matrix


def select_alpha(counts: csr_array, class_ids: IntArray, group_ids: IntArray) -> float:
    """Return the largest α whose leave-one-out accuracy is within a standard error of the best."""
    correct_counts = count_correct_predictions(counts, class_ids, group_ids)
    accuracy = (correct_counts.max() + 1) / (len(class_ids) + 2)
    error = np.sqrt(len(class_ids) * accuracy * (1 - accuracy))
    return CANDIDATE_ALPHAS[int(np.argmax(correct_counts >= correct_counts.max() - error))]


def count_correct_predictions(
    counts: csr_array, class_ids: IntArray, group_ids: IntArray
) -> IntArray:
    """For each candidate α, count the documents that are right with their group out of training.

    A group lies in one class. Leaving it out changes only that class's counts and the vocabulary,
    so no model is trained again.
    """
    group_ids, documents = np.unique(group_ids, return_inverse=True)[1], np.arange(len(class_ids))
    by_class = sum_rows_by_group(counts, class_ids, int(class_ids.max()) + 1).toarray()
    by_group = sum_rows_by_group(counts, group_ids, int(group_ids.max()) + 1)
    totals, rows = by_class.sum(axis=0), np.repeat(documents, np.diff(counts.indptr))
    is_exclusive = by_group.data == totals[by_group.indices]
    vocabulary_sizes = np.count_nonzero(totals) - sum_segments(is_exclusive, by_group.indptr)

    removed = counts.data
    if by_group.shape[0] < len(documents):
        by_group.sort_indices()
        removed = by_group[group_ids[rows], counts.indices]
    known = csr_array(
        (counts.data * (removed < totals[counts.indices]), counts.indices, counts.indptr),
        counts.shape,
    )
    own_counts = by_class[class_ids[rows], counts.indices] - removed
    is_own = class_ids[:, None] == np.arange(len(by_class))
    lengths = by_class.sum(axis=1) - is_own * by_group.sum(axis=1)[group_ids, None]
    sizes = np.bincount(class_ids) - is_own * np.bincount(group_ids)[group_ids, None]

    def count_correct(alpha: float) -> int:
        scores = known @ np.log(by_class.T + alpha)
        scores[is_own] = sum_segments(known.data * np.log(own_counts + alpha), known.indptr)
        denominators = lengths + alpha * np.maximum(vocabulary_sizes, 1)[group_ids, None]
        with np.errstate(divide="ignore"):
            scores += np.log(sizes) - known.sum(axis=1)[:, None] * np.log(denominators)
        return int(np.count_nonzero(scores.argmax(axis=1) == class_ids))

    return np.array(list(map(count_correct, CANDIDATE_ALPHAS)))
