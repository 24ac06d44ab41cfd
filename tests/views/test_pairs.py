"""Features in pairs: each gives the right numbers, or says why not."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.api import by_term, fit, upload
from tests.views.test_api import DATA, TEXT
from tests.views.test_exports import rows_of
from tests.views.test_findings import page


def test_weights_with_descent(client):
    answer = fit(client, TEXT, {"formula": "y ~ a + b", "weights": "w", "solver": "gd"})
    expected = smf.wls("y ~ a + b", DATA, weights=DATA.w).fit().params
    assert_allclose(answer["solver"]["estimates"], expected, rtol=1e-6)
    assert_allclose(list(by_term(answer).values()), expected)


def test_the_scale_of_the_weights_does_not_change_a_typical_miss(client):
    misses = smf.wls("y ~ a", DATA, weights=DATA.w).fit().resid
    expected = np.average(misses**2, weights=DATA.w) ** 0.5
    shown = page(client, DATA.assign(w=1000 * DATA.w).to_csv(), y="y", x="a", weights="w")
    assert shown.select("#model-statistics dd")[2].text == f"{expected:.4g}"
    assert "larger w counts for more" in shown.select_one("[data-code=weighted]").text


def test_a_category_with_prediction(client):
    shown = page(client, TEXT, formula="y ~ a * g", view="predict", **{"at.a": 2, "at.g": "red"})
    expected = smf.ols("y ~ a * g", DATA).fit().predict(pd.DataFrame({"a": [2], "g": ["red"]}))
    assert shown.select_one("#prediction dd").text.replace("−", "-") == f"{expected[0]:.4g}"


def test_a_left_out_row_with_export(client):
    response = client.get(f"{upload(client, TEXT)}/rows.csv?y=y&x=a&exclude=3")
    header, *rows = rows_of(response)
    exported = pd.DataFrame(np.array(rows, float), columns=header)
    expected = smf.ols("y ~ a", DATA.drop(index=2)).fit()
    assert_allclose(exported.row - 1, expected.resid.index)
    assert_allclose(exported.residual, expected.resid)


def test_lasso_with_worked_steps(client):
    shown = page(client, TEXT, formula="y ~ a + b", penalty="lasso", view="steps")
    alert = shown.find(role="alert")
    assert "lasso" in alert.p.text
    assert "penalty" not in alert.a["href"]
