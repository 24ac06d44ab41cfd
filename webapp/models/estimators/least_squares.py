"""Ordinary or weighted least squares, and the minimum-norm fit where terms outnumber rows."""

from webapp import regression
from webapp.models.estimators.base import Estimator
from webapp.models.jobs import Summarised
from webapp.models.solvers import SOLVERS


class LeastSquares(Estimator):
    label, choice, script = "least squares", "squared", "least_squares"
    solvers = tuple(name for name in SOLVERS if name != "closed")
    textbook_solver = "qr"
    inference = True
    validation_job = "validation"

    def estimate(self, summarised: Summarised) -> regression.LinearModel:
        return summarised.value

    def suited_to(self, problem: regression.Problem) -> Estimator:
        if problem.parameters > problem.rows:
            return MinimumNorm()
        return SimpleRegression() if problem.X.shape[1] == 1 else self


class SimpleRegression(LeastSquares):
    solvers = tuple(SOLVERS)
    textbook_solver = "closed"


class MinimumNorm(LeastSquares):
    label, script = "a model with more terms than rows", "minimum_norm"
    solvers = ("auto", "svd", "cg", "gd")
    textbook_solver = "svd"
    inference = False
