"""Linear regression on arrays: frozen results out, and nothing of the web or of tables.

Shapes use n for rows, p for the columns of X, and k for coefficients, which put the intercept
first if there is one. Whatever is undefined is NaN. docs/methods.md describes the methods.
"""

from .cross_validation import Validation as Validation
from .cross_validation import cross_validate as cross_validate
from .diagnostics import Check as Check
from .diagnostics import Influence as Influence
from .diagnostics import Normality as Normality
from .diagnostics import breusch_pagan as breusch_pagan
from .diagnostics import durbin_watson as durbin_watson
from .diagnostics import influence as influence
from .diagnostics import normality as normality
from .diagnostics import reset as reset
from .diagnostics import vif as vif
from .errors import BadData as BadData
from .errors import BadStart as BadStart
from .errors import NeedsScaling as NeedsScaling
from .errors import NoConvergence as NoConvergence
from .errors import NoVariation as NoVariation
from .errors import OutOfRange as OutOfRange
from .errors import RegressionError as RegressionError
from .errors import UnsuitableSolver as UnsuitableSolver
from .inference import CoefficientTable as CoefficientTable
from .inference import Errors as Errors
from .inference import ModelStatistics as ModelStatistics
from .inference import Prediction as Prediction
from .inference import coefficient_table as coefficient_table
from .inference import f_tail as f_tail
from .inference import model_statistics as model_statistics
from .inference import predict as predict
from .inference import sequential_squares as sequential_squares
from .inference import standard_errors as standard_errors
from .inference import standardising_factors as standardising_factors
from .iterative.descent import Contours as Contours
from .iterative.descent import Descent as Descent
from .iterative.descent import DescentOptions as DescentOptions
from .iterative.descent import Update as Update
from .iterative.descent import descend as descend
from .iterative.optimisers import Method as Method
from .least_squares.direct import ClosedWorking as ClosedWorking
from .least_squares.direct import DirectRun as DirectRun
from .least_squares.direct import DirectSolver as DirectSolver
from .least_squares.direct import NormalWorking as NormalWorking
from .least_squares.direct import QRWorking as QRWorking
from .least_squares.direct import SVDWorking as SVDWorking
from .least_squares.direct import correct_digits as correct_digits
from .least_squares.direct import solve_direct as solve_direct
from .least_squares.fits import Fit as Fit
from .least_squares.solve import fit as fit
from .least_squares.solve import least_squares as least_squares
from .matrix import Levels as Levels
from .matrix import Matrix as Matrix
from .matrix import Problem as Problem
from .matrix import Term as Term
from .model import LinearModel as LinearModel
from .penalised.fits import PenalisedFit as PenalisedFit
from .penalised.fits import Penalty as Penalty
from .penalised.fits import PenaltyPath as PenaltyPath
from .penalised.fits import penalised as penalised
from .penalised.fits import penalty_path as penalty_path
from .robust.huber import HuberFit as HuberFit
from .robust.huber import huber as huber
from .summary import Summary as Summary
from .work import Job as Job
from .work import work as work
