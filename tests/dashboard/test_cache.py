import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from wordlab import core
from wordlab.core.calls import Call, InMemoryCache
from wordlab.core.options import AnalysisOptions
from wordlab.core.pipeline import Pipeline
from wordlab.dashboard.state.cache import (
    MAX_ENTRIES,
    SLOW_SECONDS,
    OwnerCache,
    SharedCache,
    estimate_bytes,
)


def test_concurrent_requests_cause_one_computation():
    cache, calls = SharedCache(), []

    def compute_slowly():
        calls.append(time.sleep(0.05))
        return 7

    with ThreadPoolExecutor(60) as pool:
        results = list(
            pool.map(lambda _: cache.get_or_compute("a", "b", compute_slowly), range(60))
        )
    assert (results, len(calls)) == ([7] * 60, 1)


def test_cache_evicts_entries_of_largest_owner_first():
    cache = SharedCache(max_bytes=1_000_000)
    cache.get_or_compute("small_owner", "grid", lambda: np.zeros(10_000))
    for key in range(5):
        cache.get_or_compute("large_owner", key, lambda: np.zeros(50_000))
    cache.evict_entries()
    assert cache.get_or_compute("small_owner", "grid", lambda: None) is not None
    assert cache.get_or_compute("large_owner", 0, lambda: None) is None


def test_size_estimate_includes_arrays_of_core_objects(federalist):
    assert estimate_bytes(federalist, set()) > federalist.ids.nbytes + federalist.form_ids.nbytes


def test_call_key_distinguishes_one_word_edit():
    cache = InMemoryCache()
    for word in ("owl", "fox"):
        corpus = core.Corpus.from_texts(["filler " * 50_000 + word + " filler" * 50_000])
        assert word in Pipeline(corpus, AnalysisOptions(), cache).counts.value.terms


def test_call_key_ignores_options_that_a_stage_does_not_read():
    pipeline = Pipeline(core.sample("lecture"), AnalysisOptions())
    assert pipeline.counts.value is pipeline.replace_options(tf="max", n=3).counts.value
    assert pipeline.counts.value is not pipeline.replace_options(lowercase=False).counts.value


def test_surplus_of_cheap_entries_keeps_a_slow_result():
    cache = SharedCache()
    cache.get_or_compute(
        "sample", "tokens", lambda: time.sleep(2 * SLOW_SECONDS) or np.zeros(10**6)
    )
    for keystroke in range(2 * MAX_ENTRIES):
        cache.get_or_compute(f"typed {keystroke}", "counts", lambda: "old")
    cache.evict_entries()
    assert cache.get_or_compute("sample", "tokens", lambda: None) is not None
    assert cache.get_or_compute("typed 0", "counts", lambda: "new") == "new"


def test_cancellation_keeps_a_finished_stage_and_skips_the_next():
    stages = []

    def cancel_request():
        raise InterruptedError

    def record_calls(cache):
        return Call(cache, stages.append, ("first",), {}).pipe(stages.append)

    with pytest.raises(InterruptedError):
        record_calls(OwnerCache("cancelled", "", cancel_request)).compute_value()
    assert stages == ["first"]
    record_calls(OwnerCache("cancelled")).compute_value()
    assert stages == ["first", None]


def test_new_result_is_stored_among_many_slow_ones(monkeypatch):
    monkeypatch.setattr("wordlab.dashboard.state.cache.SLOW_SECONDS", -1)
    cache = SharedCache()
    for key in range(MAX_ENTRIES):
        cache.get_or_compute("sample", key, lambda: 0)
    cache.get_or_compute("sample", "new", lambda: cache.evict_entries() or "stored")
    assert cache.get_or_compute("sample", "new", lambda: "computed again") == "stored"
