"""The record of a descent, which stays the same size however long the run."""

import numpy as np

from .arrays import Floats
from .landscape import Space

MOST_VALUES = 2_000
DENSE_START = 500  # steps that are always kept
MOST_PARAMETERS = 200


class Trace:
    """Keeps the start, then every `stride`-th step, and the last; the stride doubles when full."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._stride = 1
        shown = min(len(space.scales), MOST_PARAMETERS)
        self.steps = np.empty(0, np.intp)
        self.excess = np.empty(0)
        self.path = self.original_path = np.empty((0, shown))

    def extend(self, thetas: Floats, excess: Floats) -> None:
        first = self.steps[-1] + 1 if len(self.steps) else 0
        steps = np.append(self.steps, first + np.arange(len(thetas)))
        while True:
            kept = (steps < DENSE_START) | (steps % self._stride == 0) | (steps == steps[-1])
            if kept.sum() <= MOST_VALUES:
                break
            self._stride *= 2
        old, new = np.split(kept, [len(self.steps)])
        shown = self.path.shape[1]
        original = self._space.to_original(thetas[new])
        self.steps, self.excess = steps[kept], np.append(self.excess[old], excess[new])
        self.path = np.vstack([self.path[old], thetas[new, :shown]])
        self.original_path = np.vstack([self.original_path[old], original[:, :shown]])
