"""Stored data sets: the bytes as they were uploaded, and how they were read."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from webapp.messages import Refusal
from webapp.settings import MB
from webapp.store.database import Database
from webapp.store.schema import datasets, pieces
from webapp.store.tokens import is_token, new_token

PIECE = 4 * MB
ABANDONED_AFTER = 60 * 60  # seconds without `settle`: its server was killed
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
MOST_RECENT = 50

# Every page and upload runs one of these, and building a statement takes longer than running it.
VISIBLE = select(datasets).where(
    datasets.c.reading.is_not(None), datasets.c.created >= bindparam("expiry")
)
BY_TOKEN = VISIBLE.filter_by(token=bindparam("key"))
BY_OWNER = (
    VISIBLE.filter_by(owner=bindparam("key")).order_by(datasets.c.created.desc()).limit(MOST_RECENT)
)
UNSETTLED = update(datasets).filter_by(token=bindparam("key"), reading=None)


@dataclass(frozen=True)
class Dataset:
    token: str
    name: str
    reading: str
    owner: str | None
    size: int
    created: datetime


class Datasets:
    def __init__(self, database: Database, quota_mb: int | None) -> None:
        self._database = database
        self._quota_mb = quota_mb

    def add(
        self, raw: bytes, name: str, reading: str | None = None, owner: str | None = None
    ) -> str:
        """Store all of `raw` or none. Without a `reading` it stays invisible until `settle`."""
        token = new_token()
        with self._database.writing(alone=self._quota_mb is not None) as connection:
            self._check_quota(connection, len(raw))
            row = {
                "token": token,
                "name": UNSTORABLE.sub("\ufffd", name),
                "reading": reading,
                "owner": owner,
                "size": len(raw),
                "created": time.time(),
            }
            connection.execute(insert(datasets), row)
            for start in range(0, len(raw), PIECE):
                content = memoryview(raw)[start : start + PIECE]
                connection.execute(
                    insert(pieces), {"dataset": token, "start": start, "content": content}
                )
        return token

    def settle(self, token: str, reading: str) -> None:
        """Say how the data set is read, once and for all."""
        with self._database.writing() as connection:
            connection.execute(UNSETTLED, {"key": token, "reading": reading})

    def get(self, token: str) -> Dataset | None:
        found = self._find(BY_TOKEN, token) if is_token(token) else []
        return found[0] if found else None

    def recent(self, owner: str | None) -> list[Dataset]:
        return self._find(BY_OWNER, owner) if owner else []

    def content(self, token: str) -> bytes:
        whole = BytesIO()
        with self._database.reading() as connection:
            size = connection.scalar(select(datasets.c.size).filter_by(token=token))
            while whole.tell() != size:
                query = select(pieces.c.content).filter_by(dataset=token, start=whole.tell())
                piece = connection.scalar(query)
                if piece is None:
                    raise Refusal("This data set has been deleted.", status=404)
                whole.write(piece)
        return whole.getvalue()

    def delete(self, token: str, owner: str | None) -> bool:
        """Delete a data set for its maker. False if it is not theirs, or not there."""
        if not (owner and is_token(token)):
            return False
        return self._delete((datasets.c.token == token) & (datasets.c.owner == owner))

    def discard(self, token: str) -> None:
        """Take back an `add` whose link was never given out."""
        self._delete(datasets.c.token == token)

    def sweep(self) -> None:
        abandoned = datasets.c.reading.is_(None) & (
            datasets.c.created < time.time() - ABANDONED_AFTER
        )
        self._delete(abandoned | (datasets.c.created < self._database.expiry()))

    def _find(self, query: Executable, key: str) -> list[Dataset]:
        with self._database.reading() as connection:
            return [
                Dataset(**{**row._asdict(), "created": datetime.fromtimestamp(row.created, UTC)})
                for row in connection.execute(
                    query, {"key": key, "expiry": self._database.expiry()}
                )
            ]

    def _delete(self, condition: ColumnElement[bool]) -> bool:
        with self._database.writing() as connection:
            return connection.execute(delete(datasets).where(condition)).rowcount > 0

    def _check_quota(self, connection: Connection, size: int) -> None:
        if self._quota_mb is None:
            return
        used = connection.scalar(select(func.sum(datasets.c.size))) or 0
        if used + size > self._quota_mb * MB:
            raise Refusal(
                f"This server keeps at most {self._quota_mb:,} MB of data and has no room for "
                "this. Existing links still work. Delete a data set that you no longer need, "
                "or ask whoever runs the server to raise its quota.",
                status=507,
            )
