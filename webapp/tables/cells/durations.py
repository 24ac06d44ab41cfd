"""Numbers in mixed units: 1:30:00, 2 h 15 min, 5'10". Each counts in its column's smallest unit."""

import re

import polars as pl

from webapp.tables.cells.evidence import count

_FRACTION = "(?:[.,][0-9]+)?"
_HALF = r" ?(?P<half>[ap])\.? ?m\.?"
_CLOCK = (
    r"(?i)^(?P<minus>-)?(?:(?P<days>[0-9]+) days?,? )?(?:(?P<first>[0-9]+):)??(?P<middle>[0-9]+)"
    rf":(?P<last>[0-5][0-9]{_FRACTION})(?:{_HALF})?$"
)
WHOLE_HOUR = r"(?i)^(1[0-2]|0?[1-9])( ?[ap]\.?m\.?)$"
_AMOUNT = r"[0-9]+(?:\.[0-9]+|,[0-9]{1,2})?"
# By unit: how it is written, and its size. The largest comes first.
TIME = {
    "days": ("d|days?", 86400),
    "hours": ("h|hrs?|hours?", 3600),
    "minutes": ("m|mins?|minutes?", 60),
    "seconds": ("s|secs?|seconds?", 1),
}
HEIGHT = {"feet": ("'|′|ft|feet|foot", 12), "inches": ("\"|″|”|''|in|inches|", 1)}
EITHER = "minutes or seconds"  # 1:30 is 90 of them, whichever they are


def _compound(units: dict[str, tuple[str, int]]) -> str:
    return "".join(
        rf"(?:(?P<{unit}>{_AMOUNT}) ?(?:{written})\.?,? ?)?" for unit, (written, _) in units.items()
    )


_unnamed = re.compile(r"\?P<[a-z]+>").sub
CLOCK = _unnamed("?:", _CLOCK.removeprefix("(?i)"))
_TIME_PART = rf"{_AMOUNT} ?(?:{'|'.join(written for written, _ in TIME.values())})"
DURATION = (
    rf"(?i:{CLOCK}|^(?:{_TIME_PART},? ?){{2,4}}$"
    rf"|^[0-9] ?(?:{HEIGHT['feet'][0]}) ?[0-9]{{1,2}}(?:\.[0-9]+)? ?(?:{HEIGHT['inches'][0]})$)"
)
ANY_PART = rf"{DURATION}|^(?i:{_TIME_PART})$|{WHOLE_HOUR}"


def survey(text: pl.Series) -> tuple[pl.Series, str] | None:
    """The values, with null for any other cell, and their unit."""
    distinct = text.drop_nulls().unique()
    found = _clock(distinct) or _in_units(distinct, TIME) or _in_units(distinct, HEIGHT)
    if found is None:
        return None
    return text.replace_strict(distinct, found[0], default=None, return_dtype=pl.Float64), found[1]


def read_typed(text: str, unit: str) -> float | None:
    """One such value, typed for a column in this unit."""
    cell = pl.Series([text])
    if unit in ("seconds", "minutes", EITHER) and (found := _clock(cell)):
        return float(found[0][0] * (60 if (found[1], unit) == ("minutes", "seconds") else 1))
    for units in (TIME, HEIGHT):
        if unit in units and (value := _total(_parts(cell, units), units)[0]) is not None:
            return float(value / units[unit][1])
    return None


def _clock(text: pl.Series) -> tuple[pl.Series, str] | None:
    are_hours = not text.str.contains(":").any()
    if are_hours and not text.str.contains("(?i)a").any():  # 120 pm is a length
        return None
    text = text.str.replace(WHOLE_HOUR, "${1}:00${2}")
    parts = text.str.extract_groups(_CLOCK).struct.unnest()
    readable = count(parts["last"].is_not_null())
    # Beside 1:100 or 3:1, the 1:10 is a ratio or a score. So are 70:30 and 60:40, by their sum.
    if (
        not readable
        or 20 * (count(text.str.contains("^[0-9]+:[0-9]+$") & parts["last"].is_null())) > readable
    ):
        return None
    days, first, middle, last = (
        _number(pl.col(name)) for name in ("days", "first", "middle", "last")
    )
    has_seconds, has_half = parts["first"].count() > 0, parts["half"].count() > 0
    if readable > 1 and not has_seconds and parts.select((middle + last == 100).all()).item():
        return None
    half = pl.col("half").str.to_lowercase()
    afternoon = 12 * (half == "p")
    value = (
        pl.when(half.is_null())
        .then(86400 * days.fill_null(0) + 3600 * first.fill_null(0) + 60 * middle + last)
        .when(first.is_null())
        .then((60 * (middle % 12 + afternoon) + last) * (60 if has_seconds else 1))
        .otherwise(3600 * (first % 12 + afternoon) + 60 * middle + last)
    )
    values = parts.select(
        pl.when(pl.col("minus").is_null()).then(value).otherwise(-value)
    ).to_series()
    if are_hours:
        return values / 60, "hours"
    if readable > 1:  # a race won in 58.3 beside one in 1:02.5
        short = pl.select(_number(pl.lit(text.str.extract(f"^[0-5]?[0-9]{_FRACTION}$", 0))))
        values = values.fill_null(short.to_series())
    return values, "seconds" if has_seconds else "minutes" if has_half else EITHER


def _in_units(text: pl.Series, units: dict[str, tuple[str, int]]) -> tuple[pl.Series, str] | None:
    parts = _parts(text, units)
    used = [unit for unit in units if parts[unit].count()]
    if len(used) < 2 or (units is HEIGHT and (parts["inches"] >= 12).any()):
        return None
    return _total(parts, units) / units[used[-1]][1], used[-1]


def _parts(text: pl.Series, units: dict[str, tuple[str, int]]) -> pl.DataFrame:
    return (
        text.str.extract_groups(f"(?i)^{_compound(units)}$")
        .struct.unnest()
        .select(_number(pl.all()))
    )


def _total(parts: pl.DataFrame, units: dict[str, tuple[str, int]]) -> pl.Series:
    total = pl.sum_horizontal(pl.col(unit) * size for unit, (_, size) in units.items())
    return parts.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(total)).to_series()


def _number(text: pl.Expr) -> pl.Expr:
    return text.str.replace(",", ".").cast(pl.Float64)
