"""10,000 bootstrap draws of 2,000 rows, beside SciPy's, through the library, JSON and the page."""

import io
import sys
from itertools import count

import numpy as np
from scipy.stats import bootstrap

from benchmarks.client import Visitor
from benchmarks.pages import fetch
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import best_of, report_ratio
from webapp import regression

ROWS, DRAWS = 2000, 10_000


def slope(x: np.ndarray, y: np.ndarray, axis: int = -1) -> np.ndarray:
    centred = x - x.mean(axis, keepdims=True)
    return np.vecdot(centred, y) / np.vecdot(centred, centred)


def main() -> bool:
    raw, seeds = made_up_csv(ROWS, 1), count()
    x, y = np.loadtxt(io.BytesIO(raw), delimiter=",", skiprows=1).T
    options = {"paired": True, "n_resamples": DRAWS, "method": "percentile"}
    theirs, *batched = (
        best_of(lambda batch=batch: bootstrap((x, y), slope, batch=batch, **options), 3)
        for batch in (None, 10, 25, 250)
    )
    plan = regression.Plan("bootstrap", ROWS, ROWS, 2, 0)
    with running_server() as server:
        visitor = Visitor(server.url)
        path, query = visitor.upload(raw).path, f"?simulate=bootstrap&draws={DRAWS}&view=simulate"
        ways = {
            "library": lambda: regression.resample(regression.fit(x[:, None], y), 1, plan, DRAWS),
            "JSON": lambda: fetch(visitor, f"{path}.json{query}&seed={next(seeds)}"),
            "page": lambda: fetch(visitor, f"{path}{query}&seed={next(seeds)}"),
        }
        times = {way: best_of(run) for way, run in ways.items()}
    met = [report_ratio(f"bootstrap, {way}", ours, theirs, 2) for way, ours in times.items()]
    report_ratio("library, against SciPy at its best batch size", times["library"], min(batched))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
