import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, func, select

from webapp.messages import Refusal
from webapp.settings import MB
from webapp.store import Store, schema
from webapp.store.database import DAY
from webapp.store.datasets import PIECE


def count(store, table):
    with store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def travel(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


@pytest.mark.parametrize("size", [0, 1, PIECE, 2 * PIECE + 1])
def test_bytes_come_back_unchanged_after_a_restart(store, database, size):
    raw = random.Random(size).randbytes(size)
    token = store.datasets.add(raw, "naïve.csv", '{"header": true}', "ann")
    with closing(Store(database)) as restarted:
        dataset = restarted.datasets.get(token)
        assert (dataset.name, dataset.reading) == ("naïve.csv", '{"header": true}')
        assert (dataset.owner, dataset.size) == ("ann", size)
        assert restarted.datasets.content(token) == raw


def test_odd_names_and_tokens_are_harmless(store):
    token = store.datasets.add(b"1", "a\0b\udc80", "{}")
    assert store.datasets.get(token).name == "a\ufffdb\ufffd"
    for odd in ["", "\0" * 24, "%", token[:-1], token + "\n"]:
        assert store.datasets.get(odd) is None
        assert not store.datasets.delete(odd, "ann")


def test_a_data_set_appears_once_settled_and_then_never_changes(store):
    token = store.datasets.add(b"1", "a", owner="ann")
    assert store.datasets.get(token) is None
    assert store.datasets.recent("ann", 9) == []
    store.datasets.settle(token, "first")
    store.datasets.settle(token, "second")
    assert store.datasets.get(token).reading == "first"


def test_recent_lists_only_ones_own_newest_first(store):
    for name, owner in [("old", "ann"), ("his", "bob"), ("curl", None), ("new", "ann")]:
        store.datasets.add(b"1", name, "{}", owner)
    assert [dataset.name for dataset in store.datasets.recent("ann", 9)] == ["new", "old"]
    assert store.datasets.recent(None, 9) == []


def test_only_its_maker_deletes_a_data_set_and_its_bytes_go_too(store):
    token = store.datasets.add(b"1", "a", "{}", "ann")
    ownerless = store.datasets.add(b"2", "b", "{}")
    assert not store.datasets.delete(token, "bob")
    assert not store.datasets.delete(ownerless, None)
    assert store.datasets.delete(token, "ann")
    assert store.datasets.get(token) is None
    assert count(store, schema.pieces) == 1
    with pytest.raises(Refusal, match="deleted"):
        store.datasets.content(token)


def test_a_write_that_fails_halfway_leaves_nothing(store):
    @event.listens_for(store.database.engine, "after_execute")
    def fail_after_the_first_piece(_connection, statement, *_):
        if getattr(statement, "table", None) is schema.pieces:
            raise MemoryError

    with pytest.raises(MemoryError):
        store.datasets.add(bytes(2 * PIECE), "a", "{}")
    assert count(store, schema.datasets) == count(store, schema.pieces) == 0


def test_the_quota_holds_under_a_rush_and_evicts_nothing(database):
    def try_to_add(_):
        try:
            return store.datasets.add(bytes(MB // 4), "a", "{}", "ann")
        except Refusal as refusal:
            return refusal.status

    with closing(Store(database, quota_mb=1)) as store, ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(try_to_add, range(8)))
        kept = [dataset.token for dataset in store.datasets.recent("ann", 9)]
        assert outcomes.count(507) == len(kept) == 4
        store.datasets.discard(kept[0])
        assert store.datasets.get(try_to_add(0))


def test_sweeping_takes_abandoned_uploads_but_links_last(store, monkeypatch):
    kept = store.datasets.add(b"1", "kept", "{}")
    store.datasets.add(b"2", "being parsed")
    store.sweep()
    assert count(store, schema.datasets) == 2
    travel(monkeypatch, 3650 * DAY)
    store.sweep()
    assert count(store, schema.datasets) == 1
    assert store.datasets.get(kept)


def test_data_and_rooms_expire_when_the_operator_asks(database, monkeypatch):
    with closing(Store(database, expire_days=2)) as store:
        old = store.datasets.add(b"1", "old", "{}")
        store.rooms.add(code="B", owner="ann", activity="collect", x="x", y="y", source=None)
        travel(monkeypatch, DAY)
        new = store.datasets.add(b"2", "new", "{}")
        travel(monkeypatch, 1.5 * DAY)
        assert store.datasets.get(old) is None
        assert store.rooms.with_code("B") is None
        store.sweep()
        assert store.datasets.get(new)
        assert (count(store, schema.pieces), count(store, schema.rooms)) == (1, 0)
