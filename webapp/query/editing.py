"""An address follows its table through the editor: removed rows and renamed columns."""

from bisect import bisect
from collections.abc import Mapping
from contextlib import suppress

from msgspec.structs import asdict

from webapp.formula.formula import Factor
from webapp.formula.parser import read_formula
from webapp.formula.tokens import with_names
from webapp.messages import Refusal
from webapp.models.encoding import Encoding, Piece
from webapp.models.fit import fit
from webapp.models.memo import Memo
from webapp.models.model import Model, Options
from webapp.query.address import Address
from webapp.query.analysis import settle_formula, with_computed
from webapp.query.edits import excluding, of_formula
from webapp.query.names import read_part
from webapp.query.spec import NAMES, OF_A_COLUMN, Terms, names_in, tidy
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
    names, old = edited.renamed, with_computed(Memo(table), address, limits).value
    model, before = (
        read_part(Options, address),
        settle_formula(old, read_part(Terms, address), limits)[0],
    )
    lets = [with_names(text, names) for text in address.all("let")]
    new = with_computed(Memo(edited.table), Address().changed({"let": lets}), limits).value
    after = read_formula(with_names(before.text(old), names), new, limits)
    changes = {
        **of_formula(after, new),
        **{option: names.get(address.get(option), address.get(option)) for option in OF_A_COLUMN},
        "let": lets,
        **{
            key: [with_names(t, names) for t in address.all(key)]
            for key in ("where", "test", "versus")
        },
    }
    for family in FAMILIES:
        for column, value in address.under(family).items():
            changes[f"{family}.{names.get(column, column)}"] = value
    if "across" in address or "up" in address:
        with suppress(Refusal):
            encoding = fit(old, Model(formula=before, **asdict(model)), limits).design.encoding
            labels = _coefficient_names(
                encoding, dict(zip(before.factors, after.factors, strict=True))
            )
            changes |= {axis: labels.get(address.get(axis)) for axis in ("across", "up")}
    return address.without(*FAMILIES).changed(changes)


def _coefficient_names(encoding: Encoding, factors: Mapping[Factor, Factor]) -> dict[str, str]:
    """Each coefficient's new name, by its old one."""
    return {
        name: ":".join(Piece(factors[factor], level).label for factor, level in pieces) or name
        for name, pieces in zip(encoding.names, encoding.pieces, strict=True)
    }
