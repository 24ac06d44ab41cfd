"""An address taken as far as its fit."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import asdict, replace

from webapp.formula.computed import computed_names, with_definition, without_inline
from webapp.formula.formula import Formula
from webapp.formula.parser import read_formula
from webapp.messages import Refusal, Remedy, RequestError
from webapp.models.comparison import Comparison, compare
from webapp.models.design import check_terms
from webapp.models.estimators import ESTIMATORS, Estimator
from webapp.models.fit import Fit
from webapp.models.memo import Memo
from webapp.models.model import Model
from webapp.models.solvers import SOLVERS
from webapp.models.solving import Solution, check_solver, solve
from webapp.query.address import Address
from webapp.query.columns import find_column
from webapp.query.first_fit import Choice, choose_columns
from webapp.query.names import read_part
from webapp.query.spec import LOSSES, Comparing, Computed, Spec, Terms, read_spec
from webapp.settings import Limits
from webapp.tables import Table


@dataclass(frozen=True)
class Analysis:
    address: Address
    spec: Spec
    fit: Fit
    guessed: Choice | None  # its columns, if they were

    @cached_property
    def solution(self) -> Solution:
        return solve(self.fit, self.spec.run)

    @cached_property
    def comparison(self) -> Comparison:
        others = versus_formulas(self.address, self.fit.table, self.fit.limits)
        return compare(self.fit, list(others.values()))

    @cached_property
    def solution_shown(self) -> Solution:
        """On the Descent tab, a solver that takes no steps gives way to gradient descent."""
        run, can_descend = self.spec.run, "gd" in self.fit.estimator.solvers
        if self.spec.view.view == "descent" and can_descend and not SOLVERS[run.solver].iterates:
            return solve(self.fit, replace(run, solver="gd"))
        return self.solution


def analyse(source: Memo[Table], address: Address, limits: Limits) -> Analysis:
    spec = read_spec(address, limits)
    estimator, source = _estimator(spec), with_computed(source, address, limits)
    formula, guessed = source.derive(settle_formula, spec.terms, limits).value
    model = Model(formula=formula, estimator=estimator, **asdict(spec.options))
    is_clustered = model.se == "cluster" and estimator.inference
    seed, cluster = spec.run.seed if model.test else 0, model.cluster if is_clustered else None
    fit = Fit(source, replace(model, seed=seed, cluster=cluster), limits)
    check_solver(fit, spec.run.solver)
    return Analysis(address, spec, fit, guessed)


def with_computed(source: Memo[Table], address: Address, limits: Limits) -> Memo[Table]:
    for definition in read_part(Computed, address).let:
        source = source.derive(with_definition, definition, limits)
    return source


def definitions(address: Address, table: Table) -> dict[str, str]:
    """Each `let`, by the name of its column in the table that it gave."""
    return dict(zip(computed_names(table), read_part(Computed, address).let, strict=False))


def versus_formulas(address: Address, table: Table, limits: Limits) -> dict[str, Formula]:
    """Each kept model, by its text."""
    texts, formulas = read_part(Comparing, address).versus, {}
    for text in texts:
        try:
            formulas[text] = read_formula(text, without_inline(table), limits)
        except Refusal as error:
            rest = Remedy("Remove that model", {"versus": [t for t in texts if t != text]})
            message = f"{text[:200]} cannot be compared. {error.message}"
            raise RequestError(message, field="versus", remedies=[rest]) from None
    return formulas


def settle_formula(table: Table, terms: Terms, limits: Limits) -> tuple[Formula, Choice | None]:
    """The formula that a query means, and the guess at its columns if it took one."""
    if terms.formula:
        return read_formula(terms.formula, table, limits), None
    for field, names in (("y", [terms.y] if terms.y else []), ("x", terms.x)):
        for name in names:
            find_column(name, table, field)
    y, x, is_guess, _ = choice = choose_columns(table, terms.y, terms.x)
    check_terms(sum(1 if table.columns[n].kind == "category" else terms.degree for n in x), limits)
    return Formula.of_columns(
        y, x, table, terms.degree, terms.intercept
    ), choice if is_guess else None


def _estimator(spec: Spec) -> Estimator:
    wanted = spec.estimation
    for kind in ESTIMATORS:
        if (kind.penalty, kind.loss) == (wanted.penalty, wanted.loss):
            return kind(wanted.strength, spec.run.seed) if kind.penalty else kind()
    loss = f"{LOSSES[wanted.loss]}’s loss"
    raise RequestError(
        f"{loss} does not combine with a penalty. Choose one of the two.",
        field="loss",
        remedies=[
            Remedy("Keep the penalty", {"loss": None}),
            Remedy(f"Keep {loss}", {"penalty": None}),
        ],
    )
