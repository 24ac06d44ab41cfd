"""A run as the data sees it: the fit and its residuals at each step, on a sample of the rows."""

from dataclasses import dataclass

import numpy as np

from webapp.charts.axes import RESIDUAL, Along, only_predictor, predicted_axis, response_axis
from webapp.charts.figure import Axis, Figure, Trace, compact, figure, line, named, padded, rule
from webapp.charts.scatter import points, sample, uprights
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit
from webapp.models.sample import Inputs, Rows
from webapp.models.solving import Solution

MOST_ROWS = 200
MOST_ROWS_WITH_MISSES = 60
GRID_POINTS = 40


@dataclass(frozen=True)
class Walk:
    solved: Solution
    along: Along | None  # without one predictor to draw along, x is the prediction
    across: Axis
    up: Axis
    rows: Rows
    x: Vector
    y: Vector
    grid: Vector
    base: Vector  # the optimum's predictions at the rows, then along the grid
    offsets: np.ndarray  # (frames, len(base)): each frame's predictions less those
    note: str

    def fit_chart(self) -> Figure:
        count, last = len(self.y), self.base + self.offsets[-1]
        seen, legend = padded(self.y, self.base, self._start()), named("this run")
        if self.along:
            grid, x_range = self.across.wire(self.grid), self.across.wire(padded(self.grid))
            misses = uprights(self.x, self.y, last[:count], self.across, 1) | {
                "meta": "misses",
                "opacity": 0.5,
            }
            traces = [
                *([misses] if count <= MOST_ROWS_WITH_MISSES else []),
                points(self.x, self.y, self.rows, self.across, self.up),
                line(grid, compact(self.base[count:]), "--accent", 2, "dash", **named("optimum")),
                line(grid, compact(last[count:]), "--run", 3, meta="line", **legend),
            ]
        else:
            x_range = seen
            traces = [
                line(seen, seen, "--accent", 1.5, "dot"),
                self._rings(self.y, self.up) | named("optimum"),
                points(last, self.y, self.rows, self.across, self.up, "--run")
                | legend
                | {"meta": "predicted"},
            ]
        description = f"The fit at each step of {self.solved.label}, beside the optimum."
        axes = {"xaxis": self.across.layout(range=x_range), "yaxis": self.up.layout(range=seen)}
        return figure("walk", "Fit", description, traces, self.note, **axes)

    def residual_chart(self) -> Figure:
        count = len(self.y)
        best = self.y - self.base[:count]
        now = points(
            self.x, best - self.offsets[-1, :count], self.rows, self.across, RESIDUAL, "--run"
        )
        return figure(
            "misses",
            "Residuals",
            "The residuals at each step, beside those of the optimum.",
            [self._rings(best, RESIDUAL), now | {"meta": "residuals"}],
            "Rings: at the optimum.",
            xaxis=self.across.layout(range=self.across.wire(padded(self.x))),
            yaxis=RESIDUAL.layout(range=padded(best, 0, self.y - self._start()[:count], share=0.1)),
            shapes=[rule("y", 0)],
        )

    def _start(self) -> Vector:
        """The first predictions, as far as they fit without squeezing the data flat."""
        reach = 2 * np.ptp(self.y) or np.inf
        start: Vector = np.clip(
            self.base + self.offsets[0], self.y.min() - reach, self.y.max() + reach
        )
        return start

    def _rings(self, y: Vector, up: Axis) -> Trace:
        trace = points(self.x, y, self.rows, self.across, up, "--accent")
        trace["marker"] |= {"symbol": "circle-open", "opacity": 0.6}
        return trace | {"meta": "at the optimum"}


def walk_of(fit: Fit, solved: Solution, frames: np.ndarray) -> Walk:
    design, along = fit.design, only_predictor(fit)
    some = sample(len(design.sample.rows), MOST_ROWS)
    inputs: Inputs = {name: values[some] for name, values in design.sample.inputs.items()}
    if along:
        inputs = design.varying(along.column, np.r_[inputs[along.column], along.grid(GRID_POINTS)])
    matrix = design.encoding.matrix(inputs)
    base = fit.optimum.predict(matrix)
    columns = np.c_[np.ones((len(base), int(design.problem.intercept))), matrix.dense()]
    distances = solved.walk.original_path[frames] - np.nan_to_num(fit.optimum.coefficients)
    x, grid = np.split(along.place(inputs) if along else base, [len(some)])
    return Walk(
        solved,
        along,
        along.axis if along else predicted_axis(fit),
        response_axis(fit),
        design.sample.rows[some],
        x,
        design.problem.y[some],
        grid,
        base,
        distances @ columns.T,
        f"A sample of {len(some)} rows." if len(some) < len(design.sample.rows) else "",
    )
