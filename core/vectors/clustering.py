"""Ordering, clustering and projection of documents."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import FloatArray, IntArray
from ..errors import InputError
from ..text.corpus import get_labels, sort_labels
from ..validation import PositiveInt, validate_arguments
from .matrix import TermMatrix
from .statistics import keywords
from .weighting import normalize_rows

MAX_WARD_DOCUMENTS = 4000  # the distances take quadratic memory
MAX_DENDROGRAM_LEAVES = 250

type Branches = Sequence[tuple[list[float], list[float]]]  # each merge's positions and heights


@dataclass(frozen=True)
class Clustering:
    order: IntArray  # the documents as the leaves of the dendrogram
    labels: IntArray  # each document's cluster, numbered from 1 in that order
    branches: Branches  # empty past `MAX_DENDROGRAM_LEAVES`

    @property
    def sizes(self) -> list[int]:
        return list(np.bincount(self.labels)[1:].tolist())


@validate_arguments
def cluster_documents(matrix: TermMatrix, cluster_count: PositiveInt = 3) -> Clustering:
    """Cluster the documents by Ward's method, with the distance √(2 − 2 cosine).

    A zero vector has cosine 0 with every other document. Past 4,000 documents, that many evenly
    spaced ones are clustered, and each of the others joins the cluster with the nearest mean.

    Returns:
        The `order` of the dendrogram's leaves, and `labels` from 1 to at most `cluster_count`.
    """
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    count = len(matrix.names)
    if count < 2:
        raise InputError("Clustering takes at least two documents.")
    rows = space_evenly(count, min(count, MAX_WARD_DOCUMENTS))
    cosines = matrix.select(rows).cosine().fillna(0).to_numpy()
    distances = np.sqrt(2 - 2 * squareform(cosines, checks=False))
    merges = hierarchy.linkage(distances, "ward", optimal_ordering=count <= 200)
    order = hierarchy.leaves_list(merges)
    labels = np.empty(len(rows), int)
    labels[order] = (
        pd.factorize(hierarchy.fcluster(merges, cluster_count, "maxclust")[order])[0] + 1
    )
    if count > len(rows):
        labels = _extend_labels(matrix, rows, labels)
        order = np.argsort(labels, kind="stable")
    if count > MAX_DENDROGRAM_LEAVES:
        return Clustering(order, labels, [])
    tree = hierarchy.dendrogram(merges, no_plot=True)
    positions = (np.array(tree["icoord"]) - 5) / 10  # SciPy puts leaves at 5, 15, 25…
    heights = np.array(tree["dcoord"])
    return Clustering(order, labels, list(zip(positions.tolist(), heights.tolist(), strict=True)))


def name_clusters(
    matrix: TermMatrix, clustering: Clustering, hide: Collection[str] = ()
) -> list[str]:
    """Name each cluster by its number and the three terms that most set it apart, by G².

    The terms in `hide` come last.
    """
    names, hidden = [], matrix.terms[matrix.match_terms(hide)]
    for cluster in range(1, len(clustering.sizes) + 1):
        terms = ""
        with suppress(InputError):  # the cluster, or the rest, has no terms
            ranked = keywords(matrix, clustering.labels == cluster, len(hidden) + 3).index
            terms = ", ".join(sorted(ranked, key=hidden.__contains__)[:3])
        names.append(f"{cluster}: {terms}" if terms else str(cluster))
    return names


def _extend_labels(matrix: TermMatrix, rows: IntArray, labels: IntArray) -> IntArray:
    """Return a label for every document, given the `labels` of those at `rows`."""
    vectors = normalize_rows(matrix.values)
    clusters = range(1, labels.max() + 1)
    means = np.array([vectors[rows[labels == cluster]].mean(axis=0) for cluster in clusters])
    all_labels: IntArray = (vectors @ means.T - (means**2).sum(axis=1) / 2).argmax(axis=1) + 1
    all_labels[rows] = labels
    return all_labels


@validate_arguments
def space_evenly(length: PositiveInt, count: PositiveInt) -> IntArray:
    """Return `count` evenly spaced indices into a sequence of `length` items."""
    if count > length:
        raise InputError(f"count must be at most length, {length}, got {count}.")
    return np.linspace(0, length - 1, count).round().astype(int)


@validate_arguments
def order_by_label(matrix: TermMatrix, column: str) -> IntArray:
    """Return the indices of the documents, sorted by a metadata `column`."""
    labels = pd.Index(get_labels(matrix.metadata, column))
    ranks = pd.Index(sort_labels(matrix.metadata, column)).get_indexer(labels)
    return np.argsort(ranks, kind="stable")


@validate_arguments
def map_documents(matrix: TermMatrix) -> pd.DataFrame:
    """Project the documents on their first two principal components.

    This is a truncated SVD of the L2-normalised rows, centred on their mean.

    Returns:
        The "x" and "y" of each document.
    """
    from scipy.sparse.linalg import LinearOperator, svds

    rows = normalize_rows(matrix.values)
    if rows.shape[0] < 3 or rows.shape[1] < 2:
        raise InputError("A map takes at least three documents and two terms.")
    mean = rows.mean(axis=0)
    if np.sum(rows.data**2) - rows.shape[0] * np.sum(mean**2) < 1e-9:
        raise InputError("These documents all point the same way, so there is nothing to map.")

    def multiply(vector: FloatArray) -> FloatArray:
        return np.asarray(rows @ vector.ravel() - np.sum(mean * vector.ravel()))

    def multiply_transposed(vector: FloatArray) -> FloatArray:
        return np.asarray(rows.T @ vector.ravel() - mean * vector.sum())

    if min(rows.shape) <= 3:  # too small for the iterative solver
        left, singular_values, _ = np.linalg.svd(rows.toarray() - mean, full_matrices=False)
    else:
        centred = LinearOperator(rows.shape, multiply, rmatvec=multiply_transposed, dtype=float)
        left, singular_values, _ = svds(centred, k=2, tol=1e-4, rng=np.random.default_rng(0))
    points = (left * singular_values)[:, np.argsort(-singular_values)[:2]]
    points *= np.where(points[np.abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)  # fix the signs
    return pd.DataFrame(points, pd.Index(matrix.names, name="document"), ["x", "y"])
