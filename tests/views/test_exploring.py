"""Overview, sorted rows and the first fit, against pandas."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from tests.api import as_csv, fit
from tests.views.test_models import DATA, TEXT, ols
from tests.views.test_shaping import view_of
from webapp.models.description import correlations


def page_of(client, query, text=TEXT):
    return BeautifulSoup(client.get(view_of(client, query, text)).text, "html.parser")


def numbers(cells):
    return [float(cell.text.replace("−", "-").replace(",", "") or "nan") for cell in cells]


def test_overview_describes_the_rows_that_pass_the_filter(client):
    query = {"let": "e = a / b", "y": "y", "x": "a", "where": "d != 3", "view": "overview"}
    page, rows = page_of(client, query), DATA[DATA.d != 3].assign(e=DATA.a / DATA.b)
    shown = {row.th.contents[0]: row for row in page.select(".described tbody tr")}
    for name, want in rows.describe().items():
        expected = [want["count"], len(rows) - want["count"], *want[1:]]
        assert numbers(shown[name].select("[data-label]")) == pytest.approx(expected, rel=1e-3)
    assert f"u ({(rows.g == 'u').sum()})" in shown["g"].text
    links = page.select(".correlations a")
    assert len(links) == 9 * 8 / 2
    for link, r in zip(links, numbers(links), strict=True):
        _, y, _, x = link["title"].split()
        assert r == pytest.approx(rows[y].corr(rows[x]), abs=0.005)


@given(seed=st.integers(0, 99), offset=st.sampled_from([0, 1e9]), power=st.integers(-280, 280))
def test_correlations_are_pairwise_complete_at_any_offset_and_size(seed, offset, power):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(0, 99, (30, 4))).mask(random.random((30, 4)) < 0.2)
    frame[3] = 7
    found = correlations(list((frame.to_numpy().T + offset) * 2.0 ** (3 * power)))
    assert found == pytest.approx(frame.corr().to_numpy(), abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("descending", [0, 1])
@pytest.mark.parametrize("sort", ["c", "g", "(residual)"])
def test_rows_sort_with_their_predictions_and_residuals(client, sort, descending):
    query = {"formula": "y ~ c", "exclude": 1, "view": "data", "sort": sort, "page": 3}
    page = page_of(client, {**query, "descending": descending})
    predicted = ols("y ~ c", DATA[1:]).predict(DATA)
    want = DATA.assign(predicted=predicted, **{"(residual)": DATA.y - predicted})
    want = want.sort_values(sort, ascending=not descending, kind="stable")[100:]
    assert numbers(page.select("tbody th")) == list(want.index + 1)
    results = want[["predicted", "(residual)"]].to_numpy().ravel()
    assert numbers(page.select("td.result")) == pytest.approx(results, rel=1e-3, nan_ok=True)


def test_a_hidden_answer_is_not_among_the_rows(client):
    assert not page_of(client, {"y": "y", "x": "a", "view": "data", "hide": 1}).select(".result")


A, Y = DATA.a, (DATA.a + DATA.b).round(3)


@pytest.mark.parametrize(
    "others",
    [
        {"first": np.log(Y).round(4), "second": (A**2).round(2)},
        {"inverse": (1 / A).round(6), "pounds": (2.2046 * Y).round(2)},
        {"sigma": (Y / 20 + DATA.w / 100), "subject_id": Y.rank().astype(int)},
        {"name": [f"pupil {row}" for row in range(120)], "height_err": A / 9 + DATA.d / 99},
    ],
    ids=lambda others: " ".join(others),
)
@pytest.mark.parametrize("first", [True, False])
def test_the_first_fit_takes_no_function_id_or_uncertainty(client, others, first):
    pair = {"mass": Y, "height": A} if first else {"height": A, "mass": Y}
    formula = fit(client, as_csv(**pair, **others))["model"]["formula"]
    assert set(formula.split(" ~ ")) == {"mass", "height"}


@pytest.mark.parametrize("other", [{"id": range(120)}, {"log_mass": np.log(Y)}, {"sd": A}])
def test_a_category_is_a_better_first_predictor_than_those(client, other):
    assert fit(client, as_csv(mass=Y, **other, g=DATA.g))["model"]["formula"] == "mass ~ g"


def test_dimensions_called_x_y_and_z_are_no_pair(client):
    text = as_csv(carat=A, price=Y, x=DATA.b, y=DATA.b + DATA.d / 50, z=DATA.secret)
    assert fit(client, text)["model"]["formula"].startswith("price ~")


def test_words_explain_the_intercept_and_two_groups(client):
    rows = DATA.assign(female=DATA.d % 2)
    words = page_of(client, {"y": "y", "x": "female"}, rows.to_csv(index=False)).select_one(
        "#words"
    )
    zero, one = rows.groupby("female").y.mean()
    assert f"female is 1 have {abs(one - zero):.3g}" in words.text
    assert f"the fit where female is 0: {zero:.4g} for y." in words.text
    assert "outside the data" not in words.text
    assert "outside the data" in page_of(client, {"y": "y", "x": "a"}).select_one("#words").text
