"""What is said of a run is true, its advice works, and Compare's rows can be had again."""

import re
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urljoin

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.api import THREE_POINTS, as_csv, codes, json_at, upload
from tests.views.reader import parse
from webapp import regression, scheduling
from webapp.app import create_app
from webapp.models import jobs, solving
from webapp.models.solvers import ITERATIVE, SOLVERS
from webapp.regression.iterative import descent
from webapp.settings import Limits

RANDOM = np.random.default_rng(1)
X, A = RANDOM.normal([[5], [300]], [[2], [40]], (2, 60)).round(2)
Y, W = (0.05 + X + 0.01 * A + RANDOM.normal(0, 1, 60)).round(2), RANDOM.integers(1, 4, 60)
PLANE = as_csv(x=X, a=A, w=W, y=Y)
YEARS = as_csv(x=range(1990, 2020), y=Y[:30])
RUN_CODES = {"not_converged", "diverged", "inaccurate", "near_optimum"}


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """The same rules in a tenth of the steps."""
    monkeypatch.setattr(descent, "RUN_WORK", descent.RUN_WORK / 10)
    monkeypatch.setattr(descent, "DEFAULT_STOCHASTIC_WORK", descent.DEFAULT_STOCHASTIC_WORK / 10)


def at(client, text, query):
    return f"{upload(client, text).partition('?')[0]}?y=y&x=x&{query}"


def page(client, view):
    response = client.get(view)
    assert response.status_code == 200, view
    return BeautifulSoup(response.text, "html.parser")


def status(client, text, query):
    return page(client, at(client, text, f"view=descent&{query}")).select_one(".status").text


@pytest.mark.parametrize("solver", ["sgd", "minibatch"])
def test_a_stochastic_run_is_near_the_optimum_and_says_how_near(client, solver):
    view = at(client, PLANE, f"x=a&solver={solver}&view=descent")
    said, answer = page(client, view).select_one(".status").text, json_at(client, view)
    design = np.c_[np.ones(60), X, A]
    misses = design @ (answer["solver"]["estimates"] - np.linalg.lstsq(design, Y)[0])
    assert "converged" not in said
    assert parse(re.search("near the optimum .* off by (.*)%", said)[1]) == pytest.approx(
        100 * np.sqrt(np.mean(misses**2)) / Y.std(), rel=0.06
    )
    assert "near_optimum" in codes(answer)


def test_a_run_is_short_exactly_while_its_equation_reads_differently(client):
    seen = set()
    for steps in range(20, 44, 2):
        view = at(client, THREE_POINTS, f"solver=gd&iterations={steps}")
        reached = [f"{value:.4g}" for value in json_at(client, view)["solver"]["estimates"]]
        is_short = "stopped short" in page(client, view).text
        assert is_short == (reached != ["2.3", "2.9"])
        seen.add(is_short)
    assert seen == {True, False}


@pytest.mark.parametrize("iterations", ["", "7", "3000"])
@pytest.mark.parametrize(
    ("rate", "words"),
    [
        ("2", "oscillated .* 2 is this data’s limit"),
        ("2.001", "diverged.* 2.001 is above this data’s limit of 2,"),
        ("1.99999", "oscillated .* 1.99999 is just under this data’s limit of 2,"),
    ],
)
def test_about_the_limit(client, rate, words, iterations):
    """Scaled, one predictor's Hessian is the identity, so the limit is 2."""
    said = status(client, THREE_POINTS, f"solver=gd&rate={rate}&iterations={iterations}")
    assert re.search(words, said), said
    assert "crawl" not in said


@pytest.mark.parametrize("solver", ["gd", "momentum"])
@pytest.mark.parametrize("more", ["", "scale=0", "cost=mse&penalty=ridge&lambda=1"])
def test_the_marks_do_what_they_say(client, solver, more):
    view = at(client, THREE_POINTS, f"solver={solver}&view=descent&{more}")
    for mark, word in (("best", "converged"), ("limit", "oscillated")):
        link = urljoin(view, page(client, view).select_one(f".marks .{mark}")["href"])
        assert word in page(client, link).select_one(".status").text


