"""Numbers at the ends of the floating-point range, and empty columns: every answer is sound."""

from typing import get_args

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.api import as_csv, by_term, upload
from tests.views.test_anything import GETS, sound
from webapp.query.spec import TabName

ROUTES = [*(f"?view={tab}" for tab in get_args(TabName)), *GETS]
ESTIMATORS = [{}, {"loss": "huber"}, *({"penalty": p} for p in ("ridge", "lasso", "elastic"))]
EXPONENTS = [-323, -310, -300, -200, -160, -150, -100, 0, 100, 140, 151, 160, 307]
X, Y, W = [1, 2, 3, 4, 6, 7], [2, 3, 5, 4, 9, 8], [1, 2, 1, 3, 1, 2]


def scaled(values, exponent):
    return [f"{value}e{exponent}" for value in values]


def get(client, data, route, query):
    path, _, view = route.partition("?view=")
    response = client.get(data + path, query_string={**query, "view": view})
    sound(response)
    return response


@hypothesis.settings(max_examples=400)
@given(
    exponents=st.tuples(*[st.sampled_from(EXPONENTS)] * 3),
    estimator=st.sampled_from(ESTIMATORS),
    more=st.sampled_from(
        [
            {},
            {},
            {"weights": "w"},
            {"x": ["x", "w"]},
            {"degree": 2},
            {"se": "hc3"},
            {"scale": 0},
            {"sigma": "w", "find": 3},
            {"formula": "log(y) ~ x", "find": 3, "show_equation": 1},
            {"x": ["x", "w"], "subsets": 1, "versus": "y ~ x"},
            {"test": 0.3, "se": "hac"},
        ]
    ),
    route=st.sampled_from(ROUTES),
)
@hypothesis.example((-310, 0, 0), {"penalty": "lasso"}, {}, "?view=fit")
@hypothesis.example((-310, 0, 0), {}, {}, "?view=descent")
def test_any_magnitudes_end_in_a_fit_or_a_refusal(client, exponents, estimator, more, route):
    x, y, w = map(scaled, (X, Y, W), exponents, strict=True)
    data = upload(client, as_csv(x=x, y=y, w=w))
    get(client, data, route, {"y": "y", "x": "x", **estimator, **more})
    line = get(client, data, ".json", {"y": "y", "x": "x"})
    across, up, _ = exponents
    if max(abs(across), abs(up)) <= 100 or line.status_code == 200:
        slope = float(f"{181 / 161}e{up - across}")  # Sxy / Sxx
        assert by_term(line.json)["x"] == pytest.approx(slope, rel=1e-9, abs=0)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
@pytest.mark.parametrize("role", ["y", "x", "weights"])
def test_an_empty_column_is_refused_by_name(client, role, estimator):
    data = upload(client, as_csv(x=X, blank=[""] * 6, y=Y))
    query = {"y": "y", "x": "x", role: "blank", **estimator}
    for route in ROUTES:
        get(client, data, route, query)
    assert "blank" in get(client, data, ".json", query).json["error"]["message"]
