"""Changes to an address that several controls and remedies make."""

from collections.abc import Iterable
from itertools import groupby

from webapp.formula.formula import MOST_SPELLED_OUT, Formula
from webapp.models.model import Options
from webapp.query.address import Address, Changes
from webapp.query.names import read_part
from webapp.query.spec import Terms, names_in
from webapp.tables import Table

NO_TERMS: Changes = dict.fromkeys(names_in(Terms))


def excluding(rows: Iterable[int]) -> Changes:
    groups = groupby(enumerate(sorted(set(rows))), key=lambda pair: pair[1] - pair[0])
    runs = ([str(row) for _, row in group] for _, group in groups)
    pieces = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ",".join(run) for run in runs)
    return {"exclude": ",".join(pieces) or None}


def leave_out(address: Address, rows: Iterable[int]) -> Changes:
    return excluding([*read_part(Options, address).exclude, *rows])


def of_formula(formula: Formula, table: Table, typed: str | None = None) -> Changes:
    """Plain column names where they can say it all, else the text as typed."""
    y, x, degree = formula.response.column, list(formula.predictors), formula.degree
    if 0 < len(x) <= MOST_SPELLED_OUT and formula == Formula.of_columns(
        y, x, table, degree, formula.intercept
    ):
        shape = {"degree": str(degree) if degree > 1 else None}
        return {
            **NO_TERMS,
            "y": y,
            "x": x,
            **shape,
            "intercept": None if formula.intercept else "0",
        }
    return {**NO_TERMS, "formula": typed or formula.text(table)}
