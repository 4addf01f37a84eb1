"""Topics, by non-negative factorisation of the tf-idf matrix."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import divide_or_default, find_top_indices
from ..errors import InputError
from ..text.corpus import Corpus
from ..text.periods import label_periods
from ..validation import PositiveInt, validate_arguments
from .matrix import TermMatrix

MAX_TOPICS = 100
MIN_DOCUMENTS = 30  # with fewer, each topic would be one document
PASSAGE_LENGTH, MAX_PASSAGES = 2000, 2000  # characters; passages in all

MIN_TERM_FRACTION = 0.002  # of a topic's largest weight; the rest is the solver's noise


@dataclass(frozen=True, eq=False)
class Topics:
    """The factors of `weights` ≈ `document_weights` @ `term_weights`.

    Attributes:
        weights: The tf-idf matrix, with rows of length 1.
        document_weights: Documents × topics. Topics are numbered from 1, largest first.
        term_weights: Topics × terms. Each row has length 1.
    """

    weights: TermMatrix
    document_weights: pd.DataFrame
    term_weights: pd.DataFrame

    def list_top_terms(self, topic: int, count: int = 10) -> pd.Series:
        """Return the largest term weights of the topic with the number `topic`."""
        weights = self.term_weights.iloc[topic - 1]
        top_weights = weights.iloc[find_top_indices(weights.to_numpy(), count)]
        return top_weights[top_weights > MIN_TERM_FRACTION * float(weights.max())].rename("weight")

    def rank_documents(self, topic: int) -> pd.Series:
        """Return the documents that have the topic with the number `topic`, most typical first."""
        weights = self.document_weights.iloc[:, topic - 1]
        return weights[weights > 0].sort_values(ascending=False, kind="stable").rename("weight")

    def tabulate_topics(self, term_count: int = 6) -> pd.DataFrame:
        """Return each topic's top terms, and its percentage of all document weights."""
        totals = self.document_weights.sum()
        terms = [
            ", ".join(self.list_top_terms(topic, term_count).index)
            for topic in self.term_weights.index
        ]
        return pd.DataFrame({"top terms": terms, "share, %": 100 * totals / totals.sum()})

    @validate_arguments
    def compute_shares(self, by: str | None = None) -> pd.DataFrame:
        """Return groups × topics: each topic's fraction of the summed weights of a group.

        `by` is a metadata column. None gives each document.
        """
        sums, metadata = self.document_weights, self.weights.metadata
        if by is not None:
            labels, order = label_periods(metadata, by)
            sums = sums.groupby(labels.to_numpy()).sum().loc[order]
        shares = divide_or_default(sums, sums.to_numpy().sum(axis=1, keepdims=True), np.nan)
        return pd.DataFrame(shares, sums.index.rename(by or "document"), sums.columns)


@validate_arguments
def fit_topics(counts: TermMatrix, topic_count: PositiveInt = 10, seed: int = 0) -> Topics:
    """Find W, H ≥ 0 that minimise ‖X − W H‖, where X is count × ln(N / df) with unit rows.

    Args:
        counts: The result of `count_terms`, best without stop words.
        topic_count: The number of topics. One that ends with no weight is dropped.
        seed: The seed of the randomised SVD that initialises the factors.
    """
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    weights = counts.weighted(norm="l2")
    limit = min(*weights.values.shape, MAX_TOPICS)
    if topic_count > limit:
        raise InputError(
            f"topic_count must be at most {limit} for these documents and terms, got {topic_count}."
        )
    if not weights.norms.any():
        raise InputError("Every term is in every document, so there are no topics. Add more text.")
    # A tenth of this tolerance lowers the error by 0.02% and takes up to twice as long.
    model = NMF(topic_count, init="nndsvd", tol=1e-2, random_state=seed % 2**32)
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        np.errstate(all="ignore"),
    ):
        left = np.nan_to_num(model.fit_transform(weights.values.astype(np.float32))).astype(float)
    right = np.nan_to_num(model.components_).astype(float)
    norms = np.linalg.norm(right, axis=1)
    totals = (left * norms).sum(axis=0)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals > 1e-6)]
    numbers = pd.RangeIndex(1, len(order) + 1, name="topic")
    return Topics(
        weights,
        pd.DataFrame((left * norms)[:, order], pd.Index(counts.names, name="document"), numbers),
        pd.DataFrame(right[order] / norms[order, None], numbers, counts.terms),
    )


def count_passages(corpus: Corpus) -> int:
    """Return the number of parts to cut each document into, so that topics can be found."""
    if len(corpus) >= MIN_DOCUMENTS:
        return 1
    passage_count = min(sum(map(len, corpus.texts)) // PASSAGE_LENGTH, MAX_PASSAGES)
    return max(passage_count // len(corpus), 1)
