"""What a single cell looks like. This serves to find a table's layout from a few rows."""

import re
from enum import IntEnum

from webapp.tables.cells.adornments import ADORNED_NUMBER
from webapp.tables.cells.dates import DATE
from webapp.tables.cells.durations import DURATION
from webapp.tables.cells.gaps import GAP_AMONG_VALUES
from webapp.tables.cells.numbers import ACCOUNTING_ZERO, LOOKALIKES, NUMBER, WITH_UNIT
from webapp.tables.cells.periods import SPAN


class Shape(IntEnum):
    EMPTY = 0
    GAP = 1
    TEXT = 2
    NUMBER = 3
    DATE = 4
    MEASURE = 5  # a number with a unit
    BOOLEAN = 6
    DURATION = 7


VALUES = frozenset({Shape.NUMBER, Shape.DATE, Shape.MEASURE, Shape.BOOLEAN, Shape.DURATION})
BOOLEAN = "^(?i:true|false)$"
ANY_NUMBER = "|".join(NUMBER.values())
LONGEST_VALUE = 400

is_plain_number = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").fullmatch
_PLAIN_TWINS = str.maketrans(LOOKALIKES)
_PATTERNS = {
    Shape.GAP: GAP_AMONG_VALUES,
    Shape.NUMBER: f"{ANY_NUMBER}|{ADORNED_NUMBER}",
    Shape.DATE: f"{DATE}|{SPAN}",
    Shape.DURATION: DURATION,
    Shape.MEASURE: WITH_UNIT,
    Shape.BOOLEAN: BOOLEAN,
}
ANY_VALUE = "|".join(pattern for shape, pattern in _PATTERNS.items() if shape in VALUES)
_WITHOUT_DIGITS = {
    Shape.GAP: GAP_AMONG_VALUES,
    Shape.NUMBER: f"^(?:{ACCOUNTING_ZERO})$",
    Shape.BOOLEAN: BOOLEAN,
}
_match, _match_word = (
    re.compile(
        "|".join(f"(?P<{shape.name}>{pattern})" for shape, pattern in patterns.items())
    ).match
    for patterns in (_PATTERNS, _WITHOUT_DIGITS)
)
_may_have_value = re.compile("[^_0-9]*[0-9][^_]*").fullmatch


def shape_of(cell: str) -> Shape:
    if not cell:
        return Shape.EMPTY
    if len(cell) > LONGEST_VALUE:
        return Shape.TEXT
    if is_plain_number(cell):
        return Shape.NUMBER
    if not cell.isascii():
        cell = cell.translate(_PLAIN_TWINS)
    found = _match(cell) if _may_have_value(cell) else _match_word(cell)
    return Shape[str(found.lastgroup)] if found else Shape.TEXT


def is_value(cell: str) -> bool:
    return shape_of(cell) in VALUES
