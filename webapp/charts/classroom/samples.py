"""A class's draws, on the board and on each desk. Until the reveal, neither shows the answer."""

import numpy as np

from webapp.charts.draws import FAN, MOST_ROWS, Histogram, Lines, interval_chart
from webapp.charts.figure import Figure
from webapp.explain.simulation import QUESTIONS
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.models.simulation import Simulation


def board_charts(fit: Fit, simulation: Simulation, students: int, revealed: bool) -> list[Figure]:
    slopes, lines = simulation.slopes[:students], Lines(fit, simulation)
    centres = [drawn.centre for drawn in simulation.points_of(range(students))]
    traces = [lines.fan(lines.heights(centres, slopes)), *(lines.whole() if revealed else [])]
    centre, scale, _ = simulation.theory
    answer = [simulation.observed, centre - 3 * scale, centre + 3 * scale] if revealed else []
    histogram = Histogram.over(simulation, np.append(slopes, answer), 9 + 2 * int(students**0.5))
    bars = [histogram.bars(histogram.outline(slopes), FAN, "bars")]
    description = f"From {counted(students, 'student')}."
    figures = [
        lines.figure("The class’s lines", description, traces),
        histogram.figure(
            description, bars + (histogram.expected(students) if revealed else []), marked=revealed
        ),
    ]
    if revealed and simulation.plan.scheme == "samples":
        figures.append(interval_chart(simulation, students))
    return figures


def desk_chart(fit: Fit, simulation: Simulation, draw: int, revealed: bool) -> Figure:
    lines, name = Lines(fit, simulation), QUESTIONS[simulation.plan.scheme].draw
    [drawn] = simulation.points_of([draw])
    ends = lines.through(lines.heights([drawn.centre], simulation.slopes[draw]))
    own = lines.one(lines.places(drawn, MOST_ROWS), ends, "your line")
    traces = [*(lines.whole() if revealed else []), *own]
    return lines.figure(f"Your {name}", "Its points and their line.", traces)
