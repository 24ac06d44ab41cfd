"""The one way in which a view leaves its maker, for a link, Present or a room."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from webapp.formatting import listed
from webapp.formula.expression import Expression
from webapp.models.fit import Fit
from webapp.query.address import Address
from webapp.query.sharing import shared_address, shared_columns, shared_table
from webapp.settings import Limits
from webapp.store import Dataset
from webapp.tables import Table, write_snapshot
from webapp.views.context import store
from webapp.views.datasets import LONGEST_NAME, no_data


@dataclass(frozen=True)
class Snapshot:
    """`address` gives the same fit on the data set `token`, which holds only `table`."""

    token: str
    address: Address
    table: Table


def take_snapshot(
    dataset: Dataset, fit: Fit, address: Address, further: Collection[str] = ()
) -> Snapshot:
    """Store the rows and columns in use, and any `further` columns, unless they are stored."""
    if dataset.example:  # it is shared whole
        further = list(fit.table.columns)
    datasets, names = store().datasets, tuple(shared_columns(fit, address, further))
    choice = names, None if dataset.example else fit.sample.condition, fit.limits
    table, digest = shared_table(fit.table, *choice), fit.source.derive(_digest, *choice).value
    if not (stored := datasets.snapshot(dataset, digest)):
        # A file's name can be personal.
        name = dataset.name if dataset.example else listed(names, 4)[:LONGEST_NAME]
        datasets.add_snapshot(write_snapshot(table), name, dataset, digest)
        if not (stored := datasets.snapshot(dataset, digest)):
            raise no_data()
    return Snapshot(stored.token, shared_address(fit, address, table), table)


def _digest(
    table: Table, names: tuple[str, ...], condition: Expression | None, limits: Limits
) -> str:
    return hashlib.sha256(write_snapshot(shared_table(table, names, condition, limits))).hexdigest()
