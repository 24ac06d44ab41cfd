"""Ridge, the lasso and the elastic net, on standardised columns."""

from typing import ClassVar

from webapp import regression
from webapp.models.estimators.base import Estimator
from webapp.models.jobs import Summarised, derived
from webapp.models.solvers import ITERATIVE


class Penalised(Estimator):
    penalty: ClassVar[regression.Penalty]
    path_job: ClassVar[regression.Job]
    l1_ratio: ClassVar[float]
    script = "penalised"

    def estimate(self, summarised: Summarised) -> regression.LinearModel:
        strength = self.strength_used(summarised)
        return derived(summarised, self.job, regression.penalised, self.penalty, strength)

    def path(self, summarised: Summarised) -> regression.PenaltyPath:
        return derived(summarised, self.path_job, regression.penalty_path, self.penalty, self.seed)

    def strength_used(self, summarised: Summarised) -> float:
        return self.path(summarised).best if self.strength is None else self.strength

    def held_out(self, summarised: Summarised, seed: int) -> tuple[float, int]:
        return derived(
            summarised, self.path_job, regression.penalty_error, self.penalty, seed, self.strength
        )


class Ridge(Penalised):
    label = choice = "ridge"
    penalty, l1_ratio = "ridge", 0.0
    solvers, textbook_solver = ("auto", *ITERATIVE), "gd"
    job, path_job, validation_job = "ridge", "ridge_path", "ridge_path"


class Lasso(Penalised):
    label, choice = "the lasso", "lasso"
    penalty, l1_ratio = "lasso", 1.0
    job, path_job, validation_job = "lasso", "lasso_path", "lasso_path"


class ElasticNet(Penalised):
    label, choice = "the elastic net", "elastic net"
    penalty, l1_ratio = "elastic", 0.5
    job, path_job, validation_job = "lasso", "lasso_path", "lasso_path"
