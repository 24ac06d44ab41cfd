"""Play: the points with no answer, a line to guess, and points to drag."""

import numpy as np

from webapp.charts.fit import play
from webapp.explain.equation import line_equation
from webapp.explain.remedies import require_line
from webapp.formatting import plain
from webapp.messages import Remedy, RequestError
from webapp.models.diagnostics import influence
from webapp.models.prediction import first_guess, guess_rss
from webapp.query.analysis import Analysis
from webapp.tables import write_number

MOST_DRAGGABLE = 100
MOST_TRIED = 8


class BareTab:
    def __init__(self, analysis: Analysis) -> None:
        self.figure = play.bare_chart(analysis.fit)


class GuessTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, view = analysis.fit, analysis.spec.view
        require_line(fit, "Guessing")
        guess, earlier = view.guess or first_guess(fit), analysis.address.all("tried")
        self.line = ",".join(map(plain, guess))
        self.typed = [write_number(plain(value), fit.table.reading.decimal) for value in guess]
        self.rss, self.least = guess_rss(fit, guess), fit.optimum.rss
        self.least_label = "The least possible" if fit.estimator.inference else "The fit’s"
        self.tried = [(line_equation(line), guess_rss(fit, line)) for line in view.tried]
        self.with_this = list(dict.fromkeys([*earlier, self.line]))[-MOST_TRIED:]
        self.before_next = self.with_this if view.guess else earlier
        self.start = ",".join(map(plain, guess if fit.formula.intercept else guess[1:]))
        self.figure = play.guess_chart(fit, guess, view.tried, view.reveal and not view.hide)


class DragTab:
    def __init__(self, analysis: Analysis) -> None:
        fit, numbers = analysis.fit, analysis.fit.sample.rows + 1
        if not fit.has_plain_axes or len(numbers) > MOST_DRAGGABLE:
            raise RequestError(
                f"Points can be dragged where there are at most {MOST_DRAGGABLE} rows and one "
                "predictor, with no transform or date.",
                remedies=[Remedy("Guess the line instead", {"view": "guess"})],
            )
        moved = np.isin(numbers, [row for row, _, _ in fit.model.move])
        leverage = influence(fit).leverage if fit.estimator.inference else numbers * np.nan
        columns = (values[moved].tolist() for values in (numbers, leverage, fit.optimum.residuals))
        self.moved: list[tuple[int, float, float]] = list(zip(*columns, strict=True))
        self.figure = play.drag_chart(fit, analysis.solution)
