"""Vectorised primitives: segment sums, top-k, key sorting, an inverted index and safe division."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .parallel import map_parallel, partition_range

type IntArray = NDArray[np.integer[Any]]
type FloatArray = NDArray[np.floating[Any]]
type BoolArray = NDArray[np.bool_]


def compute_offsets(lengths: ArrayLike) -> IntArray:
    """Return the start of each consecutive segment, followed by the end of the last.

    >>> compute_offsets([2, 0, 3])
    array([0, 2, 2, 5])
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def sum_segments(values: FloatArray | IntArray | BoolArray, offsets: IntArray) -> NDArray[Any]:
    """Return the sum of each `values[offsets[i]:offsets[i + 1]]`. An empty segment sums to 0."""
    is_nonempty = np.diff(offsets) > 0
    sums = np.zeros(len(is_nonempty), np.result_type(values, np.int64))
    sums[is_nonempty] = np.add.reduceat(values, offsets[:-1][is_nonempty], dtype=sums.dtype)
    return sums


def sum_groups(group_ids: IntArray, values: ArrayLike, group_count: int = 0) -> FloatArray:
    """Return the sum of `values` for each group id."""
    return np.asarray(np.bincount(group_ids, np.asarray(values), group_count), float)


def divide_or_default(
    numerator: ArrayLike, denominator: ArrayLike, default: float = 0.0
) -> FloatArray:
    """Return `numerator / denominator`, with `default` where the denominator is 0."""
    numerator, denominator = np.asarray(numerator), np.asarray(denominator)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.where(denominator == 0, default, numerator / denominator))


def find_top_indices(values: FloatArray | IntArray, count: int) -> IntArray:
    """Return the indices of the `count` largest values, descending. The order is stable."""
    threshold = np.partition(values, -count)[-count] if 0 < count < len(values) else -np.inf
    candidates = np.flatnonzero(values >= threshold)
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def sort_with_indices(keys: IntArray) -> tuple[IntArray, IntArray]:
    """Return non-negative int64 `keys` in ascending order, and the original index of each.

    Sorting keys with their indices packed into the low bits is several times as fast as `argsort`.
    Keys that are too wide for that take two radix passes.
    """
    index_bits = len(keys).bit_length()
    key_bits = 63 - index_bits
    if int(keys.max(initial=0)) >> key_bits:
        _, low_order = sort_with_indices(keys & (1 << key_bits) - 1)
        indices = low_order[sort_with_indices(keys[low_order] >> key_bits)[1]]
        return keys[indices], indices
    packed = keys << index_bits
    packed |= np.arange(len(keys), dtype=np.int32)
    parts = partition_range(len(keys))
    for part in parts[:-1]:  # after partitioning, each thread sorts its slice independently
        packed[part.start :].partition(part.stop - part.start)
    map_parallel(lambda part: packed[part].sort(), parts)
    indices = packed & (1 << index_bits) - 1
    packed >>= index_bits
    return packed, indices


class UniqueKeys(NamedTuple):
    keys: IntArray  # distinct and ascending
    counts: IntArray
    first_indices: IntArray  # the first occurrence of each key
    inverse: IntArray  # for each input key, its index in `keys`


def find_unique_keys(keys: IntArray) -> UniqueKeys:
    """Return the results of `np.unique_all`, faster, for non-negative int64 `keys`."""
    sorted_keys, indices = sort_with_indices(keys)
    is_new = np.ones(len(keys), bool)
    np.not_equal(sorted_keys[1:], sorted_keys[:-1], out=is_new[1:])
    starts = np.flatnonzero(is_new)
    ranks = np.cumsum(is_new, dtype=np.int32)
    ranks -= 1
    inverse = np.empty(len(keys), np.int32)
    inverse[indices] = ranks
    counts = np.diff(starts, append=len(keys)).astype(np.int32)
    return UniqueKeys(sorted_keys[starts], counts, indices[starts], inverse)


class InvertedIndex:
    """The positions of each id, from 0 to below `id_count`, in an array of `ids`."""

    def __init__(self, ids: IntArray, id_count: int) -> None:
        self._ids, self._counts = ids, np.bincount(ids, minlength=id_count)
        self._positions = sort_with_indices(ids.astype(np.int64))[1].astype(np.int32)
        self._bounds = compute_offsets(self._counts)

    def find_sequence(self, sequence: IntArray) -> IntArray:
        """Return every position at which the ids in `sequence` start."""
        rarest = int(np.argmin(self._counts[sequence]))
        first, last = self._bounds[sequence[rarest] : sequence[rarest] + 2]
        starts = self._positions[first:last] - rarest
        starts = starts[(starts >= 0) & (starts + len(sequence) <= len(self._ids))]
        for offset, value in enumerate(sequence):
            starts = starts[self._ids[starts + offset] == value]
        return starts
