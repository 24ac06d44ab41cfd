"""The solvers that a user can pick."""

from typing import NamedTuple

from webapp.regression import Job


class Solver(NamedTuple):
    label: str
    advice: str
    big_o: str
    job: Job = "direct"

    @property
    def iterates(self) -> bool:
        return self.job == "descent"


SOLVERS = {
    "auto": Solver(
        "Automatic",
        "Cholesky where that keeps every digit, and extended precision elsewhere.",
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
        "svd",
    ),
    "gd": Solver(
        "Gradient descent",
        "Walks downhill, a step at a time. Choose it to see how a machine learns.",
        "O(np) a step",
        "descent",
    ),
    "momentum": Solver(
        "Momentum",
        "Descent that gathers speed. Choose it for long, narrow valleys.",
        "O(np) a step",
        "descent",
    ),
    "adam": Solver(
        "Adam",
        "Gives each parameter its own step size. The usual choice for neural networks.",
        "O(np) a step",
        "descent",
    ),
    "minibatch": Solver(
        "Mini-batch descent",
        "Steps on a few rows at a time. Choose it when all rows are too many for one step.",
        "O(bp) a step of b rows",
        "descent",
    ),
    "sgd": Solver(
        "Stochastic descent",
        "Steps on one row at a time: the cheapest steps, and the noisiest.",
        "O(p) a step",
        "descent",
    ),
    "cg": Solver(
        "Conjugate gradient",
        "Never undoes a step, so needs about one for each term. It has no rate to tune.",
        "O(np) a step",
        "descent",
    ),
}
LABELS = {name: solver.label for name, solver in SOLVERS.items()}
ITERATIVE = tuple(name for name, solver in SOLVERS.items() if solver.iterates)
