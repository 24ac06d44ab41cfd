"""What a user is asked or told about a column, once a model uses it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from webapp.messages import Notice, Remedy, counted
from webapp.tables.cells.gap_codes import find_gap_code
from webapp.tables.cells.kinds import Content, Kind
from webapp.tables.cells.numbers import CURRENCY, ZERO_PADDED
from webapp.tables.errors import TableError
from webapp.tables.wording import quoted, some

WAYS = {
    "decimal": {
        "point": "a decimal point (1,250.5)",
        "comma": "a decimal comma (1.250,5)",
    },
    "dates": {
        "dmy": "the day first (31/12/2026)",
        "mdy": "the month first (12/31/2026)",
    },
}
KEEP_APART = Remedy("Keep them apart", {"spellings": "apart"})


def question(name: str, content: Content) -> TableError:
    field = _field(content)
    doubt = {
        "decimal": "the decimal mark is a point or a comma",
        "dates": "the day or the month comes first",
    }
    return TableError(
        f"{name} has cells such as {quoted(content.evidence.example)}, and the table does not "
        f"settle whether {doubt[field]}. Choose how to read it.",
        option=field,
        choices=[_remedy(field, way) for way in WAYS[field]],
    )


def assumption(name: str, content: Content, way: str) -> Notice:
    field = _field(content)
    return Notice(
        f"assumed_{field}",
        f"In {name}, cells such as {quoted(content.evidence.example)} were read with "
        f"{WAYS[field][way]}.",
        [_remedy(field, other) for other in WAYS[field] if other != way],
    )


def mistyped(name: str, kind: Kind, slips: Mapping[int, str]) -> Notice:
    cells = some((f"{quoted(text)} in row {row + 1}" for row, text in slips.items()), len(slips))
    return Notice(
        "mistyped",
        f"{counted(len(slips), 'cell')} of {name} could not be read like its other {kind}s and "
        f"became {'a gap' if len(slips) == 1 else 'gaps'}: {cells}.",
    )


def gap_code(name: str, values: NDArray[np.float64], missing: Sequence[str]) -> Iterator[Notice]:
    if found := find_gap_code(values):
        code = repr(found[0]).removesuffix(".0")
        shown = code.replace("-", "−")
        yield Notice(
            "gap_code",
            f"{name} is {shown} in {counted(found[1], 'row')}, far from its other values. "
            "If that marks a missing value, it is distorting the fit.",
            [Remedy(f"Treat {shown} as a gap", {"missing": [*missing, code]})],
            prominent=True,
        )


def similar_levels(name: str, spellings: Mapping[str, str]) -> Notice:
    return Notice(
        "similar_levels",
        f"{name} has levels that differ only in how they were typed, and each counts as a group "
        f"of its own: {_pairs(spellings, 'beside')}.",
        [Remedy("Merge them", {"spellings": "merged"}), KEEP_APART],
        prominent=True,
    )


def merged_levels(name: str, spellings: Mapping[str, str]) -> Notice:
    return Notice("merged_levels", f"In {name}, {_pairs(spellings, 'counts as')}.", [KEEP_APART])


def _pairs(spellings: Mapping[str, str], link: str) -> str:
    pairs = (f"{quoted(odd)} {link} {quoted(usual)}" for odd, usual in spellings.items())
    return some(pairs, len(spellings), most=3)


def about_labels(name: str, content: Content) -> Iterator[Notice]:
    """What was written around the numbers and is not part of their values."""
    if content.unit:
        yield Notice("unit", f"{name} was read as numbers in {quoted(content.unit)}.")
    text = pl.Series(content.written.values()) if content.written else content.cells
    if text.dtype != pl.String:
        return
    priced = text.filter(text.str.contains(rf"^\W*{CURRENCY}\W*[0-9]|[0-9]\W*{CURRENCY}\W*$"))
    if len(priced):
        first = priced.head(1).str.extract(CURRENCY, 0)[0]
        others = priced.filter(~priced.str.contains(first, literal=True))
        if len(others):
            yield Notice(
                "mixed_currencies",
                f"{name} mixes currencies, as in {quoted(priced[0])} and {quoted(others[0])}. "
                "The amounts were not converted.",
                prominent=True,
            )
    padded = text.filter(text.str.contains(ZERO_PADDED) & (text.str.len_bytes() > 2))
    if len(padded):
        yield Notice(
            "leading_zeros",
            f"{name} was read as numbers, though cells such as {quoted(padded[0])} look like "
            "codes. If they are, use it as a factor.",
        )


def _field(content: Content) -> str:
    return "dates" if content.kind == "date" else "decimal"


def _remedy(field: str, way: str) -> Remedy:
    return Remedy(f"Read with {WAYS[field][way]}", {field: way})
