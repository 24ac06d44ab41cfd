"""A penalty's λ as scikit-learn and glmnet would take it."""

import math
from dataclasses import dataclass

from webapp.formatting import plain
from webapp.models.fit import Fit
from webapp.regression.penalised.fits import L1_RATIO


@dataclass(frozen=True)
class Conventions:
    sklearn_class: str
    sklearn: dict[str, float]  # arguments, for standardised columns and weights of mean 1
    glmnet: dict[str, float]


def conventions(strength: float, l1_ratio: float, rows: int, y_scale: float) -> Conventions:
    """scikit-learn's Ridge does not divide the RSS by n, and glmnet divides λ‖β‖² by y's scale."""
    stretch = l1_ratio + (1 - l1_ratio) * (y_scale or 1.0)
    glmnet = {"alpha": l1_ratio / stretch, "lambda": strength * stretch}
    if l1_ratio * strength == 0:
        return Conventions("Ridge", {"alpha": rows * strength}, glmnet)
    if l1_ratio == 1:
        return Conventions("Lasso", {"alpha": strength}, glmnet)
    return Conventions("ElasticNet", {"alpha": strength, "l1_ratio": l1_ratio}, glmnet)


def conventions_of(fit: Fit) -> Conventions | None:
    if not (penalty := fit.estimator.penalty):
        return None
    problem = fit.design.problem
    # The standard deviation with divisor n, or without an intercept the root mean square.
    y_scale = fit.least_squares.total_norm / math.sqrt(problem.total_weight)
    return conventions(fit.strength, L1_RATIO[penalty], problem.rows, y_scale)


def lambda_elsewhere(fit: Fit) -> str:
    """A sentence to follow the one that gives λ."""
    if not (found := conventions_of(fit)):
        return ""
    sklearn, glmnet = (
        ", ".join(f"{name}={plain(value, 4)}" for name, value in arguments.items())
        for arguments in (found.sklearn, found.glmnet)
    )
    weights = " and weights of mean 1" if fit.design.problem.weights is not None else ""
    return (
        f"That is scikit-learn’s {found.sklearn_class}({sklearn}) on standardised columns"
        f"{weights}, or glmnet({glmnet})."
    )
