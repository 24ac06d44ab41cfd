"""Everything that outlives a request, in SQLite or PostgreSQL."""

import secrets

from sqlalchemy import select, update

from webapp.store import schema
from webapp.store.counters import Counters
from webapp.store.database import Database
from webapp.store.datasets import Dataset, Datasets
from webapp.store.lessons import Lessons
from webapp.store.links import Links
from webapp.store.rooms import Rooms

__all__ = ["Dataset", "Store"]


class Store:
    """Opening a store creates or upgrades its tables. One store serves any number of threads."""

    def __init__(
        self, url: str, *, quota_mb: int | None = None, expire_days: float | None = None
    ) -> None:
        self.database = Database(url, expire_days)
        self.database.migrate()
        self.secret = self._shared_secret()
        self.datasets = Datasets(self.database, quota_mb)
        self.links = Links(self.database, self.secret)
        self.lessons = Lessons(self.database)
        self.rooms = Rooms(self.database)
        self.counters = Counters(self.database, self.secret)

    def check(self) -> None:
        """Raise a Refusal unless the database answers."""
        with self.database.reading() as connection:
            connection.execute(select(schema.secrets.c.name))

    def change_owner(self, old: str, new: str) -> None:
        with self.database.writing() as connection:
            for table in (schema.datasets, schema.shares, schema.lessons, schema.rooms):
                connection.execute(update(table).filter_by(owner=old).values(owner=new))

    def sweep(self) -> None:
        """Delete what has expired or was abandoned."""
        self.datasets.sweep()
        self.lessons.sweep()
        self.rooms.sweep()
        self.counters.sweep()
        self.database.keep_reserve()

    def close(self) -> None:
        self.database.close()

    def _shared_secret(self) -> str:
        """The first instance to start chooses the secret; the others read it."""
        offer = self.database.insert(schema.secrets).values(
            name="signing", value=secrets.token_hex(32)
        )
        chosen = select(schema.secrets.c.value).filter_by(name="signing")
        with self.database.writing() as connection:
            connection.execute(offer.on_conflict_do_nothing())
            return str(connection.scalar(chosen))
