"""Anderson's mixing, which hastens an iteration x ← f(x) that closes in slowly."""

from collections import deque

import numpy as np

from .arrays import Floats

DEPTH = 4
MOST_SETBACKS = 5  # then plain steps take over, since mixing can circle a kink for ever


class Mixer:
    def __init__(self) -> None:
        self._history: deque[tuple[Floats, Floats]] = deque(maxlen=DEPTH)
        self._setbacks = 0

    def blend(self, result: Floats, change: Floats) -> Floats:
        """Given f(x) and f(x) − x, the blend of recent results whose changes most nearly cancel."""
        if self._history and change @ change > self._history[-1][1] @ self._history[-1][1]:
            self._history.clear()
            self._setbacks += 1
        if self._setbacks >= MOST_SETBACKS:
            return result
        self._history.append((result, change))
        results, changes = zip(*self._history, strict=True)
        products = np.array([[one @ other for other in changes] for one in changes])
        units = products.diagonal() ** -0.5
        shares = units * np.linalg.lstsq(products * np.outer(units, units), units, rcond=1e-12)[0]
        return np.asarray(sum(map(np.multiply, shares / shares.sum(), results)))
