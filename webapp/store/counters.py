"""Events in the current minute, counted across all workers, for rate limits."""

import hmac
import time

from sqlalchemy import delete, select

from webapp.store.database import Database
from webapp.store.engines import STUCK
from webapp.store.schema import counters


def this_minute() -> int:
    return int(time.time() // 60)


class Counters:
    def __init__(self, database: Database, secret: str) -> None:
        self._database = database
        self._secret = secret.encode()
        self._one_more = (
            database.insert(counters)
            .on_conflict_do_update(
                index_elements=counters.primary_key, set_={"events": counters.c.events + 1}
            )
            .returning(counters.c.events)
        )

    def add(self, name: str) -> int:
        """Count one event, and return this minute's total."""
        first = {"key": self._key(name), "minute": this_minute(), "events": 1}
        with self._database.writing(durable=False, patience=STUCK) as connection:
            return int(connection.execute(self._one_more, first).scalar_one())

    def total(self, name: str) -> int:
        query = select(counters.c.events).filter_by(key=self._key(name), minute=this_minute())
        with self._database.reading() as connection:
            return connection.scalar(query) or 0

    def sweep(self) -> None:
        with self._database.writing(durable=False) as connection:
            connection.execute(delete(counters).where(counters.c.minute < this_minute()))

    def _key(self, name: str) -> str:
        # Names hold visitors' addresses, which are not ours to keep.
        return hmac.digest(self._secret, name.encode(), "sha256")[:16].hex()
