"""Models side by side, each term's test, and a test set, against statsmodels and scikit-learn."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup
from sklearn.metrics import r2_score
from statsmodels.stats.anova import anova_lm

from tests.api import as_csv, by_term, codes, fit, json_at, refusal, route, shared
from tests.views.test_shaping import address_after, names_in, view_of

random = np.random.default_rng(19)
DATA = pd.DataFrame(
    {
        "firm": np.arange(120) // 3,
        "g": random.choice(["u", "v", "w"], 120, p=[0.5, 0.3, 0.2]),
        "d": random.integers(1, 5, 120),
        **{name: random.normal(5, 1, 120).round(3) for name in ("a", "b", "c", "secret")},
        "w": random.integers(1, 4, 120),
    }
)
DATA["y"] = (DATA.a * (1 + (DATA.g == "v")) + DATA.b + random.normal(0, 1, 120)).round(3)
DATA.loc[[3, 50], "c"] = np.nan
TEXT = DATA.to_csv(index=False)
ESTIMATORS = [{}, {"loss": "huber"}, *({"penalty": p} for p in ("ridge", "lasso", "elastic"))]


def ols(formula, rows=DATA, **options):
    return smf.ols(formula.replace("factor(", "C(").replace("log(", "np.log("), rows).fit(**options)


@pytest.mark.parametrize(
    ("small", "large"),
    [
        ("y ~ a", "y ~ b + g + a"),
        ("y ~ I(a + b)", "y ~ a + b"),
        ("y ~ d", "y ~ factor(d)"),
        ("y ~ a - 1", "y ~ a"),
        ("y ~ g", "y ~ g + a - 1"),
        ("y ~ a + g", "y ~ a:g + g"),
        ("y ~ a", "y ~ a + c"),
    ],
)
def test_nested_models_get_their_f_test_on_the_same_rows_either_way_round(client, small, large):
    rows = DATA.dropna() if large.endswith("c") else DATA
    f, p, _ = ols(large, rows).compare_f_test(ols(small, rows))
    for first, second in ((small, large), (large, small)):
        answer = fit(client, TEXT, {"formula": first, "versus": second})
        comparison, other = answer["comparison"], answer["comparison"]["models"][1]
        assert (other["nested_f"], other["nested_p"]) == pytest.approx((f, p))
        assert other["aic"] == pytest.approx(ols(second, rows).aic + 2)
        assert comparison["rows_used"] == len(rows)
        assert answer["coefficients"] == fit(client, TEXT, {"formula": first})["coefficients"]


@pytest.mark.parametrize("other", ["y ~ a + c", "y ~ b + g + c", "log(y) ~ a", "y ~ b + a"])
def test_other_pairs_get_none(client, other):
    answer = fit(client, TEXT, {"formula": "y ~ a + b", "versus": other})
    assert answer["comparison"]["models"][1]["nested_f"] is None


def test_a_nested_test_follows_clustered_errors(client):
    large = ols("y ~ a + b + g", cov_type="cluster", cov_kwds={"groups": DATA.firm}, use_t=True)
    want = large.f_test("b = 0, g[T.v] = 0, g[T.w] = 0")
    query = {"formula": "y ~ a", "versus": "y ~ g + b + a", "se": "cluster", "cluster": "firm"}
    other = fit(client, TEXT, query)["comparison"]["models"][1]
    assert (other["nested_f"], other["nested_p"]) == pytest.approx((want.fvalue, want.pvalue))


@pytest.mark.parametrize("right", ["a * g + factor(d)", "factor(d) + g * a"])
def test_each_terms_test_is_type_2_in_any_order(client, right):
    want = anova_lm(ols("y ~ a * g + factor(d)"), typ=2).F.rename({"C(d)": "factor(d)"})
    tests = fit(client, TEXT, {"formula": f"y ~ {right}", "term_tests": 1})["term_tests"]
    found = {each["term"].replace("g:a", "a:g"): each["f"] for each in tests}
    assert found == pytest.approx(want.drop("Residual").to_dict())


@pytest.mark.parametrize(
    ("query", "field", "cause"),
    [
        ({"se": "cluster"}, "se", "groups the rows"),
        ({"se": "cluster", "cluster": "frim"}, "cluster", "Did you mean firm"),
        ({"se": "cluster", "cluster": "d", "where": "d == 1"}, "cluster", "one cluster"),
        ({"se": "hac", "lags": 120}, "lags", "at most 119"),
        ({"test": "1.5"}, "test", "share below 1"),
        ({"test": "a > 99"}, "test", "no row"),
        ({"test": "a > 0"}, "test", "fewer than two"),
        ({"test": "a >"}, "test", "character 4 of the test set"),
        ({"versus": "y ~ q"}, "versus", "no column “q”"),
        ({"versus": "y ~ y"}, "versus", "itself"),
        ({"versus": [f"y ~ a^{n}" for n in range(1, 7)]}, "versus", "at most 5"),
    ],
)
def test_refusals(client, query, field, cause):
    error = refusal(client, TEXT, {"y": "y", "x": "a", **query})
    assert (error["field"], cause in error["message"]) == (field, True)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_nothing_is_learnt_from_the_test_set(client, estimator):
    query = {"formula": "y ~ a + b + g", **estimator}
    training, test = DATA[DATA.firm < 30], DATA[DATA.firm >= 30]
    answer = fit(client, TEXT, {**query, "test": "firm >= 30"})
    estimates = by_term(fit(client, training.to_csv(index=False), query))
    assert by_term(answer) == pytest.approx(estimates, rel=1e-12)
    predicted = np.c_[np.ones(30), test.a, test.b, test.g == "v", test.g == "w"] @ [
        *estimates.values()
    ]
    rmse, r2 = np.sqrt(np.mean((test.y - predicted) ** 2)), r2_score(test.y, predicted)
    assert answer["test"] == pytest.approx({"rows": 30, "rmse": rmse, "r2": r2})
    page = client.get(view_of(client, {**query, "test": "firm >= 30", "view": "models"}, TEXT))
    curve = BeautifulSoup(page.text, "html.parser").select_one("#chart-learning script").string
    assert f'{rmse:.7g}],"line"' in curve


def test_a_level_that_only_the_test_set_has_is_said(client):
    answer = fit(client, TEXT, {"formula": "y ~ a + g", "test": 'g == "w" or firm < 5'})
    assert answer["test"]["rows"] == ((DATA.g != "w") & (DATA.firm < 5)).sum()
    assert "test_rows_skipped" in codes(answer)


@pytest.mark.parametrize("test", ["25%", "d == 2"])
def test_a_link_has_the_same_models_and_test_set_and_no_other_column(client, test):
    query = {"formula": "y ~ a", "versus": ["y ~ I(b/c)"], "test": test, "seed": 4}
    query |= {"where": "w > 1", "se": "cluster", "cluster": "firm"}
    view = view_of(client, query, TEXT)
    own, linked = json_at(client, view), json_at(client, client.get(shared(client, view)).location)
    for key in ("coefficients", "comparison", "test"):
        assert linked[key] == own[key]
    names = {column["name"] for column in linked["data"]["columns"]}
    assert names == {"y", "a", "b", "c", "firm", *"d" * (test == "d == 2")}
    assert json_at(client, view.replace("seed=4", "seed=5"))["test"] != own["test"] or "d" in names


def test_kept_models_follow_a_rename_and_go_with_a_column(client):
    query = {"let": "e = a * b", "y": "y", "x": "a", "versus": ["y ~ a + e", "y ~ b"]}
    view = view_of(client, query, TEXT)
    edited = client.post(route(view, "/edit"), data={"cell.0.3": "age"}).location
    assert names_in(edited)["versus"] == ["y ~ age + e", "y ~ b"]
    assert names_in(address_after(client, view, drop="e"))["versus"] == ["y ~ b"]


def test_the_table_leaves_with_the_pages_numbers_and_with_text_as_text(client):
    name = r"=a_%&\input{x}|*"
    query = {"formula": f"y ~ `{name}` + b", "versus": "y ~ b", "view": "report"}
    view, want = (
        view_of(client, query, DATA.rename(columns={"a": name}).to_csv(index=False)),
        ols("y ~ a + b"),
    )
    tex, markdown, csv = (
        client.get(route(view, f"/models.{kind}")) for kind in ("tex", "md", "csv")
    )
    estimate, error = f"{want.params.a:.4g}", f"({want.bse.a:.3g})"
    escaped = r"=a\_\%\&\textbackslash{}input\{x\}$|$"
    assert re.search(
        rf"{re.escape(escaped)}.* &  & {estimate}\$\^{{\*\*\*}}\$ \\\\\n &  & {re.escape(error)}",
        tex.text,
    )
    assert rf"| =a\_%\&\\input{{x}}\|\* |  | {estimate}\*\*\* |" in markdown.text
    table = pd.read_csv(io.BytesIO(csv.data)).set_index(["term", "statistic"])["Model 2: y"]
    assert table[f"'{name}", "std_error"] == pytest.approx(want.bse.a)
    assert error in BeautifulSoup(client.get(view).text, "html.parser").select_one("#journal").text


def test_pasted_rows_with_y_get_their_errors(client):
    view, new = view_of(client, {"formula": "log(y) ~ a"}, TEXT), DATA[["a", "y"]][:6]
    errors = np.log(new.y) - ols("log(y) ~ a").predict(new)
    form = {"text": new.to_csv(index=False)}
    rows = pd.read_csv(io.BytesIO(client.post(route(view, "/predictions.csv"), data=form).data))
    assert rows["error in log(y)"].tolist() == pytest.approx(errors.tolist())
    page = client.post(route(view, "/predictions.csv"), data={**form, "score": "1"})
    assert f"On 6 new rows, the RMSE is {np.mean(errors**2) ** 0.5:.4g}" in page.text


def test_a_learning_curve_that_starts_wild_is_cut_off_above_its_end(client):
    X = np.random.default_rng(0).normal(size=(300, 60)).round(3)
    text = as_csv(**{f"x{index}": column for index, column in enumerate(X.T)})
    page = client.get(view_of(client, {"formula": "x0 ~ .", "test": 0.2, "view": "models"}, text))
    chart = json.loads(
        BeautifulSoup(page.text, "html.parser").select_one("#chart-learning script").text
    )
    training, test = (trace["y"] for trace in chart["data"])
    assert chart["layout"]["yaxis"]["range"] == pytest.approx([0, 3 * max(training[-1], test[-1])])
