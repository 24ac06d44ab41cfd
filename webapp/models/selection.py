"""Which of a model's predictors to keep: the best subset of each size."""

from dataclasses import dataclass, replace

import numpy as np

from webapp import regression
from webapp.formula.formula import Formula
from webapp.messages import Refusal
from webapp.models.encoding import Encoding
from webapp.models.fit import Fit, memoised, require_work
from webapp.scheduling import take_turn


@dataclass(frozen=True)
class Selection:
    """For each size from 1 up."""

    formulas: list[Formula]
    found: regression.Subsets

    @property
    def by_bic(self) -> int | None:
        """The size with the least BIC."""
        bic = self.found.bic
        return int(np.nanargmin(bic)) + 1 if np.isfinite(bic).any() else None

    @property
    def by_validation(self) -> int:
        """The smallest size within one standard error of the least held-out error."""
        errors = self.found.validated
        least = np.argmin(errors)
        close = errors <= errors[least] + self.found.std_error[least] + 1e-18 * errors.max()
        return int(close.argmax()) + 1


def select(fit: Fit, seed: int) -> Selection:
    """By least squares. A predictor comes with its powers, and interactions are left out."""
    if fit.design.problem.rows < 4:
        raise Refusal("There are too few rows to choose among predictors.")
    _, problem, widths = _candidates(fit)
    require_work(fit.work + _work(problem, widths), "Searching the subsets", fit.limits)
    return _select(fit, seed)


@memoised
def _select(fit: Fit, seed: int) -> Selection:
    names, problem, widths = _candidates(fit)
    take_turn(
        _work(problem, widths), 400 * min(problem.rows, problem.parameters) * problem.parameters
    )
    found = regression.best_subsets(regression.least_squares(problem), widths, seed)
    singles = [term for term in fit.formula.terms if len(term) == 1]
    formulas = [
        replace(fit.formula, terms=tuple(term for term in singles if term[0].column in chosen))
        for chosen in ({names[place] for place in members} for members in found.members)
    ]
    return Selection(formulas, found)


def _work(problem: regression.Problem, widths: list[int]) -> float:
    return regression.work(problem) + regression.subsets_work(problem, widths)


@memoised
def _candidates(fit: Fit) -> tuple[list[str], regression.Problem, list[int]]:
    """Each predictor is coded as it would be alone, so that every subset is a proper model."""
    blocks: dict[str, list[regression.Term]] = {}
    for term in fit.formula.terms:
        if len(term) == 1:
            alone = Encoding(replace(fit.formula, terms=(term,)), fit.design.encoding.categories)
            blocks.setdefault(term[0].column, []).extend(alone.matrix(fit.sample.inputs).terms)
    if not blocks:
        raise Refusal("Every term is an interaction, so there are no predictors to choose among.")
    X = regression.Matrix([term for block in blocks.values() for term in block])
    widths = [sum(term.width for term in block) for block in blocks.values()]
    return list(blocks), replace(fit.design.problem, X=X), widths
