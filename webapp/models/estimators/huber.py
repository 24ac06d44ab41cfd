"""Huber's M-estimator, which gives outliers less weight."""

from webapp import regression
from webapp.models.estimators.base import Estimator
from webapp.models.jobs import Summarised, derived


class Huber(Estimator):
    label, choice = "Huber’s loss", "Huber"
    loss = script = "huber"
    job = "huber"

    def estimate(self, summarised: Summarised) -> regression.LinearModel:
        return derived(summarised, self.job, regression.huber)
