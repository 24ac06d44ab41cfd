"""Choosing among models: scores against the number of predictors, and the learning curve."""

import numpy as np

from webapp.charts.figure import Axis, Figure, Trace, figure, line, named, rule, significant
from webapp.formula.transforms import Vector
from webapp.models.holdout import LearningCurve
from webapp.models.selection import Selection


def subset_charts(selection: Selection) -> list[Figure]:
    found = selection.found
    sizes = list(range(1, len(found.rss) + 1))
    across = Axis("predictors").layout(dtick=1 + len(sizes) // 12, range=[0.5, len(sizes) + 0.5])
    validated = _marked(sizes, np.sqrt(found.validated), "--run", "held out")
    above = np.sqrt(found.validated + found.std_error) - np.sqrt(found.validated)
    validated["error_y"] = {"array": significant(above), "color": "--run-wash", "width": 0}
    charts = []
    if least := selection.by_bic:
        charts.append(
            figure(
                "bic",
                "BIC",
                f"BIC is least with {least} of {len(sizes)} predictors.",
                [_marked(sizes, found.bic, "--accent", "bic")],
                "Lower is better.",
                xaxis=across,
                yaxis=Axis("BIC").layout(),
                shapes=[rule("x", least, "least")],
            )
        )
    charts.append(
        figure(
            "subsets",
            "Cross-validated error",
            f"Size {selection.by_validation} is the smallest that does as well as the best.",
            [validated],
            "Each fold chooses its own subsets. Bars: one standard error.",
            xaxis=across,
            yaxis=Axis("RMSE").layout(),
            shapes=[rule("x", selection.by_validation, "enough")],
        )
    )
    return charts


def learning_chart(curve: LearningCurve) -> Figure:
    traces = [
        _marked(curve.sizes, curve.training, "--accent", "training") | named("training"),
        _marked(curve.sizes, curve.test, "--series-3", "test") | named("test"),
    ]
    # A fit to a handful of rows can be wrong by millions, which would flatten the rest.
    ceiling = 3 * max(curve.test[-1], curve.training[-1])
    scale = {"range": [0, ceiling]} if 0 < ceiling < curve.test.max() else {"rangemode": "tozero"}
    return figure(
        "learning",
        "Learning curve",
        "Training and test error, as the model is fitted to more of the training rows.",
        traces,
        f"The median of {curve.draws} draws of the rows." if curve.draws > 1 else "",
        xaxis=Axis("training rows").layout(type="log", tickvals=curve.sizes, tickformat=","),
        yaxis=Axis("RMSE").layout(**scale),
    )


def _marked(x: list[int], y: Vector, color: str, meta: str) -> Trace:
    return line(x, significant(y), color, meta=meta) | {"mode": "lines+markers", "hoverinfo": "x+y"}
