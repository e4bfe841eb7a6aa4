from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from colloc_fast.common.cache import cached_property


class Holder:
    def __init__(self, make):
        self.make = make

    @cached_property
    def value(self):
        return self.make()


def test_one_object_does_not_wait_for_another():
    both_inside = Barrier(2, timeout=60)
    holders = [Holder(both_inside.wait), Holder(both_inside.wait)]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda holder: holder.value, holders)) == [0, 1]


def test_threads_share_one_value():
    started, made = Barrier(2, timeout=60), []

    def make():
        started.wait()
        made.append(object())
        return made[-1]

    def ask_later():
        started.wait()
        return holder.value

    holder = Holder(make)
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(ask_later)
        assert [holder.value] == [later.result()] == made


def test_a_failure_is_not_kept():
    holder = Holder(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        _ = holder.value
    holder.make = lambda: 2
    assert holder.value == 2
