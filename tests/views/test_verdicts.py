"""Verdicts and rankings describe the predictors, not the way that their terms are coded."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.api import as_csv
from tests.views.test_api import DATA
from tests.views.test_findings import page, verdicts
from webapp import regression
from webapp.regression.folds import fold_rows


def bars(shown, chart):
    figure = json.loads(shown.select_one(f"#chart-{chart} script").text)
    return dict(zip(figure["layout"]["yaxis"]["ticktext"], figure["data"][0]["x"], strict=True))


@pytest.mark.parametrize("right", ["a + b", "a + a^2 + b + b^2", "a * b", "a + a^2 + a^3 + b + g"])
@pytest.mark.parametrize("twins", [True, False])
def test_collinearity_is_judged_on_the_underlying_predictors(client, right, twins):
    rows = DATA.assign(a=DATA.a + 100, b=DATA.a + DATA.w / 5 if twins else DATA.b)
    check = verdicts(client, rows.to_csv(index=False), formula=f"y ~ {right}")["collinearity"]
    assert check["data-status"] == ("problem" if twins else "fine")
    plain = smf.ols("y ~ a + b + g" if "g" in right else "y ~ a + b", rows)
    expected = variance_inflation_factor(plain.exog, plain.exog_names.index("a"))
    assert bars(check, "vif")["a"] == pytest.approx(expected)


def test_two_categories_that_nearly_agree_are_collinear_under_any_baseline(client):
    rows = pd.concat([DATA] * 2, ignore_index=True)
    rows["h"] = rows.g.where(rows.index > 2, rows.g.map({"red": "green"}).fillna("red"))
    correlation = np.corrcoef(smf.ols("y ~ g + h", rows).exog[:, 1:].T)
    det = np.linalg.det
    expected = (det(correlation[:2, :2]) * det(correlation[2:, 2:]) / det(correlation)) ** 0.5
    for level in ("red", "green"):
        query = {"formula": "y ~ g + h", "reference.g": level}
        check = verdicts(client, rows.to_csv(index=False), **query)["collinearity"]
        assert check["data-status"] == "problem"
        assert bars(check, "vif")["g"] == pytest.approx(expected)


@pytest.mark.parametrize("shift", [0, 1000])
@pytest.mark.parametrize("level", ["red", "green", "None"])
def test_whole_predictors_are_ranked_whatever_the_origin_and_baseline(client, shift, level):
    query = {"formula": "y ~ a * g + b", "reference.g": level, "view": "effects"}
    found = bars(page(client, DATA.assign(a=DATA.a + shift).to_csv(), **query), "importance")
    fit, spread = smf.ols("y ~ a * g + b", DATA).fit(), DATA.y.std(ddof=0)
    expected = {
        name: np.mean(
            [
                (fit.predict(DATA.assign(**{name: v})) - fit.fittedvalues) ** 2 / 2
                for v in DATA[name]
            ]
        )
        for name in ("a", "b", "g")
    }
    assert list(found) == sorted(expected, key=expected.get, reverse=True)
    assert found == pytest.approx({k: v**0.5 / spread for k, v in expected.items()}, rel=1e-5)


def test_a_single_slope_keeps_its_sign(client):
    found = bars(
        page(client, DATA.assign(a=-DATA.a).to_csv(), formula="y ~ a + b", view="effects"),
        "importance",
    )
    scores = DATA[["a", "b", "y"]].apply(lambda column: column / column.std())
    slopes = smf.ols("y ~ a + b", scores).fit().params
    assert found == pytest.approx({"a": -slopes.a, "b": slopes.b}, rel=1e-5)


def test_a_penalty_is_scored_on_folds_that_did_not_choose_it():
    random = np.random.default_rng(1)
    X, y = random.normal(size=(30, 8)), random.normal(size=30)
    y += X[:, 0] / 2
    fit, folds = regression.fit(X, y), fold_rows(30, 0)
    grid = regression.penalty_path(fit, "ridge").lambdas[::3]

    def rss(held, unseen, strength):
        seen = np.setdiff1d(range(30), np.r_[held, unseen])
        scores = (X - X[seen].mean(axis=0)) / X[seen].std(axis=0)
        model = Ridge(alpha=len(seen) * strength).fit(scores[seen], y[seen])
        return np.sum((y[held] - model.predict(scores[held])) ** 2)

    total = 0
    for outer in folds:
        inner = [sum(rss(f, outer, each) for f in folds if f is not outer) for each in grid]
        total += rss(outer, outer, grid[np.argmin(inner)])
    assert regression.penalty_error(fit, "ridge") == pytest.approx((total / 30, 10))
    fixed = sum(rss(fold, fold, 0.3) for fold in folds) / 30
    assert regression.penalty_error(fit, "ridge", 0, 0.3)[0] == pytest.approx(fixed)


def test_on_noise_the_lasso_does_not_seem_to_beat_the_mean():
    ratios = []
    for seed in range(8):
        random = np.random.default_rng(seed)
        X, y = random.normal(size=(30, 12)), random.normal(size=30)
        mean_alone = (
            sum(np.sum((y[f] - np.delete(y, f).mean()) ** 2) for f in fold_rows(30, 0)) / 30
        )
        ratios.append(regression.penalty_error(regression.fit(X, y), "lasso")[0] / mean_alone)
    assert np.mean(ratios) > 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("noise", [0, 3])
def test_the_suggested_degree_is_the_simplest_that_does_as_well(client, seed, noise):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, 300)
    text = as_csv(x=x, y=(x - 4) ** 2 + noise * random.normal(size=300))
    for degree, offer in ((1, ["Use degree 2"]), (2, []), (7, ["Use degree 2"])):
        shown = page(client, text, y="y", x="x", degree=degree, view="predict")
        assert [
            link.text for link in shown.select("#overfitting a") if "degree" in link.text
        ] == offer
