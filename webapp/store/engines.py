"""All that differs between SQLite and PostgreSQL."""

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

from webapp.messages import Refusal

PATIENCE = 30  # seconds to wait for another writer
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
        self._writer = Lock()
        self._checkpoint_due: Timer | None = None

    @contextmanager
    def transaction(self, *, durable: bool, alone: bool) -> Iterator[Connection]:
        with self._writer, self.engine.begin() as connection:
            connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # always alone
            if not self._checkpoint_due:
                self._checkpoint_due = Timer(CHECKPOINT_DELAY, self._checkpoint)
                self._checkpoint_due.daemon = True
                self._checkpoint_due.start()
            yield connection

    def close(self) -> None:
        if due := self._checkpoint_due:
            due.cancel()
            due.join()
        self.engine.dispose()

    def _checkpoint(self) -> None:
        """Move the write-ahead log into the database, which SQLite would make an upload wait for.

        Nothing is lost if this fails, and the next write tries again.
        """
        self._move_log("PASSIVE")  # the long part, while others go on writing
        with self._writer:
            self._checkpoint_due = None
            self._move_log("TRUNCATE")

    def _move_log(self, mode: str) -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path, timeout=0.2)) as own:
            own.execute(f"PRAGMA wal_checkpoint({mode})")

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
    def transaction(self, *, durable: bool, alone: bool) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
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
    except (ArgumentError, ValueError):
        raise Refusal(advice) from None
    match url.get_backend_name():
        case "sqlite":
            return SQLite(url)
        case "postgresql" | "postgres":
            return PostgreSQL(url)
    raise Refusal(advice)
