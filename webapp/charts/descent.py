"""The Descent tab: four charts drawn at a run's last step, and the film that moves them.

The browser finds the traces that move by their `meta`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webapp.analysis.fitting import Analysis
from webapp.analysis.solving import Solution
from webapp.charts.cost import cost_chart, some_steps, step_places
from webapp.charts.figure import Figure, compact
from webapp.charts.film import Film, film
from webapp.charts.path import MOST_PARAMETERS, chosen_pair, frames_in_view, path_chart
from webapp.charts.walk import walk_of

MOST_FRAMES = 150


@dataclass(frozen=True)
class Stage:
    figures: list[Figure]
    film: Film
    parameters: list[str]
    pair: list[str]


def stage(analysis: Analysis, solved: Solution, others: Sequence[Solution]) -> Stage:
    run, names, pair = solved.walk, analysis.design.encoding.names, chosen_pair(analysis)
    frames = some_steps(run, MOST_FRAMES)
    walk = walk_of(analysis, solved, frames)
    path = path_chart(analysis, solved, others, pair, frames)
    # A projector has room for three charts, and the fit shows the misses already.
    residuals = [] if analysis.spec.view.present else [walk.residual_chart()]
    moving = film(
        analysis,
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
        cost_chart(analysis, solved, others, marker=True),
    ]
    return Stage(figures, moving, names[:MOST_PARAMETERS], [names[index] for index in pair])
