"""An address follows its table through the editor: removed rows and renamed columns."""

from bisect import bisect
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import asdict

from webapp.formula.formula import Factor, Formula
from webapp.messages import Refusal
from webapp.models.design import build_design
from webapp.models.encoding import Encoding, Piece
from webapp.models.model import Model, Options
from webapp.query.address import Address
from webapp.query.analysis import settle_formula
from webapp.query.edits import excluding, of_formula
from webapp.query.names import read_part
from webapp.query.spec import NAMES, Terms, names_in, tidy
from webapp.settings import Limits
from webapp.tables import Edited, Reading, Table

FAMILIES = [name for name, each in NAMES.items() if each.is_family]


def carried_over(address: Address, table: Table, edited: Edited, limits: Limits) -> Address:
    """The same view, of the edited table."""
    with suppress(Refusal):  # a model that could not be read stays as it was typed
        address = renumbered(address, edited)
        if edited.renamed:
            address = renamed(address, table, edited, limits)
    return tidy(address.without(*names_in(Reading), "edit", "page", "unused"))


def renumbered(address: Address, edited: Edited) -> Address:
    """The same rows stay left out and moved, but what was typed in a row replaces its move."""
    model = read_part(Options, address)

    def now(row: int) -> int:
        return row - bisect(edited.removed, row)

    left_out = (now(row) for row in model.exclude if row not in edited.removed)
    moves = [f"{now(row)},{x},{y}" for row, x, y in model.move if row not in edited.changed]
    return address.changed({**excluding(left_out), "move": moves})


def renamed(address: Address, table: Table, edited: Edited, limits: Limits) -> Address:
    """Wherever the address names a column, it gives the new name."""
    model, names = read_part(Options, address), edited.renamed
    before = settle_formula(table, read_part(Terms, address), limits)[0]
    terms = tuple(tuple(_factor(factor, names) for factor in term) for term in before.terms)
    after = Formula(_factor(before.response, names), terms, before.intercept)
    changes = {
        **of_formula(after, edited.table),
        "weights": names.get(model.weights or "", model.weights),
    }
    for family in FAMILIES:
        for column, value in address.under(family).items():
            changes[f"{family}.{names.get(column, column)}"] = value
    if "across" in address or "up" in address:
        with suppress(Refusal):
            design = build_design(table, Model(formula=before, **asdict(model)), limits)
            labels = _coefficient_names(design.encoding, names)
            changes |= {axis: labels.get(address.get(axis)) for axis in ("across", "up")}
    return address.without(*FAMILIES).changed(changes)


def _factor(factor: Factor, names: Mapping[str, str]) -> Factor:
    return factor._replace(column=names.get(factor.column, factor.column))


def _coefficient_names(encoding: Encoding, names: Mapping[str, str]) -> dict[str, str]:
    """Each coefficient's new name, by its old one."""
    return {
        name: ":".join(Piece(_factor(factor, names), level).label for factor, level in pieces)
        or name
        for name, pieces in zip(encoding.names, encoding.pieces, strict=True)
    }
