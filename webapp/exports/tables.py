"""The coefficients and the rows as CSV."""

from dataclasses import fields

import polars as pl

from webapp.exports.safe_csv import safe_csv
from webapp.models.diagnostics import influence
from webapp.models.fit import Fit


def coefficients_csv(fit: Fit) -> bytes:
    table = fit.coefficients
    names = [field.name for field in fields(table)] if fit.estimator.inference else ["estimate"]
    terms = pl.Series(fit.design.encoding.names)
    return safe_csv([("term", terms), *((name, pl.Series(getattr(table, name))) for name in names)])


def rows_csv(fit: Fit) -> bytes:
    """The row's number, then the model's columns as the scripts read them, then the rest."""
    design, model = fit.design, fit.optimum
    rows = pl.Series(design.sample.rows)
    columns, dates = [("row", rows + 1)], []
    for name, values in design.sample.inputs.items():
        column = fit.table.columns[name]
        if column.kind == "category":
            columns.append((name, column.as_text(rows)))
        elif column.kind == "date":
            columns.append((f"{name} (days)", pl.Series(values)))
            dates.append((name, column.as_text(rows)))
        else:
            columns.append((name, pl.Series(values)))
    results = {f"fitted {fit.formula.response.label}": model.fitted, "residual": model.residuals}
    if fit.estimator.inference:
        found = influence(fit)
        results |= {
            "standardised residual": found.standardised,
            "leverage": found.leverage,
            "Cook's distance": found.cooks_distance,
        }
    return safe_csv([*columns, *dates, *((name, pl.Series(v)) for name, v in results.items())])
