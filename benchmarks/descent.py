"""1,000 batch steps from the summary, beside the textbook loop over the rows."""

import sys

import numpy as np

from benchmarks.timing import best_of, report_ratio
from webapp.regression import DescentOptions, descend, fit

ROWS, COLUMNS, STEPS, RATE = 100_000, 10, 1_000, 1e-3


def textbook(design: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, list[float]]:
    theta, costs = np.zeros(design.shape[1]), []
    for _ in range(STEPS):
        errors = design @ theta - y
        costs.append(errors @ errors / (2 * len(y)))
        theta = theta - RATE * (design.T @ errors) / len(y)
    return theta, costs


def main() -> bool:
    random = np.random.default_rng(0)
    X = random.normal(1, 2, size=(ROWS, COLUMNS))
    y = X @ random.normal(size=COLUMNS) + random.normal(size=ROWS)
    design, fitted = np.column_stack([np.ones(ROWS), X]), fit(X, y)
    options = DescentOptions(rate=RATE, iterations=STEPS, scale=False)

    run, (theta, costs) = descend(fitted, "gd", options), textbook(design, y)
    np.testing.assert_allclose(run.estimates, theta, rtol=1e-10)
    np.testing.assert_allclose(run.cost[:-1], costs, rtol=1e-10)

    theirs = best_of(lambda: textbook(design, y), 3)
    steps = best_of(lambda: descend(fitted, "gd", options), 15)
    whole = best_of(lambda: descend(fit(X, y), "gd", options), 15)
    report_ratio("fit, summary and 1,000 steps", whole, theirs)
    return report_ratio("1,000 steps on 100,000×10", steps, theirs, 100)


if __name__ == "__main__":
    sys.exit(not main())
