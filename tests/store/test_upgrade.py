"""Databases that a release wrote, as released/write.py dumped them, open whole."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tests.api import by_term, json_at, shared
from webapp.app import create_app
from webapp.settings import Settings

HOURS, MARKS = [1, 2, 3, 4], [5.5, 7.5, 11.3, 12.1]


@pytest.fixture
def released(database):
    kind = database.partition(":")[0]
    found = json.loads((Path(__file__).parent / f"released/0.2.0-{kind}.json").read_text())
    script = "\n".join(found["dump"])
    if kind == "sqlite":
        with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as connection:
            connection.executescript(script)
    else:
        with pytest.importorskip("psycopg").connect(database) as connection:
            connection.execute(script)
    # The cookies are as old as the dump, and would expire one day.
    app = create_app(Settings(database=database))
    app.permanent_session_lifetime = timedelta(days=36_500)
    for person in ("teacher", "student"):
        cookie, found[person] = found[person], app.test_client()
        found[person].set_cookie("slopewise", cookie)
    yield SimpleNamespace(**found)
    app.extensions["store"].close()


def test_every_stored_view_gives_the_fit_that_it_gave(released):
    for name, path in released.views.items():
        before = {"coefficients": released.fits[name]}
        assert by_term(json_at(released.student, path)) == pytest.approx(by_term(before), rel=1e-12)
        assert released.student.get(path).status_code == 200


def test_its_maker_finds_it_all_and_an_old_shared_copy_outlives_its_source(released):
    teacher, views = released.teacher, released.views
    listing = teacher.get("/my").text
    for path in (*views.values(), released.guess, released.collect):
        assert f'href="{path.partition("?")[0]}"' in listing
    marks = views["marks"].partition("?")[0]
    teacher.get(f"{marks}/outline")
    assert "4 rows · 3 columns: name, hours, mark" in teacher.get("/my").text
    link = shared(teacher, views["marks"])
    assert teacher.post(f"{marks}/delete").status_code == 303
    assert teacher.get(link).status_code == teacher.get(released.guess).status_code == 404
    assert by_term(json_at(teacher, views["copy"])) == pytest.approx(
        {"Intercept": 2.3, "hours": 2.9}
    )


def test_open_rooms_go_on_with_their_entries(released):
    teacher, student = released.teacher, released.student
    teacher.post(f"{released.guess}/reveal")
    assert "1 of 2" in student.get(released.guess).text
    result = teacher.post(f"{released.collect}/close").location
    slope, intercept = np.polyfit([*HOURS, 5, 6], [*MARKS, 16, 17], 1)
    assert by_term(json_at(student, result)) == pytest.approx(
        {"Intercept": intercept, "hours": slope}
    )
