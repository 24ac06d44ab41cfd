import pytest

from webapp.classroom.typed import Field, read_names
from webapp.messages import Refusal


@pytest.mark.parametrize(
    ("typed", "value"),
    [(" 171.5 ", 171.5), ("171,5", 171.5), ("−2", -2), ("0,125", 0.125), ("1e3", 1000)],
)
def test_numbers_are_read_as_people_type_them(typed, value):
    assert Field("first", "Height").read(typed) == value


@pytest.mark.parametrize("typed", ["", "tall", "170 cm", "nan", "-inf", "1e99", "1,2,3"])
def test_anything_else_is_refused_beside_its_field(typed):
    with pytest.raises(Refusal, match=r"Height: (Could not read|That is too large)") as refused:
        Field("first", "Height").read(typed)
    assert refused.value.field == "first"


def test_a_comma_that_could_be_either_is_not_guessed_at():
    with pytest.raises(Refusal, match=r"Write 1250 or 1\.250"):
        Field("first", "Steps").read("1,250")


@pytest.mark.parametrize(
    ("x", "y", "field"),
    [(" ", "b", "x"), ("a", "b" * 61, "y"), ("a\0", "b", "x"), ("a", " a", "y")],
)
def test_columns_need_two_usable_names(x, y, field):
    with pytest.raises(Refusal) as refused:
        read_names(x, y)
    assert refused.value.field == field
