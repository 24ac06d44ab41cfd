"""The learning-rate slider: a scale of powers of ten, with this data's landmarks on it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from webapp.explain.runs import limit_text
from webapp.formatting import number, plain
from webapp.models.solving import RATE_DIGITS, Solution


class Mark(NamedTuple):
    name: str
    meaning: str
    rate: str  # for the address
    shown: str
    percent: float


@dataclass(frozen=True)
class Slider:
    rate: str
    low: float
    at: float
    high: float
    marks: list[Mark]


def rate_slider(solved: Solution) -> Slider | None:
    run = solved.walk
    if not 0 < run.rate < math.inf:
        return None
    # The ends depend on the data alone, so that they stay put while the slider moves.
    anchor = (
        run.max_stable_rate
        if 0 < run.max_stable_rate < math.inf
        else float(np.abs(run.optimum).max()) or 1.0
    )
    low, high = round(math.log10(anchor) - 2.5, 1), round(math.log10(anchor) + 0.8, 1)

    def mark(name: str, meaning: str, rate: float, shown: str) -> Mark:
        percent = round(100 * max(0, math.log10(rate) - low) / (high - low), 1)
        return Mark(name, meaning, plain(rate, RATE_DIGITS), shown, percent)

    marks = []
    if run.has_limit:
        best, limit = run.best_rate, run.max_stable_rate
        marks = [
            mark("best", "The rate that converges fastest", best, number(best, 3)),
            mark(
                "limit", "Above this rate, each step overshoots further", limit, limit_text(solved)
            ),
        ]
    return Slider(solved.rate, low, round(math.log10(run.rate), 2), high, marks)
