import gc
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import numpy as np
import pytest

from tests.api import THREE_POINTS, as_csv, upload
from webapp.messages import RequestError
from webapp.query.cache import Cache

MB = 2**20


def test_many_who_ask_at_once_cause_one_computation():
    memo, calls, together = Cache(MB).of("token"), [], Barrier(8)

    def compute():
        calls.append(1)
        Event().wait(0.05)
        return "table"

    def ask(_):
        together.wait()
        return memo.child("key", compute).value

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {"table"}
    assert len(calls) == 1


def test_it_is_bounded_in_bytes_and_drops_the_least_recently_used():
    cache = Cache(3_000_000)
    for name in "abcacd":
        cache.of(name).child("fit", lambda: [np.zeros(100_000)])
        cache.trim()
    assert 2_400_000 < cache.used <= 3_000_000
    assert cache.of("a").child("fit", lambda: "again").value != "again"
    assert cache.of("b").child("fit", lambda: "again").value == "again"


@pytest.mark.parametrize(("lent", "kept"), [(0, 9), (2_000_000, 7), (10**12, 4)])
def test_it_lends_running_jobs_up_to_half_of_its_room(lent, kept):
    cache = Cache(8_000_000)
    for name in "abcdefghijkl":
        cache.of(name).child("fit", lambda: [np.zeros(100_000)])
        cache.trim()
    cache.trim(lent)
    assert cache.used // 800_000 == kept


def test_a_result_is_charged_for_its_own_bytes_and_never_outlives_what_it_holds():
    cache = Cache(3 * MB)
    fit = cache.of("a").child("fit", lambda: np.zeros(2 * MB, np.uint8))
    fit.child("run", lambda: {"fit": fit.value, "part": fit.value[:9], "own": np.zeros(1000)})
    cache.trim()
    assert 2 * MB + 8000 < cache.used < 2 * MB + 20_000
    held = weakref.ref(fit.value)
    fit = None
    gc.disable()
    try:
        cache.of("b").child("fit", lambda: np.zeros(2 * MB, np.uint8))
        cache.trim()
        assert held() is None
    finally:
        gc.enable()


def test_what_a_request_used_stays_even_if_it_is_larger_than_the_cache():
    cache = Cache(MB)
    for _ in range(2):
        table = cache.of("a").child("table", lambda: np.random.default_rng().random(MB)).value
        cache.trim()
    assert cache.of("a").child("table", lambda: None).value is table


def test_a_failure_is_not_remembered_and_a_token_can_be_forgotten():
    cache = Cache(MB)
    with pytest.raises(ZeroDivisionError):
        cache.of("token").child("fit", lambda: 1 / 0)
    assert cache.of("token").child("fit", lambda: 1).value == 1
    cache.trim()
    cache.forget("token")
    assert cache.used == 0


def test_a_passing_database_fault_does_not_stick_to_a_link(app, client, monkeypatch):
    stored = upload(client, THREE_POINTS)
    client.get(stored)

    def down(_token):
        raise RequestError("The database is down.", status=503)

    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["store"].datasets, "content", down)
        assert client.get(f"{stored}?missing=0").status_code == 503
    assert client.get(f"{stored}?missing=0").status_code == 200


@pytest.mark.parametrize(
    "query",
    ["solver=gd&view=descent", "view=checks&exclude=1", "penalty=ridge&view=predict", "loss=huber"],
)
def test_the_cache_knows_what_it_holds(app, client, query):
    random = np.random.default_rng(0)
    text = as_csv(**{name: random.normal(size=60_000).round(4) for name in "abcy"})
    cache, view = app.extensions["cache"], f"?formula=y~.&{query}"
    client.get(upload(client, text[:2000]) + view)  # templates are compiled once
    stored = upload(client, text)
    client.get(f"{stored}?view=data&y=nothing")
    before = cache.used
    tracemalloc.start()
    try:
        assert client.get(stored + view).status_code == 200
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert cache.used - before == pytest.approx(held, rel=0.25, abs=0.4 * MB)
