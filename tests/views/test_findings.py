"""What the result page says about a fit."""

import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup
from statsmodels.stats.anova import anova_lm

from tests.api import as_csv, upload
from tests.views.test_api import DATA, TEXT
from webapp.examples.catalogue import EXAMPLES


def page(client, text, **query):
    response = client.get(upload(client, text), query_string=query)
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def verdicts(client, text, **query):
    checks = page(client, text, view="checks", **query).select(".check")
    return {check["id"].removeprefix("check-"): check for check in checks}


def problems(checks):
    return {name for name, check in checks.items() if check["data-status"] == "problem"}


@pytest.mark.parametrize(
    ("number", "diagnosis", "words"),
    [
        (1, None, None),
        (2, "linearity", "bend"),
        (3, "influence", "Row 3"),
        (4, "influence", "Row 8"),
    ],
)
def test_anscombes_sets_each_get_their_diagnosis(client, number, diagnosis, words):
    text = EXAMPLES["anscombe"].content().decode()
    checks = verdicts(client, text, y=f"y{number}", x=f"x{number}")
    assert problems(checks) == ({diagnosis} if diagnosis else set())
    assert not diagnosis or words in checks[diagnosis].text
    assert checks["independence"]["data-status"] == "unknown"


def test_each_broken_assumption_is_found_alone(client):
    random = np.random.default_rng(3)
    x, noise = random.uniform(1, 10, 400), random.normal(size=400)
    cases = {
        "variance": {"x": x, "y": 30 + x + x * noise / 2},
        "normality": {"x": x, "y": x + random.exponential(size=400)},
        "independence": {"day": np.arange(400), "y": np.convolve(noise, np.ones(3), "same")},
    }
    for name, columns in cases.items():
        assert problems(verdicts(client, as_csv(**columns))) == {name}
    twins = as_csv(a=x, b=x + random.normal(size=400) / 5, y=x + noise)
    assert problems(verdicts(client, twins, formula="y ~ a + b")) == {"collinearity"}


def test_many_rows_do_not_fail_on_trifles_and_few_rows_get_no_verdict(client):
    random = np.random.default_rng(4)
    x = random.uniform(0, 1, 150_000)
    y = x + 0.1 * x**2 + (0.3 + 0.02 * x) * random.standard_t(30, len(x))
    assert problems(verdicts(client, as_csv(x=x.round(5), y=y.round(5)))) == set()
    few = verdicts(client, "x,y\n1,5.5\n2,7.5\n3,11.3\n")
    assert "too few rows" in few["linearity"].text
    assert problems(few) == set()


def test_sentences_are_right_for_logs_and_categories(client):
    x = np.arange(1, 9)
    text = as_csv(x=x, g="abababab", y=3 * x**2 * np.tile([1, 0.8], 4))
    words = page(client, text, formula="log(y) ~ log(x) + g").select_one("#words").text
    assert "1% more x goes with 2.01% more y" in words
    assert "Compared with a, g b goes with 20% less y" in words


def test_the_anova_table_agrees_with_statsmodels(client):
    rows = page(client, TEXT, formula="y ~ g + a + b").select("#anova tbody tr")
    expected = anova_lm(smf.ols("y ~ g + a + b", DATA).fit())
    assert [row.th.text for row in rows] == ["g", "a", "b", "Residuals"]
    assert [float(row.select("td")[1].text) for row in rows] == pytest.approx(
        expected.sum_sq.tolist(), rel=1e-3
    )


def test_an_equation_whose_terms_cancel_gets_the_digits_to_be_used(client):
    text = EXAMPLES["digits"].content().decode()
    copied = page(client, text, y="co2_ppm", x="year", degree=3).select_one("#equation-text")[
        "value"
    ]
    year, index = np.loadtxt(text.splitlines()[1:], delimiter=",").T
    values = eval(copied.partition("=")[2].replace("^", "**"), {"year": year})
    assert values == pytest.approx(np.polynomial.Polynomial.fit(year, index, 3)(year), abs=1e-2)


def test_a_page_with_thousands_of_terms_stays_small(client):
    random = np.random.default_rng(5)
    level = random.integers(0, 600, 6000)
    text = as_csv(
        g=[f"level {code}" for code in level],
        x=random.normal(size=6000),
        y=level + random.normal(size=6000),
    )
    shown = page(client, text, formula="y ~ g + x")
    terms = [cell.text for cell in shown.select("#coefficients tbody th")]
    assert len(terms) < 70
    assert {"Intercept", "x"} <= set(terms)
    assert len(str(shown)) < 500_000


def test_a_few_strays_do_not_blur_the_density_and_are_drawn_as_points(client):
    random = np.random.default_rng(6)
    x, y = random.normal(size=(2, 5000))
    y[41] = 500
    figure = json.loads(page(client, as_csv(x=x, y=y)).select_one("#chart-fit script").text)
    shading, points = figure["data"][:2]
    assert max(shading["y"]) < 15
    assert points["y"][points["customdata"].index(42)] == 500
