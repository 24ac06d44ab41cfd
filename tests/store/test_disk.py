"""SQLite on a disk that is full, or locked by someone else."""

import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from threading import Barrier

import pytest

from webapp.messages import RequestError
from webapp.settings import MB
from webapp.store import Store


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", tmp_path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk needs the right to mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))


@pytest.mark.parametrize("filler", ["uploads", "another program"])
@pytest.mark.parametrize("ending", ["delete", "expiry"])
def test_a_full_disk_can_be_emptied(small_disk, filler, ending, monkeypatch):
    with closing(Store(f"sqlite:///{small_disk / 'data.sqlite3'}")) as store:
        store.sweep()
        raw, first = os.urandom(6 * MB), store.datasets.add(os.urandom(30 * MB), "old", "{}", "ann")
        store.database.reclaim()
        kept = store.datasets.add(raw, "kept", "{}", "bo")
        if filler == "another program":
            fill(small_disk / "other")
        with pytest.raises(RequestError, match="disk is full"):  # noqa: PT012
            for _ in range(20):
                store.datasets.add(raw, "more", "{}", "bo")
        if ending == "delete":
            assert store.datasets.delete(first, "ann")
        else:
            cutoff = store.datasets.get(kept).created.timestamp() - 1e-3
            monkeypatch.setattr(store.database, "expiry", lambda: cutoff)
            store.sweep()
        assert store.datasets.get(first) is None
        assert store.datasets.content(kept) == raw
        assert store.datasets.content(store.datasets.add(raw, "new", "{}", "bo")) == raw


def test_the_file_shrinks_also_if_it_was_made_without_vacuuming(tmp_path):
    path = tmp_path / "data.sqlite3"
    with closing(sqlite3.connect(path)) as old:
        old.executescript("PRAGMA journal_mode = WAL; CREATE TABLE made_earlier (a)")
    with closing(Store(f"sqlite:///{path}")) as store:
        first, kept = (store.datasets.add(bytes(n * MB), "a", "{}", "ann") for n in (20, 2))
        store.datasets.delete(first, "ann")
        assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 5 * MB
        assert store.datasets.content(kept) == bytes(2 * MB)


def test_writers_to_a_locked_database_give_up_together_while_readers_go_on(tmp_path):
    path, patience, writers = tmp_path / "data.sqlite3", 1, 8
    with closing(Store(f"sqlite:///{path}")) as store, closing(sqlite3.connect(path)) as other:
        token = store.datasets.add(b"x", "a", "{}", "ann")
        other.execute("BEGIN IMMEDIATE")
        together = Barrier(writers)

        def write(_):
            together.wait()
            with pytest.raises(RequestError), store.database.writing(patience=patience):
                pass

        with ThreadPoolExecutor(writers) as pool:
            results = pool.map(write, range(writers), timeout=patience * writers / 2)
            assert store.datasets.content(token) == b"x"
            assert len(list(results)) == writers
        other.rollback()
        assert store.datasets.delete(token, "ann")
