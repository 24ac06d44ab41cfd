"""What of a view goes out in a link or to a room: its columns, and its address on them alone."""

from collections.abc import Collection

from webapp.analysis.address import Address
from webapp.analysis.checks import time_order
from webapp.analysis.fitting import Analysis
from webapp.analysis.spec import tidy
from webapp.tables import Reading, Table

WORDS = ("title", "note", "link")
ABOUT_THE_FILE = (*Reading.__struct_fields__, "page", "column", "edit")


def shared_columns(analysis: Analysis, further: Collection[str] = ()) -> list[str]:
    """Those in use and any `further` ones, but for a column that can be read in two ways."""
    wanted = {*analysis.design.inputs, *further}
    columns = analysis.table.columns
    return [name for name in columns if name in wanted and not columns[name].question]


def shared_address(analysis: Analysis, address: Address, snapshot: Table) -> Address:
    """The same view of the snapshot. It names nothing that the snapshot does not hold."""
    terms = analysis.design.encoding.names
    unused = [
        *(
            f"{family}.{column}"
            for family in ("at", "reference")
            for column in address.under(family)
            if column not in analysis.formula.predictors
        ),
        *(axis for axis in ("across", "up") if address.get(axis) not in terms),
    ]
    changes = {**dict.fromkeys(unused), **analysis.formula.query(snapshot)}
    if (clock := time_order(analysis)) and clock not in snapshot.columns:
        changes["ordered"] = "1"
    return tidy(address.changed(changes).without(*ABOUT_THE_FILE, *WORDS, "present"))
