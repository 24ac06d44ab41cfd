"""Rooms that were stored before they had a query of their own."""

import time
from contextlib import closing

import numpy as np
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData

from tests.classroom.people import Person
from webapp.app import create_app
from webapp.store.database import Database
from webapp.store.tokens import new_token

X, Y = "a & b+c", "größe=%"
RAW = f"{X},{Y},email\n1,5.5,ann@example.org\n2,7.5,bob@example.org\n3,11.3,cy@x.org\n".encode()
SOURCE, GUESS, COLLECT, EMPTY = (new_token() for _ in range(4))


def store_as_released(url):
    with closing(Database(url, None)) as database, database.writing() as connection:
        config, old = Config(attributes={"connection": connection}), MetaData()
        config.set_main_option("script_location", "webapp.store:migrations")
        command.upgrade(config, "0001")
        old.reflect(connection)

        def add(table, **row):
            connection.execute(old.tables[table].insert().values(row))

        made = {"owner": "ann", "created": time.time()}
        add("datasets", token=SOURCE, name="marks.csv", reading="{}", size=len(RAW), **made)
        add("pieces", dataset=SOURCE, start=0, content=RAW)
        made |= {"stage": "open", "x": X, "y": Y, "version": 1, "last_number": 1}
        for token, activity, source in [
            (GUESS, "guess", SOURCE),
            (COLLECT, "collect", SOURCE),
            (EMPTY, "collect", None),
        ]:
            add("rooms", token=token, code=token, activity=activity, source=source, **made)
            add("entries", room=token, student="bob", number=1, first=4, second=20)


@pytest.fixture
def app(settings):
    store_as_released(settings.database)
    app = create_app(settings)
    yield app
    app.extensions["store"].close()


def test_old_rooms_go_on_and_give_out_no_more(app, teacher):
    with teacher.client.session_transaction() as session:
        session["visitor"] = "ann"

    teacher.room = f"/r/{GUESS}"
    teacher.do("reveal")
    assert teacher.reads("#equation b") == Person(app, teacher.room).reads("#equation b")
    assert teacher.reads("#equation b") == ["2.3", "2.9"]
    back = teacher.fit_at(teacher.page().select_one("#exits a")["href"])
    assert back["coefficients"][1]["estimate"] == pytest.approx(2.9)

    for token, rows in [(COLLECT, [(1, 5.5), (2, 7.5), (3, 11.3)]), (EMPTY, [])]:
        teacher.room = f"/r/{token}"
        Person(app, teacher.room).send(5, 21)
        fit, slope = teacher.close(), np.polyfit(*np.transpose([*rows, (4, 20), (5, 21)]), 1)[0]
        assert [column["name"] for column in fit["data"]["columns"]] == [X, Y]
        assert fit["coefficients"][1]["estimate"] == pytest.approx(slope)

    for token in (GUESS, COLLECT):
        received = app.test_client().get(f"/r/{token}").text
        assert not [each for each in (SOURCE, "marks", "example.org") if each in received]
