"""The fastest peers: Intel's scikit-learn for a fit, and others for Huber's loss and the lasso.

scikit-learn-intelex has no build for Python 3.15, so INTEL_PYTHON names a Python that has it.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import polars as pl
import statsmodels.api as sm
from sklearn.linear_model import HuberRegressor, LassoCV

from benchmarks.client import Visitor
from benchmarks.fit import SHAPES, made_up
from benchmarks.routes import send
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import best_of, report_ratio
from webapp.regression import fit

INTEL = """
import sys, timeit, numpy, sklearnex.linear_model as intel
X, y = numpy.load(sys.argv[1]).values()
print(min(timeit.repeat(lambda: intel.LinearRegression().fit(X, y), number=1, repeat=15)))
"""
GLMNET = """suppressMessages(library(glmnet))
cat(min(replicate(3, system.time({
  d <- as.matrix(read.csv(commandArgs(TRUE), colClasses = "numeric"))
  cv.glmnet(d[, -ncol(d)], d[, ncol(d)], nfolds = 10)
})[["elapsed"]])))"""


def against_intel(rows: int, columns: int) -> bool:
    label, (X, y) = f"fit of {rows:,}×{columns:,}, scikit-learn-intelex", made_up(rows, columns)
    if not (python := os.environ.get("INTEL_PYTHON")):
        print(f"{label}: not run, for want of INTEL_PYTHON")
        return True
    with tempfile.NamedTemporaryFile(suffix=".npz") as file:
        np.savez(file.name, X, y)
        theirs = float(subprocess.check_output([python, "-c", INTEL, file.name]))
    return report_ratio(label, best_of(lambda: fit(X, y).std_errors, 15), theirs, 1)


def standardised(raw: bytes) -> tuple[np.ndarray, np.ndarray]:
    table = pl.read_csv(io.BytesIO(raw))
    X = table.drop("y").to_numpy()
    return (X - X.mean(axis=0)) / X.std(axis=0), table["y"].to_numpy()


def huber(raw: bytes) -> float:
    def robust_model() -> None:
        X, y = standardised(raw)
        sm.RLM(y, sm.add_constant(X)).fit()

    return min(
        best_of(lambda: HuberRegressor().fit(*standardised(raw)), 3), best_of(robust_model, 1)
    )


def lasso(raw: bytes) -> float:
    return best_of(lambda: LassoCV(cv=10).fit(*standardised(raw)), 3)


def glmnet(raw: bytes) -> float:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(raw)
        file.flush()
        return float(subprocess.check_output(["Rscript", "-e", GLMNET, file.name]))


def main() -> bool:
    met = [against_intel(rows, columns) for rows, columns, *_ in SHAPES[1:]]
    races = [
        ("Huber on 500,000×10, Python’s best", (500_000, 10), "loss=huber", huber, 2),
        ("lasso on 100,000×60, LassoCV", (100_000, 60), "penalty=lasso", lasso, 2),
        ("lasso on 300×3,000, cv.glmnet", (300, 3000), "penalty=lasso", glmnet, 1),
    ]
    with running_server() as server:
        for label, shape, query, peer, target in races:
            if peer is glmnet and not shutil.which("Rscript"):
                print(f"{label}: not run, for want of R")
                continue
            raw = made_up_csv(*shape)
            ours = best_of(
                partial(send, Visitor(server.url), raw, f"/api/fit?formula=y~.&{query}"), 3
            )
            met.append(report_ratio(label, ours, peer(raw), target))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
