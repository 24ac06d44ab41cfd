"""Points moved by hand."""

import numpy as np

from webapp.analysis.diagnostics import influence
from webapp.analysis.fitting import Analysis
from webapp.messages import Refusal, Remedy

MOST_DRAGGABLE = 100


def moved_rows(analysis: Analysis) -> list[tuple[int, float, float]]:
    """Each moved row's number, leverage and residual. Refuses data that cannot be dragged."""
    numbers = analysis.design.rows + 1
    if not analysis.has_plain_axes or len(numbers) > MOST_DRAGGABLE:
        raise Refusal(
            f"Points can be dragged where there are at most {MOST_DRAGGABLE} rows and one "
            "predictor, with no transform or date.",
            remedies=[Remedy("Guess the line instead", {"view": "guess"})],
        )
    moved = np.isin(numbers, [row for row, _, _ in analysis.spec.model.move])
    leverage = (
        influence(analysis).leverage if analysis.kind.inference else np.full(len(numbers), np.nan)
    )
    columns = (values[moved].tolist() for values in (numbers, leverage, analysis.model.residuals))
    return list(zip(*columns, strict=True))
