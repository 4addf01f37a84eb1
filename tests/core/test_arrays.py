import numpy as np
import pytest

from wordlab.core.arrays import find_top_indices, find_unique_keys, sum_segments


@pytest.mark.parametrize("size", [0, 1, 1000, 150_000])
@pytest.mark.parametrize("bits", [5, 40, 62])
def test_unique_keys_agree_with_numpy_at_any_width(size, bits):
    random = np.random.default_rng(bits)
    keys = random.choice(random.integers(0, 1 << bits, size // 3 + 1), size)
    distinct, first, ranks, counts = np.unique(keys, True, True, True)
    for actual, expected in zip(
        find_unique_keys(keys), (distinct, counts, first, ranks), strict=True
    ):
        np.testing.assert_array_equal(actual, expected)


def test_empty_segments_sum_to_zero():
    assert sum_segments(np.array([1, 2, 3]), np.array([0, 0, 2, 2, 3, 3])).tolist() == [
        0,
        3,
        0,
        3,
        0,
    ]


def test_ties_keep_their_order():
    assert find_top_indices(np.array([1, 5, 3, 5, 3]), 3).tolist() == [1, 3, 2]
