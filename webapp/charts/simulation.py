"""The Simulate tab: charts drawn at the last draw, and the frames that move them.

A frame gives traces, by their `meta`, new points or a count of points to keep of their trail.
"""

from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from webapp.charts.descent.frames import Frames
from webapp.charts.draws import FAN, MOST_DRAWN, Histogram, Lines, interval_chart
from webapp.charts.figure import Figure, dots, named, script_json
from webapp.explain.simulation import ENOUGH, QUESTIONS, finding, slope_text
from webapp.formatting import percent
from webapp.messages import counted
from webapp.models.fit import Fit, memoised
from webapp.models.simulation import Simulation, Tally
from webapp.scheduling import take_turn

MOST_TRAILED = 100  # lines in the fan, and intervals in the stack
ONE_BY_ONE, IN_STRIDES = 20, 30  # frames


@dataclass(frozen=True)
class Stage:
    figures: list[Figure]
    frames: Frames


@memoised
def stage(fit: Fit, simulation: Simulation) -> Stage:
    plan, slopes, total = simulation.plan, simulation.slopes, len(simulation.slopes)
    lines, histogram = Lines(fit, simulation), Histogram.around_theory(simulation)
    shown, trailed = _frame_draws(total), np.arange(min(total, MOST_TRAILED))
    needed = sorted({*shown, *trailed.tolist()})
    take_turn(plan.work(len(needed)), 80 * plan.rows)
    heights, places = {}, {}
    for draw, drawn in zip(needed, simulation.points_of(needed), strict=True):
        heights[draw] = lines.heights([drawn.centre], slopes[draw])
        if draw in shown:
            places[draw] = lines.places(drawn)
    frames, captions = [], []
    for draw in shown:
        tally, so_far = simulation.tally(draw + 1), slopes[: draw + 1]
        latest, missed = histogram.bin_of(so_far[-1:]), simulation.flagged[trailed[: draw + 1]]
        middles = histogram.edges[latest] + np.diff(histogram.edges)[0] / 2
        frame: dict[str, Any] = {
            "drawn": places[draw],
            "line": lines.through(heights[draw]),
            "fan": 3 * len(missed),
            "bars": {"y": histogram.outline(so_far)},
            "shaded": {"y": histogram.outline(so_far[_shaded(simulation, tally, draw + 1)])},
            "latest": {"x": middles.tolist(), "y": histogram.counts(so_far)[latest].tolist()},
        }
        if plan.scheme == "samples":
            frame |= {"caught": 3 * int(np.sum(~missed)), "missed": 3 * int(missed.sum())}
        frames.append(frame)
        slope = slope_text(simulation, slopes[draw]) if len(latest) else "none"
        captions.append((f"{draw + 1:,}", slope, finding(simulation, tally)))

    last, name = frames[-1], QUESTIONS[plan.scheme].draw
    first = f"The first {MOST_TRAILED}." if total > MOST_TRAILED else ""
    thinned = f" Only {MOST_DRAWN} rows of a {name} are shown." if plan.size > MOST_DRAWN else ""
    fan = lines.fan(np.concatenate([heights[draw] for draw in range(len(trailed))]))
    is_shuffle = plan.scheme == "permutation"
    shade = named("as steep" if is_shuffle else f"middle {percent(simulation.level)}")
    figures = [
        lines.figure(
            f"Each {name}’s line",
            f"The rows, and the lines of {counted(len(trailed), name)}.",
            [fan, *lines.whole(), *lines.one(last["drawn"], last["line"], f"this {name}")],
            first + thinned,
        ),
        histogram.figure(
            captions[-1][2],
            [
                histogram.bars(last["bars"]["y"], "--bars", "bars"),
                histogram.bars(
                    last["shaded"]["y"], "--bad" if is_shuffle else FAN, "shaded", **shade
                ),
                *histogram.expected(tally.counted),
                dots(**last["latest"], color="--run", size=11, meta="latest", hoverinfo="skip"),
            ],
        ),
    ]
    if plan.scheme == "samples":
        figures.append(interval_chart(simulation, len(trailed), first))
    trails = {
        trace["meta"]: {"x": trace["x"], "y": trace["y"]}
        for each in figures
        for trace in msgspec.json.decode(each.json)["data"]
        if isinstance(last.get(trace["meta"]), int)
    }
    film = {"steps": [draw + 1 for draw in shown], "captions": captions, "frames": frames}
    packed = Frames(len(frames) - 1, captions[-1], script_json(film | {"trails": trails}))
    return Stage(figures, packed)


def _frame_draws(total: int) -> list[int]:
    """The first and the last few one by one, and the rest in growing strides."""
    strides = np.geomspace(1, total, 2 * IN_STRIDES).round().astype(int)[-IN_STRIDES:] - 1
    ends = *range(total)[:ONE_BY_ONE], *range(total)[-ONE_BY_ONE // 2 :]
    return sorted({*ends, *strides.tolist()})


def _shaded(simulation: Simulation, tally: Tally, draws: int) -> np.ndarray:
    if simulation.plan.scheme == "permutation":
        return simulation.flagged[:draws]
    slopes = simulation.slopes[:draws]
    return np.asarray((tally.low <= slopes) & (slopes <= tally.high) & (tally.counted >= ENOUGH))
