"""Timing, and results as rows of a table."""

import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np

type Table = Iterator[Sequence[str]]  # the header comes first


def measure_time[Result](
    function: Callable[[], Result], time_budget: float = 4
) -> tuple[float, Result]:
    """Return the best of two runs, or of up to five that start within `time_budget` seconds."""
    seconds: list[float] = []
    while len(seconds) < 2 or (len(seconds) < 5 and sum(seconds) <= time_budget):
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def format_milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f} ms"


def format_percentiles(seconds: Sequence[float]) -> list[str]:
    """Format the median and the 95th percentile."""
    return [format_milliseconds(value) for value in np.percentile(seconds, [50, 95])]


def mark_target(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}: **missed**"
