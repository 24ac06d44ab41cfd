"""Training and cross-validated error against polynomial degree."""

import numpy as np

from webapp.charts.figure import Axis, Figure, figure, line, named, rule, significant
from webapp.formatting import number
from webapp.models.fit import Fit
from webapp.models.validation import Degrees


def degree_chart(fit: Fit, errors: Degrees) -> Figure:
    degrees = list(range(1, len(errors.training) + 1))
    marked = {"mode": "lines+markers", "hoverinfo": "x+y"}
    traces = [
        line(degrees, significant(values), color, meta=name, **named(name)) | marked
        for name, values, color in (
            ("training", errors.training, "--accent"),
            ("held out", errors.held_out, "--run"),
        )
    ]
    # High degrees can be wrong by millions, which would flatten all that matters.
    worst, ceiling = float(np.nanmax(errors.held_out)), 2 * float(errors.held_out[0])
    cut = 0 < ceiling < worst
    scale = {"range": [0, ceiling]} if cut else {"rangemode": "tozero"}
    beyond = f" Off the chart, it reaches {number(worst, 3)}." if cut else ""
    return figure(
        "degrees",
        "Error by degree",
        "Training error falls with the degree; the error on rows held out need not.",
        traces,
        f"Degree {errors.best} is the simplest within a standard error of the best.{beyond}",
        xaxis=Axis("degree").layout(tickvals=degrees, range=[0.5, len(degrees) + 1]),
        yaxis=Axis("RMSE").layout(**scale),
        shapes=[rule("x", fit.formula.degree, "yours")],
    )
