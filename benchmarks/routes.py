"""Every tab, export and JSON route on five tables: its first request, and how that grows."""

from functools import partial

from benchmarks.client import Visitor
from benchmarks.pages import EVERY_COLUMN, TABS, fetch, seconds
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv, mixed_csv

SIZES = [(100, 10), (100_000, 10), (1_000_000, 10), (2_000, 500)]
TABLES = {f"{rows:,}×{columns}": partial(made_up_csv, rows, columns) for rows, columns in SIZES}
TABLES["1M, mixed"] = partial(mixed_csv, 1_000_000)
MODELS = (
    "penalty=ridge",
    "penalty=lasso",
    "loss=huber",
    "se=hc3",
    "solver=sgd&seed=1",
    "exclude=7",
)
FILES = ("/coefficients.csv", "/rows.csv", "/fit.py", "/fit.R", "/qr.svg", ".json")
ROUTES = {
    **{tab: f"{EVERY_COLUMN}&view={tab}" for tab in TABS},
    **{model: f"{EVERY_COLUMN}&{model}" for model in MODELS},
    "one predictor": "?y=y&x=x1",
    "guess": "?y=y&x=x1&view=guess&guess=1,2",
    "models": f"{EVERY_COLUMN}&view=models&versus=y~x1&test=0.2",
    "overview": f"{EVERY_COLUMN}&view=overview",
    "reading": f"{EVERY_COLUMN}&view=reading",
    "filter, new column": "?let=z=x1*2&where=x2>1&y=y&x=z",
    "x from y": "?y=y&x=x1&view=predict&unknowns=100",
    "100 samples": "?y=y&x=x1&view=simulate&simulate=samples&draws=100",
    "10 shuffles": "?y=y&x=x1&view=simulate&simulate=permutation&draws=10",
    "/models.tex": f"/models.tex{EVERY_COLUMN}&versus=y~x1",
    **{name: name + EVERY_COLUMN for name in FILES},
}


def send(visitor: Visitor, raw: bytes, path: str) -> None:
    reply = visitor.upload(raw, path)
    assert reply.status == 200, reply.text


def main() -> None:
    times: dict[str, list[float]] = {}
    with running_server() as server:
        visitor = Visitor(server.url)
        for table in [TABLES["100×10"], *TABLES.values()]:  # the first only warms the server up
            raw = table()
            stored = visitor.upload(raw).path
            for name, route in ROUTES.items():
                times.setdefault(name, []).append(seconds(fetch, visitor, stored + route))
            for name, path in (("/predictions.csv", stored), ("/api/fit", "")):
                times.setdefault(name, []).append(
                    seconds(send, visitor, raw, path + name + EVERY_COLUMN)
                )
    print(f"{'ms':<20}" + "".join(f"{name:>14}" for name in TABLES) + "  for 10× the rows")
    for name, (_, *each) in times.items():
        print(
            f"{name:<20}"
            + "".join(f"{1000 * one:14.0f}" for one in each)
            + f"{each[2] / each[1]:10.1f}×"
        )


if __name__ == "__main__":
    main()
