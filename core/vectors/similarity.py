"""Dot products, cosines, distances and nearest neighbours of sparse rows."""

import threading
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import BoolArray, FloatArray, IntArray, divide_or_default
from ..parallel import limit_blas_threads, map_parallel
from .weighting import compute_row_norms, normalize_rows

SET_MEASURES = {"jaccard": "Jaccard", "dice": "Dice"}  # these take rows of 0 and 1
MEASURES = {"cosine": "cosine", "dot": "dot product", "euclidean": "Euclidean distance"}
MEASURES |= SET_MEASURES
BLOCK_SIZE = 1000  # rows
MIN_DENSE_FRACTION = 1 / 24  # a column with this many non-zeros is faster in a dense product


class GramMatrix:
    """The dot products of a matrix's rows with one another, computed by pairs of row blocks."""

    def __init__(self, matrix: csr_array, blocks: Sequence[slice]) -> None:
        row_count, column_count = matrix.shape
        is_dense = (
            np.bincount(matrix.indices, minlength=column_count) > row_count * MIN_DENSE_FRACTION
        )
        dense = matrix[:, np.flatnonzero(is_dense)].toarray()
        sparse = matrix[:, np.flatnonzero(~is_dense)]
        self.dense = [dense[rows] for rows in blocks]
        self.sparse = [sparse[rows] for rows in blocks]
        self.sparse_transposed = [block.T.tocsr() for block in self.sparse]

    def compute_tile(self, first: int, second: int) -> FloatArray:
        products: FloatArray = (self.sparse[first] @ self.sparse_transposed[second]).toarray()
        products += self.dense[first] @ self.dense[second].T
        return products


def compare_all_rows(matrix: csr_array, measure: str) -> FloatArray:
    """Return `measure` for every pair of rows."""
    norms = compute_row_norms(matrix)
    dots = GramMatrix(matrix, [slice(None)]).compute_tile(0, 0)
    scores = convert_dot_products(dots, norms[:, None], norms, measure)
    if measure != "dot":  # the exact value, where rounding would give 0.9999999999999999
        np.fill_diagonal(scores, 0 if measure == "euclidean" else np.where(norms > 0, 1, np.nan))
    return scores


def compare_row(row: csr_array, matrix: csr_array, measure: str) -> FloatArray:
    """Return `measure` between `row` and each row of `matrix`."""
    dots = matrix @ row.toarray()[0]
    return convert_dot_products(dots, compute_row_norms(row), compute_row_norms(matrix), measure)


def convert_dot_products(
    dots: FloatArray, left_norms: FloatArray, right_norms: FloatArray, measure: str
) -> FloatArray:
    """Compute `measure` from dot products and the L2 norms of their operands."""
    if measure == "cosine":
        return np.clip(divide_or_default(dots, left_norms * right_norms, np.nan), -1, 1)
    if measure == "euclidean":
        scale = left_norms**2 + right_norms**2
        squared = scale - 2 * dots
        return np.sqrt(np.where(squared > 1e-14 * scale, squared, 0))  # less is rounding error
    if measure in SET_MEASURES:
        size_sum = np.round(left_norms**2) + np.round(right_norms**2)
        return divide_or_default(
            dots, size_sum - dots if measure == "jaccard" else size_sum / 2, np.nan
        )
    return dots


def orient_scores(scores: FloatArray, measure: str) -> FloatArray:
    """Return `scores` with the sign by which a larger value is more similar."""
    return -scores if measure == "euclidean" else scores


def find_closest_pair(scores: pd.DataFrame, measure: str) -> tuple[int, int]:
    """Return the indices of the two most similar documents in a square of `scores`."""
    values = orient_scores(scores.to_numpy(), measure)
    values = np.where(np.triu(~np.isnan(values), 1), values, -np.inf)
    first, second = np.unravel_index(values.argmax(), values.shape)
    return int(first), int(second or min(1, len(values) - 1))


def find_nearest_rows(matrix: csr_array, k: int, measure: str) -> tuple[IntArray, FloatArray]:
    """For each row, return the k other rows that are closest by `measure`, and their scores.

    The search for cosines uses single precision. Every result has double precision.
    """
    vectors = normalize_rows(matrix) if measure == "cosine" else matrix.astype(float)
    row_count, norms = vectors.shape[0], compute_row_norms(vectors)
    blocks = [slice(start, start + BLOCK_SIZE) for start in range(0, row_count, BLOCK_SIZE)]
    gram = GramMatrix(vectors.astype(np.float32) if measure == "cosine" else vectors, blocks)
    count = min(k + 1, row_count - 1)  # one more, in case rounding swapped a near tie
    best, matches = np.full((row_count, count), -np.inf), np.zeros((row_count, count), np.int64)
    lock = threading.Lock()

    def merge_candidates(scores: FloatArray, rows: slice, offset: int) -> None:
        """Merge the best columns of each row into `best` and `matches`. Ties go to the first."""
        indices, candidates = np.arange(len(scores)), []
        for _ in range(min(count, scores.shape[1])):  # for small k, faster than partitioning
            columns = scores.argmax(axis=1)
            candidates.append((scores[indices, columns], offset + columns))
            scores[indices, columns] = -np.inf
        with lock:
            values, ids = (
                np.column_stack([old[rows], *new])
                for old, *new in zip((best, matches), *candidates, strict=True)
            )
            order = np.lexsort((ids, -values))[:, :count]
            best[rows] = np.take_along_axis(values, order, 1)
            matches[rows] = np.take_along_axis(ids, order, 1)

    def search_tile(pair: tuple[int, int]) -> None:
        """The measures are symmetric, so one tile serves both of its blocks."""
        scores, (first, second) = gram.compute_tile(*pair), (blocks[index] for index in pair)
        if measure != "cosine":
            scores = orient_scores(
                convert_dot_products(scores, norms[first, None], norms[second], measure), measure
            )
        if first == second:
            np.fill_diagonal(scores, -np.inf)
        else:
            merge_candidates(scores.T.copy(), second, first.start)
        merge_candidates(scores, first, second.start)

    def compute_dots(rows: slice) -> FloatArray:
        queries = vectors[np.repeat(np.arange(row_count)[rows], count)]
        return np.asarray(queries.multiply(vectors[matches[rows].ravel()]).sum(axis=1))

    with limit_blas_threads():
        map_parallel(search_tile, combinations_with_replacement(range(len(blocks)), 2))
    dots = np.concatenate(map_parallel(compute_dots, blocks)).reshape(matches.shape)
    scores = convert_dot_products(dots, norms[:, None], norms[matches], measure)
    order = np.argsort(-orient_scores(scores, measure), axis=1, kind="stable")[:, :k]
    return np.take_along_axis(matches, order, 1), np.take_along_axis(scores, order, 1)


def find_related(scores: FloatArray, measure: str) -> BoolArray:
    """Return which `scores` can be a neighbour's. A cosine or dot product of 0 shares no term."""
    return ~np.isnan(scores) if measure == "euclidean" else scores > 0
