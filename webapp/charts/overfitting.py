"""Training and cross-validated error against polynomial degree."""

from webapp.analysis.fitting import Analysis
from webapp.analysis.overfitting import Degrees
from webapp.charts.figure import Axis, Figure, figure, line, named, rule, significant


def degree_chart(analysis: Analysis, errors: Degrees) -> Figure:
    degrees = list(range(1, len(errors.training) + 1))
    marked = {"mode": "lines+markers", "hoverinfo": "x+y"}
    traces = [
        line(degrees, significant(values), color, meta=name, **named(name)) | marked
        for name, values, color in (
            ("training", errors.training, "--accent"),
            ("held out", errors.held_out, "--run"),
        )
    ]
    steep = errors.training.min() > 0 and errors.held_out.max() > 10 * errors.training.min()
    return figure(
        "degrees",
        "Error by degree",
        "Training error falls with the degree. The error on rows held "
        f"out is least at degree {errors.best}.",
        traces,
        f"Least on rows held out at degree {errors.best}.",
        xaxis=Axis("degree").layout(dtick=1, range=[0.5, len(degrees) + 1.5]),
        yaxis=Axis("RMSE").layout(**{"type": "log"} if steep else {"rangemode": "tozero"}),
        shapes=[rule("x", analysis.formula.degree, "yours")],
    )
