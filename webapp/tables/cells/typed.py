"""The one parser for numbers that people type into a form, and its inverse."""

import math

import polars as pl

from webapp.tables.cells import numbers
from webapp.tables.errors import UnreadableValue
from webapp.tables.wording import quoted


def read_number(text: str, mark: str | None) -> float:
    """The table's decimal `mark` decides only where both marks could be meant, as in 17.500."""
    text = text.strip()
    cell = numbers.standardise(pl.Series([text]))
    values = {}
    for way in sorted(numbers.NUMBER, key=lambda way: way != (mark or "point")):
        value = numbers.parse(cell, way)[0]
        if value is not None and math.isfinite(value):
            values[way] = float(value)
            if mark or "," not in text:
                break
    if not values:
        raise UnreadableValue(
            f"Could not read {quoted(text)}. Type a number such as {write_number('3.5', mark)}."
        )
    if len(set(values.values())) > 1:
        choices = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise UnreadableValue(f"{quoted(text)} can be read two ways. Write {choices}.")
    return next(iter(values.values()))


def write_number(plain: str, mark: str | None) -> str:
    """A number with a decimal point, as it is typed beside a table with this decimal mark."""
    return plain.replace(".", ",") if mark == "comma" else plain
