"""Charts of a simulation's draws: their lines, their slopes, and their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import stdtr

from webapp.charts.axes import axis_of
from webapp.charts.figure import (
    Axis,
    Figure,
    Trace,
    area,
    compact,
    dots,
    figure,
    line,
    named,
    padded,
    rule,
)
from webapp.charts.scatter import sample
from webapp.formatting import percent
from webapp.formula.transforms import Vector
from webapp.models.fit import Fit
from webapp.models.simulation import Drawn, Simulation

FAN = "--series-2"
BINS = 45
MOST_ROWS, MOST_DRAWN = 600, 100  # points of the table, and of one draw


def gapped(pairs: Vector) -> list[Any]:
    """(m, 2) as the ends of m separate lines."""
    return compact(np.c_[pairs, np.full(len(pairs), np.nan)].ravel())


def whole_name(simulation: Simulation) -> str:
    return "the truth" if simulation.plan.scheme == "samples" else "the data"


@dataclass(frozen=True)
class Lines:
    """The rows and lines through them. With other terms, this is an added-variable plot."""

    fit: Fit
    simulation: Simulation

    @property
    def is_plain(self) -> bool:
        return self.fit.design.problem.X.shape[1] == 1

    @cached_property
    def across(self) -> Axis:
        if not self.is_plain:
            return Axis(f"{self.simulation.term}, adjusted")
        is_line = self.fit.design.is_line
        return (
            axis_of(self.fit, self.fit.formula.factors[0])
            if is_line
            else Axis(self.simulation.term)
        )

    @cached_property
    def ends(self) -> Vector:
        return np.array(padded(self.simulation.points.x))

    def heights(self, centres: Sequence[tuple[float, float]], slopes: Any) -> Vector:
        """(lines, 2): where each meets the two edges."""
        x, y = np.reshape(centres, (-1, 2)).T
        return np.asarray(y[:, None] + np.reshape(slopes, (-1, 1)) * (self.ends - x[:, None]))

    def through(self, heights: Vector) -> Trace:
        return {"x": [*self.across.wire(self.ends), None] * len(heights), "y": gapped(heights)}

    def places(self, drawn: Drawn, most: int = MOST_DRAWN) -> Trace:
        some = sample(len(drawn.x), most)
        return {"x": self.across.wire(drawn.x[some]), "y": compact(drawn.y[some])}

    def whole(self) -> list[Trace]:
        """Every row, faintly, and their line."""
        simulation, points = self.simulation, self.simulation.points
        rows = dots(**self.places(points, MOST_ROWS), color="--point", size=6, meta="points")
        own = self.through(self.heights([points.centre], simulation.observed))
        return [
            rows | {"opacity": 0.3, "hoverinfo": "skip"},
            line(**own, color="--accent", meta="fit", zorder=1, **named(whole_name(simulation))),
        ]

    def fan(self, heights: Vector) -> Trace:
        width, opacity = (1.3, 0.7) if len(heights) <= 12 else (0.8, 0.4)
        return line(**self.through(heights), color=FAN, width=width, meta="fan", opacity=opacity)

    def one(self, points: Trace, ends: Trace, name: str) -> list[Trace]:
        """A row that is drawn twice looks darker."""
        drawn = dots(**points, color="--run", size=9, meta="drawn", hoverinfo="skip", zorder=2)
        drawn["marker"]["opacity"] = 0.55
        return [drawn, line(**ends, color="--run", meta="line", zorder=2, **named(name))]

    def figure(self, title: str, description: str, traces: list[Trace], note: str = "") -> Figure:
        up = self.fit.formula.response.shown + ("" if self.is_plain else ", adjusted")
        if not self.is_plain:
            note += " Both axes leave out what the other terms explain."
        return figure(
            "draws",
            title,
            description,
            traces,
            note,
            xaxis=self.across.layout(range=self.across.wire(self.ends), fixedrange=True),
            yaxis=Axis(up).layout(
                range=padded(self.simulation.points.y, share=0.1), fixedrange=True
            ),
        )


@dataclass(frozen=True)
class Histogram:
    simulation: Simulation
    edges: Vector

    @staticmethod
    def around_theory(simulation: Simulation) -> Histogram:
        """Its bins hold still as draws are added, unless those fall far outside."""
        centre, scale, _ = simulation.theory
        marks = [simulation.observed, centre - 4 * scale, centre + 4 * scale]
        if simulation.plan.scheme == "permutation":
            marks.append(-simulation.observed)
        if len(slopes := simulation.slopes[np.isfinite(simulation.slopes)]):
            marks += np.quantile(slopes, [0.002, 0.998]).tolist()
        return Histogram.over(simulation, marks, BINS)

    @staticmethod
    def over(simulation: Simulation, values: Any, bins: int) -> Histogram:
        finite = np.asarray(values, float)[np.isfinite(values)]
        if not len(finite) or np.ptp(finite) <= 1e-9 * np.abs(finite).max():
            finite = finite[:1] if len(finite) else np.zeros(1)
        low, high = padded(finite)
        return Histogram(simulation, np.linspace(low, high, bins + 1))

    def bin_of(self, slopes: Vector) -> np.ndarray:
        """The two end bins take whatever lies beyond them."""
        return np.searchsorted(self.edges[1:-1], slopes[np.isfinite(slopes)])

    def counts(self, slopes: Vector) -> np.ndarray:
        return np.bincount(self.bin_of(slopes), minlength=len(self.edges) - 1)

    def outline(self, slopes: Vector) -> list[int]:
        return [0, *self.counts(slopes).repeat(2).tolist(), 0]

    def bars(self, outline: list[int], color: str, meta: str, **more: Any) -> Trace:
        return area(compact(self.edges.repeat(2)), outline, color, meta=meta, **more)

    def expected(self, draws: int) -> list[Trace]:
        """How many draws the t distribution puts in a bin at each place."""
        centre, scale, df = self.simulation.theory
        if not scale > 0:
            return []
        grid, half = np.linspace(self.edges[0], self.edges[-1], 160), np.diff(self.edges)[0] / 2
        below, above = (stdtr(df, (grid + side - centre) / scale) for side in (-half, half))
        counts = compact(draws * (above - below))
        return [line(compact(grid), counts, "--ink", 1.5, meta="theory", **named("t theory"))]

    def figure(
        self, description: str, traces: list[Trace], note: str = "", marked: bool = True
    ) -> Figure:
        simulation = self.simulation
        top = max(5, *(max(trace["y"], default=0) for trace in traces))
        marks = [rule("x", simulation.observed, whole_name(simulation), "--accent")]
        if simulation.plan.scheme == "permutation":
            marks.append(rule("x", -simulation.observed, color="--accent"))
        return figure(
            "slopes",
            "Their slopes",
            description,
            traces,
            note,
            xaxis=Axis(f"slope of {simulation.term}").layout(range=self.edges[[0, -1]].tolist()),
            yaxis=Axis("draws").layout(range=[0, 1.15 * top], **({"dtick": 1} if top < 8 else {})),
            shapes=marks if marked else [],
        )


def interval_chart(simulation: Simulation, count: int, note: str = "") -> Figure:
    """The first draws' intervals, one above the other."""
    draws = np.arange(count)
    ends = simulation.slopes[draws, None] + simulation.margins[draws, None] * [-1, 1]
    missed, width = simulation.flagged[draws], 3 if len(draws) <= 30 else 1.4
    traces = [
        line(gapped(ends[own]), gapped(np.c_[draws, draws][own] + 1), color, width, meta=name)
        | named(name)
        for own, color, name in ((~missed, FAN, "caught"), (missed, "--bad", "missed"))
    ]
    rows = max(10, len(draws))
    return figure(
        "intervals",
        f"Their {percent(simulation.level)} intervals",
        f"{missed.sum()} of these {len(draws)} intervals miss the true slope.",
        traces,
        note,
        xaxis=Axis(f"slope of {simulation.term}").layout(
            range=padded(np.append(ends[np.isfinite(ends)], simulation.observed))
        ),
        yaxis=Axis("sample").layout(
            range=[0.3, rows + 0.7], **({"dtick": 1} if rows <= 15 else {})
        ),
        shapes=[rule("x", simulation.observed, color="--accent")],
    )
