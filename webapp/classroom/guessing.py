"""Guess together: how the class's lines compare with each other and with least squares."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from webapp.formatting import number
from webapp.messages import counted
from webapp.models.fit import Fit
from webapp.models.prediction import first_guess, guess_rss
from webapp.models.solving import Run, solve
from webapp.options import Line
from webapp.regression import Descent
from webapp.store.rooms import Entry

RATE, STEPS = 0.06, 120  # slow enough to watch it pass the lines one by one
SERIOUS = 4  # a serious attempt's RSS is at most this many times a flat line's


@dataclass(frozen=True)
class Standing:
    number: int
    line: Line
    rss: float
    place: int  # equal lines share one


def standings(fit: Fit, entries: Sequence[Entry]) -> list[Standing]:
    """The closest first."""
    lines = {entry.number: entry.pair for entry in entries}
    ranked = sorted((guess_rss(fit, line), key) for key, line in lines.items())
    scores = [rss for rss, _ in ranked]
    return [
        Standing(key, lines[key], rss, place=bisect_left(scores, rss) + 1) for rss, key in ranked
    ]


@dataclass(frozen=True)
class Race:
    """Gradient descent, setting out from behind the class."""

    walk: Descent
    captions: list[tuple[str, str, str]]  # each step's number, RSS and standing


def race(fit: Fit, ranked: Sequence[Standing]) -> Race:
    """It starts from the furthest line that is a serious attempt, or else from a flat one."""
    flat = first_guess(fit)
    serious = SERIOUS * guess_rss(fit, flat)
    start = next((each.line for each in reversed(ranked) if each.rss <= serious), flat)
    walk = solve(fit, Run(solver="gd", rate=RATE, iterations=STEPS, start=start)).walk
    captions = []
    for step, line in zip(walk.steps, walk.original_path, strict=True):
        rss = guess_rss(fit, tuple(line))
        beaten = sum(each.rss > rss * (1 + 1e-9) for each in ranked)  # by more than rounding
        share = "all" if beaten == len(ranked) > 1 else f"{beaten} of"
        standing = f"ahead of {share} {counted(len(ranked), 'line')}" if ranked else ""
        captions.append((str(step), number(rss), standing))
    return Race(walk, captions)
