"""The fitted surface over two numeric predictors, in three dimensions."""

import numpy as np

from webapp.charts.axes import Along, response_axis
from webapp.charts.figure import Figure, compact, dots, figure
from webapp.charts.scatter import MOST_POINTS, sample
from webapp.formatting import listed
from webapp.models.fit import Fit
from webapp.models.prediction import predict_rows

CAMERA = {"eye": {"x": 1.45, "y": -1.45, "z": 0.45}, "center": {"x": 0, "y": 0, "z": -0.15}}


def has_plane(fit: Fit) -> bool:
    return len(fit.design.numeric) == 2 and not fit.design.groups


def plane_chart(fit: Fit) -> Figure:
    design, up = fit.design, response_axis(fit)
    first, second = (Along(fit, name) for name in design.numeric)
    mesh = np.meshgrid(first.grid(20), second.grid(20))
    inputs = {name: values.ravel() for name, values in zip(design.numeric, mesh, strict=True)}
    some = sample(len(design.sample.rows), MOST_POINTS)
    surface = {
        "type": "surface",
        "x": first.axis.wire(first.place(inputs)[:20]),
        "y": second.axis.wire(second.place(inputs)[::20]),
        "z": compact(predict_rows(fit, inputs).fit.reshape(20, 20)),
        "colorscale": [[0, "--accent"], [1, "--accent"]],
        "opacity": 0.45,
        "showscale": False,
        "hoverinfo": "skip",
    }
    rows = dots(
        first.axis.wire(first.values[some]), second.axis.wire(second.values[some]), "--point", 3
    )
    rows |= {
        "type": "scatter3d",
        "z": compact(design.problem.y[some]),
        "text": [f"Row {row + 1}" for row in design.sample.rows[some]],
        "hoverinfo": "text+x+y+z",
    }
    axes = {"xaxis": first.axis.layout(), "yaxis": second.axis.layout(), "zaxis": up.layout()}
    sampled = f" A sample of {len(some):,} rows." if len(some) < len(design.sample.rows) else ""
    return figure(
        "plane",
        "Fit",
        f"The fitted surface of {up.title} over {listed(design.numeric)}, among the rows.",
        [surface, rows],
        "Drag to turn it." + sampled,
        scene={**axes, "aspectmode": "cube", "camera": CAMERA},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )
