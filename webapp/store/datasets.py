"""Stored data sets: a file's bytes and how they were read, or a typed snapshot."""

import re
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    bindparam,
    delete,
    func,
    select,
    update,
)

from webapp.messages import RequestError
from webapp.settings import MB
from webapp.store.database import Database
from webapp.store.engines import PATIENCE
from webapp.store.schema import datasets, pieces
from webapp.store.tokens import is_token, new_token

PIECE = 4 * MB
ABANDONED_AFTER = 60 * 60  # seconds without `settle`: its server was killed
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# Every page and upload runs one of these, and building a statement takes longer than running it.
VISIBLE = select(datasets).where(
    datasets.c.reading.is_not(None), datasets.c.created >= bindparam("expiry")
)
BY_TOKEN = VISIBLE.filter_by(token=bindparam("key"))
BY_DIGEST = VISIBLE.filter_by(source=bindparam("key"), digest=bindparam("digest"))
BY_OWNER = (
    VISIBLE.filter_by(owner=bindparam("key"), source=None)
    .order_by(datasets.c.created.desc())
    .offset(bindparam("skip"))
    .limit(bindparam("most"))
)
CHANGE = update(datasets).filter_by(token=bindparam("key"))


class Outline(msgspec.Struct, frozen=True):
    rows: int
    columns: int
    first_names: list[str]


@dataclass(frozen=True)
class Dataset:
    token: str
    name: str
    reading: str
    owner: str | None
    size: int
    created: datetime
    typed: bool
    example: bool
    source: str | None  # for a shared snapshot, the data set that it belongs to
    digest: str | None
    outline: Outline | None
    view: str

    @property
    def root(self) -> str:
        return self.source or self.token


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


