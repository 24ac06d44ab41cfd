import multiprocessing
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from webapp.messages import Refusal
from webapp.store import Store, counters, engines, schema


def test_migrations_build_the_declared_schema(store):
    with store.database.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), schema.metadata)
        if connection.dialect.name == "sqlite":
            # SQLAlchemy cannot reflect an inline foreign key's ON DELETE, so ask SQLite for them.
            differences = [each for each in differences if each[0] not in {"add_fk", "remove_fk"}]
            keys = """SELECT name, "from", "table", "to", on_delete
                FROM sqlite_master, pragma_foreign_key_list(name) WHERE type = 'table'"""
            assert set(map(tuple, connection.exec_driver_sql(keys))) == {
                (name, key.parent.name, key.column.table.name, key.column.name, key.ondelete)
                for name, table in schema.metadata.tables.items()
                for key in table.foreign_keys
            }
    assert differences == []


def test_instances_that_start_together_agree_on_one_secret(database):
    # The program is passed as text because a spawned process cannot import a test module.
    program = "from webapp.store import Store; start.wait(); answers.put(Store(url).secret)"
    spawn = multiprocessing.get_context("spawn")
    shared = {"url": database, "start": spawn.Barrier(4), "answers": spawn.SimpleQueue()}
    instances = [spawn.Process(target=exec, args=[program, shared]) for _ in range(4)]
    for instance in instances:
        instance.start()
    for instance in instances:
        instance.join()
    assert [instance.exitcode for instance in instances] == [0] * 4
    assert len({shared["answers"].get() for _ in instances}) == 1


def test_each_database_has_its_own_secret(store, settings):
    with closing(Store(settings.database)) as other:
        assert other.secret != store.secret


def test_counters_lose_no_event_keep_no_address_and_restart_each_minute(store, monkeypatch):
    monkeypatch.setattr(counters, "this_minute", lambda: 1)
    with ThreadPoolExecutor(8) as pool:
        totals = pool.map(store.counters.add, ["upload 127.0.0.9"] * 40)
    assert sorted(totals) == list(range(1, 41))
    assert store.counters.total("upload 127.0.0.8") == 0
    with store.database.reading() as connection:
        assert "127.0.0.9" not in connection.scalar(select(schema.counters.c.key))
    monkeypatch.setattr(counters, "this_minute", lambda: 2)
    assert store.counters.add("upload 127.0.0.9") == 1


def test_sqlite_is_private_and_forgets_deleted_bytes(tmp_path, monkeypatch):
    def stored():
        while due := store.database._kind._checkpoint_due:
            due.join()
        with store.database.writing():  # waits for a checkpoint under way
            return b"".join(file.read_bytes() for file in path.parent.iterdir())

    monkeypatch.setattr(engines, "CHECKPOINT_DELAY", 0)
    path = tmp_path / "new folder" / "data.sqlite3"
    with closing(Store(f"sqlite:///{path}")) as store:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        token = store.datasets.add(b"confidential" * 10_000, "a", "{}", "ann")
        assert b"confidential" in stored()
        store.datasets.delete(token, "ann")
        assert b"confidential" not in stored()


@pytest.mark.parametrize("url", ["nonsense", "mysql://127.0.0.1/a", "sqlite://"])
def test_an_unusable_url_is_refused_with_an_example(url):
    with pytest.raises(Refusal, match="sqlite:///"):
        Store(url)
