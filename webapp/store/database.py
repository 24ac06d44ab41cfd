"""Connections, transactions and migrations, with a database's faults turned into refusals."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection, Delete, Update
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from webapp.messages import RequestError
from webapp.store.engines import PATIENCE, SQLite, connect

log = logging.getLogger(__name__)

DAY = 24 * 60 * 60
DISK_FULL = (
    "The server's disk is full, so this was not saved. Existing links still work. "
    "Try again later, or tell whoever runs this server."
)
DATABASE_DOWN = "The server cannot reach its database just now. Try again in a moment."


class Database:
    def __init__(self, url: str, expire_days: float | None) -> None:
        self._kind = connect(url)
        self._file = (
            self._kind if isinstance(self._kind, SQLite) else None
        )  # whose disk is ours to mind
        self._expire_days = expire_days
        self.engine = self._kind.engine
        self.close = self._kind.close
        self.insert = self._kind.insert  # with ON CONFLICT

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._faults_refused(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(
        self, *, durable: bool = True, alone: bool = False, patience: float = PATIENCE
    ) -> Iterator[Connection]:
        """A transaction. `durable` survives a power cut; those run `alone` take turns."""
        with (
            self._faults_refused(),
            self._kind.transaction(durable=durable, alone=alone, patience=patience) as connection,
        ):
            yield connection

    def require_room(self, size: int) -> None:
        if self._file and not self._file.has_room(size):
            raise RequestError(DISK_FULL, status=507)

    def free(self, statement: Update | Delete) -> int:
        """Run a small step of deleting, on a full disk too, and give the rows that it changed."""
        if self._file and not self._file.has_room(0):
            self._file.release_reserve()
        with self.writing() as connection:
            return connection.execute(statement).rowcount

    def reclaim(self) -> None:
        if self._file:
            self._file.shrink()

    def keep_reserve(self) -> None:
        if self._file:
            self._file.keep_reserve()

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "webapp.store:migrations")
        with self.writing(alone=True) as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        if self._file:
            self._file.prepare()

    def expiry(self) -> float:
        """Whatever was created before this time has expired."""
        return time.time() - self._expire_days * DAY if self._expire_days else 0

    @contextmanager
    def _faults_refused(self) -> Iterator[None]:
        try:
            yield
        except (OperationalError, InterfaceError, PoolTimeout) as error:
            cause = getattr(error, "orig", error)
            log.error("Database fault: %s", str(cause).partition("\n")[0])
            if self._kind.is_full(cause):
                raise RequestError(DISK_FULL, status=507) from error
            raise RequestError(DATABASE_DOWN, status=503) from error
