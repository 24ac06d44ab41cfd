"""What is to be fitted, to which rows, and how."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr, replace

from webapp.formula.formula import Formula
from webapp.models.estimators import Estimator, LeastSquares
from webapp.options import MOST_IN_RANGES, Count, Finite, Option
from webapp.regression import Alternative, Errors

ERRORS = {
    **{"classic": "classic", "hc0": "HC0", "hc1": "HC1", "hc2": "HC2", "hc3": "HC3"},
    **{"cluster": "clustered", "hac": "Newey–West"},
}
ALTERNATIVES = {"two-sided": "two-sided", "greater": "above 0", "less": "below 0"}
ROW_NUMBERS = f"row numbers, such as 15-17,20, and at most {MOST_IN_RANGES:,} of them"
MOST_LAGS = 10_000


class Options(Struct, frozen=True, kw_only=True):
    reference: Annotated[tuple[tuple[str, str], ...], Option(tied_to=("columns",))] = ()
    weights: Annotated[str | None, Option("Weights", "none", tied_to=("columns",))] = None
    sigma: Annotated[str | None, Option("Uncertainties", "none", tied_to=("columns",))] = None
    where: Annotated[str | None, Option("Condition", "all rows", tied_to=("columns",))] = None
    exclude: Annotated[
        tuple[Count, ...],
        Option("Leave out rows", "15-17, 20", ROW_NUMBERS, tied_to=("rows",), takes_ranges=True),
    ] = ()
    move: Annotated[
        tuple[tuple[Count, Finite, Finite], ...],
        Option(expects="a row and its new x and y, such as 3,1.5,20", tied_to=("terms", "rows")),
    ] = ()
    test: Annotated[str | None, Option(tied_to=("columns",))] = None
    se: Annotated[Errors, Option("Standard errors", choices=ERRORS)] = "classic"
    cluster: Annotated[str | None, Option("Clustered by", "choose…", tied_to=("columns",))] = None
    lags: Annotated[
        Annotated[int, Meta(ge=0, le=MOST_LAGS)] | None,
        Option("Lags", "automatic", f"a whole number from 0 to {MOST_LAGS:,}"),
    ] = None
    level: Annotated[
        float, Meta(gt=0, lt=1), Option("Confidence", "0.95", "between 0 and 1, such as 0.95")
    ] = 0.95
    alternative: Annotated[Alternative, Option("p-values", choices=ALTERNATIVES)] = "two-sided"

    def __post_init__(self) -> None:
        force_setattr(self, "exclude", tuple(sorted(set(self.exclude))))


class Model(Options, frozen=True, kw_only=True):
    formula: Formula
    estimator: Estimator = LeastSquares()
    seed: int = 0  # draws a test set that is a share
    complete: tuple[str, ...] = ()  # further columns in which a row may have no gap

    @property
    def percent(self) -> float:
        """The intervals' level."""
        return 100 * self.level

    def as_least_squares(self) -> Model:
        """Without what only later stages use, so that models which differ there share a design."""
        return replace(
            self,
            estimator=LeastSquares(),
            se="classic",
            lags=None,
            level=0.95,
            alternative="two-sided",
        )
