"""How a solver's run ended, why, and what to try instead.

A remedy is offered only once it has been tried, and has reached the optimum.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from webapp.formatting import digits_apart, number, percent
from webapp.messages import Notice, Refusal, Remedy, counted
from webapp.models.fit import Fit
from webapp.models.solvers import LABELS
from webapp.models.solving import RATE_DIGITS, Run, Solution, affordable, solve

AUTOMATIC = Remedy("Use the automatic solver", {"solver": None, "view": None})
UNTUNED = dict.fromkeys(("rate", "iterations", "batch", "start"))
NARROW_VALLEY = 100  # the Hessian's condition number


def run_notices(fit: Fit, solved: Solution) -> list[Notice]:
    if not solved.shortfall:
        return []
    return [descent_notice(fit, solved) if solved.descent else _lost_digits(fit, solved)]


def descent_notice(fit: Fit, solved: Solution) -> Notice:
    run, label, steps = solved.walk, solved.label, counted(solved.walk.iterations, "step")
    if solved.outcome == "converged":
        shown = "" if run.status == "converged" and not run.batch else ", to the digits shown"
        return Notice("converged", f"{label} converged in {steps}{shown}.")
    remedies = _remedies(fit, solved)
    if solved.outcome == "near the optimum":
        text = (
            f"{label} is near the optimum after {steps}: its fit is off by {percent(run.miss)} "
            f"of the spread of {fit.formula.response.shown}, with {_digits(solved)}."
        )
        return Notice("near_optimum", text, remedies)
    if solved.outcome == "diverged":
        text = f"{label} diverged, and was stopped after {steps}. {_against_limit(solved)}"
        return Notice("diverged", text, remedies, True)
    if solved.outcome == "oscillated":
        text = f"{label} oscillated for {steps} without settling. {_against_limit(solved)}"
        return Notice("not_converged", text, remedies, True)
    cause = {
        "iterations": f"its {steps} were used up",
        "work": f"{steps} is the most that one run may take",
        "crawling": f"after {steps} it was only crawling",
    }[run.ending]
    text = f"{label} stopped short, with {_digits(solved)}: {cause}."
    if run.condition > NARROW_VALLEY and not solved.run.scale:
        text += " Unscaled columns make a long, narrow valley."
    return Notice("not_converged", text, remedies, True)


def limit_text(solved: Solution) -> str:
    """The stability limit, to enough digits to show on which side of it the rate lies."""
    run = solved.walk
    digits = RATE_DIGITS if run.at_limit else digits_apart(run.max_stable_rate, run.rate)
    return number(run.max_stable_rate, digits)


def rate_rule(solved: Solution) -> str:
    """What can be said of this method's rate."""
    run, curvature = solved.walk, "where λmax is the cost’s steepest curvature"
    if solved.name == "cg":
        return "Each step goes to the lowest point along its direction, whichever cost is used."
    if solved.name == "adam":
        return (
            "Adam divides out the gradient’s size, so its rate is a distance with no sharp limit, "
            "and the two textbook costs, MSE/2 and MSE, take the same steps at the same rate."
        )
    if run.batch:
        rule = "The rate starts at this value and falls, so that the rows’ noise dies away."
    elif run.momentum:
        rule = (
            f"With momentum β = {number(run.momentum)}, a run settles only if the rate is under "
            f"2(1 + β)/λmax, {curvature}."
        )
    else:
        rule = f"Steps shrink only while the rate is under 2/λmax, {curvature}."
    return (
        f"{rule} The two textbook costs, MSE/2 with its 1/m gradient and MSE with 2/m, "
        "take the same steps if MSE is given half the rate."
    )


def _against_limit(solved: Solution) -> str:
    run, rate = solved.walk, f"The rate {solved.rate} is"
    if not run.has_limit:
        return f"{rate} too large for it." if solved.run.rate and run.rate > 0 else ""
    if run.at_limit:
        return f"{rate} this data’s limit, so each step overshoots as far as the last."
    limit = f"this data’s limit of {limit_text(solved)}"
    if run.rate > run.max_stable_rate:
        return f"{rate} above {limit}, so each step overshoots further."
    return f"{rate} just under {limit}, so each step overshoots nearly as far as the last."


def _remedies(fit: Fit, solved: Solution) -> list[Remedy]:
    options, run = solved.run, solved.walk
    if solved.outcome == "near the optimum":
        return [_surer(fit, solved, "gd", "Step on every row")]
    is_unstable = solved.outcome != "stopped short"
    # Each label, with the choices that it drops.
    offers: dict[str, list[str]] = {}
    if run.ending == "iterations":
        offers["Let it run on"] = ["iterations"]
    if options.rate and run.rate > 0:
        offers["Use a stable rate" if is_unstable else "Use the automatic rate"] = ["rate"]
    if not options.scale:
        offers["Scale the columns"] = ["scale", "rate"]
    remedies, tried = [], [options]
    for label, names in offers.items():
        for dropped in (names, [*names, "iterations"]):
            mended = replace(options, **{name: getattr(Run(), name) for name in dropped})
            tried.append(mended)
            if affordable(fit, tried) and _arrives(fit, mended):
                remedies.append(Remedy(label, dict.fromkeys(dropped)))
                break
    return remedies or [_surer(fit, solved, "cg", "Use conjugate gradient", tried)]


def _surer(fit: Fit, solved: Solution, name: str, label: str, tried: Sequence[Run] = ()) -> Remedy:
    """That solver with its defaults if it reaches the optimum here, or else the automatic one."""
    run, is_able = Run(name), name in fit.estimator.solvers
    if is_able and affordable(fit, [solved.run, *tried, run]) and _arrives(fit, run):
        return Remedy(label, {**UNTUNED, "scale": None, "solver": name})
    return AUTOMATIC


def _arrives(fit: Fit, run: Run) -> bool:
    try:
        return solve(fit, run).outcome in ("solved", "converged", "near the optimum")
    except Refusal:
        return False


def _lost_digits(fit: Fit, solved: Solution) -> Notice:
    cause = (solved.direct and solved.direct.breakdown) or (
        f"Rounding left it {_digits(solved)}, because the columns are nearly dependent (condition "
        f"number {number(fit.least_squares.condition, 2)}) or differ hugely in size."
    )
    surer = _surer(fit, solved, "qr", f"Use {LABELS['qr']}")
    remedies = [AUTOMATIC] if surer is AUTOMATIC else [surer, AUTOMATIC]
    return Notice("inaccurate", f"{solved.label} missed the optimum. {cause}", remedies, True)


def _digits(solved: Solution) -> str:
    return counted(int(solved.digits), "correct digit")
