"""Rooms on a view with computed columns and a filter."""

import numpy as np
import pytest

from tests.api import by_term
from tests.classroom.people import Person

DATA = "L,T,set\n0.2,0.9,a\n0.5,1.4,a\n9,9,SECRET\n1,2,a\n"
VIEW = 'let=square=T^2&formula=square~I(1/L)&where=set=="a"'


def test_a_class_sends_its_measurements_and_the_fit_transforms_them(app):
    teacher = Person(app)
    teacher.open_from(DATA, "collect", VIEW)
    student = Person(app, teacher.room)
    assert "is undefined there" in student.send("0", "1").text
    student.send("0.8", "1.8")
    L, T = np.array([0.2, 0.5, 1, 0.8]), np.array([0.9, 1.4, 2, 1.8])
    assert teacher.trace("earlier")["x"] == pytest.approx([5, 2, 1])
    assert "SECRET" not in str(student.page()) + str(teacher.page())
    assert list(by_term(teacher.close()).values()) == pytest.approx(
        np.polyfit(1 / L, T**2, 1)[::-1]
    )


def test_guesses_are_scored_on_the_computed_scale(app):
    teacher = Person(app)
    teacher.open_from(DATA, "guess", VIEW)
    Person(app, teacher.room).send("4", "-1")
    teacher.do("close")
    rss = sum((T**2 - 4 + 1 / L) ** 2 for L, T in [(0.2, 0.9), (0.5, 1.4), (1, 2)])
    assert f"{rss:.4g}" in teacher.page().text


def test_a_column_made_of_several_cannot_be_collected(app):
    teacher = Person(app)
    teacher.upload(DATA)
    assert "one x and one y" in teacher.try_to_open("collect", "formula=T~I(L/T)").text
