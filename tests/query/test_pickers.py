import pytest

from webapp.formula.formula import Formula
from webapp.query.address import Address
from webapp.query.pickers import apply_pickers
from webapp.settings import Limits
from webapp.tables import read_table

TABLE = read_table(b'y,a,b,c,"odd `name`",g\n1,2,3,4,5,u\n2,3,5,7,1,v\n')


@pytest.mark.parametrize(
    ("was", "sent", "result"),
    [
        (
            "log(y) ~ a + b + a:b",
            {"x": ["a", "b", "c"], "interactions": "1"},
            "log(y) ~ a + b + c + a:b + a:c + b:c",
        ),
        ("y ~ a + log(a)", {"x": "a", "degree": "2"}, "y ~ a + a^2 + log(a)"),
        ("y ~ a + a^2 + log(a)", {"x": "a"}, "y ~ a + log(a)"),
        ("y ~ a + log(a)", {"x": "a", "as.a": "sqrt"}, "y ~ sqrt(a) + log(a)"),
        ("y ~ a + a^2", {"x": ["a", "b"], "degree": "2"}, "y ~ a + a^2 + b"),
        ("y ~ a + b + c + a:b", {"x": ["a", "c"], "interactions": "1"}, "y ~ a + c"),
        ("y ~ a + g", {"x": ["a", "g"], "degree": "2"}, "y ~ a + a^2 + g"),
        ("y ~ a + a^2", {"x": "a", "degree": "2", "as.a": "factor"}, "y ~ factor(a)"),
        ("y ~ a", {"y": "a", "x": "a"}, "a ~ y"),
        ("y ~ a", {"x": "a", "formula": "y ~ b"}, "y ~ b"),
    ],
)
def test_a_picker_changes_only_its_own_part(was, sent, result):
    form = Address().changed({"y": "y", "was": was, "formula": was} | sent)
    address = apply_pickers(form, TABLE, Limits())
    plain = Formula.of_columns(
        address.get("y"), address.all("x"), TABLE, int(address.get("degree", "1"))
    )
    assert address.get("formula", plain.text(TABLE)) == result
