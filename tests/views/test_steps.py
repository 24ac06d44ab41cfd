"""Every number in a handout follows from the formula beside it, and is the solver's own."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.api import THREE_POINTS, as_csv, json_at, upload
from tests.views.reader import Reader
from webapp.models.solvers import ITERATIVE, SOLVERS

RANDOM = np.random.default_rng(4)
COLUMNS = {
    "x": RANDOM.normal(50, 9, 14).round(2),
    "a": RANDOM.normal(0, 0.01, 14).round(5),
    "w": RANDOM.integers(1, 6, 14),
    "y": RANDOM.normal(-20, 30, 14).round(1),
}
TABLE = as_csv(**COLUMNS, twice=2 * COLUMNS["x"], g=list("uvvwuwvuuvwwuv"))
PRESSURES = as_csv(x=[1013.25, 1013.31, 1013.38, 1013.32], y=[20.1, 20.4, 20.9, 20.3])
THROUGH_ZERO = as_csv(x=[0.7, 1.4, 2.1, 4.9, 7.7], y=[0.9, 1.8, 2.7, 6.3, 9.9])
DUST = re.compile("×10(−|⁻)(1[2-9]|[2-9]\\d|¹[²-⁹]|[²³⁴-⁹][⁰¹²³⁴-⁹])")


def handout(client, text, query):
    view = f"{upload(client, text).partition('?')[0]}?view=steps&{query}"
    found = BeautifulSoup(client.get(view).text, "html.parser").select_one("#handout")
    return found, json_at(client, view)


def followed(page):
    """What the page prints, once each line has been recomputed to within its fourth digit."""
    reader = Reader(page)
    assert reader.checks
    for name, printed, recomputed in reader.checks:
        assert printed.shape == recomputed.shape, name
        assert_allclose(recomputed[printed != 0], printed[printed != 0], 2e-4, err_msg=name)
        if printed.any():
            assert_allclose(
                recomputed[printed == 0], 0, atol=1e-3 * abs(printed).max(), err_msg=name
            )
    return reader.known


def check(client, text, query):
    page, answer = handout(client, text, query)
    known, solver = followed(page), answer["solver"]
    printed = [known[name] for name in ("a", "b" if "b" in known else "θ") if name in known]
    estimates = np.array([value for value in solver["estimates"] if value is not None])
    assert_allclose(np.vstack(printed).ravel(), estimates, 1e-4, 1e-7 * abs(estimates).max())
    costs = solver.get("cost", [])[:4]
    printed = [known[f"J{step}"].item() for step in range(len(costs))]
    assert_allclose(printed, costs, 1e-4, 1e-12 * max(costs, default=0))
    return page, known


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name != "auto"])
@pytest.mark.parametrize("more", ["", "weights=w", "intercept=0&weights=w&exclude=2"])
def test_each_solver_on_one_predictor(client, solver, more):
    check(client, TABLE, f"y=y&x=x&solver={solver}&batch=4&iterations=9&{more}")


@pytest.mark.parametrize("solver", ITERATIVE)
@pytest.mark.parametrize(
    "more",
    [
        "penalty=ridge&lambda=0.3",
        "penalty=ridge&lambda=0.3&weights=w&cost=mse&scale=0",
        "penalty=ridge&intercept=0",
        "cost=mse&rate=0.0123456&start=1,2,-3&seed=5",
    ],
)
def test_descents_with_their_options(client, solver, more):
    check(client, TABLE, f"y=y&x=x&x=a&solver={solver}&batch=5&iterations=20&{more}")


@pytest.mark.parametrize("solver", ["normal", "qr", "svd", "gd"])
@pytest.mark.parametrize("formula", ["y~x%2Btwice%2Ba", "y~g*x", "log(x)~a%2Bg-1"])
def test_categories_and_dependent_columns(client, solver, formula):
    check(client, TABLE, f"formula={formula}&solver={solver}&weights=w")


def test_more_terms_than_rows(client):
    check(client, TABLE, "formula=y~g*x*a&exclude=1,2,3,4,5&solver=svd")


@settings(max_examples=30)
@given(
    st.integers(0, 10**6),
    st.sampled_from([name for name in SOLVERS if name != "auto"]),
    st.sampled_from([0, 7, 2000]),
    st.integers(-6, 6),
)
def test_any_small_table(client, seed, solver, offset, power):
    random = np.random.default_rng(seed)
    x, y = random.normal(0, 3, (2, random.integers(3, 20))).round(2)
    text = as_csv(x=(x + offset).round(2), y=[f"{value}e{power}" for value in y])
    check(client, text, f"y=y&x=x&solver={solver}&iterations=6&batch=2")


def test_what_no_formula_gives_is_as_the_words_say(client):
    x, w = np.c_[np.ones(14), COLUMNS["x"], COLUMNS["a"]], COLUMNS["w"]
    query = "y=y&x=x&x=a&weights=w&iterations=3&solver="
    weighted = x * np.sqrt(w)[:, None]
    known = check(client, TABLE, query + "qr")[1]
    assert_allclose(known["R"], np.linalg.cholesky(weighted.T @ weighted).T, 1e-4)
    known = check(client, TABLE, query + "svd")[1]
    assert_allclose(known["Z+"], np.linalg.pinv(weighted), 1e-4)
    mean = np.average(x, axis=0, weights=w)
    spread = np.sqrt(np.average((x - mean) ** 2, axis=0, weights=w))
    known = check(client, TABLE, query + "gd")[1]
    assert_allclose(np.c_[known["centre"], known["scale"]][1:], np.c_[mean, spread][1:], 1e-4)
    known = check(client, TABLE, query + "gd&scale=0&penalty=ridge&lambda=2")[1]
    assert_allclose(known["s"].ravel(), spread, 1e-4, 1e-12)


def test_the_rows_drawn_are_named_by_their_own_numbers(client):
    query = "y=y&x=x&solver=minibatch&batch=4&iterations=3&exclude=1,2&scale=0"
    page, known = check(client, TABLE, query)
    last = re.findall("It draws rows (.*?)\\.", page.get_text())[-1]
    rows = np.array(re.findall("\\d+", last), dtype=int) - 1
    assert known["XB"][:, 1].tolist() == COLUMNS["x"][rows].tolist()
    assert known["yB"].ravel().tolist() == COLUMNS["y"][rows].tolist()


def test_close_numbers_get_the_digits_that_tell_them_apart(client):
    page, known = check(client, PRESSURES, "y=y&x=x&solver=closed")
    cells = [cell.text for cell in page.select("#deviations tbody tr")[0].find_all("td")]
    assert (cells[0], known["x¯"].item(), cells[2]) == ("1013.25", 1013.315, "−0.065")


@pytest.mark.parametrize(("rows", "shown"), [(32, 32), (33, 6), (5000, 6)])
@pytest.mark.parametrize("solver", ["closed", "qr", "minibatch"])
def test_a_small_table_is_whole_and_a_large_one_says_that_it_is_not(client, rows, shown, solver):
    x = np.arange(rows)
    page, _ = check(client, as_csv(x=x, y=x + x % 7), f"y=y&x=x&solver={solver}&iterations=4")
    assert len(page.select("#misses tbody th")) == shown
    assert ("⋮" in page.get_text()) == (shown < rows)


@pytest.mark.parametrize("solver", [name for name in SOLVERS if name not in ("sgd", "minibatch")])
@pytest.mark.parametrize("text", [THROUGH_ZERO, as_csv(x=[-0.3, 0.1, 0.2], y=[0.1, 0.2, -0.3])])
def test_rounding_dust_is_zero(client, solver, text):
    view = f"{upload(client, text).partition('?')[0]}?y=y&x=x&view=steps&solver={solver}"
    page = BeautifulSoup(client.get(view).text, "html.parser")
    followed(page.select_one("#handout"))
    shown = page.select("#top, .formula, #handout td")
    assert not [each.get_text() for each in shown if DUST.search(each.get_text())]


def test_a_number_that_is_small_because_of_its_units_is_not_dust(client):
    text = as_csv(x=[1e20, 2e20, 3e20], y=[5.5e-9, 7.5e-9, 11.3e-9])
    assert check(client, text, "y=y&x=x&solver=closed")[1]["b"].item() == 2.9e-29


def test_a_textbook_run_that_falls_short_does_not_pass_for_the_answer(client):
    page, _ = handout(client, THREE_POINTS, "y=y&x=x&penalty=ridge&lambda=1&iterations=2")
    assert "stopped short" in page.get_text()
    assert "textbook way" not in page.get_text()
