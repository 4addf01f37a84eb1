"""Runs of the script, one at a time and in the order of their arrival."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager

MAX_EXCLUSIVE_SECONDS = 0.2


class RunQueue:
    """Concurrent runs contend for the GIL, so that all finish late and the event loop starves.

    A run waits for the previous one, but only until that has run for `exclusive_seconds`.
    """

    def __init__(self, exclusive_seconds: float = MAX_EXCLUSIVE_SECONDS) -> None:
        self.exclusive_seconds = exclusive_seconds
        self._last_run: tuple[Future[float], threading.Event] | None = None
        self._lock, self._thread_state = threading.Lock(), threading.local()

    @contextmanager
    def wait_for_turn(self) -> Iterator[None]:
        deadline, finished = Future[float](), threading.Event()
        with self._lock:
            previous, self._last_run = self._last_run, (deadline, finished)
        if previous:
            previous_deadline, previous_finished = previous
            previous_finished.wait(previous_deadline.result() - time.monotonic())
        deadline.set_result(time.monotonic() + self.exclusive_seconds)
        self._thread_state.finished = finished
        try:
            yield
        finally:
            self.end_turn()

    def end_turn(self) -> None:
        """Let the next run start, since this thread's has finished or is about to block."""
        if finished := getattr(self._thread_state, "finished", None):
            finished.set()


RUN_QUEUE = RunQueue()
