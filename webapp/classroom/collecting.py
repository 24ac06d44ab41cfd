"""Collect data: the class's rows as a table, and its fit so far."""

from collections.abc import Sequence

import numpy as np

from webapp.classroom.rooms import model_of
from webapp.classroom.typed import Field
from webapp.formula.computed import computed, originals
from webapp.formula.transforms import DOMAINS, transformed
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
    table, sample = source.table, source.sample
    earlier = {
        name: sample.inputs.get(name, table.columns[name].values[sample.rows])
        for name in originals(table, sample.inputs)
    }
    for name in earlier.keys() - sent.keys():  # the weights, or what they are computed from
        sent[name] = np.full(len(x), earlier[name].mean())
    columns = {name: np.append(earlier[name], values) for name, values in sent.items()}
    return numeric_table(columns, source.table.reading)


def class_model(room: Room) -> Address:
    """The room's model on its `class_table`, where rows are chosen and moved already."""
    return model_of(room).without("exclude", "move", "where", "test")


def fit_so_far(room: Room, table: Table, limits: Limits) -> Fit | None:
    """None while the rows are too few or too alike for a line."""
    # Each state of a room is drawn once, so it would only crowd the shared cache.
    try:
        return analyse(Memo(table), class_model(room), limits).fit
    except Refusal:
        return None


def check_value(source: Fit, field: Field, value: float) -> None:
    """Refuse to its sender a value that would stop the whole class's fit."""
    table, formula, weights = (
        source.table,
        source.formula,
        source.model.weights or source.model.sigma,
    )
    own = [name for name in source.sample.inputs if originals(table, [name]) == [field.label]]
    values = computed(table, own, {field.label: np.array([value])})
    for factor in (formula.response, *formula.factors):
        if factor.column not in values:
            continue
        [result] = transformed(factor.function, values[factor.column])
        if not np.isfinite(result):
            needs = DOMAINS.get(factor.function)
            problem = f"needs {needs}" if needs else "is undefined there"
            raise field.refusal(f"The fit uses {factor.label}, which {problem}.")
        if abs(result) > HUGE ** (1 / factor.power):
            raise field.refusal(f"That makes {factor.label} too large to work with.")
    if weights in values and not 0 < values[weights][0] < np.inf:
        raise field.refusal("This also gives the row’s weight, which must be above zero.")