@pytest.mark.parametrize("solver", ITERATIVE)
def test_claims_about_the_rate_are_made_where_they_hold(client, solver):
    def reached(query):
        return json_at(client, at(client, PLANE, f"solver={solver}&{query}"))["solver"]

    shown = page(client, at(client, PLANE, f"solver={solver}&view=descent&iterations=5"))
    rule = shown.select_one("#rate-rule").text
    usual, halved, same = (
        reached(f"iterations=1&{query}")["estimates"]
        for query in ("rate=0.2", "rate=0.1&cost=mse", "rate=0.2&cost=mse")
    )
    assert ("half the rate" in rule) == (
        np.allclose(usual, halved) and not np.allclose(usual, same)
    )
    assert ("λmax" in rule) == bool(shown.select(".marks .limit")) == (solver in ("gd", "momentum"))
    if "λmax" in rule:
        limit = reached("")["max_stable_rate"]
        endings = [reached(f"rate={limit * share}")["status"] for share in (0.98, 1.02)]
        assert endings == ["converged", "diverged"]


TROUBLES = [
    *(
        (PLANE, f"x=a&solver={solver}&{trouble}")
        for solver in ITERATIVE
        for trouble in ("iterations=1", "rate=900&iterations=2", "scale=0&iterations=2")
    ),
    (PLANE, "x=a&solver=gd&scale=0&rate=0.1"),
    (PLANE, "x=a&solver=sgd&rate=1e-9&penalty=ridge&lambda=1"),
    (PLANE, "x=a&solver=sgd"),
    (THREE_POINTS, "solver=gd&rate=2&view=descent"),
    (THREE_POINTS, "rate=9&scale=0&view=descent"),
    (THREE_POINTS, "solver=adam&rate=1e-9&start=1e100,0"),
    *((YEARS, f"degree={d}&solver={s}") for d in (4, 7) for s in ("normal", "svd", "gd", "sgd")),
    (YEARS, "degree=7&solver=qr"),
]


@pytest.mark.parametrize(("text", "query"), TROUBLES, ids=[query for _, query in TROUBLES])
def test_every_piece_of_advice_works_in_one_click(client, text, query):
    view = at(client, text, query)
    (notice,) = (n for n in page(client, view).select("[data-code]") if n["data-code"] in RUN_CODES)
    assert notice.select("a")
    for link in notice.select("a"):
        after = page(client, urljoin(view, link["href"]))
        left = {each["data-code"] for each in after.select("[data-code]")} & RUN_CODES
        assert left <= {"near_optimum"} - {notice["data-code"]}, link.text


@pytest.mark.parametrize("view", ["descent", "fit", "steps"])
@pytest.mark.parametrize(
    ("query", "word"),
    [("iterations=3", "stopped short"), ("rate=3", "diverged"), ("", "converged")],
)
def test_how_a_run_ended_is_said_once(client, view, query, word):
    shown = page(client, at(client, THREE_POINTS, f"solver=gd&view={view}&{query}"))
    assert shown.select_one("#results").text.count(word) == ((view, query) != ("steps", ""))


COMPARED = [
    (PLANE, "x=a&solver=gd&rate=0.01&iterations=7&batch=3&start=1,2,3&seed=4"),
    (PLANE, "weights=w&cost=mse&scale=0"),
    (PLANE, "x=a&penalty=ridge&lambda=0.5&weights=w"),
    (PLANE, "x=a&penalty=lasso&lambda=0.5"),
    *((YEARS, f"degree={degree}") for degree in (3, 5, 7)),
]


@pytest.mark.parametrize(("text", "query"), COMPARED, ids=[query for _, query in COMPARED])
def test_compare_s_links_and_advice_follow_its_rows(client, text, query):
    view = at(client, text, f"view=compare&{query}")
    shown = page(client, view)
    for link in shown.select("#comparison tbody a"):
        row, again = link.find_parent("tr"), urljoin(view, link["href"])
        cells, answer = [cell.text for cell in row.select("td")], json_at(client, again)
        solver = answer["solver"]
        assert row["id"] == f"compare-{solver['name']}"
        assert cells[3].replace(",", "") == str(solver.get("iterations", "—"))
        assert ("fine" in row.select_one(".badge")["class"]) == (not codes(answer) & RUN_CODES)
        if "cost" in solver and "degree" not in query:
            assert parse(cells[5]) == pytest.approx(solver["cost"][-1], rel=1e-6)
        assert page(client, again).select_one("tr[aria-current]")["id"] == row["id"]
    for link in shown.select("#advice a"):
        answer = json_at(client, urljoin(view, link["href"]))
        assert shown.select_one(f"#compare-{answer['solver']['name']} .badge.fine")
        assert not codes(answer) & RUN_CODES


