"""The frames of a run, packed so that the browser can play them with no further request."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from webapp.charts.figure import compact, script_json, significant
from webapp.explain.equation import equation
from webapp.formatting import number
from webapp.models.fit import Fit
from webapp.models.solving import without_dust
from webapp.regression import Descent

MOST_BASIS_VECTORS = 12
MOST_TERMS_CAPTIONED = 4


@dataclass(frozen=True)
class Frames:
    last_index: int
    last: tuple[str, str, str]  # the last frame's caption
    json: str


def pack_frames(
    fit: Fit, run: Descent, frames: np.ndarray, base: np.ndarray, offsets: np.ndarray, **more: Any
) -> Frames:
    """`base` (m,) holds the optimum's predictions, and `offsets` (frames, m) what a frame adds."""
    sizes = np.abs(offsets).max(axis=1, keepdims=True)
    unit = offsets / np.where(sizes > 0, sizes, 1)
    # Principal components, from the frames' small Gram matrix. Six digits are finer than a pixel.
    squares, left = np.linalg.eigh(unit @ unit.T)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[-MOST_BASIS_VECTORS:]
    left, values = left[:, kept], np.sqrt(squares[kept])
    short = run.path.shape[1] <= MOST_TERMS_CAPTIONED
    captions = [
        (
            f"{run.steps[frame]:,}",
            number(run.cost[frame], 5),
            equation(fit.design, estimates).shown if short else "",
        )
        for frame, estimates in zip(
            frames, without_dust(fit, run.original_path[frames]), strict=True
        )
    ]
    content = {
        "cost": significant(run.cost[frames]),
        "captions": captions,
        "base": compact(base),
        "basis": np.round((left / values).T @ unit, 8).tolist(),
        "weights": list(map(significant, left * values * sizes)),
        **more,
    }
    return Frames(len(frames) - 1, captions[-1], script_json(content))
