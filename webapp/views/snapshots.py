"""The one way in which a view leaves its maker, for a link, Present or a room."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from webapp.formatting import listed
from webapp.models.fit import Fit
from webapp.query.address import Address
from webapp.query.sharing import shared_address, shared_columns
from webapp.store import Dataset
from webapp.tables import Table, only_values, write_snapshot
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
    """Store the columns that the view uses, and any `further` ones, unless they are stored."""
    datasets, names = store().datasets, shared_columns(fit, further)
    table = only_values(fit.table, names)
    digest = fit.source.derive(_digest, tuple(names)).value
    if not (stored := datasets.snapshot(dataset, digest)):
        # A file's name can be personal.
        name = dataset.name if dataset.example else listed(names, 4)[:LONGEST_NAME]
        datasets.add_snapshot(write_snapshot(table), name, dataset, digest)
        if not (stored := datasets.snapshot(dataset, digest)):
            raise no_data()
    return Snapshot(stored.token, shared_address(fit, address, table), table)


def _digest(table: Table, names: tuple[str, ...]) -> str:
    return hashlib.sha256(write_snapshot(only_values(table, list(names)))).hexdigest()
