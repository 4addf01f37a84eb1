import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from wordlab.dashboard.state.cache import SharedCache
from wordlab.dashboard.state.run_queue import RunQueue


def test_short_runs_do_not_overlap():
    queue, events = RunQueue(exclusive_seconds=60), []

    def run_script(_):
        with queue.wait_for_turn():
            events.append("start")
            time.sleep(0.005)
            events.append("end")

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(run_script, range(10)))
    assert events == ["start", "end"] * 10


def test_long_run_does_not_block_the_next():
    queue, has_run = RunQueue(exclusive_seconds=0.01), threading.Event()

    def run_script():
        with queue.wait_for_turn():
            has_run.set()

    with queue.wait_for_turn():
        threading.Thread(target=run_script).start()
        assert has_run.wait(30)


def test_failed_run_ends_its_turn():
    queue = RunQueue(exclusive_seconds=10**6)
    with pytest.raises(ValueError, match="failed"), queue.wait_for_turn():
        raise ValueError("failed")
    thread = threading.Thread(target=queue.wait_for_turn().__enter__, daemon=True)
    thread.start()
    thread.join(30)
    assert not thread.is_alive()


def test_run_that_waits_for_a_result_ends_its_turn(monkeypatch):
    queue, cache, has_run = RunQueue(exclusive_seconds=10**6), SharedCache(), threading.Event()
    monkeypatch.setattr("wordlab.dashboard.state.cache.RUN_QUEUE", queue)
    has_turn = threading.Event()

    def request_result():
        with queue.wait_for_turn():
            has_turn.set()
            cache.get_or_compute("sample", "slow", lambda: None)

    def run_other_script():
        has_turn.wait()
        with queue.wait_for_turn():
            has_run.set()

    def compute_result():
        for target in (request_result, run_other_script):
            threading.Thread(target=target, daemon=True).start()
        return has_run.wait(30)

    assert cache.get_or_compute("sample", "slow", compute_result)
