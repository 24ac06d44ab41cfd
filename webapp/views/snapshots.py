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
    names = tuple(shared_columns(fit, address, further))
    choice = names, None if dataset.example else fit.sample.condition, fit.limits
    table, digest = shared_table(fit.table, *choice), fit.source.derive(_digest, *choice).value
    # A file's name can be personal.
    name = dataset.name if dataset.example else listed(names, 4)[:LONGEST_NAME]
    stored = store().datasets.snapshot(dataset, digest) or keep_snapshot(table, name, dataset)
    return Snapshot(stored.token, shared_address(fit, address, table), table)


def keep_snapshot(table: Table, name: str, source: Dataset) -> Dataset:
    datasets, digest = store().datasets, _digest_of(raw := write_snapshot(table))
    datasets.add_snapshot(raw, name, source, digest)
    if not (stored := datasets.snapshot(source, digest)):
        raise no_data()
    return stored


def _digest_of(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()


def _digest(
    table: Table, names: tuple[str, ...], condition: Expression | None, limits: Limits
) -> str:
    return _digest_of(write_snapshot(shared_table(table, names, condition, limits)))
