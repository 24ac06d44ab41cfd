"""A simulation in words: its question, what its draws say so far, and what t theory says."""

import math
from typing import NamedTuple

from webapp import regression
from webapp.formatting import digits_for, number, p_value, percent
from webapp.messages import Notice, counted
from webapp.models.fit import Fit
from webapp.models.simulation import Simulation, Tally
from webapp.regression import Scheme

ENOUGH = 100  # draws, before their percentiles mean much


class Question(NamedTuple):
    text: str
    method: str
    how: str
    draw: str  # what one is called


QUESTIONS: dict[Scheme, Question] = {
    "bootstrap": Question(
        "How much might the slope vary?",
        "Bootstrap",
        "Draw as many rows as you have, putting each one back, and fit the line again.",
        "resample",
    ),
    "permutation": Question(
        "Could it be chance?",
        "Permutation test",
        "Shuffle the response, so that any slope is luck, and see how often luck is this steep.",
        "shuffle",
    ),
    "samples": Question(
        "What would other samples give?",
        "Sampling from a population",
        "Treat the table as everyone, take a few rows, and see whose interval catches the truth.",
        "sample",
    ),
}


def slope_text(simulation: Simulation, value: float) -> str:
    return number(value, digits_for(value, simulation.theory.scale) - 1)


def finding(simulation: Simulation, tally: Tally, enough: int = ENOUGH) -> str:
    scheme, level = simulation.plan.scheme, percent(simulation.level)
    draws = counted(tally.counted, QUESTIONS[scheme].draw)
    observed = slope_text(simulation, simulation.observed)
    if not tally.counted:
        return "No draw has a slope yet."
    if scheme == "permutation":
        steep = f"{tally.flagged:,} of {draws} as steep as the data’s {observed}, up or down"
        return f"{steep}: p ≈ {number(tally.p, 2)}." if tally.counted >= ENOUGH else f"{steep}."
    if scheme == "samples" and tally.judged:
        share = f" ({percent(tally.flagged / tally.judged)})" if tally.judged >= ENOUGH else ""
        intervals = counted(tally.judged, "interval")
        return f"{tally.flagged:,} of {intervals}{share} missed the true slope, {observed}."
    if tally.counted < enough:
        return f"{draws} so far. It takes {enough} or more to see how much the slope varies."
    low, high = (slope_text(simulation, end) for end in (tally.low, tally.high))
    return f"The middle {level} of {draws} runs from {low} to {high}."


def in_theory(simulation: Simulation) -> str:
    centre, scale, df = simulation.theory
    if simulation.plan.scheme == "samples":
        if not simulation.tally().judged:
            return "A sample needs more rows than terms to have an interval."
        return f"In theory {percent(1 - simulation.level)} do."
    if not scale > 0:
        return ""
    if simulation.plan.scheme == "permutation":
        p = p_value(regression.FTest((simulation.observed / scale) ** 2, 1, df).p)
        return f"The t test gives p {p if p.startswith('<') else f'= {p}'}."
    margin = regression.critical_t(df, simulation.level) * scale
    low, high = (slope_text(simulation, centre + side * margin) for side in (-1, 1))
    return f"The t interval runs from {low} to {high}." if math.isfinite(margin) else ""


def whole_slope(simulation: Simulation) -> str:
    whose = "The true" if simulation.plan.scheme == "samples" else "The data’s own"
    return f"{whose} slope is {slope_text(simulation, simulation.observed)}."


def one_draw(simulation: Simulation, draw: int) -> str:
    slope, margin = simulation.slopes[draw], simulation.margins[draw]
    if math.isnan(slope):
        return f"It has no slope, because {simulation.term} did not vary."
    text = f"Its slope is {slope_text(simulation, slope)}"
    if simulation.plan.scheme == "samples" and math.isfinite(margin):
        low, high = (slope_text(simulation, slope + side * margin) for side in (-1, 1))
        text += f", with a {percent(simulation.level)} interval from {low} to {high}"
    return f"{text}."


def verdict(simulation: Simulation, draw: int) -> str:
    scheme, is_flagged = simulation.plan.scheme, simulation.flagged[draw]
    if scheme == "permutation":
        return f"Your shuffle was {'as' if is_flagged else 'not as'} steep."
    if scheme == "samples" and math.isfinite(simulation.margins[draw]):
        return f"Your interval {'missed' if is_flagged else 'caught'} it."
    return ""


def caveats(fit: Fit, simulation: Simulation) -> list[Notice]:
    plan, draws, found = simulation.plan, len(simulation.slopes), []
    if lost := draws - simulation.tally().counted:
        text = (
            f"{lost:,} of {counted(draws, 'draw')} had no slope, because {simulation.term} did "
            "not vary on its own in the rows drawn. They are left out."
        )
        found.append(Notice("no_slope", text, prominent=True))
    if fit.model.se in ("cluster", "hac"):
        text = (
            "Draws treat the rows as independent, and your standard errors do not. "
            "Where the two disagree, trust the standard errors."
        )
        found.append(Notice("independent_draws", text, prominent=True))
    if plan.scheme == "samples" and 10 * plan.size > plan.rows:
        text = (
            f"Each sample holds {percent(plan.size / plan.rows)} of the population. A t interval "
            "takes that to be next to nothing, so it tends to miss less often than it says."
        )
        found.append(Notice("large_samples", text))
    return found
