"""Expressions against Python's own parser and arithmetic."""

import ast
import math
import operator

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.formula.computed import on_every_row
from webapp.formula.expression import SPACED, label, source
from webapp.formula.expression_parser import read_expression
from webapp.formula.parser import read_formula
from webapp.formula.transforms import is_invertible, restored, transformed
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import read_table

A, B = [-2.5, 0.0, 1.0, 3.0, 0.25], [4.0, 2.0, 0.0, -1.0, 0.25]
TABLE = read_table(
    b"a,b,gappy,g,h,start,end\n"
    b"-2.5,4,1,u,v,2026-01-05,2026-03-01\n0,2,,v,v,2026-01-01,2026-02-01\n"
    b"1,0,0,u,w,2026-01-09,2026-02-09\n3,-1,,,u,2026-01-02,2026-02-03\n"
    b'0.25,0.25,2,"say ""hi""",u,2026-01-03,2026-02-02\n'
)
FUNCTIONS = {name: getattr(math, name) for name in ("log", "log10", "log2", "exp", "sqrt")}
FUNCTIONS |= {"sin": math.sin, "cos": math.cos, "tan": math.tan}
FUNCTIONS |= {"ln": math.log, "abs": abs}
OPERATORS = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{
        ast.Div: operator.truediv,
        ast.Pow: math.pow,
        ast.USub: operator.neg,
        ast.UAdd: operator.pos,
    },
    **{ast.Not: operator.not_, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt},
    **{ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}


def read(text):
    return read_expression(text, "filter", TABLE, Limits())


def values(text):
    return on_every_row(read(text), TABLE, Limits()).tolist()


def in_python(node, names):
    """None where Python raises. `and` and `or` give 0 or 1, and either side may decide."""

    def call(function, *operands):
        try:
            result = None if None in operands else float(function(*operands))
        except ArithmeticError, ValueError:
            return None
        return result if result is None or math.isfinite(result) else None

    def decided(by, operands):
        if any(value is not None and bool(value) == by for value in operands):
            return float(by)
        return None if None in operands else float(not by)

    match node:
        case ast.Constant(value):
            return float(value)
        case ast.Name(name):
            return names[name]
        case ast.Call(function, [inner]):
            return call(FUNCTIONS[function.id], in_python(inner, names))
        case ast.UnaryOp(sign, inner):
            return call(OPERATORS[type(sign)], in_python(inner, names))
        case ast.BinOp(left, sign, right):
            return call(OPERATORS[type(sign)], in_python(left, names), in_python(right, names))
        case ast.BoolOp(sign, operands):
            return decided(isinstance(sign, ast.Or), [in_python(e, names) for e in operands])
    chain = [in_python(each, names) for each in (node.left, *node.comparators)]
    signs = [OPERATORS[type(sign)] for sign in node.ops]
    return decided(False, list(map(call, signs, chain, chain[1:], strict=False)))


signs = st.sampled_from([*"+-*/^" * 2, "<", "<=", ">", ">=", "==", "!=", "and", "or"])
texts = st.recursive(
    st.sampled_from(["a", "b", "a", "b", "pi", "0", "1", "2", "0.5", ".25", "3.", "1e2"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, signs, inner)
        | st.builds("{} {} {} {} {}".format, inner, signs, inner, signs, inner)
        | st.builds("{}({})".format, st.sampled_from(["", "", *FUNCTIONS]), inner)
        | st.builds("{}{}".format, st.sampled_from("-+"), inner)
        | st.builds("(not {})".format, inner)
    ),
    max_leaves=8,
)


@hypothesis.settings(max_examples=600)
@given(texts)
def test_random_expressions_agree_with_python_and_print_as_themselves(text):
    tree = ast.parse(text.replace("^", "**"), mode="eval").body
    expected = [in_python(tree, {"a": a, "b": b, "pi": math.pi}) for a, b in zip(A, B, strict=True)]
    assert values(text) == pytest.approx([math.inf if e is None else e for e in expected], rel=1e-9)
    assert read(source(read(text))) == read(source(read(text), SPACED)) == read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gappy + 1", [2, np.nan, 1, np.nan, 3]),
        ("gappy ^ 0", [1, np.nan, 1, np.nan, 1]),
        ("gappy > 0 or a > 1", [1, np.nan, 0, 1, 1]),
        ("gappy > 0 AND a > 1", [0, 0, 0, np.nan, 0]),
        ('g == "u"', [1, 0, 1, np.nan, 0]),
        ("“u” ≠ g", [0, 1, 0, np.nan, 1]),
        ('g = \'v\' | g == "say ""hi"""', [0, 1, 0, np.nan, 1]),
        ('g == "absent"', [0, 0, 0, np.nan, 0]),
        ("g == h", [0, 1, 0, np.nan, 0]),
        ("end - start", [55, 31, 31, 32, 30]),
        ('start < "2026-01-04" and end >= "2026-02-02"', [0, 0, 0, 1, 1]),
    ],
)
def test_gaps_text_and_dates(text, expected):
    assert values(text) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("text", "cause", "position"),
    [
        ("a +", "found the end", 3),
        ("a > 1,5", "decimals with a point", 5),
        ("2a", "write 2\\*x", 0),
        ("g == u", 'quotes, as in "u"', 5),
        ('g == "u', "closing quote", 5),
        ('g < "u"', "holds text", 0),
        ("a + g", "holds text", 4),
        ("a == g", "holds text", 5),
        ('"u" == "u"', "compared with a column", 0),
        ("start > 2026-01-02", "date in quotes", 8),
        ('start > "soon"', "Type a date", 8),
        ("a.__class__", "no column", 0),
        ("eval(a)", "no function “eval”", 0),
        ("(" * 25 + "a" + ")" * 25, "limit of 20", 21),
        ("-" * 999 + "a", "limit of 20", 21),
        ("a^" * 999 + "a", "limit of 20", 42),
        ("a+" * 999 + "a", "200 in one chain", 403),
        ("a<(" * 15 + "a" + ")<b" * 15, "1,000 operations", 73),
        ("a" * 4001, "4,000 characters", None),
    ],
)
def test_an_error_names_its_cause_and_place(text, cause, position):
    with pytest.raises(Refusal, match=cause) as raised:
        read(text)
    assert raised.value.position == position


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1 / a", "1/a"),
        ("ln(a+1)", "log(a + 1)"),
        ("(a-(b+2))**2", "(a - (b + 2))^2"),
        ("((a)*-b)", "a*-b"),
    ],
)
def test_names(text, name):
    assert label(read(text)) == name


@pytest.mark.parametrize(
    "text", ["1/a", "a^2", "3 - log(2*a + 1)/4", "2^(-a)", "-a^3", "sqrt(a) + 1"]
)
def test_a_function_is_undone(text):
    function, x = read_formula(f"{text} ~ b", TABLE, Limits()).response.function, np.array([0.5, 7])
    assert is_invertible(function, (0.5, 7))
    assert restored(function, transformed(function, x)) == pytest.approx(x)


@pytest.mark.parametrize("text", ["a^2", "sin(a)", "a + exp(a)", "abs(a) + 1", "a > 0", "0 * a"])
def test_a_function_that_cannot_be_undone_is_known(text):
    function = read_formula(f"{text} ~ b", TABLE, Limits()).response.function
    assert not is_invertible(function, (-2, 3))
