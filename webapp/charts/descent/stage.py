"""The Descent tab: four charts drawn at a run's last step, and the frames that move them.

The browser finds the traces that move by their `meta`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webapp.charts.descent.cost import cost_chart, some_steps, step_places
from webapp.charts.descent.frames import Frames, pack_frames
from webapp.charts.descent.path import MOST_PARAMETERS, chosen_pair, frames_in_view, path_chart
from webapp.charts.descent.predictions import walk_of
from webapp.charts.figure import Figure, compact
from webapp.models.fit import Fit
from webapp.models.solving import Solution
from webapp.query.spec import View

MOST_FRAMES = 150


@dataclass(frozen=True)
class Stage:
    figures: list[Figure]
    frames: Frames
    parameters: list[str]
    pair: list[str]


def stage(fit: Fit, solved: Solution, others: Sequence[Solution], view: View) -> Stage:
    run, names, pair = (
        solved.walk,
        fit.design.encoding.names,
        chosen_pair(fit, view.across, view.up),
    )
    frames = some_steps(run, MOST_FRAMES)
    walk = walk_of(fit, solved, frames)
    path = path_chart(fit, solved, others, pair, frames)
    # A projector has room for three charts, and the fit shows the misses already.
    residuals = [] if view.present else [walk.residual_chart()]
    moving = pack_frames(
        fit,
        run,
        frames,
        walk.base,
        walk.offsets,
        steps=step_places(run.steps[frames], [solved, *others]),
        rest=frames_in_view(run, frames) - 1,
        y=compact(walk.y),
        x=walk.along and walk.across.wire(walk.x),
        grid=walk.along and walk.across.wire(walk.grid),
        path=path.places,
        plane=path.plane,
    )
    figures = [
        walk.fit_chart(),
        path.figure,
        *residuals,
        cost_chart(fit, solved, view.axis, solved, others, marker=True),
    ]
    return Stage(figures, moving, names[:MOST_PARAMETERS], [names[index] for index in pair])
