from dataclasses import replace

import pytest

from tests.classroom.people import POINTS, Person
from webapp.settings import Limits


@pytest.fixture
def settings(settings, database):
    """Rooms are tested on both databases."""
    limits = Limits(room_entries=40, wrong_codes_per_minute=25)
    return replace(settings, database=database, limits=limits)


@pytest.fixture
def teacher(app):
    return Person(app)


@pytest.fixture
def student(app, teacher):
    return lambda: Person(app, teacher.room)


@pytest.fixture
def guessing(teacher):
    teacher.open_from(POINTS, "guess")


@pytest.fixture
def collecting(teacher):
    teacher.open(activity="collect", x="height", y="span")
