"""Whatever is sent, the answer is a result or a refusal: never a crash, and never NaN on screen.

Beside each fuzzer is input that is known to be valid, which must succeed.
"""

import io
import json
import re
from dataclasses import replace
from html import unescape
from typing import get_args

import hypothesis
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.api import THREE_POINTS, as_csv, by_term, fit, json_at, refusal, upload
from tests.views.test_api import DATA, TEXT
from webapp.examples.catalogue import EXAMPLES
from webapp.models.solvers import SOLVERS
from webapp.query.spec import TabName
from webapp.settings import Limits

TABLES = [
    THREE_POINTS,
    TEXT,
    "x,y\n2,7\n4,13\n",
    "x,y,a\n1,4,2\n2,4,4\n3,4,6\n4,4,8\n",
    "x,y,g,a\n2026-01-01,1e-9,u,TRUE\n2026-02-01,,v,FALSE\n2026-03-05,3e-9,u,TRUE\n2026-05-05,0,v,FALSE\n",
    as_csv(
        x=[1e150, -1e149, 3e148, 5.0, 7.0], y=[1e-150, 2e-150, 5e-151, 0, 1e-149], a=[0, 0, 0, 0, 1]
    ),
    as_csv(**{name: [(ord(name) * row * row) % 11 for row in range(1, 5)] for name in "abdwxyz"}),
    DATA.rename(columns={"b": "x"}).to_csv(index=False),  # every model fits this one
]
MODELS = [
    {},
    {"formula": "y ~ ."},
    {"formula": "y ~ . - 1"},
    {"y": "y", "x": "x", "degree": "3"},
    {"y": "y", "x": "a"},
    {"y": "y", "x": "a", "intercept": "0"},
    {"formula": "log(y) ~ x"},
    {"formula": "1/y ~ I(1/x)"},
    {"formula": "y ~ g"},
    {"formula": "y ~ a * g"},
    {"formula": "y ~ x + a"},
    {"formula": "log(y) ~ sqrt(a) + factor(d)"},
]
OPTIONS = {
    "solver": list(SOLVERS),
    "weights": ["w", "a", "x"],
    "penalty": ["ridge", "lasso", "elastic"],
    "lambda": ["0", "0.1", "1e30"],
    "loss": ["huber"],
    "se": ["hc0", "hc3", "hac"],
    "alternative": ["less"],
    "subsets": ["1"],
    "term_tests": ["1"],
    "versus": ["y ~ x", "log(y) ~ I(a/x)", "y ~ x * g - 1"],
    "test": ["0.3", "x > 2"],
    "where": ["x > 1", 'g != "u"'],
    "let": ["q = 1/x", "p = a > 1"],
    "sort": ["a", "(residual)"],
    "by": ["x", "g"],
    "sigma": ["w", "x"],
    "find": ["4", "1e140"],
    "unknowns": ["a: 3 4\n7"],
    **{name: ["1"] for name in ("straight", "show_equation", "show_sticks", "logx", "logy")},
    "rate": ["1e-200", "0.1", "3", "1e100"],
    "iterations": ["1", "50"],
    "batch": ["1", "99999999999"],
    "start": ["1,1", "1e150,0"],
    "scale": ["0"],
    "cost": ["mse"],
    "exclude": ["1", "1,2,3"],
    "move": ["1,2,3", "2,1e100,-1e100"],
    "at.x": ["2", "1e140", "2026-09-09"],
    "at.a": ["2"],
    "guess": ["1,2", "1e150,1e150"],
    "also": ["adam", "gd,9", "sgd"],
    "axis": ["log"],
    "plane": ["1"],
    "present": ["1"],
    "hide": ["1"],
    "edit": ["1"],
    "reveal": ["1"],
    "ordered": ["1"],
    "page": ["9"],
    "header": ["0", "2"],
    "spellings": ["merged"],
}
ALWAYS_VALID = {*OPTIONS} - {"solver", "weights", "loss", "start", "move", "guess", "header"}
ALWAYS_VALID -= {"at.x", "at.a", "versus", "test", "where", "let", "sigma", "find"}
pairs = st.sampled_from([(name, value) for name, values in OPTIONS.items() for value in values])
junk = st.tuples(
    st.sampled_from(
        [*OPTIONS, "y", "x", "was", "as.x", "up", "missing", "delimiter", "sheet", "reference.g"]
    ),
    st.text(max_size=8),
)
pieces = st.sampled_from([*"xyag.+-*:^()~`012 ", "log(", "factor(", "I("])
formulas = st.lists(pieces, max_size=9).map(lambda parts: {"formula": "y ~ " + "".join(parts)})
GETS = [
    ".json",
    "/qr.svg",
    "/rows.csv",
    "/coefficients.csv",
    "/fit.py",
    "/fit.R",
    "/models.tex",
    "/models.csv",
]
POSTS = ["/share", "/present", "/edit", "/predictions.csv"]
SCRIPT = re.compile(r'<script type="application/json">(.*?)</script>', re.S)


