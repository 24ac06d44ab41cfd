"""What a user is asked or told about a column, once a model uses it."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from webapp.messages import Notice, Remedy, counted
from webapp.tables.cells import periods
from webapp.tables.cells.gap_codes import GapCode
from webapp.tables.cells.kinds import Content, Kind
from webapp.tables.cells.numbers import CURRENCY, ZERO_PADDED
from webapp.tables.errors import TableError
from webapp.tables.reading import Reading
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

# By Content.how: the notice's code, and what it says after the column's name.
ASSUMED = {
    "flags": ("flags_ignored", "has flags or footnote marks after its numbers, which were ignored"),
    "magnitudes": ("magnitudes", "was read with K, M and B as thousands, millions and billions"),
    "spans": ("year_spans", "holds spans of years, and each was read as its first year"),
    "durations": ("durations", "was read as numbers of {unit}"),
    "compact dates": ("compact_dates", "was read as dates, since all its numbers are valid ones"),
}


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


def question_about_na(name: str, reading: Reading) -> TableError:
    return TableError(
        f"{name} holds two-letter codes, so “NA” could be one of them, such as Namibia's, or it "
        "could mark a gap. Choose how to read it.",
        option="keep",
        choices=[_keep("NA", reading), _gap("NA", reading)],
    )


def question_about_slips(
    name: str, kind: Kind, slips: Mapping[int, str], filled: int
) -> TableError:
    examples = list(dict.fromkeys(slips.values()))
    return TableError(
        f"{len(slips):,} of the {filled:,} cells of {name} cannot be read like its {kind}s: "
        f"{some(map(quoted, examples), len(examples), most=3)}. "
        "Correct them, or choose how to read it.",
        option="kind",
        choices=[
            Remedy(
                "Leave those rows out", {f"kind.{name}": "date" if kind == "date" else "number"}
            ),
            _as_kind(name, "category"),
        ],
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


def gap_code(name: str, code: GapCode, reading: Reading) -> Notice:
    value = repr(code.value).removesuffix(".0")
    found = f"{name} is {_signed(value)} in {counted(code.times, 'row')}, far from its other values"
    if code.is_proven:
        return Notice("gap_code", f"{found}, so that was read as a gap.", [_keep(value, reading)])
    text = f"{found}. If that marks a missing value, it is distorting the fit."
    return Notice("gap_code", text, [_gap(value, reading), _keep(value, reading)], prominent=True)


def about_notation(name: str, content: Content, reading: Reading) -> Iterator[Notice]:
    if content.how in ASSUMED:
        code, text = ASSUMED[content.how]
        other = _as_kind(name, "number" if content.kind == "date" else "category")
        yield Notice(code, f"{name} {text.format(unit=content.unit)}.", [other])
    elif content.unit:
        yield Notice(
            "unit",
            f"{name} was read as numbers in {quoted(content.unit)}.",
            [_as_kind(name, "category")],
        )
    elif content.how == "region":
        text = f"In {name}, “NA” was read as a region like the others."
        yield Notice("na_kept", text, [_gap("NA", reading)])


def about_century(name: str, content: Content, years: tuple[int, int]) -> Iterator[Notice]:
    """Most programs begin two-digit years at 1969."""
    text = content.cells
    if years[0] < 1969 and text.dtype == pl.String and not text.str.contains("[0-9]{4}").any():
        yield Notice(
            "assumed_century",
            f"The two-digit years of {name} were read as {years[0]} to {years[1]}. "
            "For other centuries, write all four digits.",
        )


def maybe_dates(name: str, values: NDArray[np.float64]) -> Iterator[Notice]:
    """Numbers such as 202601 or 1.2026, too few to prove that they are dates."""
    distinct = np.unique(values[:1000][~np.isnan(values[:1000])])
    if len(distinct) < 2:
        return
    first = distinct[0]
    are_months = int(first) < int(distinct[-1]) < 13 and periods.might_be_compact(str(first))
    could_be = are_months or periods.might_be_compact(first)
    if could_be and not periods.compact_dates(pl.Series(distinct))[0].has_nulls():
        text = f"{name} was read as numbers, though all of them could be dates."
        yield Notice("maybe_dates", text, [_as_kind(name, "date")], prominent=True)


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
            "codes.",
            [_as_kind(name, "category")],
        )


def _as_kind(name: str, kind: str) -> Remedy:
    plural = "categories" if kind == "category" else f"{kind}s"
    return Remedy(f"Read it as {plural}", {f"kind.{name}": kind})


def _keep(value: str, reading: Reading) -> Remedy:
    return Remedy(f"Keep {_signed(value)} as data", {"keep": [*reading.keep, value]})


def _gap(value: str, reading: Reading) -> Remedy:
    return Remedy(f"Treat {_signed(value)} as a gap", {"missing": [*reading.missing, value]})


def _signed(value: str) -> str:
    return value.replace("-", "−")


def _field(content: Content) -> str:
    return "dates" if content.kind == "date" else "decimal"


def _remedy(field: str, way: str) -> Remedy:
    return Remedy(f"Read with {WAYS[field][way]}", {field: way})
