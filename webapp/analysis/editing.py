"""Typed cells become a new data set. A stored one never changes."""

import csv
import io
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from webapp.analysis.address import Address
from webapp.analysis.design import build_design
from webapp.analysis.encoding import Encoding, Piece
from webapp.analysis.fitting import settle_formula
from webapp.analysis.formula import Factor, Formula
from webapp.analysis.source import Source
from webapp.analysis.spec import FAMILIES, Model, read_part, tidy
from webapp.messages import Refusal
from webapp.tables import Cells, Edited, Reading


def typed_table(cells: Cells) -> bytes:
    """Cells typed from nothing. Tabs part them, so that a decimal comma stays one."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(cells.items()):
        rows[row][column] = text.strip()
    columns = sorted({c for row, cells in rows.items() if row for c in cells if cells[c]})
    file = io.StringIO()
    csv.writer(file, "excel-tab").writerows(
        [row.get(c, "") for c in columns] for row in rows.values()
    )
    return file.getvalue().encode()


def carried_over(address: Address, source: Source, edited: Edited) -> Address:
    """The same view, of the edited table."""
    with suppress(Refusal):  # a model that could not be read stays as it was typed
        address = renumbered(address, edited)
        if edited.renamed:
            address = renamed(address, source, edited)
    return tidy(address.without(*Reading.__struct_fields__, "edit", "page", "unused"))


def renumbered(address: Address, edited: Edited) -> Address:
    """The same rows stay left out and moved, but what was typed in a row replaces its move."""
    model = read_part(Model, address)

    def now(row: int) -> int:
        return row - bisect(edited.removed, row)

    left_out = [str(now(row)) for row in model.exclude if row not in edited.removed]
    moves = [f"{now(row)},{x},{y}" for row, x, y in model.move if row not in edited.changed]
    return address.changed({"exclude": ",".join(left_out), "move": moves})


def renamed(address: Address, source: Source, edited: Edited) -> Address:
    """Wherever the address names a column, it gives the new name."""
    model, names = read_part(Model, address), edited.renamed
    before = settle_formula(source, model)[0]
    terms = tuple(tuple(_factor(factor, names) for factor in term) for term in before.terms)
    after = Formula(_factor(before.response, names), terms, before.intercept)
    changes = {
        **after.query(edited.table),
        "weights": names.get(model.weights or "", model.weights),
    }
    for family in FAMILIES:
        for column, value in address.under(family).items():
            changes[f"{family}.{names.get(column, column)}"] = value
    if "across" in address or "up" in address:
        with suppress(Refusal):
            design = build_design(source.table, before, model, source.limits)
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
