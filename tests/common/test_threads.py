import threading

import pytest

from colloc_fast.common.threads import ordered_map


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
