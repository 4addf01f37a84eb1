"""The cache that all sessions share. It is bounded in bytes, and computes each result once."""

import sys
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from wordlab.core import Corpus

from .limits import MAX_CACHE_BYTES
from .run_queue import RUN_QUEUE

MAX_ENTRIES = 1000
MIN_EVICTION_SECONDS = 1  # between two evictions
MAX_EVICTION_LOAD = 0.01  # the fraction of the time that measuring the entries may take
SLOW_SECONDS = 0.05
MISSING = object()


@dataclass
class CacheEntry:
    value: Any = MISSING
    lock: threading.RLock = field(default_factory=threading.RLock)
    is_computing: bool = False
    is_slow: bool = False
    users: set[str] = field(default_factory=set)


class SharedCache:
    """Results by owner (the digest of a dataset) and key.

    The largest owner loses its least recently used entries first, so that one large upload does
    not evict the results of other users.
    """

    def __init__(self, max_bytes: int = MAX_CACHE_BYTES) -> None:
        self.max_bytes = max_bytes
        self._entries: OrderedDict[tuple[str, Hashable], CacheEntry] = OrderedDict()
        self._lock = threading.Lock()
        self._next_eviction_time = 0.0

    def get_or_compute[Value](
        self, owner: str, key: Hashable, compute: Callable[[], Value], user: str = ""
    ) -> Value:
        with self._lock:
            entry = self._entries.setdefault((owner, key), CacheEntry())
            self._entries.move_to_end((owner, key))
            entry.users.add(user)
        if entry.is_computing:
            RUN_QUEUE.end_turn()
        with entry.lock:  # concurrent requests for this key wait for one computation
            if entry.value is MISSING:
                if time.monotonic() > self._next_eviction_time:
                    self.evict_entries()
                start, entry.is_computing = time.monotonic(), True
                try:
                    entry.value = compute()
                finally:
                    entry.is_computing = False
                entry.is_slow = time.monotonic() - start > SLOW_SECONDS
        value: Value = entry.value
        return value

    def evict_owner(self, owner: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if key[0] == owner]:
                del self._entries[key]

    def release_user(self, user: str) -> None:
        """Evict the entries that only `user` has used, since they may hold typed text."""
        with self._lock:
            for key, entry in list(self._entries.items()):
                entry.users.discard(user)
                if not entry.users:
                    del self._entries[key]

    def evict_entries(self) -> None:
        """Evict down to the limits. Sizes are measured again, since n-gram counts grow lazily."""
        with self._lock:
            start = time.thread_time()
            self._evict_surplus_entries()
            self._evict_largest_owners()
            interval = max((time.thread_time() - start) / MAX_EVICTION_LOAD, MIN_EVICTION_SECONDS)
            self._next_eviction_time = time.monotonic() + interval

    def _evict_surplus_entries(self) -> None:
        """Typing makes many cheap entries, so up to half of all are reserved for slow ones."""
        slow_keys = [
            key for key, item in self._entries.items() if item.is_slow or item.is_computing
        ]
        reserved = set(slow_keys[-MAX_ENTRIES // 2 :])
        other_keys = [key for key in self._entries if key not in reserved]
        for key in other_keys[: len(reserved) - MAX_ENTRIES]:
            del self._entries[key]

    def _evict_largest_owners(self) -> None:
        seen_ids: set[int] = set()
        # Memory that entries share is charged to the newest, which is evicted last.
        sizes = {
            key: estimate_bytes(entry.value, seen_ids) + self.max_bytes // MAX_ENTRIES // 4
            for key, entry in reversed(self._entries.items())
        }
        owner_sizes: Counter[str] = Counter()
        for (owner, _), size in sizes.items():
            owner_sizes[owner] += size
        while owner_sizes.total() > self.max_bytes:
            largest_owner = owner_sizes.most_common(1)[0][0]
            oldest_key = next(key for key in self._entries if key[0] == largest_owner)
            owner_sizes[largest_owner] -= sizes[oldest_key]
            del self._entries[oldest_key]


def estimate_bytes(value: object, seen_ids: set[int]) -> int:
    """Estimate the memory size of `value`, excluding the objects in `seen_ids`."""
    if id(value) in seen_ids:
        return 0
    seen_ids.add(id(value))
    if isinstance(value, np.ndarray | pa.Array | pd.Index | pd.Series | Corpus):
        return int(value.nbytes)
    if isinstance(value, pd.DataFrame):
        return 16 * value.size
    if isinstance(value, list | tuple):  # long sequences are homogeneous, so a sample suffices
        return (
            sum(estimate_bytes(item, seen_ids) for item in value[:20]) * max(len(value), 20) // 20
        )
    if type(value).__module__.startswith(("wordlab.core.", "scipy.sparse")):
        value = getattr(value, "__dict__", {})
    if isinstance(value, dict):
        return sum(estimate_bytes(item, seen_ids) for item in list(value.values())[:50])
    return sys.getsizeof(value)


CACHE = SharedCache()


@dataclass(frozen=True)
class OwnerCache:
    """The `CallCache` of one dataset, as one session uses it."""

    owner: str
    user: str = ""
    check_cancellation: Callable[[], object] = lambda: None  # raises if the request is obsolete

    def get_or_compute[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        value = CACHE.get_or_compute(self.owner, key, compute, self.user)
        self.check_cancellation()
        return value
