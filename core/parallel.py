"""Thread parallelism and progress reporting."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import cast

THREAD_COUNT = min(os.process_cpu_count() or 1, 4)
MIN_PARALLEL_LENGTH = 100_000

type ProgressCallback = Callable[[float], object]  # receives the completed fraction


def map_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Map over a thread pool. This is faster where NumPy, SciPy or Arrow release the GIL."""
    arguments = list(items)
    if len(arguments) < 2:
        return list(map(function, arguments))
    with ThreadPoolExecutor(THREAD_COUNT) as pool:
        return list(pool.map(function, arguments))


def partition_range(length: int) -> list[slice]:
    """Split `range(length)` into one slice per thread, or one slice if it is short."""
    count = THREAD_COUNT if length > MIN_PARALLEL_LENGTH else 1
    return [slice(*ends) for ends in pairwise(length * part // count for part in range(count + 1))]


def limit_blas_threads() -> AbstractContextManager[object]:
    """Keep BLAS to one thread, for use around a `map_parallel` that already fills the cores."""
    from threadpoolctl import threadpool_limits

    return cast(AbstractContextManager[object], threadpool_limits(1))
