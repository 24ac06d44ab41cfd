"""Live rooms and their entries. Every change is one transaction, and raises the room's version."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Update, delete, func, insert, select, update

from webapp.store.database import Database
from webapp.store.schema import entries, rooms
from webapp.store.tokens import is_token, new_token

Activity = Literal["guess", "collect", "sample"]
Stage = Literal["open", "revealed", "closed", "cancelled"]  # the last shows students nothing
LESSON = 2 * 60 * 60  # seconds


@dataclass(frozen=True)
class Room:
    token: str
    code: str | None
    owner: str
    activity: Activity
    stage: Stage
    x: str
    y: str
    source: str | None  # the snapshot that it began from; in old rooms, the upload itself
    query: str  # its model
    back: str | None  # the page that its owner came from, which students must not learn
    result: str | None  # the data set that it left
    version: int


@dataclass(frozen=True)
class Entry:
    """A guess's intercept and slope, or a row's x and y. A sample has only its number."""

    number: int
    first: float
    second: float
    removed: bool

    @property
    def pair(self) -> tuple[float, float]:
        return self.first, self.second


ROOMS = select(*(rooms.c[name] for name in Room.__annotations__))
ENTRIES = select(*(entries.c[name] for name in Entry.__annotations__))


def _change(token: str, **only_if: Any) -> Update:
    """Raises the version. Run first in a transaction, it also makes changes take turns."""
    return update(rooms).filter_by(token=token, **only_if).values(version=rooms.c.version + 1)


class Rooms:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        *,
        code: str,
        owner: str,
        activity: Activity,
        x: str,
        y: str,
        source: str | None,
        query: str = "",
        back: str | None = None,
    ) -> Room | None:
        """None if another room has this code.

        Asking again within a lesson, by a double click or after leaving, gives the same room.
        """
        same = {"owner": owner, "activity": activity, "source": source, "query": query}
        same |= {"x": x, "y": y, "stage": "open"}
        now, columns = time.time(), ROOMS.selected_columns
        since = max(now - LESSON, self._database.expiry())
        reuse = update(rooms).filter_by(**same).where(rooms.c.created >= since).values(back=back)
        create = (
            self._database.insert(rooms)
            .values(token=new_token(), code=code, back=back, version=0, last_number=0, created=now)
            .values(same)
            .on_conflict_do_nothing()
        )
        with self._database.writing(alone=True) as connection:
            found = connection.execute(reuse.returning(*columns)).all()
            found = found or connection.execute(create.returning(*columns)).all()
        return Room(*found[0]) if found else None

    def get(self, token: str) -> Room | None:
        return next(iter(self._find(rooms.c.token == token)), None) if is_token(token) else None

    def with_code(self, code: str) -> Room | None:
        return next(iter(self._find(rooms.c.code == code)), None)

    def still_open(self, owner: str | None) -> list[Room]:
        return self._find((rooms.c.owner == owner) & rooms.c.code.is_not(None)) if owner else []

    def reveal(self, token: str) -> None:
        self._apply(_change(token, stage="open").values(stage="revealed"))

    def close(self, token: str) -> None:
        change = _change(token).where(rooms.c.stage != "cancelled")
        self._apply(change.values(stage="closed", code=None))

    def cancel(self, token: str) -> None:
        self._apply(_change(token, stage="open").values(stage="cancelled", code=None))

    def attach(self, token: str, result: str) -> bool:
        """False if the room has its result already."""
        return self._apply(_change(token, result=None).values(result=result))

    def entries(self, token: str) -> list[Entry]:
        """The oldest first, with those that were removed."""
        return self._entries(room=token)

    def entry(self, token: str, student: str | None) -> Entry | None:
        return next(iter(self._entries(room=token, student=student)), None)

    def put_entry(
        self, token: str, student: str, first: float, second: float, *, capacity: int
    ) -> Literal["kept", "too late", "full"]:
        """Add a student's entry, or replace their earlier one."""
        values = {"first": first, "second": second, "removed": False}
        with self._database.writing() as connection:
            if not connection.execute(_change(token, stage="open")).rowcount:
                return "too late"
            earlier = update(entries).filter_by(room=token, student=student)
            if connection.execute(earlier.values(values)).rowcount:
                return "kept"
            taken = select(func.count()).select_from(entries).filter_by(room=token, removed=False)
            if connection.execute(taken).scalar_one() >= capacity:
                return "full"
            number = connection.scalar(
                update(rooms)
                .filter_by(token=token)
                .values(last_number=rooms.c.last_number + 1)
                .returning(rooms.c.last_number)
            )
            connection.execute(
                insert(entries).values(room=token, student=student, number=number, **values)
            )
            return "kept"

    def set_removed(self, token: str, entry: Entry) -> bool:
        """Remove an entry or put it back. False if the room has closed or the values differ."""
        same = update(entries).filter_by(
            room=token, number=entry.number, first=entry.first, second=entry.second
        )
        with self._database.writing() as connection:
            return bool(
                connection.execute(_change(token, stage="open")).rowcount
                and connection.execute(same.values(removed=entry.removed)).rowcount
            )

    def sweep(self) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(rooms).where(rooms.c.created < self._database.expiry()))

    def _find(self, condition: ColumnElement[bool]) -> list[Room]:
        query = ROOMS.where(condition, rooms.c.created >= self._database.expiry())
        with self._database.reading() as connection:
            return [Room(*row) for row in connection.execute(query.order_by(rooms.c.created))]

    def _entries(self, **only: str | None) -> list[Entry]:
        query = ENTRIES.filter_by(**only).order_by(entries.c.number)
        with self._database.reading() as connection:
            return [Entry(*row) for row in connection.execute(query)]

    def _apply(self, change: Update) -> bool:
        with self._database.writing() as connection:
            return connection.execute(change).rowcount > 0
