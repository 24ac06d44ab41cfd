"""`fit(table, model)`, and the fitted model that every page and export is a function of."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial, wraps

import numpy as np
from msgspec.structs import replace

from webapp import regression
from webapp.formatting import number
from webapp.formula.computed import originals, with_column
from webapp.formula.formula import Formula
from webapp.messages import Refusal
from webapp.models.covariance import errors_job, robust_covariance
from webapp.models.design import Design, build_design
from webapp.models.errors import TooLarge
from webapp.models.jobs import admit
from webapp.models.memo import Memo
from webapp.models.model import Model
from webapp.settings import Limits
from webapp.tables import Table

DEFAULT_LIMITS = Limits()


class Fit:
    """A light handle: what is costly lives in the memo, which fits of one table may share."""

    def __init__(self, source: Memo[Table], model: Model, limits: Limits, spent: float = 0) -> None:
        """`spent` is the work that its request has done on other fits."""
        self._spent = spent
        source = with_inline(source, model.formula, limits)
        self.source, self.table, self.model, self.limits = source, source.value, model, limits
        designed = source.derive(build_design, model.as_least_squares(), limits)
        self.design, self.sample, self.formula = (
            designed.value,
            designed.value.sample,
            model.formula,
        )
        self._required: set[regression.Job] = set()
        self.require("fit", "This model")
        self.summarised = designed.derive(_least_squares)
        self.least_squares = self.summarised.value
        self.memo = self.summarised.child(model, lambda: None)

        self.estimator = estimator = model.estimator.suited_to(self.design.problem)
        if estimator.path_job and estimator.strength is None:
            self.require(estimator.path_job, "Choosing λ by cross-validation")
        self.require(estimator.job, f"Fitting {estimator.label}")
        self.optimum = estimator.estimate(self.summarised)
        self.strength = estimator.strength_used(self.summarised)
        self.covariance = None
        if (model.se != "classic" or model.sigma) and estimator.inference:
            self.require(errors_job(model.se), "Robust standard errors")
            self.covariance = robust_covariance(self.summarised, self.design, self.table, model)
        self.coefficients = _coefficients(self)

    @cached_property
    def statistics(self) -> regression.ModelStatistics:
        return _statistics(self)

    @property
    def path(self) -> regression.PenaltyPath | None:
        """A penalty's coefficients and held-out error along λ, if the limits allow."""
        job = self.estimator.path_job
        return self.estimator.path(self.summarised) if job and self.affords(job) else None

    @property
    def reweighted(self) -> regression.HuberFit | None:
        """The optimum, if it was found by iteratively reweighted least squares."""
        return self.optimum if isinstance(self.optimum, regression.HuberFit) else None

    @cached_property
    def asked_for(self) -> list[str]:
        """The columns that a prediction takes: the predictors, or what they are computed from."""
        return originals(self.table, self.formula.predictors)

    @property
    def correlation(self) -> float:
        """Pearson's r, for a line in one term, whatever the estimator; else NaN."""
        problem = self.design.problem
        if self.design.groups or problem.X.shape[1] != 1:
            return math.nan
        line = (
            self.least_squares
            if problem.intercept
            else self.summarised.derive(_with_intercept).value
        )
        slope, spreads = float(line.coefficients[1]), line.summary.spreads
        return float(np.clip(slope * spreads[0] / spreads[1], -1, 1)) if spreads[1] else math.nan

    @property
    def chi_square(self) -> regression.FTest | None:
        """Of the scatter against the stated uncertainties. Its `f` is χ² over its degrees."""
        if not (
            self.model.sigma and self.estimator.inference and (df := self.least_squares.df_resid)
        ):
            return None
        return regression.FTest(self.least_squares.rss / df, df, math.inf)

    @property
    def mean_square(self) -> float:
        """The mean squared residual. With weights it is a weighted mean, whatever their scale."""
        return self.optimum.rss / self.design.problem.total_weight

    @cached_property
    def before_edits(self) -> Fit | None:
        """The same model with no row left out or moved, if any is and if that can be fitted."""
        if self.model.exclude or self.model.move:
            with suppress(Refusal):
                return Fit(self.source, replace(self.model, exclude=(), move=()), self.limits)
        return None

    @property
    def has_plain_axes(self) -> bool:
        """Whether the model relates one column of numbers to another, as they are."""
        return len(self.formula.predictors) == 1 and all(
            not factor.function and self.table.columns[factor.column].kind == "number"
            for factor in (self.formula.response, *self.formula.factors)
        )

    @property
    def work(self) -> float:
        """All that its request has required so far."""
        return self._work_with("fit")

    def affords(self, job: regression.Job, times: int = 1) -> bool:
        return self._work_with(job, times) <= self.limits.work

    def require(self, job: regression.Job, what: str) -> None:
        """All of a request's jobs share one budget, whether or not their results are cached."""
        require_work(self._work_with(job), what, self.limits)
        self._required.add(job)

    def _work_with(self, job: regression.Job, times: int = 1) -> float:
        work = partial(regression.work, self.design.problem)
        return self._spent + times * work(job) + sum(map(work, self._required - {job}))


def fit(table: Table, model: Model, limits: Limits = DEFAULT_LIMITS) -> Fit:
    return Fit(Memo(table), model, limits)


def with_inline(source: Memo[Table], formula: Formula, limits: Limits) -> Memo[Table]:
    """The table with the columns that the formula itself computes."""
    for name, expression in formula.inline.items():
        if name not in source.value.columns:
            source = source.derive(with_column, name, expression, limits, True)
    return source


def memoised[*Arguments, Result](
    function: Callable[[Fit, *Arguments], Result],
) -> Callable[[Fit, *Arguments], Result]:
    """Computes a function of a fit once for each table, model and further arguments."""

    @wraps(function)
    def remembered(fit: Fit, /, *arguments: *Arguments) -> Result:
        return fit.memo.child((function, *arguments), lambda: function(fit, *arguments)).value

    return remembered


def require_work(work: float, what: str, limits: Limits) -> None:
    if work > limits.work:
        raise TooLarge(
            f"{what} would take about {number(work, 2)} arithmetic operations, past this "
            f"server’s limit of {number(limits.work, 2)}. Use fewer terms or rows."
        )


def _least_squares(design: Design) -> regression.Fit:
    admit(design.problem, "fit")
    return regression.least_squares(design.problem)


def _with_intercept(fit: regression.Fit) -> regression.Fit:
    problem = fit.problem
    return regression.least_squares(regression.Problem(problem.X, problem.y, problem.weights, True))


@memoised
def _coefficients(fit: Fit) -> regression.CoefficientTable:
    model = fit.model
    admit(fit.design.problem, "direct")
    return regression.coefficient_table(fit.optimum, fit.covariance, model.level, model.alternative)


@memoised
def _statistics(fit: Fit) -> regression.ModelStatistics:
    return regression.model_statistics(fit.optimum, fit.covariance)
