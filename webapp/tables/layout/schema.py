"""The quick way for columns of plain numbers, which the CSV parser can convert by itself."""

import re
from dataclasses import dataclass

import polars as pl

from webapp.tables.cells.evidence import Evidence
from webapp.tables.cells.gaps import GAP_AMONG_VALUES
from webapp.tables.cells.shapes import Shape
from webapp.tables.formats.grid import Request
from webapp.tables.layout.header import Layout

# Each is matched against a column's sampled cells, one a line.
_INTEGER = r"[-+]?(?:0|[1-9][0-9]*)"
_ONLY = r"(?:(?:{})?\n)*".format
INTEGERS = re.compile(_ONLY(_INTEGER))
DECIMALS = {
    way: re.compile(
        _ONLY(rf"(?:{_INTEGER}|[-+]?(?:0?|[1-9][0-9]*){mark}[0-9]*)(?:[eE][-+]?[0-9]+)?")
    )
    for way, mark in (("point", r"\."), ("comma", ","))
}
OPEN_CELL = re.compile(r"(?m)^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?$")
GAP_LINE = re.compile(GAP_AMONG_VALUES, re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    request: Request
    evidence: Evidence  # of the decimal mark, which converted cells can no longer give


def plan(layout: Layout, told: str | None) -> Plan:
    """Convert only where the first rows already prove the decimal mark, or no mark occurs."""
    width, profile = len(layout.names), layout.profile
    columns = {
        at: "\n".join(cells) + "\n"
        for at, cells in enumerate(zip(*profile.sample, strict=True))
        if at < width and profile.shapes[at] == Shape.NUMBER
    }
    ways = {at: _ways(text) for at, text in columns.items()}
    evidence = _evidence("".join(text for at, text in columns.items() if ways[at]))
    agreed = min(evidence.votes.values()) == 0 and told in (None, evidence.firm)
    mark = evidence.firm if agreed else None
    types: list[type[pl.DataType]] = [pl.String] * width
    for at, readable in ways.items():
        if mark in readable:
            types[at] = pl.Float64
        elif len(readable) == len(DECIMALS) and INTEGERS.fullmatch(columns[at]):
            types[at] = pl.Int64
    return Plan(Request(layout.start, types, mark == "comma"), evidence if mark else Evidence())


def convert(frame: pl.DataFrame, request: Request) -> list[pl.Series]:
    """The columns, with Float64 for each that was meant to be plain and has no odd cell."""
    columns = frame.get_columns()
    wanted = {
        column.name: dtype
        for column, dtype in zip(columns, request.types, strict=True)
        if column.dtype == pl.String and dtype != pl.String
    }
    converted: dict[str, pl.Series] = {}
    for dtype in set(wanted.values()):
        text = pl.col([name for name in wanted if wanted[name] == dtype])
        if request.decimal_comma:
            # Any point becomes a letter, which spoils the cell as it should.
            text = text.str.replace(".", "p", literal=True).str.replace(",", ".", literal=True)
        converted |= frame.select(text.cast(dtype, strict=False)).to_dict()
    return [_finish(column, converted.get(column.name, column)) for column in columns]


def _finish(column: pl.Series, converted: pl.Series) -> pl.Series:
    if converted.dtype == pl.String:
        return column
    if converted is not column and converted.null_count() > column.null_count():
        left = column.filter(converted.is_null())
        if not left.str.contains(GAP_AMONG_VALUES).all():
            return column
    return converted if converted.dtype == pl.Float64 else converted.cast(pl.Float64)


def _ways(text: str) -> list[str]:
    ways = [way for way, pattern in DECIMALS.items() if pattern.fullmatch(text)]
    if not ways and (filled := GAP_LINE.sub("", text)) != text:
        return _ways(filled)
    return ways


def _evidence(text: str) -> Evidence:
    proofs, open_cells = OPEN_CELL.subn("", text)
    proofs = GAP_LINE.sub("", proofs) if re.search(r"\.(?![0-9])", proofs) else proofs
    return Evidence({"point": proofs.count("."), "comma": proofs.count(",")}, open_cells)
