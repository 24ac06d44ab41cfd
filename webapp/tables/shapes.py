"""What a single cell looks like. This serves to find a table's layout from a few rows."""

import re
from enum import IntEnum

from webapp.tables.dates import DATE
from webapp.tables.gaps import GAP_AMONG_VALUES
from webapp.tables.numbers import LOOKALIKES, NUMBER, WITH_UNIT


class Shape(IntEnum):
    EMPTY = 0
    GAP = 1
    TEXT = 2
    NUMBER = 3
    DATE = 4
    MEASURE = 5  # a number with a unit
    BOOLEAN = 6


VALUES = frozenset({Shape.NUMBER, Shape.DATE, Shape.MEASURE, Shape.BOOLEAN})
BOOLEAN = "(?i)^(?:true|false)$"
LONGEST_VALUE = 400

is_plain_number = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?").fullmatch
_PLAIN_TWINS = str.maketrans(LOOKALIKES)
_PATTERNS = [
    (re.compile(pattern).match, shape)
    for pattern, shape in [
        (GAP_AMONG_VALUES, Shape.GAP),
        (NUMBER["point"], Shape.NUMBER),
        (NUMBER["comma"], Shape.NUMBER),
        (DATE, Shape.DATE),
        (WITH_UNIT, Shape.MEASURE),
        (BOOLEAN, Shape.BOOLEAN),
    ]
]


def shape_of(cell: str) -> Shape:
    if not cell:
        return Shape.EMPTY
    if len(cell) > LONGEST_VALUE:
        return Shape.TEXT
    if is_plain_number(cell):
        return Shape.NUMBER
    if not cell.isascii():
        cell = cell.translate(_PLAIN_TWINS)
    return next((shape for matches, shape in _PATTERNS if matches(cell)), Shape.TEXT)


def is_value(cell: str) -> bool:
    return shape_of(cell) in VALUES
