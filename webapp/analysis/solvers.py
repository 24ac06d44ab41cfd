"""The solvers that a user can pick, and the one table of which fits which model."""

from typing import NamedTuple

from webapp.analysis.prose import listed
from webapp.messages import Refusal, Remedy
from webapp.regression import Job


class Solver(NamedTuple):
    label: str
    advice: str
    big_o: str
    iterates: bool = False


SOLVERS = {
    "auto": Solver(
        "Automatic",
        "The fast way where that is safe, the careful way where it is not.",
        "O(np² + p³)",
    ),
    "closed": Solver(
        "Closed form",
        "Slope and intercept from a few sums. Choose it to check one predictor by hand.",
        "O(n)",
    ),
    "normal": Solver(
        "Normal equation",
        "Solves XᵀXθ = Xᵀy. Quick, but loses digits when columns are nearly dependent.",
        "O(np² + p³)",
    ),
    "qr": Solver(
        "QR",
        "Keeps the digits that the normal equation loses. Choose it for polynomials.",
        "O(np²)",
    ),
    "svd": Solver(
        "SVD",
        "The pseudoinverse. Choose it when columns are dependent, or outnumber the rows.",
        "O(np² + p³)",
    ),
    "gd": Solver(
        "Gradient descent",
        "Walks downhill, a step at a time. Choose it to see how a machine learns.",
        "O(np) a step",
        True,
    ),
    "momentum": Solver(
        "Momentum",
        "Descent that gathers speed. Choose it for long, narrow valleys.",
        "O(np) a step",
        True,
    ),
    "adam": Solver(
        "Adam",
        "Gives each parameter its own step size. The usual choice for neural networks.",
        "O(np) a step",
        True,
    ),
    "minibatch": Solver(
        "Mini-batch descent",
        "Steps on a few rows at a time. Choose it when all rows are too many for one step.",
        "O(bp) a step of b rows",
        True,
    ),
    "sgd": Solver(
        "Stochastic descent",
        "Steps on one row at a time: the cheapest steps, and the noisiest.",
        "O(p) a step",
        True,
    ),
    "cg": Solver(
        "Conjugate gradient",
        "Never undoes a step, so needs about one for each term. It has no rate to tune.",
        "O(np) a step",
        True,
    ),
}
CHOICES = [(name, solver.label) for name, solver in SOLVERS.items()]
ITERATIVE = tuple(name for name, solver in SOLVERS.items() if solver.iterates)


def job_of(solver: str) -> Job:
    return "descent" if SOLVERS[solver].iterates else "svd" if solver == "svd" else "direct"


class Kind(NamedTuple):
    """A kind of model: what can solve it, and whether standard errors and tests are valid."""

    label: str
    solvers: tuple[str, ...]
    inference: bool = False


KINDS = {
    "simple": Kind("least squares", tuple(SOLVERS), True),
    "multiple": Kind(
        "a model with several terms", tuple(name for name in SOLVERS if name != "closed"), True
    ),
    "wide": Kind("a model with more terms than rows", ("auto", "svd", "cg", "gd")),
    "ridge": Kind("ridge", ("auto", *ITERATIVE)),
    "lasso": Kind("the lasso", ("auto",)),
    "elastic": Kind("the elastic net", ("auto",)),
    "huber": Kind("Huber’s loss", ("auto",)),
}


def check_solver(name: str, kind: Kind, field: str = "solver") -> None:
    if name not in kind.solvers:
        able = [f"{SOLVERS[other].label} ({other})" for other in kind.solvers]
        one = " It takes one predictor." if name == "closed" else ""
        raise Refusal(
            f"The solver {SOLVERS[name].label} cannot fit {kind.label}.{one} "
            f"Choose {listed(able, len(able), 'or')}.",
            field=field,
            remedies=[
                Remedy(
                    "Use the automatic solver" if field == "solver" else "Remove the overlays",
                    {field: None},
                )
            ],
        )
