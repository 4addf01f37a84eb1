"""A randomised truncated SVD whose sparse products use every core (Halko et al., 2011)."""

import numpy as np
from scipy.linalg import lu, qr
from scipy.sparse import csr_array

from ..arrays import FloatArray
from ..parallel import ProgressCallback, limit_blas_threads, map_parallel, partition_range

OVERSAMPLING, POWER_ITERATIONS = 20, 6
MAX_EXACT_CELLS = 250_000


def compute_truncated_svd(
    matrix: csr_array, count: int, seed: int, progress: ProgressCallback | None = None
) -> tuple[FloatArray, FloatArray]:
    """Return the first `count` columns of U, and their singular values. A small SVD is exact."""
    if matrix.shape[0] * matrix.shape[1] <= MAX_EXACT_CELLS:
        left, values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        with limit_blas_threads():
            left, values = _approximate_svd(matrix.astype(np.float32), count, seed, progress)
    left, values = left[:, :count], values[:count]
    signs = np.sign(left[np.abs(left).argmax(axis=0), np.arange(count)])
    return left * signs, np.where(values > 1e-10 * values[0], values, 0)


def _approximate_svd(
    matrix: csr_array, count: int, seed: int, progress: ProgressCallback | None
) -> tuple[FloatArray, FloatArray]:
    factors = [_split_rows(matrix), _split_rows(csr_array(matrix.T))]
    width = min(count + OVERSAMPLING, *matrix.shape)
    basis = np.random.default_rng(seed).standard_normal((matrix.shape[1], width), np.float32)
    step_count = 2 * POWER_ITERATIONS + 1
    for step in range(step_count):
        basis = _multiply_blocks(factors[step % 2], basis)
        if step == step_count - 1:
            basis = qr(basis, mode="economic", check_finite=False)[0]
        elif step % 2:
            basis = lu(basis, permute_l=True, check_finite=False)[0]
        if progress:
            progress(step / step_count)
    projection = _multiply_blocks(factors[1], basis).astype(float)
    squares, rotation = np.linalg.eigh(projection.T @ projection)
    return basis @ rotation[:, ::-1], np.sqrt(squares[::-1].clip(0))


def _split_rows(matrix: csr_array) -> list[csr_array]:
    """Return a block of rows for each thread, with about equally many stored values."""
    starts = np.searchsorted(matrix.indptr, [part.start for part in partition_range(matrix.nnz)])
    return [matrix[rows] for rows in map(slice, starts, [*starts[1:], None], strict=True)]


def _multiply_blocks(blocks: list[csr_array], dense: FloatArray) -> FloatArray:
    dense = np.ascontiguousarray(dense)
    return np.vstack(map_parallel(lambda block: block @ dense, blocks))
