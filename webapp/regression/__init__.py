"""Linear regression on arrays: frozen results out, and nothing of the web or of tables.

Shapes use n for rows, p for the columns of X, and k for coefficients, which put the intercept
first if there is one. Whatever is undefined is NaN. docs/methods.md describes the methods.
"""

from .auto import fit, least_squares
from .direct import (
    ClosedWorking,
    DirectRun,
    DirectSolver,
    NormalWorking,
    QRWorking,
    SVDWorking,
    correct_digits,
    solve_direct,
)
from .fits import Fit
from .inference import (
    CoefficientTable,
    Errors,
    ModelStatistics,
    Prediction,
    coefficient_table,
    f_tail,
    model_statistics,
    predict,
    sequential_squares,
    standard_errors,
    standardising_factors,
)
from .matrix import Levels, Matrix, Problem, Term
from .model import LinearModel
from .summary import Summary

__all__ = [
    "ClosedWorking",
    "CoefficientTable",
    "DirectRun",
    "DirectSolver",
    "Errors",
    "Fit",
    "Levels",
    "LinearModel",
    "Matrix",
    "ModelStatistics",
    "NormalWorking",
    "Prediction",
    "Problem",
    "QRWorking",
    "SVDWorking",
    "Summary",
    "Term",
    "coefficient_table",
    "correct_digits",
    "f_tail",
    "fit",
    "least_squares",
    "model_statistics",
    "predict",
    "sequential_squares",
    "solve_direct",
    "standard_errors",
    "standardising_factors",
]
