"""A line guessed by hand."""

import numpy as np

from webapp.analysis.fitting import Analysis
from webapp.analysis.prose import number
from webapp.analysis.spec import Line
from webapp.messages import Refusal, Remedy


def require_line(analysis: Analysis, doing: str) -> None:
    if not analysis.design.is_line:
        simple = {"formula": None, "degree": None, "y": analysis.formula.response.column}
        remedies = [Remedy(f"Use only {x}", simple | {"x": x}) for x in analysis.design.numeric[:3]]
        remedies += [Remedy("Drag a point instead", {"view": "drag"})] * analysis.has_plain_axes
        raise Refusal(
            f"{doing} needs a straight line in one numeric predictor.",
            field="guess",
            remedies=remedies,
        )


def guess_rss(analysis: Analysis, line: Line) -> float:
    require_line(analysis, "Guessing")
    problem = analysis.design.problem
    with np.errstate(over="ignore", invalid="ignore"):
        if problem.intercept and not analysis.least_squares.underdetermined:
            return analysis.least_squares.summary.rss(np.array(line))
        return float(
            np.sum(problem.weighted(problem.y - line[0] - problem.X @ np.array(line[1:])) ** 2)
        )


def first_guess(analysis: Analysis) -> Line:
    """A flat line through the middle of the points, which gives nothing away."""
    y = analysis.design.problem.y
    low, high = float(y.min()), float(y.max())
    places = 1 - int(np.floor(np.log10(high - low))) if high > low else 15
    return round((low + high) / 2, places), 0.0


def as_equation(line: Line) -> str:
    intercept, slope = line
    return f"y = {number(intercept)} {'−' if slope < 0 else '+'} {number(abs(slope))}x"
