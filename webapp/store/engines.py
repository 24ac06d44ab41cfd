"""All that differs between SQLite and PostgreSQL."""

import math
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, Timer
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from webapp.messages import Refusal
from webapp.scheduling import wait_until
from webapp.settings import MB

PATIENCE = 30  # seconds to wait for other writers, in all
STUCK = 3  # seconds; longer than the largest upload takes to write
RESERVE = 16 * MB  # of disk, which deleting needs in order to free more
CHECKPOINT_DELAY = 2  # seconds


def _engine(url: URL, **options: Any) -> Engine:
    # Reads are single statements and writes begin their own transaction, hence autocommit.
    # Parameters are users' data, which must stay out of error messages.
    return create_engine(
        url, isolation_level="AUTOCOMMIT", hide_parameters=True, pool_size=8, **options
    )


class SQLite:
    insert = staticmethod(sqlite.insert)

    def __init__(self, url: URL) -> None:
        if not url.database or url.database == ":memory:":
            raise Refusal("An SQLite database needs a file, as in sqlite:///slopewise.sqlite3.")
        self._path = path = Path(url.database)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it will hold everyone's data and the signing secret
        self.engine = _engine(url, max_overflow=-1, connect_args={"timeout": PATIENCE})
        event.listen(self.engine, "connect", self._tune)
        # SQLite's waiting writers sleep and retry; a lock hands over at once.
        self._writer, self._taken = Lock(), math.inf
        self._reserve = path.with_name(f"{path.name}-reserve")
        self._checkpoint_due: Timer | None = None

    @contextmanager
    def transaction(self, *, durable: bool, alone: bool, patience: float) -> Iterator[Connection]:
        deadline = time.monotonic() + patience

        def is_first(seconds: float) -> bool:
            if (left := deadline - time.monotonic()) <= 0:
                raise PoolTimeout("The database is locked")
            return self._writer.acquire(timeout=min(seconds, left))

        # While the lock changes hands this is a busy moment; once it stays put, a queue.
        while not is_first(0.1):
            if time.monotonic() > self._taken + STUCK:
                wait_until(is_first, overdue=0)
                break
        self._taken = time.monotonic()
        try:
            with self.engine.begin() as connection:
                left = max(0, round(1000 * (deadline - time.monotonic())))
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {left}")
                connection.exec_driver_sql(
                    f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}"
                )
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # always alone
                if not self._checkpoint_due:
                    self._checkpoint_due = Timer(CHECKPOINT_DELAY, self._checkpoint)
                    self._checkpoint_due.daemon = True
                    self._checkpoint_due.start()
                yield connection
        finally:
            self._taken = math.inf
            self._writer.release()

    def has_room(self, size: int) -> bool:
        """New bytes go into the log and then into the file, as must those now in the log."""
        log = self._path.with_name(f"{self._path.name}-wal")
        return shutil.disk_usage(self._path).free > 2 * size + log.stat().st_size + RESERVE

    def keep_reserve(self) -> None:
        """Set aside disk space, which `release_reserve` gives back."""
        if not self._reserve.exists() and shutil.disk_usage(self._path).free > 2 * RESERVE:
            self._reserve.write_bytes(os.urandom(RESERVE))  # zeros may be compressed away

    def release_reserve(self) -> None:
        self._reserve.unlink(missing_ok=True)
        self.shrink()

    def shrink(self) -> None:
        """Give the pages of deleted data back to the disk."""
        with self._writer:
            self._run("incremental_vacuum", "wal_checkpoint(TRUNCATE)")

    def prepare(self) -> None:
        """A file that was made without incremental vacuuming gets it from one full vacuum."""
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path, timeout=0.2)) as own:
            if not own.execute("PRAGMA auto_vacuum").fetchone()[0]:
                own.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")

    def close(self) -> None:
        if due := self._checkpoint_due:
            due.cancel()
            due.join()
        self.engine.dispose()

    def _checkpoint(self) -> None:
        """Move the write-ahead log into the database, which SQLite would make an upload wait for.

        Nothing is lost if this fails, and the next write tries again.
        """
        self._run("wal_checkpoint(PASSIVE)")  # the long part, while others go on writing
        with self._writer:
            self._checkpoint_due = None
            self._run("wal_checkpoint(TRUNCATE)")

    def _run(self, *pragmas: str) -> None:
        for pragma in pragmas:
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._path, timeout=0.2)) as own:
                own.executescript(f"PRAGMA {pragma}")

    @staticmethod
    def is_full(error: BaseException | None) -> bool:
        # A user's disk quota or a cap on file size is reported as a failed write.
        name = getattr(error, "sqlite_errorname", None)
        return name in {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}

    @staticmethod
    def _tune(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript("""
            PRAGMA page_size = 65536;
            PRAGMA foreign_keys = ON;
            PRAGMA secure_delete = ON;
            PRAGMA wal_autocheckpoint = 0;
        """)
        # Instances that start together race for this switch, and SQLite will not wait for it.
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


class PostgreSQL:
    insert = staticmethod(postgresql.insert)

    def __init__(self, url: URL) -> None:
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": "3", **url.query})
        try:
            self.engine = _engine(url, pool_pre_ping=True, pool_timeout=PATIENCE)
        except ImportError:
            raise Refusal('PostgreSQL needs its driver: pip install ".[postgresql]".') from None

    @contextmanager
    def transaction(self, *, durable: bool, alone: bool, patience: float) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            connection.exec_driver_sql(f"BEGIN; SET LOCAL lock_timeout = {round(1000 * patience)}")
            if not durable:
                connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
            if alone:
                connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('slopewise'))")
            yield connection

    def close(self) -> None:
        self.engine.dispose()

    @staticmethod
    def is_full(error: BaseException | None) -> bool:
        return getattr(error, "sqlstate", None) == "53100"


def connect(address: str) -> SQLite | PostgreSQL:
    advice = "Give the database as sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME."
    try:
        url = make_url(address)
    except ArgumentError, ValueError:
        raise Refusal(advice) from None
    match url.get_backend_name():
        case "sqlite":
            return SQLite(url)
        case "postgresql" | "postgres":
            return PostgreSQL(url)
    raise Refusal(advice)