def sound(response):
    assert response.status_code < 500
    if response.mimetype == "text/html":
        seen = unescape(re.sub(r"<script.*?</script>|<[^>]*>", " ", response.text, flags=re.S))
        assert not re.search(r"(?<!“)\b(nan|inf|NaN)\b", seen)


@pytest.fixture
def stored(client):
    return [upload(client, text) for text in TABLES]


@hypothesis.settings(max_examples=500)
@given(
    table=st.integers(0, len(TABLES) - 1),
    model=st.sampled_from(MODELS),
    options=st.lists(pairs, max_size=4),
    route=st.sampled_from([f"?view={tab}" for tab in get_args(TabName)] * 2 + GETS),
)
def test_any_features_combine_or_say_why_not(client, stored, table, model, options, route):
    path, _, view = route.partition("?view=")
    sound(client.get(stored[table] + path, query_string=[*model.items(), *options, ("view", view)]))
    valid = [*model.items(), *(pair for pair in options if pair[0] in ALWAYS_VALID), ("view", view)]
    response = client.get(stored[-1] + path, query_string=valid)
    assert response.status_code == 200, response.text
    assert path or "<h1" in response.text  # the headline, which only a fit has


@hypothesis.settings(max_examples=200)
@given(
    formula=formulas,
    options=st.lists(junk, max_size=2),
    route=st.sampled_from(["", *GETS, *POSTS]),
    text=st.text(max_size=20),
)
def test_random_queries_and_formulas(client, stored, formula, options, route, text):
    query = [*formula.items(), *options] if len(text) % 2 else options
    form = (
        {"text": text, "title": text, "cell.1.0": text, "cell.5.1": text}
        if route in POSTS
        else None
    )
    sound(
        client.open(
            stored[4] + route, method="POST" if form else "GET", query_string=query, data=form
        )
    )


terms = st.recursive(
    st.sampled_from(["x", "a", "g", "log(a)", "x^2", "factor(d)", "I(a^2)", "`x`"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+*:"), inner),
    max_leaves=3,
)


@hypothesis.settings(max_examples=60)
@given(right=terms, route=st.sampled_from(["", *GETS, *POSTS]), title=st.text(max_size=20))
def test_random_valid_formulas_succeed(client, stored, right, route, title):
    form = {"text": "x,a,g,d\n50,2,red,4", "title": title, "cell.1.0": "2"}
    response = client.open(
        stored[-1] + route,
        method="POST" if route in POSTS else "GET",
        query_string={"formula": f"y ~ {right}"},
        data=form if route in POSTS else None,
        follow_redirects=True,
    )
    assert response.status_code == 200, response.text


@given(
    slope=st.integers(-9, 9),
    across=st.sets(st.integers(-99, 99), min_size=2, max_size=6),
    delimiter=st.sampled_from([",", ";", "\t", " ", ", "]),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_random_valid_bytes_succeed(client, slope, across, delimiter, ending):
    text = ending.join(
        f"{x}{delimiter}{y}" for x, y in [("x", "y"), *((x, slope * x) for x in across)]
    )
    for answer in (fit(client, text), json_at(client, upload(client, text))):
        assert by_term(answer)["x"] == pytest.approx(slope)


@given(raw=st.binary(max_size=60) | st.text('xy12.,;\t"\n-e ', max_size=40).map(str.encode))
def test_random_bytes(client, raw):
    for route in ("/api/fit", "/data"):
        sound(client.post(route, data={"data": (io.BytesIO(raw), "a.csv")}, follow_redirects=True))


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_opens_on_every_tab_with_valid_figures(client, example):
    address = client.post("/examples", data={"example": example}).location
    for tab in get_args(TabName):
        response = client.get(f"{address}&view={tab}")
        assert response.status_code == 200
        sound(response)
        for figure in SCRIPT.findall(response.text):
            go.Figure(json.loads(re.sub(r'"--[\w-]+"', '"red"', figure)))


def test_too_much_work_is_refused_up_front(app, client, settings):
    app.extensions["settings"] = replace(settings, limits=Limits(work=1e4))
    assert "limit" in refusal(client, TEXT, {"formula": "y ~ a * b * g"})["message"]
