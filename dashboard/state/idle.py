"""Work that runs only while no visitor is waiting for a page."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager

from wordlab.core.parallel import ProgressCallback

IDLE_SECONDS: float = 0.25
RETRY_SECONDS = 2  # of idleness, after an interruption; a class leaves only shorter gaps

type Task = Callable[[ProgressCallback], object]


class InterruptedTaskError(Exception):
    """A visitor's request has arrived."""


class IdleWorker:
    """Runs each task once, the latest first. A request interrupts one at its next report."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, Task] = {}
        self._finished_keys: set[Hashable] = set()
        self._request_count, self._last_request_time = 0, 0.0
        self._required_idle_seconds = IDLE_SECONDS
        self._lock = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._run_forever, daemon=True).start()

    def submit_tasks(self, tasks: Mapping[Hashable, Task]) -> None:
        with self._lock:
            pending = {key: task for key, task in tasks.items() if key not in self._finished_keys}
            self._tasks = pending | self._tasks

    @contextmanager
    def serve_request(self) -> Iterator[None]:
        with self._lock:
            self._request_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._request_count -= 1
                self._last_request_time = time.monotonic()

    def run_next_task(self) -> bool:
        """Return False if no task is pending, or a request is active or recent."""
        with self._lock:
            idle_seconds = time.monotonic() - self._last_request_time
            is_busy = self._request_count or idle_seconds < self._required_idle_seconds
            if is_busy or not self._tasks:
                return False
            key, task = next(iter(self._tasks.items()))
        try:
            task(self._check_requests)
        except InterruptedTaskError:
            self._required_idle_seconds = RETRY_SECONDS
            return True
        except Exception:  # a visitor who opens that view gets the same error
            logging.getLogger(__name__).debug("The idle task %s failed.", key, exc_info=True)
        with self._lock:
            self._finished_keys.add(key)
            del self._tasks[key]
            self._required_idle_seconds = IDLE_SECONDS
        return True

    def _check_requests(self, _: float) -> None:
        """Waiting here could deadlock: the request may need a cache entry that is locked."""
        if self._request_count:
            raise InterruptedTaskError

    def _run_forever(self) -> None:
        while True:
            if not self.run_next_task():
                time.sleep(IDLE_SECONDS / 2)


IDLE_WORKER = IdleWorker()
