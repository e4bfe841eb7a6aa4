import time
from threading import Event

import pytest

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import LimitError
from colloc_fast.server import tasks


def steps_until(finish, ended):
    try:
        with progress_bar("Mining") as advance:
            while not finish.wait(0.01):
                advance(1)
        return "rows"
    finally:
        ended.set()


def awaited(pool, key, work):
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        try:
            return pool.result(key, work)
        except tasks.Unfinished:
            continue
    pytest.fail("the task never ended")


@pytest.fixture
def finish():
    yield (event := Event())
    event.set()


def test_work_past_the_time_limit_is_stopped(monkeypatch, finish):
    monkeypatch.setattr(tasks, "MAX_SECONDS", 0.05)
    with pytest.raises(LimitError, match="stopped after"):
        awaited(tasks.Tasks(), "key", lambda: steps_until(finish, Event()))


def test_abandoned_work_ends_and_starts_again_on_request(monkeypatch, finish):
    pool, ended = tasks.Tasks(), Event()
    with pytest.raises(tasks.Unfinished):
        pool.result("key", lambda: steps_until(finish, ended))
    with monkeypatch.context() as patch:
        patch.setattr(tasks, "ABANDONED", 0.01)
        assert ended.wait(30)
    finish.set()
    assert awaited(pool, "key", lambda: steps_until(finish, ended)) == "rows"


def test_only_the_last_results_are_kept():
    pool, runs = tasks.Tasks(), []
    for key in [0, 0, *range(1, tasks.KEPT + 1), 1, 0]:
        awaited(pool, key, lambda key=key: runs.append(key))
    assert runs == [*range(tasks.KEPT + 1), 0]
