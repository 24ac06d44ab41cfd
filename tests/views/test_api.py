"""The JSON routes, against statsmodels."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson

from tests.api import THREE_POINTS, as_csv, by_term, codes, fit, refusal, upload

RANDOM = np.random.default_rng(7)
DATA = pd.DataFrame(
    {
        "a": RANDOM.uniform(1, 9, 90),
        "b": RANDOM.normal(50, 9, 90),
        "d": RANDOM.choice([4, 6, 10], 90),
        "g": RANDOM.choice(["red", "green", "None"], 90),
        "w": RANDOM.uniform(0.5, 3, 90),
    }
).assign(y=lambda d: 20 + 2 * d.a + 0.1 * d.b + (d.g == "red") + RANDOM.normal(size=90))
TEXT = DATA.to_csv(index=False)
LEVELS = pd.CategoricalDtype(["green", "None", "red"])  # sorted without regard to case
MODELS = [
    ("y ~ a + b", "y ~ a + b"),
    ("y ~ a + a^2 + a^3", "y ~ a + I(a**2) + I(a**3)"),
    ("y ~ a + b - 1", "y ~ a + b - 1"),
    ("log(y) ~ sqrt(a) + log10(b)", "np.log(y) ~ np.sqrt(a) + np.log10(b)"),
    ("y ~ a * g", "y ~ a * g"),
    ("y ~ a:g", "y ~ a:g"),
    ("y ~ g * factor(d)", "y ~ g * C(d)"),
    ("y ~ g + factor(d) - 1", "y ~ g + C(d) - 1"),
]


def our_name(theirs):
    name = re.sub(r"I\(a \*\* (\d)\)", r"a^\1", theirs)
    return name.replace("np.", "").replace("[T.", "[").replace("C(d)", "d")


@pytest.mark.parametrize(("ours", "theirs"), MODELS)
@pytest.mark.parametrize(("weights", "se"), [(None, "classic"), ("w", "classic"), ("w", "hc3")])
def test_models_agree_with_statsmodels(client, ours, theirs, weights, se):
    answer = fit(client, TEXT, {"formula": ours, "weights": weights, "se": se, "level": 0.9})
    model = smf.wls(theirs, DATA.astype({"g": LEVELS}), weights=DATA.w if weights else 1.0)
    expected = model.fit(cov_type="nonrobust" if se == "classic" else "HC3", use_t=True)
    wanted = np.column_stack(
        [expected.params, expected.bse, expected.pvalues, expected.conf_int(0.1)]
    )
    fields = ("estimate", "std_error", "p", "low", "high")
    got = [[row[field] for field in fields] for row in answer["coefficients"]]
    labels = [our_name(name) for name in expected.params.index]
    assert sorted(by_term(answer)) == sorted(labels)
    order = [labels.index(term) for term in by_term(answer)]
    assert np.array(got) == pytest.approx(wanted[order], rel=1e-7)
    assert answer["model"]["rss"] == pytest.approx(expected.ssr, rel=1e-10)


def test_terms_are_named_and_ordered_by_value(client):
    answer = fit(client, TEXT, {"formula": "y ~ a * g + factor(d)", "reference.g": "red"})
    assert list(by_term(answer)) == [
        "Intercept", "a", "g[green]", "g[None]", "d[6]", "d[10]", "a:g[green]", "a:g[None]",
    ]  # fmt: skip


def test_checks_and_a_prediction_on_the_log_scale(client):
    query = {"formula": "log(y) ~ a + g", "at.a": "3,5", "at.g": "red", "exclude": "2,5"}
    answer = fit(client, TEXT, query)
    expected = smf.ols("np.log(y) ~ a + g", DATA.drop([1, 4])).fit()
    frame = expected.get_prediction(pd.DataFrame({"a": [3.5], "g": ["red"]})).summary_frame()
    assert list(answer["prediction"].values()) == pytest.approx(
        np.exp(frame.iloc[0].drop("mean_se")).tolist()
    )
    checks, cooks = answer["checks"], expected.get_influence().summary_frame().cooks_d
    assert checks["durbin_watson"] == pytest.approx(durbin_watson(expected.resid))
    assert checks["breusch_pagan_p"] == pytest.approx(
        het_breuschpagan(expected.resid, expected.model.exog)[1]
    )
    assert checks["most_influential"] == pytest.approx(
        {"row": cooks.idxmax() + 1, "cooks_distance": cooks.max()}
    )
    assert answer["data"]["dropped_rows"] == [2, 5]


def test_stored_uploaded_and_raw_data_give_the_same_json(client):
    stored = client.get(upload(client, THREE_POINTS) + ".json?guess=1,2").json
    sent = client.post(
        "/api/fit?guess=1,2", data={"data": (io.BytesIO(THREE_POINTS.encode()), "a")}
    )
    as_curl_sends = client.post(
        "/api/fit?guess=1,2", data=THREE_POINTS, content_type="application/x-www-form-urlencoded"
    )
    assert stored == sent.json == as_curl_sends.json
    assert stored["guess"]["rss"] == pytest.approx(30.99)


def test_a_row_of_weight_zero_does_not_count(client):
    answer = fit(client, "x,y,w\n1,5.5,1\n2,7.5,1\n9,0,0\n3,11.3,1", {"weights": "w"})
    assert by_term(answer) == pytest.approx({"Intercept": 2.3, "x": 2.9})
    assert (answer["model"]["df_resid"], answer["data"]["dropped_rows"]) == (1, [3])


@pytest.mark.parametrize(
    ("columns", "query", "terms", "guessed"),
    [
        ({"t": [1, 2, 4], "label": "abc", "s": [3, 1, 9]}, {}, ["t"], False),
        ({"t": [1, 2, 4], "s": [3, 1, 9]}, {"y": "t"}, ["s"], False),
        ({"Y": [1, 2, 4], "X": [3, 1, 9], "z": [1, 0, 1]}, {}, ["X"], False),
        (
            {"sales": [1, 2, 4], "day": ["2026-01-01", "2026-01-05", "2026-02-01"]},
            {},
            ["day"],
            False,
        ),
        ({"group": "abab", "score": [1, 2, 4, 6]}, {}, ["group[b]"], True),
        (
            {"id": range(1, 91), "w": DATA.w, "a": DATA.a, "out": DATA.y + np.arange(90) / 30},
            {},
            ["a"],
            True,
        ),
    ],
)
def test_columns_are_chosen_where_none_are_named(client, columns, query, terms, guessed):
    answer = fit(client, as_csv(**columns), query)
    assert list(by_term(answer))[1:] == terms
    assert ("guessed" in codes(answer)) == guessed


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"y": "g", "x": "a"}, "g holds text"),
        ({"y": "y", "x": "y"}, "cannot predict itself"),
        ({"formula": "y ~ a + b", "solver": "closed"}, "one predictor"),
        ({"formula": "y ~ a", "penalty": "lasso", "solver": "gd"}, "Choose Automatic (auto)"),
        ({"formula": "y ~ a", "penalty": "ridge", "loss": "huber"}, "penalty"),
        ({"formula": "y ~ g", "reference.g": "blue"}, "no level “blue”"),
        ({"formula": "y ~ a + b", "at.a": 1}, "value for b"),
        ({"formula": "y ~ log(a)", "at.a": 0}, "ln(a)"),
        ({"formula": "y ~ a + b", "guess": "1,2"}, "one numeric predictor"),
        ({"formula": "y ~ a", "solver": "gd", "start": "1,2,3"}, "start"),
        ({"exclude": "91"}, "no row 91"),
        ({"level": 95}, "between 0 and 1"),
        ({"rate": "nan"}, "rate"),
        ({"degree": 21}, "at most 20"),
        ({"formula": "y ~ " + "a+" * 2000}, "4,000 characters"),
        ({"formula": "y ~ factor(a):factor(b):factor(w)"}, "limit of 20,000"),
    ],
)
def test_a_refusal_names_the_cause(client, query, cause):
    assert cause in refusal(client, TEXT, query)["message"]
