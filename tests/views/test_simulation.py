"""Simulation through the routes."""

import json
import re
from itertools import permutations

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.api import as_csv, codes, fit, json_at, refusal, shared, upload
from tests.views.test_api import DATA, TEXT

SCHEMES = ("bootstrap", "permutation", "samples")


def test_95_percent_of_intervals_cover_the_truth(client):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    query = {"y": "y", "x": "x", "simulate": "samples", "size": 12, "draws": 10_000}
    text = as_csv(x=x, y=1 + 2 * x + noise)
    found = fit(client, text, query)["simulation"]
    assert found["missed"] == pytest.approx(500, abs=3 * (10_000 * 0.05 * 0.95) ** 0.5)
    assert found["sd"] == pytest.approx((12 - 3) ** -0.5, rel=0.04)
    missed = fit(client, text, query | {"level": 0.8})["simulation"]["missed"]
    assert missed == pytest.approx(2000, abs=3 * 40)


def test_a_p_value_approaches_that_of_every_permutation(client):
    x, y = np.array([1, 2, 3, 4, 5, 6]), np.array([1, 3, 2, 2, 5, 3])  # with ties
    sums = np.abs(np.array(list(permutations(y))) @ (2 * x - 7))
    query = {"y": "y", "x": "x", "simulate": "permutation", "draws": 50_000}
    p = fit(client, as_csv(x=x, y=y), query)["simulation"]["p"]
    assert p == pytest.approx(np.mean(sums >= abs(y @ (2 * x - 7))), abs=0.006)


def test_draws_with_no_slope_are_counted_and_said(client):
    answer = fit(client, "x,y\n1,2\n2,3\n4,9", {"simulate": "bootstrap", "draws": 9000})
    assert answer["simulation"]["no_slope"] == pytest.approx(9000 / 9, abs=100)
    assert "no_slope" in codes(answer)


@pytest.mark.parametrize(
    ("query", "field", "words"),
    [
        ({"term": "Intercept"}, "term", "not among the slopes: a"),
        ({"simulate": "samples", "size": 10**30}, "size", ""),
        ({"simulate": "samples", "size": 10**6}, "size", "cannot hold more"),
        ({"draws": 10**6}, "draws", "100,000"),
        ({"simulate": "jackknife"}, "simulate", "bootstrap"),
        ({"loss": "huber"}, None, "least squares"),
    ],
)
def test_a_refusal_names_its_cause(client, query, field, words):
    error = refusal(client, TEXT, {"y": "y", "x": "a", "simulate": "bootstrap", **query})
    assert error.get("field") == field
    assert words in error["message"]


def test_too_much_work_is_refused_at_once(client):
    x = np.arange(50_000)
    error = refusal(client, as_csv(x=x, y=x % 7), {"simulate": "bootstrap", "draws": 100_000})
    assert error["field"] == "draws"
    assert "limit on work" in error["message"]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    "model",
    [
        "x=a&exclude=2,3&where=d>1&test=0.2",
        "x=a&x=g&weights=w&se=hc3",
        "formula=log(w)~a%2Ba^2",
        "x=a&intercept=0&sigma=w",
        "x=g&se=cluster&cluster=d",
    ],
)
def test_the_page_the_json_and_a_shared_link_show_the_same_draws(client, scheme, model):
    stored = upload(client, TEXT)
    terms = [each["term"] for each in json_at(client, f"{stored}?y=y&{model}")["coefficients"]]
    view = f"{stored}?y=y&{model}&view=simulate&simulate={scheme}&draws=150&seed=3&term={terms[-1]}"
    found = json_at(client, view)["simulation"]
    assert json_at(client, client.get(shared(client, view)).location)["simulation"] == found
    assert json_at(client, view + "&seed=4")["simulation"] != found
    page = BeautifulSoup(client.get(view).text, "html.parser")
    last = json.loads(page.select_one("#film").text)["frames"][-1]
    assert sum(last["bars"]["y"]) == 2 * (150 - found["no_slope"])
    if scheme == "permutation":
        assert (sum(last["shaded"]["y"]) / 2 + 1) / 151 == pytest.approx(found["p"])
    if scheme == "samples":
        assert page.select_one("#finding").text.startswith(f"{found['missed']} of ")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_draws_line_is_the_line_of_its_points(client, scheme):
    text = DATA.head(40).to_csv(index=False)
    view = f"{upload(client, text)}?y=y&x=a&view=simulate&simulate={scheme}&draws=12"
    film = BeautifulSoup(client.get(view).text, "html.parser").select_one("#film")
    for frame in json.loads(film.text)["frames"]:
        line = np.polyfit(frame["drawn"]["x"], frame["drawn"]["y"], 1)
        ends = np.polyval(line, frame["line"]["x"][:2])
        assert frame["line"]["y"][:2] == pytest.approx(ends, abs=1e-3)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n4,8",
        "x,y\n1,5\n2,5\n3,5",
        "x,y\n1,1\n2,5",
        "x,y\n2024-01-01,1\n2024-02-01,5\n2024-03-05,4\n2024-05-05,9",
        "x,y\n1e-100,1e100\n2e-100,5e100\n3e-100,4e100\n5e-100,9e100",
    ],
)
@pytest.mark.parametrize("draws", [1, 200])
def test_awkward_tables_are_drawn_or_explained(client, scheme, text, draws):
    view = f"{upload(client, text)}?y=y&x=x&view=simulate&simulate={scheme}&draws={draws}"
    page = BeautifulSoup(client.get(view).text, "html.parser")
    said = page.select_one("#finding, [role=alert]").text
    assert re.search("slope|sample|shuffle", said)
    assert "nan" not in said
