from wordlab.core.files.samples import load_samples
from wordlab.dashboard.pages import CONTENT_PAGES, matrix
from wordlab.dashboard.precompute import list_tasks
from wordlab.dashboard.state import idle
from wordlab.dashboard.state.cache import CACHE


def test_request_interrupts_a_task_which_then_runs_once(monkeypatch):
    monkeypatch.setattr(idle, "RETRY_SECONDS", 0)
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0)
    worker, events = idle.IdleWorker(), []

    def run_task(progress):
        events.append("start")
        if len(events) == 1:
            with worker.serve_request():
                assert not worker.run_next_task()
                progress(0.5)
        events.append("end")

    for _ in range(3):
        worker.submit_tasks({"key": run_task})
        worker.run_next_task()
    assert events == ["start", "start", "end"]


def test_tasks_fill_the_cache_for_samples_only(run_page, monkeypatch):
    assert list_tasks(matrix.PAGE, CONTENT_PAGES, "own") == {}
    CACHE.evict_owner(load_samples()["inaugural"].dataset.digest)
    for task in list_tasks(matrix.PAGE, [matrix.PAGE], "inaugural").values():
        task(lambda _: None)
    computed, get_or_compute = [], CACHE.get_or_compute

    def record_miss(owner, key, compute, user):
        return get_or_compute(owner, key, lambda: computed.append(key) or compute(), user)

    monkeypatch.setattr(CACHE, "get_or_compute", record_miss)
    assert "df" in run_page("matrix", "inaugural", drop_stop_words=True).text
    assert computed == []


def test_failed_task_does_not_stop_the_next(monkeypatch):
    monkeypatch.setattr(idle, "IDLE_SECONDS", 0)
    worker, events = idle.IdleWorker(), []
    worker.submit_tasks({1: lambda _: 1 / 0, 2: lambda _: events.append("second")})
    assert [worker.run_next_task() for _ in range(3)] == [True, True, False]
    assert events == ["second"]
