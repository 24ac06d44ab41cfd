"""Speed and memory of `fit` with standard errors, beside scikit-learn and statsmodels."""

import sys
import tracemalloc
from collections.abc import Callable

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from benchmarks.timing import best_of, report_ratio
from webapp.regression import fit

# Rows, columns, and how many times as fast as scikit-learn and statsmodels to be.
SHAPES = [(100, 3, 1, 1), (1_000_000, 10, 4, 10), (100_000, 100, 4, 10), (20_000, 1_000, 4, 10)]


def made_up(rows: int, columns: int, order: str = "C") -> tuple[np.ndarray, np.ndarray]:
    """Columns with arbitrary means and scales."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns))
    y = X @ random.normal(size=columns) + random.normal(size=rows)
    X = X * 10 ** random.uniform(-3, 3, columns) + random.uniform(-1e3, 1e3, columns)
    return np.asarray(X, order=order), y


def peak_bytes(run: Callable[[], object]) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(rows: int, columns: int, order: str, over_learn: float, over_stats: float) -> bool:
    X, y = made_up(rows, columns, order)
    design, small = sm.add_constant(X), rows < 1000
    calls, repeats = (300, 7) if small else (1, 2)
    label = f"{rows:,}×{columns:,}, {order} order"
    ours = best_of(lambda: fit(X, y).std_errors, 7, calls)
    learn = best_of(lambda: LinearRegression().fit(X, y), repeats, calls)
    stats = best_of(lambda: sm.OLS(y, design).fit().bse, repeats, calls)
    met = report_ratio(f"{label}, scikit-learn", ours, learn, over_learn)
    met &= report_ratio(f"{label}, statsmodels", ours, stats, over_stats)
    if small:
        return met
    share = peak_bytes(lambda: fit(X, y).std_errors) / X.nbytes
    print(
        f"{label}: extra memory {share:.1%} of X  target 50%: {'met' if share < 0.5 else 'MISSED'}"
    )
    return met and share < 0.5


if __name__ == "__main__":
    results = [compare(n, p, order, *targets) for n, p, *targets in SHAPES for order in "CF"]
    sys.exit(not all(results))