class Datasets:
    def __init__(self, database: Database, quota_mb: int | None) -> None:
        self._database = database
        self._quota_mb = quota_mb
        self._insert = (
            database.insert(datasets).on_conflict_do_nothing().returning(datasets.c.token)
        )

    def add(
        self,
        raw: bytes,
        name: str,
        reading: str | None = None,
        owner: str | None = None,
        *,
        outline: Outline | None = None,
        typed: bool = False,
        example: bool = False,
    ) -> str:
        """Store all of `raw` or none. Without a `reading` it stays invisible until `settle`."""
        row = {"reading": reading, "owner": owner, "typed": typed, "example": example}
        with self._database.writing(alone=self._quota_mb is not None) as connection:
            return self._put(
                connection, raw, name, **row, outline=_as_json(outline), created=time.time()
            )

    def add_snapshot(self, raw: bytes, name: str, of: Dataset, digest: str) -> None:
        """It has its source's maker and age, so that they are deleted and expire together."""
        inherited = select(datasets.c.owner, datasets.c.created, datasets.c.example)
        locked = inherited.filter_by(token=of.root).with_for_update(read=True, key_share=True)
        with self._database.writing(alone=self._quota_mb is not None) as connection:
            if source := connection.execute(locked).first():
                row = {"reading": "{}", "typed": True, "source": of.root, "digest": digest}
                self._put(connection, raw, name, **row, **source._asdict())

    def settle(self, token: str, reading: str, outline: Outline | None = None) -> None:
        """Say how the data set is read, once and for all."""
        self._change(
            CHANGE.filter_by(reading=None), token, reading=reading, outline=_as_json(outline)
        )

    def describe(self, token: str, outline: Outline) -> None:
        self._change(CHANGE, token, durable=False, outline=_as_json(outline))

    def rename(self, token: str, name: str) -> None:
        self._change(CHANGE, token, name=storable(name))

    def note_view(self, token: str, view: str) -> None:
        self._change(CHANGE, token, durable=False, view=view)

    def get(self, token: str) -> Dataset | None:
        return next(iter(self._find(BY_TOKEN, token)), None) if is_token(token) else None

    def snapshot(self, of: Dataset, digest: str) -> Dataset | None:
        return next(iter(self._find(BY_DIGEST, of.root, digest=digest)), None)

    def recent(self, owner: str | None, most: int, skip: int = 0) -> list[Dataset]:
        """The newest first, without shared snapshots."""
        return self._find(BY_OWNER, owner, most=most, skip=skip) if owner else []

    def content(self, token: str) -> bytes:
        whole = BytesIO()
        with self._database.reading() as connection:
            size = connection.scalar(select(datasets.c.size).filter_by(token=token))
            while whole.tell() != size:
                query = select(pieces.c.content).filter_by(dataset=token, start=whole.tell())
                piece = connection.scalar(query)
                if piece is None:
                    raise RequestError("This data set has been deleted.", status=404)
                whole.write(piece)
        return whole.getvalue()

    def delete(self, token: str, owner: str | None) -> bool:
        """Delete a data set for its maker. False if it is not theirs, or not there."""
        if not (owner and is_token(token)):
            return False
        return self._delete((datasets.c.token == token) & (datasets.c.owner == owner))

    def snapshots(self, token: str) -> list[str]:
        with self._database.reading() as connection:
            return list(connection.scalars(select(datasets.c.token).filter_by(source=token)))

    def delete_snapshots(self, token: str) -> None:
        self._delete(datasets.c.source == token)

    def discard(self, token: str) -> None:
        """Take back an `add` whose link was never given out."""
        self._delete(datasets.c.token == token)

    def sweep(self) -> None:
        abandoned = datasets.c.reading.is_(None) & (
            datasets.c.created < time.time() - ABANDONED_AFTER
        )
        self._delete(abandoned | (datasets.c.created < self._database.expiry()))

    def _put(self, connection: Connection, raw: bytes, name: str, **row: Any) -> str:
        token = new_token()
        row |= {"token": token, "name": storable(name), "size": len(raw)}
        if connection.scalar(self._insert, row):  # else this snapshot is there already
            self._check_quota(connection)
            self._database.require_room(len(raw))
            for start in range(0, len(raw), PIECE):
                content = memoryview(raw)[start : start + PIECE]
                connection.execute(
                    pieces.insert(), {"dataset": token, "start": start, "content": content}
                )
        return token

    def _change(self, update: Executable, token: str, durable: bool = True, **row: Any) -> None:
        patience = PATIENCE if durable else 0.05  # a page must not wait for a note about it
        with self._database.writing(durable=durable, patience=patience) as connection:
            connection.execute(update, {"key": token, **row})

    def _find(self, query: Executable, key: str, **others: Any) -> list[Dataset]:
        parameters = {"key": key, "expiry": self._database.expiry(), **others}
        with self._database.reading() as connection:
            return [_as_dataset(**row._asdict()) for row in connection.execute(query, parameters)]

    def _delete(self, condition: ColumnElement[bool]) -> bool:
        """Hide first, then erase a piece at a time: each step needs as much disk as it frees.

        If that is cut short, `sweep` finds what was hidden.
        """
        doomed = select(datasets.c.token).where(condition).correlate(None)
        family = datasets.c.token.in_(doomed) | datasets.c.source.in_(doomed)
        with self._database.reading() as connection:
            if not connection.scalar(doomed.limit(1)):
                return False
            places = select(pieces.c.dataset, pieces.c.start).join(datasets).where(family)
            parts = connection.execute(places).all()
        self._database.free(update(datasets).where(family).values(reading=None, created=0))
        for token, start in parts:
            self._database.free(delete(pieces).filter_by(dataset=token, start=start))
            self._database.reclaim()
        self._database.free(delete(datasets).filter_by(created=0))
        return True

    def _check_quota(self, connection: Connection) -> None:
        if self._quota_mb is None:
            return
        used = connection.scalar(select(func.sum(datasets.c.size))) or 0
        if used > self._quota_mb * MB:
            raise RequestError(
                f"This server keeps at most {self._quota_mb:,} MB of data and has no room for "
                "this. Existing links still work. Delete a data set that you no longer need, "
                "or ask whoever runs the server to raise its quota.",
                status=507,
            )


def _as_json(outline: Outline | None) -> str | None:
    return msgspec.json.encode(outline).decode() if outline else None


def _as_dataset(created: float, outline: str | None, **row: Any) -> Dataset:
    known = msgspec.json.decode(outline, type=Outline) if outline else None
    return Dataset(**row, created=datetime.fromtimestamp(created, UTC), outline=known)
