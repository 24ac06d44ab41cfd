"""The λ that the page gives for other libraries, typed into them."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from sklearn import linear_model
from sklearn.preprocessing import StandardScaler

from tests.api import as_csv, by_term, fit
from tests.exports.interpreters import require_r_packages

random = np.random.default_rng(6)
A, B, W = random.normal(0, 3, 30), random.normal(50, 9, 30), random.integers(1, 5, 30)
Y = 4 * A - B + random.normal(0, 5, 30)
TEXT = as_csv(a=A, b=B, w=W, y=Y)


@pytest.fixture(params=["ridge", "lasso", "elastic"])
def shown(request, client):
    """The sentence about λ, and the slopes."""
    query = {"formula": "y ~ a + b", "weights": "w", "penalty": request.param, "lambda": 0.7}
    answer = fit(client, TEXT, query)
    [text] = [notice["text"] for notice in answer["notices"] if notice["code"] == "penalised"]
    return text, [by_term(answer)[name] for name in "ab"]


def test_scikit_learn_gives_the_same_slopes(shown):
    text, slopes = shown
    name, arguments = re.search(r"scikit-learn’s (\w+)\((.*?)\)", text).groups()
    options = {key: float(value) for key, value in re.findall(r"(\w+)=([^,]+)", arguments)}
    X, weights = np.c_[A, B], W / W.mean()
    scaler = StandardScaler().fit(X, sample_weight=weights)
    model = getattr(linear_model, name)(**options).fit(scaler.transform(X), Y, weights)
    assert model.coef_ / scaler.scale_ == pytest.approx(slopes, rel=1e-3)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_glmnet_gives_the_same_slopes(shown):
    text, slopes = shown
    arguments = re.search(r"glmnet\((.*?)\)", text)[1]
    code = f"""d <- read.csv("stdin")
        cat(as.vector(glmnet::glmnet(cbind(d$a, d$b), d$y, weights = d$w, {arguments})$beta))"""
    require_r_packages(code)
    printed = subprocess.check_output(["Rscript", "-e", code], input=TEXT + "\n", text=True)
    assert [*map(float, printed.split())] == pytest.approx(slopes, rel=1e-3)
