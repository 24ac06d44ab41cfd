"""Lessons: titled lists of short links."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from webapp.messages import RequestError
from webapp.store.database import Database
from webapp.store.datasets import storable
from webapp.store.links import Link
from webapp.store.schema import lessons, links, steps
from webapp.store.tokens import is_token, new_token

MOST_STEPS, MOST_LISTED = 100, 200


@dataclass(frozen=True)
class Lesson:
    token: str
    owner: str
    title: str
    steps: tuple[Link, ...]

    def number_of(self, link: str) -> int | None:
        """From 1."""
        return next((n for n, step in enumerate(self.steps, 1) if step.token == link), None)


class Lessons:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, owner: str, title: str) -> str:
        with self._database.writing() as connection:
            return _insert(connection, owner, title)

    def begin(self, owner: str, title: str, link: str) -> str:
        """A lesson of that one step. Asking again, as by a double click, gives the same one."""
        begun = (
            select(steps.c.lesson)
            .join(lessons)
            .where(lessons.c.owner == owner)
            .group_by(steps.c.lesson)
            .having(func.count() == 1, func.min(steps.c.link) == link)
        )
        with self._database.writing(alone=True) as connection:
            if not (token := connection.scalar(begun.limit(1))):
                token = _insert(connection, owner, title)
                connection.execute(insert(steps).values(lesson=token, link=link, place=0))
            return str(token)

    def get(self, token: str) -> Lesson | None:
        return next(iter(self._find(lessons.c.token == token)), None) if is_token(token) else None

    def of(self, owner: str | None) -> list[Lesson]:
        """The last one changed comes first."""
        return self._find(lessons.c.owner == owner) if owner else []

    def rename(self, token: str, title: str) -> None:
        with self._database.writing() as connection:
            connection.execute(update(lessons).filter_by(token=token).values(title=storable(title)))

    def rearrange(self, token: str, change: Callable[[list[str]], list[str]]) -> None:
        """`change` is given the steps' links in order. A link that it repeats counts once."""
        with self._database.writing() as connection:
            # First, so that changes take turns.
            touch = update(lessons).filter_by(token=token).values(changed=time.time())
            if not connection.execute(touch).rowcount:
                return
            now = select(steps.c.link).filter_by(lesson=token).order_by(steps.c.place)
            wanted = dict.fromkeys(change(list(connection.scalars(now))))
            if len(wanted) > MOST_STEPS:
                raise RequestError(f"A lesson holds at most {MOST_STEPS} steps. Start another.")
            connection.execute(delete(steps).filter_by(lesson=token))
            for place, link in enumerate(wanted):
                connection.execute(insert(steps).values(lesson=token, link=link, place=place))

    def delete(self, token: str) -> None:
        self._delete(lessons.c.token == token)

    def sweep(self) -> None:
        self._delete(lessons.c.changed < self._database.expiry())

    def _delete(self, condition: ColumnElement[bool]) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(lessons).where(condition))

    def _find(self, condition: ColumnElement[bool]) -> list[Lesson]:
        heads = select(lessons.c.token, lessons.c.owner, lessons.c.title).where(condition)
        with self._database.reading() as connection:
            found = connection.execute(
                heads.order_by(lessons.c.changed.desc()).limit(MOST_LISTED)
            ).all()
            own: dict[str, list[Link]] = {row.token: [] for row in found}
            query = select(steps.c.lesson, links).join_from(steps, links).order_by(steps.c.place)
            for lesson, *link in connection.execute(query.where(steps.c.lesson.in_(own))):
                own[lesson].append(Link(*link))
        return [Lesson(token, owner, title, tuple(own[token])) for token, owner, title in found]


def _insert(connection: Connection, owner: str, title: str) -> str:
    row = {"token": (token := new_token()), "owner": owner, "title": storable(title)}
    connection.execute(insert(lessons).values(**row, changed=time.time()))
    return token
