"""Best subsets, clustered errors against pyfixest, and Overview, each through HTTP."""

import io
import sys
from time import perf_counter
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import polars as pl
import pyfixest

from benchmarks.client import Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import best_of, report_ratio, under
from webapp.formula.parser import read_formula
from webapp.models.fit import fit
from webapp.models.model import Model
from webapp.settings import Limits
from webapp.tables import Reading, read_table

ROWS, CLUSTERS = 1_000_000, 20_000
FORMULA = "y ~ x1 + x2 + x3 + x4 + x5"


def clustered(visitor: Visitor) -> bool:
    firms = np.random.default_rng().integers(CLUSTERS, size=ROWS)
    raw = pl.read_csv(made_up_csv(ROWS, 5)).with_columns(firm=firms).write_csv().encode()
    route = "/api/fit?" + urlencode({"formula": FORMULA, "se": "cluster", "cluster": "firm"})

    def library() -> list[float]:
        table = read_table(raw, Reading(), Limits())
        model = Model(formula=read_formula(FORMULA, table, Limits()), se="cluster", cluster="firm")
        return list(fit(table, model).coefficients.std_error)

    def json() -> list[float]:
        return [row["std_error"] for row in visitor.upload(raw, route).json["coefficients"]]

    def theirs() -> list[float]:
        data = pd.DataFrame({each.name: each.to_numpy() for each in pl.read_csv(io.BytesIO(raw))})
        return list(pyfixest.feols(FORMULA, data, vcov={"CRV1": "firm"}).se())

    met, peer = [], best_of(theirs)
    for ours in (library, json):
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-6)
        label = f"clustered errors by {ours.__name__}, against pyfixest"
        met.append(report_ratio(label, best_of(ours), peer, 2))
    return all(met)


def first_time(visitor: Visitor, raw: bytes, query: str) -> float:
    """Milliseconds for a page, once the table has been read."""
    path = visitor.upload(raw).path
    began = perf_counter()
    assert visitor.get(f"{path}?{query}").status == 200
    return 1000 * (perf_counter() - began)


def main() -> bool:
    with running_server() as server:
        visitor, search = Visitor(server.url), "formula=y~.&subsets=1&view=models"
        first_time(visitor, made_up_csv(50, 3), search)  # compiles the templates
        pages = [
            ("subsets of 19 predictors, 300 rows", (300, 19), search),
            ("subsets of 19 predictors, 100,000 rows", (100_000, 19), search),
            ("Overview of 1,000,000×10", (ROWS, 10), "y=y&x=x1&view=overview"),
            ("Overview of 2,000×500", (2000, 500), "y=y&x=x1&view=overview"),
            ("1,000,000 rows by residual", (ROWS, 10), "y=y&x=x1&view=data&sort=(residual)"),
        ]
        met = [
            under(label, first_time(visitor, made_up_csv(*shape), query), 1000, "ms")
            for label, shape, query in pages
        ]
        return all([*met, clustered(visitor)])


if __name__ == "__main__":
    sys.exit(not main())
