"""The coefficients and the rows as CSV."""

from dataclasses import fields

import polars as pl

from webapp.analysis.diagnostics import influence
from webapp.analysis.fitting import Analysis
from webapp.analysis.spreadsheet import safe_csv


def coefficients_csv(analysis: Analysis) -> bytes:
    table = analysis.coefficients
    names = [field.name for field in fields(table)] if analysis.kind.inference else ["estimate"]
    terms = pl.Series(analysis.design.encoding.names)
    return safe_csv([("term", terms), *((name, pl.Series(getattr(table, name))) for name in names)])


def rows_csv(analysis: Analysis) -> bytes:
    """The row's number, then the model's columns as the scripts read them, then the rest."""
    design, model = analysis.design, analysis.model
    rows = pl.Series(design.rows)
    columns, dates = [("row", rows + 1)], []
    for name, values in design.inputs.items():
        column = analysis.table.columns[name]
        if column.kind == "category":
            columns.append((name, column.as_text(rows)))
        elif column.kind == "date":
            columns.append((f"{name} (days)", pl.Series(values)))
            dates.append((name, column.as_text(rows)))
        else:
            columns.append((name, pl.Series(values)))
    results = {
        f"fitted {analysis.formula.response.label}": model.fitted,
        "residual": model.residuals,
    }
    if analysis.kind.inference:
        found = influence(analysis)
        results |= {
            "standardised residual": found.standardised,
            "leverage": found.leverage,
            "Cook's distance": found.cooks_distance,
        }
    return safe_csv([*columns, *dates, *((name, pl.Series(v)) for name, v in results.items())])
