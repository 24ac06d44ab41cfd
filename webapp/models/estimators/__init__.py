"""The estimators. A new one is a class in a file of its own, and an entry in this list."""

from webapp.models.estimators.base import Estimator
from webapp.models.estimators.huber import Huber
from webapp.models.estimators.least_squares import LeastSquares
from webapp.models.estimators.penalised import ElasticNet, Lasso, Ridge

__all__ = ["ESTIMATORS", "Estimator", "LeastSquares"]

ESTIMATORS: list[type[Estimator]] = [LeastSquares, Ridge, Lasso, ElasticNet, Huber]
