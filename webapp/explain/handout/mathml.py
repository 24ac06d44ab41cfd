"""Symbols, numbers and matrices as MathML. None of it holds a user's text."""

import numpy as np

from webapp.formatting import number, parts
from webapp.regression.arrays import Floats

MOST_WHOLE, FIRST_FEW = 32, 6  # rows or columns: up to the first all are shown, else the second
LINE = 52  # characters of a matrix that fit across A4
GAP = 2  # characters between columns
SUPERSCRIPTS = {"+": "<mo>+</mo>", "²": "<mn>2</mn>"}


def shown(count: int) -> int:
    return count if count <= MOST_WHOLE else FIRST_FEW


def symbol(name: str) -> str:
    """`θ_1` has a subscript, `x¯` and `y^` an accent, and `X+` a superscript."""
    base, _, index = name.partition("_")
    if index:
        tag = "mn" if index.isdigit() else "mi"
        return f"<msub>{symbol(base)}<{tag}>{index}</{tag}></msub>"
    if name[-1] in "¯^":
        return (
            f'<mover accent="true">{symbol(name[:-1])}<mo stretchy="false">{name[-1]}</mo></mover>'
        )
    if name[-1] in SUPERSCRIPTS:
        return f"<msup>{symbol(name[:-1])}{SUPERSCRIPTS[name[-1]]}</msup>"
    return f"<mi>{name}</mi>"


def bracketed(inside: str) -> str:
    return f'<mrow><mo stretchy="false">(</mo>{inside}<mo stretchy="false">)</mo></mrow>'


def scalar(value: float, digits: int) -> str:
    mantissa, has_power, _ = number(value, digits).partition("×")
    if not has_power:
        return f"<mn>{mantissa}</mn>"
    power = f"<msup><mn>10</mn><mn>{number(parts(value, digits)[1])}</mn></msup>"
    return f"<mrow><mn>{mantissa}</mn><mo>×</mo>{power}</mrow>"


def pieces(values: Floats, digits: int) -> list[str]:
    """MathML does not break lines, so a wide matrix comes in blocks of columns."""
    if not values.ndim:
        return [scalar(float(values), digits)]
    matrix = values[:, None] if values.ndim == 1 else values
    height, width = matrix.shape
    corner = matrix[: shown(height), : shown(width)]
    columns = [[scalar(value, digits) for value in column] for column in corner.T.tolist()]
    widths = [GAP + widest(column, digits) for column in corner.T]
    if height > len(corner):
        columns = [[*column, "<mo>⋮</mo>"] for column in columns]
    if width > len(columns):
        columns.append(["<mo>⋯</mo>"] * len(columns[0]))
        widths.append(0)
    starts = [0]
    for index in range(len(columns)):
        if sum(widths[starts[-1] : index + 1]) > LINE:
            starts.append(index)
    return [
        "<mrow>"
        + (f"<mtext>from column {start + 1}:&nbsp;</mtext>" if start else "<mo>[</mo>")
        + _table(columns[start:end])
        + ("<mo>]</mo>" if end == len(columns) else "")
        + "</mrow>"
        for start, end in zip(starts, [*starts[1:], len(columns)], strict=True)
    ]


def widest(values: Floats, digits: int) -> int:
    return max((len(number(value, digits)) for value in np.ravel(values)), default=0)


def _table(columns: list[list[str]]) -> str:
    rows = ("".join(f"<mtd>{cell}</mtd>" for cell in row) for row in zip(*columns, strict=True))
    return "<mtable>" + "".join(f"<mtr>{row}</mtr>" for row in rows) + "</mtable>"
