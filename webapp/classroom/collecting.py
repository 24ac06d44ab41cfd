"""Collect data: the class's rows as a table, and its fit so far."""

from collections.abc import Sequence

from webapp.analysis.address import Address
from webapp.analysis.cache import Cache
from webapp.analysis.editing import typed_table
from webapp.analysis.fitting import Analysis, analyse
from webapp.analysis.source import open_source
from webapp.analysis.spec import read_spec
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.store.rooms import Room
from webapp.tables import Reading, read_table

Row = tuple[float, float]
READING = Reading(delimiter="tab", header=1, decimal="point")
MOST_EARLIER_ROWS = 5_000  # the table is rebuilt for each entry


def earlier_rows(analysis: Analysis) -> list[Row]:
    """The points of the data set that a class adds to."""
    design = analysis.design
    [x] = design.numeric
    if any(analysis.table.columns[name].kind != "number" for name in design.inputs):
        raise Refusal("Students can send only numbers, not dates. Open a room of your own instead.")
    if len(design.rows) > MOST_EARLIER_ROWS:
        raise Refusal(
            f"A class can add to at most {MOST_EARLIER_ROWS:,} rows. "
            "Open an empty room from the start page instead."
        )
    return list(zip(design.inputs[x].tolist(), design.problem.y.tolist(), strict=True))


def as_table(room: Room, numbers: Sequence[Row]) -> bytes:
    rows = [[room.x, room.y], *([repr(v).removesuffix(".0") for v in row] for row in numbers)]
    return typed_table({(r, c): text for r, row in enumerate(rows) for c, text in enumerate(row)})


def fit_so_far(room: Room, table: bytes, cache: Cache, limits: Limits) -> Analysis | None:
    """None while the rows are too few or too alike for a line."""
    try:
        source = open_source(
            f"{room.token} {hash(table)}",
            lambda: read_table(table, READING, limits),
            READING,
            cache,
            limits,
        )
        x, y = source.table.columns
        return analyse(source, read_spec(Address([("y", y), ("x", x)]), limits))
    except Refusal:
        return None
