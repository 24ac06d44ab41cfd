"""Why a fit cannot be made. Each is raised with a message only."""

from webapp.messages import Refusal


class RegressionError(Refusal):
    def __init__(self, message: str) -> None:
        super().__init__(message, field=_FIELDS.get(type(self)))


class BadData(RegressionError):
    """The arrays are empty, differ in shape, or hold a value that is not allowed."""


class NoVariation(RegressionError):
    """Every predictor is constant."""


class OutOfRange(RegressionError):
    """A result would overflow or underflow a float."""


class NeedsScaling(RegressionError):
    """Descent cannot square the columns as they are."""


class BadStart(RegressionError):
    """Descent cannot begin at the given point."""


class UnsuitableSolver(RegressionError):
    """The solver cannot fit a model of this shape."""


_FIELDS = {NoVariation: "x", NeedsScaling: "scale", BadStart: "start", UnsuitableSolver: "solver"}
