"""The rows that a class has sent, and the line through them so far."""

from typing import Any

import numpy as np

from webapp.charts.axes import Along, response_axis
from webapp.charts.classroom.lines import CLASS
from webapp.charts.figure import Axis, Figure, compact, figure, line, named, padded
from webapp.charts.fit.curves import CURVE_POINTS
from webapp.charts.marks import band
from webapp.charts.scatter import points
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.models.prediction import predict_rows
from webapp.tables import Table

WAITING = {
    "text": "Waiting for the first row…",
    "xref": "paper",
    "yref": "paper",
    "showarrow": False,
}


def collection(table: Table, earlier: int, fit: Fit | None) -> Figure:
    """`table` begins with x and y, and with the `earlier` rows that the class is adding to."""
    first, second, *_ = table.columns.values()
    across, up, x, y = Axis(first.name), Axis(second.name), first.values, second.values
    rows, places = table.rows, np.arange(table.rows)
    traces = []
    if fit:
        along = Along(fit, fit.design.numeric[0])
        across, up = along.axis, response_axis(fit)
        x, y = along.values, fit.design.problem.y
        inputs = fit.design.varying(along.column, along.grid(CURVE_POINTS))
        grid, curve = compact(along.place(inputs)), predict_rows(fit, inputs)
        traces += band(grid, curve.mean_low, curve.mean_high)
        traces.append(line(grid, compact(curve.fit), "--accent", meta="fit"))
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
        f"{up.title} against {across.title}, in {counted(rows, 'row')}.",
        [*traces, sent],
        "" if fit or not rows else f"The line appears once two rows differ in {across.title}.",
        xaxis=across.layout(**frames[0]),
        yaxis=up.layout(**frames[1]),
        annotations=[] if rows else [{**WAITING, "x": 0.5, "y": 0.5}],
    )
