"""A table, a query and the model's optimum. Each tab and export is a function of these."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from time import perf_counter

import msgspec
from propcache import cached_property

from webapp import regression
from webapp.analysis.cache import Value
from webapp.analysis.columns import choose_columns, find_column
from webapp.analysis.design import Design, build_design, too_many_terms
from webapp.analysis.formula import Formula
from webapp.analysis.grammar import read_formula
from webapp.analysis.prose import number
from webapp.analysis.solvers import KINDS, Kind, check_solver
from webapp.analysis.source import Source
from webapp.analysis.spec import Model, Spec
from webapp.messages import Refusal, Remedy
from webapp.settings import Limits
from webapp.tables import Table


@dataclass(frozen=True)
class Optimum:
    design: Design
    least_squares: regression.Fit
    seconds: float

    @property
    def nbytes(self) -> int:
        """With room for what a fit works out when it is first asked."""
        rows, terms = self.design.problem.rows, self.design.problem.parameters
        return self.design.nbytes + 8 * (4 * rows + 8 * terms * min(rows, terms))


@dataclass(frozen=True)
class Analysis:
    source: Source
    spec: Spec
    formula: Formula
    guessed: bool

    @property
    def table(self) -> Table:
        return self.source.table

    @cached_property
    def problem_key(self) -> Hashable:
        model = self.spec.model
        return (
            self.formula.text(self.table),
            model.reference,
            model.weights,
            model.exclude,
            model.move,
        )

    def remember(self, name: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep something that follows from the model. `name` holds whatever else it depends on."""
        model = self.spec.model
        seed = self.spec.run.seed if model.penalty and model.strength is None else None
        key = (
            self.problem_key,
            model.penalty,
            model.strength,
            seed,
            model.loss,
            model.se,
            model.level,
        )
        return self.source.remember((*key, name), compute)

    @cached_property
    def optimum(self) -> Optimum:
        return self.source.remember((self.problem_key,), self._solve)

    def _solve(self) -> Optimum:
        design = build_design(self.table, self.formula, self.spec.model, self.source.limits)
        require_work(regression.work(design.problem), "This model", self.source.limits)
        began = perf_counter()
        return Optimum(design, regression.least_squares(design.problem), perf_counter() - began)

    @property
    def design(self) -> Design:
        return self.optimum.design

    @property
    def least_squares(self) -> regression.Fit:
        return self.optimum.least_squares

    @cached_property
    def kind_name(self) -> str:
        model, problem = self.spec.model, self.design.problem
        if model.penalty or model.loss == "huber":
            return model.penalty or "huber"
        if problem.parameters > problem.rows:
            return "wide"
        return "simple" if problem.X.shape[1] == 1 else "multiple"

    @property
    def kind(self) -> Kind:
        return KINDS[self.kind_name]

    @cached_property
    def model(self) -> regression.LinearModel:
        """The optimum of the model that was asked for."""
        if self.kind_name == "huber":
            return self.huber
        if penalty := self.spec.model.penalty:
            self.require("ridge" if penalty == "ridge" else "lasso", "This penalty")
            return self.remember(
                "penalised",
                lambda: regression.penalised(self.least_squares, penalty, self.strength),
            )
        return self.least_squares

    @cached_property
    def huber(self) -> regression.HuberFit:
        self.require("huber", "Huber’s loss")
        return self.remember("huber", lambda: regression.huber(self.least_squares))

    @property
    def path_job(self) -> regression.Job | None:
        penalty = self.spec.model.penalty
        return penalty and ("ridge_path" if penalty == "ridge" else "lasso_path")

    @cached_property
    def penalty_path(self) -> regression.PenaltyPath:
        penalty, seed = self.spec.model.penalty, self.spec.run.seed
        assert penalty
        assert self.path_job
        self.require(self.path_job, "Choosing λ by cross-validation")
        return self.source.remember(
            (self.problem_key, penalty, seed),
            lambda: regression.penalty_path(self.least_squares, penalty, seed),
        )

    @cached_property
    def strength(self) -> float:
        """The penalty's λ."""
        model = self.spec.model
        if not model.penalty:
            return 0.0
        return self.penalty_path.best if model.strength is None else model.strength

    @cached_property
    def coefficients(self) -> regression.CoefficientTable:
        model = self.spec.model
        if model.se != "classic" and self.kind.inference:
            self.require("robust_errors", "Robust standard errors")
        return self.remember(
            "coefficients", lambda: regression.coefficient_table(self.model, model.se, model.level)
        )

    @cached_property
    def statistics(self) -> regression.ModelStatistics:
        return self.remember("statistics", lambda: regression.model_statistics(self.model))

    @property
    def mean_square(self) -> float:
        """The mean squared residual. With weights it is a weighted mean, whatever their scale."""
        return self.model.rss / self.design.problem.total_weight

    @cached_property
    def before_edits(self) -> "Analysis | None":
        """The same model with no row left out or moved, if any is and if that can be fitted."""
        if self.spec.model.exclude or self.spec.model.move:
            model = msgspec.structs.replace(self.spec.model, exclude=(), move=())
            with suppress(Refusal):
                before = replace(self, spec=replace(self.spec, model=model))
                return before if before.model else None
        return None

    @property
    def has_plain_axes(self) -> bool:
        """Whether the fit's chart shows one column of numbers against another, as they are."""
        return len(self.formula.predictors) == 1 and all(
            not factor.function and self.table.columns[factor.column].kind == "number"
            for factor in (self.formula.response, *self.formula.factors)
        )

    def affords(self, job: regression.Job, times: int = 1) -> bool:
        return times * regression.work(self.design.problem, job) <= self.source.limits.work

    def require(self, job: regression.Job, what: str) -> None:
        require_work(regression.work(self.design.problem, job), what, self.source.limits)


def require_work(work: float, what: str, limits: Limits) -> None:
    if work > limits.work:
        raise Refusal(
            f"{what} would take about {number(work, 2)} arithmetic operations, past this "
            f"server’s limit of {number(limits.work, 2)}. Use fewer terms or rows.",
            field="x",
        )


def settle_formula(source: Source, model: Model) -> tuple[Formula, bool]:
    """The formula that a query means, and whether its columns had to be guessed."""
    table = source.table
    if text := model.formula:
        read = source.remember(("formula", text), lambda: read_formula(text, table, source.limits))
        return read, False
    for field, names in (("y", [model.y] if model.y else []), ("x", model.x)):
        for name in names:
            find_column(name, table, field)
    y, x, guessed = source.remember(
        ("columns", model.y, model.x), lambda: choose_columns(table, model.y, model.x)
    )
    terms = sum(1 if table.columns[name].kind == "category" else model.degree for name in x)
    if terms > source.limits.terms:
        raise too_many_terms(terms, source.limits)
    return Formula.of_columns(y, x, table, model.degree, model.intercept), guessed


def analyse(source: Source, spec: Spec) -> Analysis:
    """Fit the model, or refuse."""
    if spec.model.penalty and spec.model.loss == "huber":
        raise Refusal(
            "Huber’s loss does not combine with a penalty. Choose one of the two.",
            field="loss",
            remedies=[
                Remedy("Keep the penalty", {"loss": None}),
                Remedy("Keep Huber’s loss", {"penalty": None}),
            ],
        )
    analysis = Analysis(source, spec, *settle_formula(source, spec.model))
    check_solver(spec.run.solver, analysis.kind)
    analysis.coefficients  # noqa: B018 (so that whatever is refused is refused here)
    return analysis
