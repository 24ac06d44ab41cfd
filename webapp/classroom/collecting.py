"""Collect data: the class's rows as a table, and its fit so far."""

from collections.abc import Sequence

import numpy as np

from webapp.classroom.rooms import model_of
from webapp.classroom.typed import Field
from webapp.formula.transforms import TRANSFORMS, transformed
from webapp.messages import Refusal
from webapp.models.fit import Fit
from webapp.models.memo import Memo
from webapp.options import HUGE
from webapp.query.address import Address
from webapp.query.analysis import analyse
from webapp.settings import Limits
from webapp.store.rooms import Entry, Room
from webapp.tables import Reading, Table, numeric_table


def class_table(room: Room, source: Fit | None, entries: Sequence[Entry]) -> Table:
    """x, y and any weights: the rows that the source's fit uses, as moved, then the class's."""
    x, y = np.reshape([entry.pair for entry in entries if not entry.removed], (-1, 2)).T
    sent = {room.x: x, room.y: y}
    if source is None:
        return numeric_table(sent, Reading())
    earlier = source.sample.inputs
    if weights := source.model.weights:
        sent.setdefault(weights, np.full(len(x), earlier[weights].mean()))
    columns = {name: np.append(earlier[name], values) for name, values in sent.items()}
    return numeric_table(columns, source.table.reading)


def class_model(room: Room) -> Address:
    """The room's model on its `class_table`, where rows are left out and moved already."""
    return model_of(room).without("exclude", "move")


def fit_so_far(room: Room, table: Table, limits: Limits) -> Fit | None:
    """None while the rows are too few or too alike for a line."""
    # Each state of a room is drawn once, so it would only crowd the shared cache.
    try:
        return analyse(Memo(table), class_model(room), limits).fit
    except Refusal:
        return None


def check_value(source: Fit, field: Field, value: float) -> None:
    """Refuse to its sender a value that would stop the whole class's fit."""
    formula = source.formula
    for factor in (formula.response, *formula.factors):
        if factor.column != field.label:
            continue
        [result] = transformed(factor.function, np.array([value]))
        if factor.function and not np.isfinite(result):
            needs = TRANSFORMS[factor.function].needs
            raise field.refusal(f"The fit uses {factor.label}, which needs {needs}.")
        if abs(result) > HUGE ** (1 / factor.power):
            raise field.refusal(f"That makes {factor.label} too large to work with.")
    if field.label == source.model.weights and value <= 0:
        raise field.refusal("This is also the row’s weight, so it must be above zero.")
