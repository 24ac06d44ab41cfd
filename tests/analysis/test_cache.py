from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import pytest

from webapp.analysis.cache import Cache


def test_many_who_ask_at_once_cause_one_computation():
    cache, calls, together = Cache(10**6), [], Barrier(8)

    def compute():
        calls.append(1)
        Event().wait(0.05)
        return "table"

    def ask(_):
        together.wait()
        return cache.get(("token",), compute)

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {"table"}
    assert len(calls) == 1


def test_it_is_bounded_in_bytes_and_drops_the_least_recently_used():
    cache = Cache(3_000_000)
    for name in "abcacd":
        cache.get((name,), lambda: [np.zeros(100_000)])
    assert 2_400_000 < cache.used <= 3_000_000
    assert cache.get(("a",), lambda: "again") != "again"
    assert cache.get(("b",), lambda: "again") == "again"


def test_a_failure_is_not_remembered_and_a_token_can_be_forgotten():
    cache = Cache(10**6)
    with pytest.raises(ZeroDivisionError):
        cache.get(("token", "fit"), lambda: 1 / 0)
    assert cache.get(("token", "fit"), lambda: 1) == 1
    cache.forget("token")
    assert cache.used == 0
