"""The coefficients and the rows as CSV."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

import polars as pl

from webapp.exports.safe_csv import safe_csv
from webapp.models.diagnostics import influence
from webapp.models.fit import Fit


def coefficients_csv(fit: Fit) -> Iterator[bytes]:
    table, terms = fit.coefficients, fit.design.encoding.names
    names = [field.name for field in fields(table)] if fit.estimator.inference else ["estimate"]
    columns = [terms, *(getattr(table, name) for name in names)]
    return safe_csv(["term", *names], len(terms), lambda at: [pl.Series(c[at]) for c in columns])


def rows_csv(fit: Fit) -> Iterator[bytes]:
    """The row's number, then the model's columns as the scripts read them, then the rest."""
    sample, model = fit.sample, fit.optimum
    inputs = [(fit.table.columns[name], values) for name, values in sample.inputs.items()]
    dates = [column for column, _ in inputs if column.kind == "date"]
    results = {f"fitted {fit.formula.response.label}": model.fitted, "residual": model.residuals}
    if fit.estimator.inference:
        found = influence(fit)
        results |= {
            "standardised residual": found.standardised,
            "leverage": found.leverage,
            "Cook's distance": found.cooks_distance,
        }

    def block(at: slice) -> list[pl.Series]:
        rows = pl.Series(sample.rows[at])
        return [
            rows + 1,
            *(c.as_text(rows) if c.kind == "category" else pl.Series(v[at]) for c, v in inputs),
            *(column.as_text(rows) for column in dates),
            *(pl.Series(values[at]) for values in results.values()),
        ]

    names = ["row", *headings(fit).values(), *(column.name for column in dates), *results]
    return safe_csv(distinct(names), len(sample.rows), block)


def headings(fit: Fit) -> dict[str, str]:
    """What the rows file calls each of the model's columns."""
    columns = [fit.table.columns[name] for name in fit.sample.inputs]
    names = [f"{each.name} (days)" if each.kind == "date" else each.name for each in columns]
    return dict(zip(fit.sample.inputs, distinct(["row", *names])[1:], strict=True))


def distinct(names: Iterable[str]) -> list[str]:
    """A script finds a column or a term by its name, so a repeat gets an underscore."""
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "_"
        seen[name] = None
    return list(seen)
