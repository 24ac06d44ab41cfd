"""Shapes, uncertainties and x from y, against textbook formulas, scipy and statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from bs4 import BeautifulSoup
from scipy import optimize, stats

from tests.api import as_csv, by_term, codes, fit, json_at, refusal, shared
from tests.views.test_shaping import address_after, names_in, view_of
from webapp.formatting import plus_minus

random = np.random.default_rng(20)
X, S = np.arange(1.0, 13), np.linspace(3, 0.8, 12).round(2)
Y = (100 * np.exp(-0.2 * X) + random.normal(0, S)).round(2)
TEXT = as_csv(x=X, y=Y, s=S)
# A response: its function, and that function's derivative.
RESPONSES = {
    "y": (Y, 1),
    "log(y)": (np.log(Y), 1 / Y),
    "log10(y + 2)": (np.log10(Y + 2), 1 / (Y + 2) / np.log(10)),
    "1/y": (1 / Y, Y**-2),
    "y^2": (Y**2, 2 * Y),
    "sqrt(y)": (Y**0.5, 0.5 / Y**0.5),
    "2^(y/50) - y * sin(1)": (
        2 ** (Y / 50) - Y * np.sin(1),
        np.log(2) / 50 * 2 ** (Y / 50) - np.sin(1),
    ),
}


def page_of(client, query, text=TEXT):
    response = client.get(view_of(client, query, text))
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def chart_of(page):
    figure = json.loads(page.select_one("#chart-fit script").string)
    return {trace.get("meta"): trace for trace in figure["data"]}, figure["layout"]


@pytest.mark.parametrize("response", RESPONSES)
def test_uncertainties_are_carried_through_the_response_and_taken_as_known(client, response):
    y, slope = RESPONSES[response]
    (b, a), covariance = np.polyfit(X, y, 1, w=1 / np.abs(slope * S), cov="unscaled")
    chi2, errors = np.sum(((y - a - b * X) / (slope * S)) ** 2), np.sqrt(np.diag(covariance))[::-1]
    answer = fit(client, TEXT, {"formula": f"{response} ~ x", "sigma": "s"})
    assert [*by_term(answer, "std_error").values()] == pytest.approx(errors)
    assert by_term(answer, "high")["x"] == pytest.approx(b + stats.norm.ppf(0.975) * errors[1])
    model = answer["model"]
    assert (model["chi2"], model["chi2_p"]) == pytest.approx((chi2, stats.chi2.sf(chi2, 10)))
    assert ("uncertainties_disagree" in codes(answer)) == (not 0.01 < model["chi2_p"] < 0.99)


def test_two_points_with_uncertainties_have_errors(client):
    answer = fit(client, "x,y,s\n0,1,0.3\n1,3,0.4\n", {"y": "y", "x": "x", "sigma": "s"})
    assert by_term(answer, "std_error") == pytest.approx({"Intercept": 0.3, "x": 0.5})


def test_a_new_column_takes_the_uncertainties_along(client):
    before = view_of(client, {"y": "y", "x": "x", "sigma": "s"}, TEXT)
    after = address_after(client, before, **{"new.of": "y", "new.as": "reciprocal"})
    want = fit(client, TEXT, {"formula": "1/y ~ x", "sigma": "s"})
    assert by_term(json_at(client, after), "std_error") == pytest.approx(by_term(want, "std_error"))
    assert names_in(address_after(client, after, drop="1/y")) == names_in(before)


def test_uncertainties_as_weights_are_questioned(client):
    page = page_of(client, {"y": "y", "x": "x", "weights": "sigma"}, as_csv(x=X, y=Y, sigma=S))
    notice = page.select_one(".prominent[data-code=weighted]")
    assert "wrong way round" in notice.text
    assert names_in(notice.a["href"])["sigma"] == ["sigma"]


@pytest.mark.parametrize(
    ("shape", "formula"),
    [
        ("origin", "y ~ x - 1"),
        ("polynomial", "y ~ x + x^2"),
        ("exponential", "log(y) ~ x"),
        ("power", "log(y) ~ log(x)"),
        ("logarithmic", "y ~ log(x)"),
        ("line", "y ~ x"),
    ],
)
def test_each_shape_writes_its_formula_and_is_drawn_in_the_datas_units(client, shape, formula):
    was = "sqrt(y) ~ x + x^3"
    view = address_after(
        client, view_of(client, {"was": was}, TEXT), y="y", x="x", degree=3, shape=shape
    )
    assert json_at(client, view)["model"]["formula"] == formula
    page = BeautifulSoup(client.get(view).text, "html.parser")
    assert page.select_one("#shape [selected]")["value"] == shape
    traces, _ = chart_of(page)
    assert (traces["points"]["x"], traces["points"]["y"]) == (list(X), list(Y))
    at_the_end = json_at(client, f"{view}&at.x=12")["prediction"]["fit"]
    assert traces["fit"]["y"][-1] == pytest.approx(at_the_end, rel=1e-4)


@pytest.mark.parametrize("log", ["log", "log10", "log2"])
def test_an_exponential_and_a_power_are_the_same_in_any_base(client, log):
    want = sm.OLS(np.log(Y), sm.add_constant(X)).fit()
    page, (a, k) = page_of(client, {"formula": f"{log}(y) ~ x"}), want.params
    assert page.select_one("#own-units .equation").decode_contents() == (
        f"y = {np.exp(a):.4g} e<sup>−{-k:.4g} x</sup>"
    )
    shortest, longest = np.log(2) / -want.conf_int()[1]
    assert f"{shortest:.4g} to {longest:.4g}" in page.select("#constants tbody tr")[-1].text
    b, a = np.polyfit(np.log(X), np.log(Y), 1)
    page = page_of(client, {"formula": f"{log}(y) ~ log10(x)"})
    assert f"y = {np.exp(a):.4g} x<sup>−{-b:.4g}</sup>" in str(page.select_one("#own-units"))


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.05987, 0.00072, "0.0599 ± 0.0007"),
        (9.8123, 0.0143, "9.812 ± 0.014"),
        (-1234.5, 46, "−1230 ± 50"),
        (2.71, 0.0972, "2.7 ± 0.1"),
        (6.674e-11, 3e-13, "(6.67 ± 0.03)×10⁻¹¹"),
        (-0.001, 0.3, "0.0 ± 0.3"),
        (2.5, 0, "2.5"),
    ],
)
def test_as_a_lab_writes_it(value, error, text):
    assert plus_minus(value, error) == text


@pytest.mark.parametrize(
    ("formula", "y", "row"),
    [
        ("y ~ x", lambda y: y, lambda x: [1, x]),
        ("y ~ x + x^2", lambda y: y, lambda x: [1, x, x * x]),
        ("log(y) ~ log(x)", np.log, lambda x: [1, np.log(x)]),
        ("1/y ~ sqrt(x) - 1", lambda y: 1 / y, lambda x: [np.sqrt(x)]),
    ],
)
def test_x_from_y_by_the_delta_method(client, formula, y, row):
    want, readings = sm.OLS(y(Y), [*map(row, X)]).fit(), np.array([30, 33])

    def curve(x):
        return want.params @ row(x)

    x = optimize.brentq(lambda x: curve(x) - y(readings).mean(), 1, 10, xtol=1e-14)
    variance = want.scale / 2 + row(x) @ want.cov_params() @ row(x)
    error = variance**0.5 / abs(curve(x + 1e-5) - curve(x - 1e-5)) * 2e-5
    margin = stats.t.ppf(0.975, want.df_resid) * error
    found = fit(client, TEXT, {"formula": formula, "find": readings.tolist()})["inverse"]
    assert found == pytest.approx(
        {"x": x, "std_error": error, "low": x - margin, "high": x + margin}
    )


def test_no_single_answer_and_too_uncertain_a_slope_are_said(client):
    arch, curved = as_csv(x=range(7), y=[0, 5, 8, 9.2, 8, 5, 0.3]), {"degree": 2}
    assert "more than one x" in refusal(client, arch, {**curved, "find": 4})["message"]
    assert "at no x" in refusal(client, arch, {**curved, "find": 12})["message"]
    flat = fit(client, arch, {"find": 5})
    assert flat["inverse"]["low"] is None
    assert "slope_uncertain" in codes(flat)


def test_pasted_unknowns_in_any_layout_are_in_the_link_and_the_report(client):
    lines = "sample\treading\nA 1\t30\t33\n7: 30, 33\n30;33\nriver 30.0,33.0\n"
    query = {"y": "y", "x": "x", "unknowns": lines, "view": "report", "xlabel": "t <b>(s)"}
    one = fit(client, TEXT, {"y": "y", "x": "x", "find": [30, 33]})["inverse"]
    link = shared(client, view_of(client, query, TEXT))
    page = BeautifulSoup(client.get(link, follow_redirects=True).text, "html.parser")
    table = pd.DataFrame(
        [cell.text for cell in row.select("th, td")] for row in page.select("#found tbody tr")
    )
    assert list(table[0]) == ["A 1: 30; 33", "7: 30; 33", "30; 33", "river: 30.0; 33.0"]
    assert set(table[1]) == {plus_minus(one["x"], one["std_error"])}
    traces, layout = chart_of(page)
    assert traces["unknowns"]["x"] == pytest.approx([one["x"]] * 4, rel=1e-5)
    assert layout["xaxis"]["title"]["text"] == "t &lt;b&gt;(s)"
    asked = page_of(client, {**query, "unknowns": "Sample 2 60", "view": "predict"})
    assert "is 2 a name?" in asked.select_one("#misread").text
