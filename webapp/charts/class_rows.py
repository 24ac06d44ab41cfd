"""The rows that a class has sent, and the line through them so far."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prediction import predict_rows
from webapp.charts.class_lines import CLASS
from webapp.charts.cloud import points
from webapp.charts.figure import (
    Axis,
    Figure,
    compact,
    figure,
    line,
    named,
    padded,
)
from webapp.charts.marks import band
from webapp.messages import counted

WAITING = {
    "text": "Waiting for the first row…",
    "xref": "paper",
    "yref": "paper",
    "showarrow": False,
}


def collection(
    across: Axis, up: Axis, rows: Sequence[tuple[float, float]], earlier: int, fit: Analysis | None
) -> Figure:
    """`rows` begins with the `earlier` ones that the class is adding to."""
    x, y = np.reshape(rows, (-1, 2)).T
    places = np.arange(len(rows))
    traces = []
    if fit:
        [column] = fit.design.numeric
        grid = np.linspace(x.min(), x.max(), 60)
        curve = predict_rows(fit, fit.design.varying(column, grid))
        traces += band(compact(grid), curve.mean_low, curve.mean_high)
        traces.append(line(compact(grid), compact(curve.fit), "--accent", meta="fit"))
    old, new = slice(earlier), slice(earlier, None)
    sent = points(x[new], y[new], places[new], across, up, CLASS if earlier else "--point")
    if earlier:
        before = points(x[old], y[old], places[old], across, up)
        traces.append(before | named("the data") | {"meta": "earlier"})
        sent |= named("the class")
    frames: list[dict[str, Any]] = [
        {"range": padded(values, share=0.1)} if rows else {"range": [0, 1], "tickvals": []}
        for values in (x, y)
    ]
    return figure(
        "collected",
        "The class’s data",
        f"{up.title} against {across.title}, in {counted(len(rows), 'row')}.",
        [*traces, sent],
        "" if fit or not rows else f"The line appears once two rows differ in {across.title}.",
        xaxis=across.layout(**frames[0]),
        yaxis=up.layout(**frames[1]),
        annotations=[] if rows else [{**WAITING, "x": 0.5, "y": 0.5}],
    )
