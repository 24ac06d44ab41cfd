"""Cost over iterations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from webapp.charts.figure import Axis, Figure, Trace, dots, figure, line, literal, rule, significant
from webapp.formatting import number
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.models.solving import Solution, cost_name
from webapp.regression import Descent

RUN_COLORS = ("--run", "--series-2", "--series-3", "--series-4", "--series-6")
MOST_STEPS = 400
LONG_RUN = 120  # past this, only a log scale leaves the first steps room to be seen
START_ON_LOG_SCALE = 0.5


def some_steps(run: Descent, most: int = MOST_STEPS) -> np.ndarray:
    """Places in a run's record: all of the first steps, where most happens, then ever fewer."""
    count = len(run.steps)
    if count <= most:
        return np.arange(count)
    later = np.geomspace(most // 3, count - 1, most - most // 3)
    return np.union1d(np.arange(most // 3), np.round(later).astype(int))


def step_places(steps: np.ndarray, runs: Sequence[Solution]) -> list[float]:
    """Where steps lie along the chart that shows these runs."""
    start = START_ON_LOG_SCALE if _longest(runs) > LONG_RUN else 0
    return [step or start for step in steps.tolist()]


def cost_chart(
    fit: Fit,
    solved: Solution,
    axis: str | None,
    chosen: Solution,
    others: Sequence[Solution] = (),
    marker: bool = False,
) -> Figure:
    """`solved` is the run to draw, which stands in for a `chosen` solver that takes no steps."""
    run, runs = solved.walk, [solved, *others]
    traces = [_curve(one, runs, color) for one, color in zip(runs, RUN_COLORS, strict=False)]
    traces[0]["meta"] = "run"
    if marker:
        place = step_places(run.steps[-1:], runs), significant(run.cost[-1:])
        traces.append(dots(*place, "--run", 11, meta="cost", hoverinfo="skip", cliponaxis=False))
    steps = counted(run.iterations, "step")
    if solved.run == chosen.run:
        # Any other ending has its notice, and so has every run on the Descent tab.
        note = "" if marker or solved.shortfall else f"{solved.label} converged in {steps}."
    else:
        arrived = not solved.shortfall or run.excess[-1] < 1e-4 * run.minimum
        outcome = "reaches the same minimum in" if arrived else "is short of the minimum after"
        note = f"Your solver takes no steps. A default descent {outcome} {steps}."
    up = Axis(cost_name(fit, solved.run))
    axis = axis or ("log" if run.status == "diverged" else "linear")
    logarithmic = axis == "log" and run.cost.max() > 0
    scale: dict[str, Any] = {"type": "log"} if logarithmic else {"rangemode": "tozero"}
    if not logarithmic and any(other.status == "diverged" for other in others):
        scale["range"] = [0, 1.5 * float(run.cost.max())]  # or the runaway flattens the rest
    minimum = [rule("y", run.minimum, f"minimum {number(run.minimum)}", "--accent")]
    return figure(
        "cost",
        "Cost",
        f"The cost goes from {number(run.cost[0])} to {number(run.cost[-1])} in {steps}. "
        f"Its minimum is {number(run.minimum)}.",
        traces,
        note,
        xaxis=_step_axis(_longest(runs)),
        yaxis=up.layout(**scale),
        shapes=minimum if run.minimum > 0 or not logarithmic else [],
    )


def _longest(runs: Sequence[Solution]) -> int:
    return max(one.walk.iterations for one in runs)


def _step_axis(longest: int) -> dict[str, Any]:
    if longest <= LONG_RUN:
        return Axis("iteration").layout(**{"dtick": 1} if longest < 8 else {})
    ticks = [10**power for power in range(len(str(longest)))]
    labels = ["0", *map(number, ticks)]
    return Axis("iteration, log scale").layout(
        type="log", tickvals=[START_ON_LOG_SCALE, *ticks], ticktext=labels
    )


def _curve(solved: Solution, runs: Sequence[Solution], color: str) -> Trace:
    run, kept = solved.walk, some_steps(solved.walk)
    trace = line(
        step_places(run.steps[kept], runs), significant(run.cost[kept]), color, 2.2, hoverinfo="all"
    )
    return trace | {
        "text": run.steps[kept].tolist(),
        "hovertemplate": literal(solved.title) + "<br>Step %{text}: %{y}<extra></extra>",
    }
