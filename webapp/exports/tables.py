"""The coefficients and the rows as CSV."""

from collections.abc import Sequence
from dataclasses import fields

import polars as pl

from webapp.exports.safe_csv import Csv, distinct
from webapp.formula.computed import lineage
from webapp.models.diagnostics import influence
from webapp.models.fit import Fit
from webapp.tables import Column


def coefficients_csv(fit: Fit) -> Csv:
    table, terms = fit.coefficients, fit.design.encoding.names
    names = [field.name for field in fields(table)] if fit.estimator.inference else ["estimate"]
    columns = [terms, *(getattr(table, name) for name in names)]
    return Csv(["term", *names], len(terms), lambda at: [pl.Series(c[at]) for c in columns])


def rows_csv(fit: Fit, compared: Sequence[Fit] = ()) -> Csv:
    """The row's number, then the model's columns as the scripts read them, then the rest."""
    sample, model = fit.sample, fit.optimum
    inputs = _columns(fit, compared)
    dates = [column for column in inputs if column.kind == "date"]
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

        def cells(column: Column) -> pl.Series:
            if column.kind == "category":
                return column.as_text(rows)
            moved = sample.inputs.get(column.name)
            return pl.Series(column.values[sample.rows[at]] if moved is None else moved[at])

        return [
            rows + 1,
            *map(cells, inputs),
            *(column.as_text(rows) for column in dates),
            *(pl.Series(values[at]) for values in results.values()),
        ]

    names = ["row", *headings(fit, compared).values(), *(column.name for column in dates), *results]
    return Csv(distinct(names), len(sample.rows), block)


def headings(fit: Fit, compared: Sequence[Fit] = ()) -> dict[str, str]:
    """What the rows file calls each of the model's columns."""
    columns = _columns(fit, compared)
    names = [f"{each.name} (days)" if each.kind == "date" else each.name for each in columns]
    return dict(zip((c.name for c in columns), distinct(["row", *names])[1:], strict=True))


def _columns(fit: Fit, compared: Sequence[Fit]) -> list[Column]:
    """The models', each after those that it is computed from."""
    columns = (c for each in (fit, *compared) for c in lineage(each.table, each.sample.inputs))
    return list({column.name: column for column in columns}.values())