@pytest.mark.parametrize(("penalty", "share"), [("ridge", 0), ("lasso", 1), ("elastic", 0.5)])
def test_compare_s_cost_includes_the_penalty(client, penalty, share):
    view = at(client, PLANE, f"x=a&view=compare&penalty={penalty}&lambda=0.2")
    theta = np.array(json_at(client, view)["solver"]["estimates"])
    slopes = theta[1:] * [X.std(), A.std()]
    cost = np.mean((np.c_[np.ones(60), X, A] @ theta - Y) ** 2) / 2
    cost += 0.2 * (share * abs(slopes).sum() + (1 - share) * slopes @ slopes / 2)
    cell = page(client, view).select("#compare-auto td")[5]
    assert parse(cell.text) == pytest.approx(cost, rel=1e-6)


def test_the_headline_names_huber(client):
    assert "Huber" in page(client, at(client, PLANE, "loss=huber")).select_one("#top").text
    assert "Huber" not in page(client, at(client, PLANE, "")).select_one("#top").text


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("e-310", ""),
        ("e-310", "e-310"),
        ("e-200", "e-150"),
        ("e300", ""),
        ("e300", "e300"),
        ("e200", "e150"),
        ("", "e300"),
        ("", "e-310"),
    ],
)
def test_extreme_magnitudes_end_in_a_page_or_a_refusal(client, x, y):
    text = as_csv(x=[f"{v}{x}" for v in (1, 2, 3, 4)], y=[f"{v}{y}" for v in (2, 3, 5, 4)])
    view = at(client, text, "iterations=50")
    tabs = [f"view={tab}&solver={name}" for name in SOLVERS for tab in ("steps", "descent")]
    for query in [*tabs, "solver=gd", "view=descent&scale=0", "view=steps&penalty=ridge&lambda=1"]:
        assert client.get(f"{view}&{query}").status_code in (200, 422), query
    assert client.get(f"{view}&view=compare").status_code in (200, 422)


@contextmanager
def limited(settings, work):
    app = create_app(replace(settings, limits=Limits(work=work)))
    yield app.test_client()
    app.extensions["store"].close()


def test_a_request_s_budget_does_not_depend_on_the_cache(settings):
    """SVD is affordable, but not with the checks as well."""
    problem = regression.Problem(regression.Matrix.of(np.c_[X, A]), Y)
    work = sum(regression.work(problem, job) for job in ("fit", "svd", "diagnostics"))
    with limited(settings, work - 1) as client:
        view = at(client, PLANE, "x=a&solver=svd")
        assert [json_at(client, view)["checks"]["vif"] for _ in range(2)] == [None, None]
        assert json_at(client, at(client, PLANE, "x=a"))["checks"]["vif"]


def test_compare_s_solvers_share_one_budget(settings):
    longest = descent.RUN_WORK * descent.OPERATIONS
    with limited(settings, 2.1 * longest) as client:
        view = at(client, PLANE, "view=compare")
        for again in ("", "&title=Again"):
            rows = page(client, view + again).select("#comparison tbody a")
            assert [link.text for link in rows[-3:]] == ["SVD", "Gradient descent", "Momentum"]


def test_solvers_take_a_turn_by_their_work_and_only_a_long_run_by_its_steps(client, monkeypatch):
    turns = []

    def take_turn(work, memory):
        assert memory > 0
        turns.append(work)

    def taken(query):
        turns.clear()
        json_at(client, f"{view}&{query}")
        return list(turns)

    monkeypatch.setattr(descent, "RUN_WORK", 1e9)
    monkeypatch.setattr(jobs, "take_turn", take_turn)
    monkeypatch.setattr(solving, "take_turn", take_turn)
    view = at(client, THREE_POINTS, "")
    taken("")
    assert 0 < taken("solver=qr")[0] < taken("solver=svd")[0]
    assert max(taken("solver=gd&iterations=100000")) < scheduling.HEAVY_WORK
    short, long = (max(taken(f"solver=gd&rate=0.001&iterations={n}")) for n in (30_000, 90_000))
    assert long > scheduling.HEAVY_WORK
    assert long / short == pytest.approx(3, rel=0.01)
