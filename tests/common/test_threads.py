import threading

import pytest

from colloc_fast.common import system, threads
from colloc_fast.common.threads import meanwhile, ordered_map


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_each_item_is_mapped_once_and_in_order_by_no_more_threads_than_asked(jobs):
    calls = []

    def square(number):
        calls.append((number, threading.get_ident()))
        return number**2

    assert list(ordered_map(square, range(200), jobs)) == [n**2 for n in range(200)]
    assert sorted(number for number, _ in calls) == list(range(200))
    assert len({thread for _, thread in calls}) <= jobs


def test_the_caller_takes_tasks_over_and_their_errors_wait_for_their_turn():
    started, failed = threading.Event(), threading.Event()

    def items():
        yield "slow"
        assert started.wait(30)
        yield "bad"

    def work(item):
        if item == "bad":
            failed.set()
            raise ValueError(item)
        started.set()
        return failed.wait(30)

    results = ordered_map(work, items(), 2)
    assert next(results) is True
    with pytest.raises(ValueError, match="bad"):
        next(results)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "9900000 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_container_gets_the_cores_of_its_quota(tmp_path, monkeypatch, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(system, "CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.job_count(None) == cores


@pytest.mark.parametrize("jobs", [1, 2])
def test_work_done_meanwhile_needs_a_second_core_and_hands_over_its_error(jobs):
    assert (meanwhile(threading.get_ident, jobs)() == threading.get_ident()) == (jobs == 1)
    result = meanwhile(lambda: 1 / 0, jobs)
    with pytest.raises(ZeroDivisionError):
        result()
