import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.formula.formula import Factor, Formula, in_order
from webapp.formula.parser import read_formula
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import read_table

TABLE = read_table(b'y,a,b,c,"odd `name`",g\n1,2,3,4,5,u\n2,3,5,7,1,v\n')


def read(text, table=TABLE):
    return read_formula(text, table, Limits())


# On the right, the terms as R's terms() orders them.
@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        ("y ~ a * b + c", "y ~ a + b + c + a:b"),
        ("y ~ a*b*c - a:b:c", "y ~ a + b + c + a:b + a:c + b:c"),
        ("y ~ (a + b):c", "y ~ a:c + b:c"),
        ("y ~ b + a:b + b:a", "y ~ b + b:a"),
        ("y ~ a * a", "y ~ a"),
        ("y ~ . - b - g", "y ~ a + c + `odd ``name```"),
        ("log(y) ~ I(a^2) + a**3 + log10(b)^2", "log(y) ~ a^2 + a^3 + log10(b)^2"),
        ("y ~ 0 + factor(a)", "y ~ factor(a) - 1"),
        ("y ~ -1 + a", "y ~ a - 1"),
        ("y ~ 1 + a", "y ~ a"),
        (
            "y = ln(a+1) + I(1 / b) * I((c - 2)^2)",
            "y ~ log(a + 1) + I(1/b) + I(c - 2)^2 + I(1/b):I(c - 2)^2",
        ),
        ("I(y^2) ~ I(a/b)^2 + log(a/b) + factor(c > 4)", "y^2 ~ I(a/b)^2 + log(a/b) + factor(c>4)"),
        ("y / a ~ . - g - `odd ``name```", "y/a ~ b + c"),
    ],
)
def test_formulas_expand_as_in_r(text, expanded):
    assert read(text).text(TABLE) == expanded


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("y ~ (a+b)^2", "ambiguous", 9),
        ("y ~ __import__(a)", "no function “__import__”", 4),
        ("y ~ a +", "found the end", 7),
        ("y ~ a b", "backticks", 6),
        ("y ~ A", "Did you mean a", 4),
        ("y ~ log(g + 1)", "holds text", 8),
        ("y ~ 1/a", "inside I", 5),
        ("y ~ I(1/)", "a column or a number", 8),
        ("y ~ a^0.5", "whole number", 6),
        ("y ~ a^21", "from 1 to 20", 6),
        ("y ~ g^2", "category", 4),
        ("y a", "Expected ~", 2),
        ("y ~ " + "(" * 30 + "a" + ")" * 30, "limit of 20", 25),
    ],
)
def test_an_error_names_its_cause_and_place(text, cause, position):
    with pytest.raises(Refusal, match=cause) as raised:
        read(text)
    assert raised.value.position == position


def test_an_expansion_is_refused_before_it_is_built():
    wide = read_table((",".join(f"c{i}" for i in range(900)) + "\n" + "1," * 899 + "1").encode())
    with pytest.raises(Refusal, match="20,000 terms"):
        read("c0 ~ .*.*.", wide)
    assert read("c0 ~ . - c5 + c1:c2", wide).text(wide) == "c0 ~ . - c5 + c1:c2"


factors = st.builds(
    Factor,
    st.sampled_from(["a", "b", "odd `name`"]),
    st.sampled_from([None, "log"]),
    st.integers(1, 3),
)


@given(st.lists(st.lists(factors, min_size=1, max_size=3), min_size=1, max_size=5), st.booleans())
def test_a_printed_formula_reads_back_to_the_same_terms(terms, intercept):
    formula = Formula(Factor("y"), in_order(map(tuple, terms)), intercept)
    again = read(formula.text(TABLE))
    assert list(map(set, again.terms)) == list(map(set, formula.terms))
    assert again.intercept == intercept
