"""One suite for every estimator, through the core alone: no app, address or cache."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import ElasticNet

from tests.views.test_api import DATA, TEXT
from webapp.formula.parser import read_formula
from webapp.messages import Refusal, RequestError
from webapp.models.estimators import ESTIMATORS
from webapp.models.fit import fit
from webapp.models.model import Model
from webapp.models.prediction import predict_rows
from webapp.models.solvers import SOLVERS
from webapp.models.solving import Run, solve
from webapp.models.validation import held_out_error
from webapp.regression import UnsuitableSolver
from webapp.settings import Limits
from webapp.tables import read_table

STRENGTH = 0.05
X = sm.add_constant(DATA[["a", "b"]]).to_numpy()


@pytest.fixture(params=ESTIMATORS, ids=lambda kind: kind.__name__)
def estimator(request):
    return request.param(STRENGTH) if request.param.penalty else request.param()


def fitted(estimator, formula="y ~ a + b", text=TEXT, **options):
    table = read_table(text.encode())
    model = Model(formula=read_formula(formula, table, Limits()), estimator=estimator, **options)
    return fit(table, model)


def expected(estimator):
    """Its coefficients by another library, from what it declares."""
    if estimator.loss == "huber":
        return sm.RLM(DATA.y, X).fit(conv="coefs", tol=1e-12, maxiter=500).params
    if not estimator.penalty:
        return sm.OLS(DATA.y, X).fit().params
    means, spreads = X[:, 1:].mean(axis=0), X[:, 1:].std(axis=0)
    net = ElasticNet(STRENGTH, l1_ratio=estimator.l1_ratio or 1e-12, tol=1e-12, max_iter=10**5)
    slopes = net.fit((X[:, 1:] - means) / spreads, DATA.y).coef_ / spreads
    return [DATA.y.mean() - means @ slopes, *slopes]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_agrees_with_another_library(estimator):
    found = fitted(estimator)
    assert found.optimum.coefficients == pytest.approx(list(expected(estimator)), rel=1e-5)
    predicted = predict_rows(found, found.sample.inputs).fit
    assert predicted == pytest.approx(X @ found.optimum.coefficients)


def test_it_has_inference_only_if_it_says_so(estimator):
    found = fitted(estimator)
    intervals = predict_rows(found, found.sample.inputs).low
    for values in (found.coefficients.std_error, found.coefficients.p, intervals):
        assert set(np.isfinite(values)) == {estimator.inference}


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver_that_it_names_reaches_its_optimum_and_no_other_runs(estimator, solver):
    found = fitted(estimator, "y ~ a")
    if solver in found.estimator.solvers:
        reached = solve(found, Run(solver)).estimates
        noisy = solver in ("sgd", "minibatch")
        assert reached == pytest.approx(found.optimum.coefficients, rel=0.02 if noisy else 1e-5)
    else:
        with pytest.raises(UnsuitableSolver, match=estimator.label):
            solve(found, Run(solver))
    assert found.estimator.textbook_solver in (None, *found.estimator.solvers)


def test_leaving_rows_out_is_fitting_the_others(estimator):
    others = DATA.drop([2, 40]).to_csv(index=False)
    assert fitted(estimator, exclude=(41, 3), weights="w").optimum.coefficients == pytest.approx(
        fitted(estimator, text=others, weights="w").optimum.coefficients
    )


def test_units_of_a_predictor_and_of_the_weights_do_not_matter(estimator):
    rescaled = DATA.assign(a=1000 * DATA.a + 5, w=DATA.w / 7).to_csv(index=False)
    assert fitted(estimator, text=rescaled, weights="w").optimum.fitted == pytest.approx(
        fitted(estimator, weights="w").optimum.fitted
    )


def test_what_it_declares_about_validation_holds(estimator):
    found = fitted(estimator)
    assert (found.path is not None) == bool(estimator.path_job)
    if estimator.validation_job:
        error, folds = held_out_error(found, 0)
        assert folds == 10
        assert 1 < error / found.mean_square**0.5 < 1.2


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("g ~ a", {}),
        ("y ~ y", {}),
        ("y ~ a", {"weights": "nothing"}),
        ("y ~ a", {"exclude": (91,)}),
        ("y ~ g", {"reference": (("g", "blue"),)}),
        ("y ~ a + b", {"move": ((1, 2, 3),)}),
    ],
)
def test_its_refusals_know_no_form_and_no_status(estimator, formula, options):
    with pytest.raises(Refusal) as refused:
        fitted(estimator, formula, **options)
    assert not isinstance(refused.value, RequestError)
    assert not {"field", "status"} & set(dir(refused.value))
