"""Guess together: how the class's lines compare with each other and with least squares."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from webapp.analysis.fitting import Analysis
from webapp.analysis.guessing import first_guess, guess_rss
from webapp.analysis.prose import number
from webapp.analysis.solving import solution
from webapp.analysis.spec import Line, Run
from webapp.messages import counted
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


def standings(analysis: Analysis, entries: Sequence[Entry]) -> list[Standing]:
    """The closest first."""
    lines = {entry.number: entry.pair for entry in entries}
    ranked = sorted((guess_rss(analysis, line), key) for key, line in lines.items())
    scores = [rss for rss, _ in ranked]
    return [
        Standing(key, lines[key], rss, place=bisect_left(scores, rss) + 1) for rss, key in ranked
    ]


@dataclass(frozen=True)
class Race:
    """Gradient descent, setting out from behind the class."""

    walk: Descent
    captions: list[tuple[str, str, str]]  # each step's number, RSS and standing


def race(analysis: Analysis, ranked: Sequence[Standing]) -> Race:
    """It starts from the furthest line that is a serious attempt, or else from a flat one."""
    flat = first_guess(analysis)
    serious = SERIOUS * guess_rss(analysis, flat)
    start = next((each.line for each in reversed(ranked) if each.rss <= serious), flat)
    walk = solution(analysis, Run(solver="gd", rate=RATE, iterations=STEPS, start=start)).walk
    captions = []
    for step, line in zip(walk.steps, walk.original_path, strict=True):
        rss = guess_rss(analysis, tuple(line))
        beaten = sum(each.rss > rss * (1 + 1e-9) for each in ranked)  # by more than rounding
        share = "all" if beaten == len(ranked) > 1 else f"{beaten} of"
        standing = f"ahead of {share} {counted(len(ranked), 'line')}" if ranked else ""
        captions.append((str(step), number(rss), standing))
    return Race(walk, captions)
