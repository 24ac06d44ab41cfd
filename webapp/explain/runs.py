"""Why a solver missed the optimum, and what to try instead."""

from webapp import regression
from webapp.formatting import number
from webapp.messages import Notice, Remedy, counted
from webapp.models.fit import Fit
from webapp.models.solving import Run, Solution

AUTOMATIC = Remedy("Use the automatic solver", {"solver": None, "view": None})
NARROW_VALLEY = 100  # the Hessian's condition number


def run_notices(fit: Fit, solved: Solution) -> list[Notice]:
    if not solved.shortfall:
        return []
    digits = counted(int(solved.digits), "correct digit")
    if solved.descent:
        return [_about_descent(solved.run, solved.descent, digits)]
    cause = (solved.direct and solved.direct.breakdown) or (
        f"Rounding left it {digits}, because the columns are nearly dependent (condition number "
        f"{number(fit.least_squares.condition, 2)}) or differ hugely in size."
    )
    remedies = [AUTOMATIC]
    if solved.name != "qr" and "qr" in fit.estimator.solvers:
        remedies.insert(0, Remedy("Use QR", {"solver": "qr"}))
    return [Notice("inaccurate", f"{solved.label} missed the optimum. {cause}", remedies, True)]


def _about_descent(run: Run, descent: regression.Descent, digits: str) -> Notice:
    steps, rate = counted(descent.iterations, "step"), number(descent.rate, 3)
    remedies = [] if run.scale else [Remedy("Scale the columns", {"scale": None, "rate": None})]
    if descent.status == "diverged":
        cause = "too large for this method"
        if descent.rate >= descent.max_stable_rate:
            cause = f"above this data’s limit of {number(descent.max_stable_rate, 3)}"
        text = (
            f"The rate {rate} is {cause}, so each step overshoots further. "
            f"The run was stopped after {steps}."
        )
        return Notice(
            "diverged", text, [Remedy("Use a stable rate", {"rate": None}), *remedies], True
        )
    causes = {
        "iterations": f"The run had used its {steps}",
        "work": f"The run reached the work limit for one run after {steps}",
        "crawling": f"The run was crawling, and was stopped after {steps}",
    }
    if run.iterations and descent.ending == "iterations":
        remedies.append(Remedy("Let it run on", {"iterations": None}))
    if run.rate:
        remedies.append(Remedy("Use the automatic rate", {"rate": None}))
    elif run.solver != "cg" and run.scale:
        remedies.append(Remedy("Try conjugate gradient", {"solver": "cg"}))
    text = f"{causes[descent.ending]}, with {digits}."
    if descent.condition > NARROW_VALLEY and not run.scale:
        text += " Unscaled columns make a long, narrow valley."
    return Notice("not_converged", text, remedies, True)
