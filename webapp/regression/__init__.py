"""Linear regression on arrays: frozen results out, and nothing of the web or of tables.

Shapes use n for rows, p for the columns of X, and k for coefficients, which put the intercept
first if there is one. Whatever is undefined is NaN. docs/methods.md describes the methods.
"""

from .cross_validation import Validation, cross_validate
from .diagnostics import (
    Check,
    Influence,
    Normality,
    breusch_pagan,
    durbin_watson,
    influence,
    normality,
    reset,
    vif,
)
from .errors import (
    BadData,
    BadStart,
    NeedsScaling,
    NoVariation,
    OutOfRange,
    RegressionError,
    UnsuitableSolver,
)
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
from .iterative.descent import Contours, Descent, DescentOptions, Update, descend
from .iterative.optimisers import Method
from .least_squares.direct import (
    ClosedWorking,
    DirectRun,
    DirectSolver,
    NormalWorking,
    QRWorking,
    SVDWorking,
    correct_digits,
    solve_direct,
)
from .least_squares.fits import Fit
from .least_squares.solve import fit, least_squares
from .matrix import Levels, Matrix, Problem, Term
from .model import LinearModel
from .penalised.fits import PenalisedFit, Penalty, PenaltyPath, penalised, penalty_path
from .robust.huber import HuberFit, huber
from .summary import Summary
from .work import Job, work

__all__ = [
    "BadData",
    "BadStart",
    "Check",
    "ClosedWorking",
    "CoefficientTable",
    "Contours",
    "Descent",
    "DescentOptions",
    "DirectRun",
    "DirectSolver",
    "Errors",
    "Fit",
    "HuberFit",
    "Influence",
    "Job",
    "Levels",
    "LinearModel",
    "Matrix",
    "Method",
    "ModelStatistics",
    "NeedsScaling",
    "NoVariation",
    "NormalWorking",
    "Normality",
    "OutOfRange",
    "PenalisedFit",
    "Penalty",
    "PenaltyPath",
    "Prediction",
    "Problem",
    "QRWorking",
    "RegressionError",
    "SVDWorking",
    "Summary",
    "Term",
    "UnsuitableSolver",
    "Update",
    "Validation",
    "breusch_pagan",
    "coefficient_table",
    "correct_digits",
    "cross_validate",
    "descend",
    "durbin_watson",
    "f_tail",
    "fit",
    "huber",
    "influence",
    "least_squares",
    "model_statistics",
    "normality",
    "penalised",
    "penalty_path",
    "predict",
    "reset",
    "sequential_squares",
    "solve_direct",
    "standard_errors",
    "standardising_factors",
    "vif",
    "work",
]
