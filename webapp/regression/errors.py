"""Why a fit cannot be made. Each is raised with a message only."""

from webapp.messages import Refusal

TOO_EXTREME = (
    "These columns, their powers or their slopes are too large or too small for a computer's "
    "numbers. Give the columns in other units, or lower the degree."
)


class RegressionError(Refusal):
    """The base of the errors below."""


class BadData(RegressionError):
    """The arrays are empty, differ in shape, or hold a value that is not allowed."""


class NoVariation(RegressionError):
    """Every predictor is constant."""


class OutOfRange(RegressionError):
    """A result would overflow or underflow a float."""


class NoConvergence(RegressionError):
    """Rounding keeps the lasso or elastic net from reaching its minimum."""


class NeedsScaling(RegressionError):
    """Descent cannot square the columns as they are."""


class BadStart(RegressionError):
    """Descent cannot begin at the given point."""


class UnsuitableSolver(RegressionError):
    """The solver cannot fit a model of this shape."""


def require_squarable(*sizes: float) -> None:
    """For a method that reports or compares squares of y, given the sizes that it will square."""
    if not all(size == 0 or 1e-151 < size < 1e153 for size in sizes):
        raise OutOfRange("The response is too large or too small to square. Give it other units.")
