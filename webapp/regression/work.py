"""What a job will cost, from shapes alone, so that too large a one can be refused up front.

The unit is one operation of a large matrix product. Slower kinds count for more, so that 1e12
is at most about twenty seconds on two cores.
"""

from typing import Literal

from .folds import FOLDS
from .least_squares.blocks import is_sparse
from .matrix import Problem
from .penalised.fits import PATH_POINTS

Job = Literal[
    "fit",
    "direct",
    "svd",
    "descent",
    "robust_errors",
    "correlated_errors",
    "diagnostics",
    "validation",
    "ridge",
    "ridge_path",
    "lasso",
    "lasso_path",
    "huber",
]

ELEMENT = 50  # reading or writing one number, outside a matrix product


def work(problem: Problem, job: Job = "fit") -> float:
    """Operations for the fit, or for one job once the fit exists. Elastic net counts as lasso."""
    n, k, terms = float(problem.rows), problem.parameters + 1, len(problem.X.starts) + 1
    small = min(n, k)
    cube = small * small * k  # one factorisation of the summary
    if n < k:
        reading, fit = 10 * ELEMENT * n * k, 50 * cube + 30 * ELEMENT * n * k
        extended, refit, folds = fit, fit, 0.0
    else:
        sparse = is_sparse(terms, k)
        reading = n * (6 * ELEMENT * terms**2 if sparse else k * (k + 4 * ELEMENT))
        refit = reading + 3 * cube
        extended = 12 * reading + 30 * cube + 1500 * ELEMENT * k * k / 2
        folds = 3 * reading + FOLDS * 10 * cube
    costs: dict[Job, float] = {
        "fit": extended,  # whether float64 will do is not known beforehand
        "direct": 5 * cube,
        "svd": 30 * cube,
        "descent": 15 * cube,
        "robust_errors": 6 * reading + 8 * cube,
        "correlated_errors": 2 * reading + 2 * n * k * (k + 4 * ELEMENT) + 8 * cube,
        "diagnostics": 10 * reading + 5 * cube,
        "validation": FOLDS * refit if n < k else 4 * reading + FOLDS * 6 * cube,
        "ridge": 15 * cube,
        "ridge_path": folds + (FOLDS + 1) * 15 * cube,
        "lasso": 40 * (small**3 + ELEMENT * small * k),
        "lasso_path": folds + (FOLDS + 1) * PATH_POINTS * 5 * (small**3 + ELEMENT * small * k / 2),
        "huber": 25 * (refit + reading),
    }
    return costs[job]
