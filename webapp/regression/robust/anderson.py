"""Anderson acceleration, for a fixed-point iteration x ← f(x) that converges slowly."""

from collections import deque

import numpy as np

from ..arrays import Floats

DEPTH = 4
MOST_RESTARTS = 5  # then plain steps take over, since it can cycle where f is not smooth


class Anderson:
    def __init__(self) -> None:
        self._history: deque[tuple[Floats, Floats]] = deque(maxlen=DEPTH)
        self._restarts = 0

    def extrapolate(self, result: Floats, change: Floats) -> Floats:
        """Given f(x) and f(x) − x, the affine mix of recent results with the least change."""
        if self._history and change @ change > self._history[-1][1] @ self._history[-1][1]:
            self._history.clear()
            self._restarts += 1
        if self._restarts >= MOST_RESTARTS:
            return result
        self._history.append((result, change))
        results, changes = zip(*self._history, strict=True)
        products = np.array([[one @ other for other in changes] for one in changes])
        units = products.diagonal() ** -0.5
        shares = units * np.linalg.lstsq(products * np.outer(units, units), units, rcond=1e-12)[0]
        return np.asarray(sum(map(np.multiply, shares / shares.sum(), results, strict=True)))
