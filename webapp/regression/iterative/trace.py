"""The history of a descent, thinned so that its size is bounded however long the run."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..arrays import Floats

MOST_STEPS = 2_000
MOST_NUMBERS = 4_000_000  # so a run with over 2,000 parameters keeps fewer steps


class Trace:
    """Keeps the start, then every `stride`-th step, and the last; the stride doubles when full."""

    def __init__(self, parameters: int) -> None:
        self._most = min(MOST_STEPS, MOST_NUMBERS // parameters)
        self._stride = 1
        self.steps = np.empty(0, np.intp)
        self.excess = np.empty(0)
        self.path: list[Floats] = []

    def extend(self, thetas: Sequence[Floats], excess: Floats) -> None:
        first = self.steps[-1] + 1 if len(self.steps) else 0
        steps = np.append(self.steps, first + np.arange(len(thetas)))
        while True:
            kept = (steps < self._most // 4) | (steps % self._stride == 0) | (steps == steps[-1])
            if kept.sum() <= self._most:
                break
            self._stride *= 2
        self.steps, self.excess = steps[kept], np.append(self.excess, excess)[kept]
        self.path = list(compress([*self.path, *thetas], kept.tolist()))
