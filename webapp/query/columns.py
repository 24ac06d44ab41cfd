"""Finding the column that a query names."""

from webapp.formula.expression_parser import no_such_column
from webapp.messages import Remedy, RequestError
from webapp.tables import Column, Table


def find_column(name: str, table: Table, field: str) -> Column:
    if name not in table.columns:
        remedy = Remedy(
            "Choose for me", dict.fromkeys(("x", "y") if field in ("x", "y") else [field])
        )
        raise RequestError(no_such_column(name, table), field=field, remedies=[remedy])
    return table.columns[name]
