"""A fit's error on rows that it never saw, and how that falls with more rows to learn from."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from webapp import regression
from webapp.formula.transforms import Vector, transformed
from webapp.models.fit import Fit, memoised
from webapp.models.memo import Memo
from webapp.models.sample import Inputs, Rows
from webapp.models.weights import weights_of
from webapp.options import HUGE
from webapp.scheduling import take_turn

SIZES = 8
MOST_DRAWS, WORK_FOR_DRAWS, WORK_A_FIT = 20, 1e10, 6e7


@dataclass(frozen=True)
class HeldOut:
    """The test rows that the model can be applied to, and its error on them."""

    rows: Rows
    inputs: Inputs
    problem: regression.Problem
    scored: regression.LinearModel
    skipped: int  # with a level that the fit has not seen, or an undefined term

    @property
    def rmse(self) -> float:
        return _rmse(self.scored)

    @property
    def r2(self) -> float:
        """About these rows' own mean."""
        return self.scored.r2 if len(self.rows) else math.nan


@dataclass(frozen=True)
class LearningCurve:
    sizes: list[int]
    training: Vector  # root mean squared errors
    test: Vector
    draws: int  # that each point averages


@memoised
def held_out(fit: Fit) -> HeldOut | None:
    """None without a test set."""
    rows, encoding, response = fit.sample.held_out, fit.design.encoding, fit.formula.response
    if not len(rows):
        return None
    inputs = {name: fit.table.columns[name].values[rows] for name in fit.sample.inputs}
    y = transformed(response.function, inputs[response.column])
    usable = encoding.accepts(inputs) & (np.abs(y) <= HUGE)
    if (weights := weights_of(fit.model, inputs)) is not None:
        usable &= (weights > 0) & (weights < HUGE)
        weights = weights[usable]
    inputs = {name: values[usable] for name, values in inputs.items()}
    problem = regression.Problem(encoding.matrix(inputs), y[usable], weights)
    scored = _scored(fit.optimum, problem)
    return HeldOut(rows[usable], inputs, problem, scored, int(np.sum(~usable)))


def learning_curve(fit: Fit, seed: int) -> LearningCurve | None:
    """Each point is a fit from scratch, λ included, to some of the training rows."""
    jobs = [job for job in ("fit", fit.estimator.job, fit.estimator.path_job) if job]
    work = 3 * sum(regression.work(fit.design.problem, job) for job in jobs)
    return _learning_curve(fit, seed, work) if fit.work + work <= fit.limits.work else None


@memoised
def _learning_curve(fit: Fit, seed: int, work: float) -> LearningCurve | None:
    problem, test = fit.design.problem, held_out(fit)
    if not test or not len(test.rows):
        return None
    fewest = max(4, min(2 * problem.parameters, problem.rows // 4), problem.rows // 1000)
    sizes = np.unique(
        np.geomspace(min(fewest, problem.rows), problem.rows, SIZES).round().astype(int)
    )
    slowness = 20 if fit.estimator.path_job and fit.estimator.strength is None else 1
    draws = int(np.clip(WORK_FOR_DRAWS // (work + slowness * SIZES * WORK_A_FIT), 1, MOST_DRAWS))
    errors, random = np.full((draws, len(sizes), 2), np.nan), np.random.default_rng(seed)
    errors[:, -1] = math.sqrt(fit.mean_square), test.rmse
    take_turn(work, 16 * 8 * problem.rows)
    for draw in errors:
        order = random.permutation(problem.rows)
        for size, pair in zip(sizes[:-1], draw, strict=False):
            with suppress(regression.RegressionError):  # nothing varies in so few rows
                part = Memo(regression.least_squares(problem.take(np.sort(order[:size]))))
                model = fit.estimator.estimate(part)
                pair[:] = _rmse(model), _rmse(_scored(model, test.problem))
    known = np.isfinite(errors).all(axis=2).any(axis=0)
    training, tested = np.nanmedian(errors[:, known], axis=0).T
    return LearningCurve(sizes[known].tolist(), training, tested, draws)


def _scored(model: regression.LinearModel, problem: regression.Problem) -> regression.LinearModel:
    """The model's predictions, as a model of these rows."""
    with np.errstate(over="ignore", invalid="ignore"):
        predicted = regression.Matrix.of(model.predict(problem.X)[:, None])
    return regression.LinearModel(
        replace(problem, X=predicted, intercept=True), np.array([0.0, 1.0])
    )


def _rmse(model: regression.LinearModel) -> float:
    problem = model.problem
    return model.residual_norm / math.sqrt(problem.total_weight) if problem.rows else math.nan
