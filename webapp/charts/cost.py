"""Cost over iterations."""

from collections.abc import Sequence

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import counted, number
from webapp.analysis.solving import Solution, solution
from webapp.charts.figure import Axis, Figure, Trace, dots, figure, line, named, rule, significant
from webapp.regression import Descent

OVERLAY_COLORS = ("--series-2", "--series-3", "--series-4", "--series-6")
MOST_STEPS = 400
COST_NAMES = {"half_mse": "MSE/2", "mse": "MSE"}


def some_steps(run: Descent, most: int = MOST_STEPS) -> np.ndarray:
    """Places in a run's record: all of the first steps, where most happens, then ever fewer."""
    count = len(run.steps)
    if count <= most:
        return np.arange(count)
    later = np.geomspace(most // 3, count - 1, most - most // 3)
    return np.union1d(np.arange(most // 3), np.round(later).astype(int))


def cost_chart(
    analysis: Analysis, solved: Solution, others: Sequence[Solution] = (), marker: bool = False
) -> Figure:
    run = solved.walk
    drawn = [
        _curve(solved, "--run", meta="run"),
        *(_curve(o, c, meta="overlay") for o, c in zip(others, OVERLAY_COLORS, strict=False)),
    ]
    if others:
        drawn = [
            trace | named(one.title) for trace, one in zip(drawn, [solved, *others], strict=True)
        ]
    if marker:
        drawn.append(
            dots(
                [int(run.steps[-1])],
                significant(run.cost[-1:]),
                "--run",
                11,
                meta="cost",
                hoverinfo="skip",
            )
        )
    if solved.run != solution(analysis).run:
        note = f"{solution(analysis).shortfall} {_beside_a_direct_solver(run)}"
    else:
        note = solved.shortfall or f"{solved.label} converged in {counted(run.iterations, 'step')}."
    penalty = " + penalty" if analysis.spec.model.penalty else ""
    up = Axis(COST_NAMES[solved.run.cost] + penalty)
    logarithmic = analysis.spec.view.axis == "log" and run.cost.max() > 0
    scale: dict[str, object] = {"type": "log"} if logarithmic else {"rangemode": "tozero"}
    if not logarithmic and any(other.status == "diverged" for other in others):
        scale["range"] = [0, 1.5 * float(run.cost.max())]  # or the runaway flattens the rest
    minimum = [rule("y", run.minimum, f"minimum {number(run.minimum)}", "--accent")]
    return figure(
        "cost",
        "Cost",
        f"The cost goes from {number(run.cost[0])} to {number(run.cost[-1])} in "
        f"{counted(run.iterations, 'step')}. Its minimum is {number(run.minimum)}.",
        drawn,
        note,
        xaxis=Axis("iteration").layout(
            **{"dtick": 1} if max(s.walk.iterations for s in [solved, *others]) < 8 else {}
        ),
        yaxis=up.layout(**scale),
        shapes=minimum if run.minimum > 0 or not logarithmic else [],
    )


def _beside_a_direct_solver(run: Descent) -> str:
    steps = counted(run.iterations, "step")
    if run.status == "converged" or run.excess[-1] < 1e-4 * run.minimum:
        return f"Your solver takes no steps. A default descent reaches the same minimum in {steps}."
    return f"Your solver takes no steps. A default descent is still short of its minimum after {steps}."


def _curve(solved: Solution, color: str, meta: str) -> Trace:
    run = solved.walk
    kept = some_steps(run)
    trace = line(
        run.steps[kept].tolist(),
        significant(run.cost[kept]),
        color,
        2.2,
        meta=meta,
        hoverinfo="all",
    )
    return trace | {"hovertemplate": "Step %{x}: %{y}<extra></extra>"}
