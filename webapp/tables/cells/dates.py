"""Dates, with or without a time of day, as people write them."""

import re
from datetime import datetime

import polars as pl

from webapp.tables.cells.evidence import Evidence, weigh

MONTHS = {
    name[:length]: str(number)
    for number, names in enumerate(
        [
            "january januar janvier enero ene",
            "february februar février febrero",
            "march märz mrz mars marzo",
            "april avril abril",
            "may mai mayo",
            "june juni juin junio",
            "july juli juillet julio",
            "august août agosto",
            "september septembre septiembre",
            "october oktober octobre octubre",
            "november novembre noviembre",
            "december dezember décembre diciembre",
        ],
        start=1,
    )
    for name in names.split()
    for length in (3, 4, None)
} | {"q1": "1", "q2": "4", "q3": "7", "q4": "10"}
del MONTHS["jui"]  # juin or juillet

_NAME = "(?P<month>" + "|".join(name for name in MONTHS if name.isalpha()) + r")\.?"
_MONTH, _DAY = "(?P<month>[0-9]{1,2})", "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR, _ANY_YEAR = "(?P<year>[12][0-9]{3})", "(?P<year>[12][0-9]{3}|[0-9]{2})"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<zone>[-+][0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)
_EITHER_ORDER = rf"{_DAY}(?:[-/]|\. ?){_MONTH}(?:[-/]|\. ?){_ANY_YEAR}{_TIME}"
_FORMS = [
    _EITHER_ORDER,
    rf"(?P<year>[1-8][0-9]{{3}})[-/.]{_MONTH}[-/.]{_DAY}{_TIME}",
    rf"{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}{_TIME}",
    rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_ANY_YEAR}{_TIME}",
    rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY}{_TIME})?",
    rf"{_NAME},?[-/ ]?{_YEAR}",
    rf"{_NAME}(?:-| ?')(?P<year>[0-9]{{2}})",
    rf"{_YEAR}[-/m](?P<month>0[1-9]|1[0-2])",
    rf"{_MONTH}[-/]{_YEAR}",
    rf"{_YEAR}[- ]?(?P<month>q[1-4])",
    rf"(?P<month>q[1-4])[-/ ]{_YEAR}",
]
DATE = rf"^(?i:{_WEEKDAY}(?:{re.sub(r'[?]P<[a-z_]+>', '?:', '|'.join(_FORMS))}))$"
ISO_FORMATS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f")
YEARS = datetime(1000, 1, 1), datetime(9999, 1, 1)
CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
MICROSECONDS = pl.Datetime("us")


def survey(text: pl.Series) -> tuple[dict[str, pl.Series], Evidence]:
    """The cells as moments, read day first and month first, and what they show about the order."""
    if (moments := parse_iso(text)) is not None:
        return {"dmy": moments, "mdy": moments}, Evidence()
    distinct = text.drop_nulls().unique()
    parsed = pl.concat(_parse_form(distinct, form) for form in _FORMS).unique("cell")
    cells = text.to_frame("cell").join(parsed, on="cell", how="left", maintain_order="left")
    ways = {way: cells[way] for way in ("dmy", "mdy")}
    readable = {way: moments.is_not_null() for way, moments in ways.items()}
    return ways, weigh(text, readable, ways["dmy"].ne_missing(ways["mdy"]))


def parse_iso(text: pl.Series) -> pl.Series | None:
    """The commonest case, which needs no taking apart."""
    first = text[0] or ""
    if not re.match("[0-9]{4}-[0-9]{2}-[0-9]{2}", first):
        return None
    layout = ISO_FORMATS[{"": 0, "T": 2}.get(first[10:11], 1)]
    # Allowing for fractions of a second makes polars several times as slow.
    whole_seconds = layout.removesuffix("%.f")
    attempts = [layout] if "." in first or layout == whole_seconds else [whole_seconds, layout]
    for attempt in attempts:
        moments = text.str.to_datetime(attempt, time_unit="us", strict=False, cache=False)
        # The parser would take the 24 of 24-01-31 for a year in antiquity.
        if moments.count() == text.count() and moments.is_between(*YEARS).all():
            return moments
    return None


def _parse_form(text: pl.Series, form: str) -> pl.DataFrame:
    pattern = f"(?i)^{_WEEKDAY}{form}$"
    text = text.filter(text.str.contains(pattern))
    if text.is_empty():
        return pl.DataFrame(schema={"cell": pl.String, "dmy": MICROSECONDS, "mdy": MICROSECONDS})
    parts = text.str.to_lowercase().str.extract_groups(pattern).struct.unnest()
    day = pl.col("day").fill_null("1") if "day" in parts else pl.lit("1")
    month = pl.col("month").replace(MONTHS)
    swapped = (day, month) if form == _EITHER_ORDER else (month, day)
    time = _time_of_day() if "hour" in parts else pl.duration(time_unit="us")
    return parts.select(cell=text, dmy=_date(month, day) + time, mdy=_date(*swapped) + time)


def _date(month: pl.Expr, day: pl.Expr) -> pl.Expr:
    year = pl.col("year").cast(pl.Int32)
    century = pl.when(year < CENTURY_PIVOT).then(2000).when(year < 100).then(1900).otherwise(0)
    iso = pl.concat_str(year + century, month, day, separator="-")
    return iso.str.to_date("%Y-%m-%d", strict=False).cast(MICROSECONDS)


def _time_of_day() -> pl.Expr:
    def part(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Float64).fill_null(0)

    hour, half = part("hour"), pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    west = pl.col("zone").str.starts_with("-")
    zone = 60 * part("zone") + pl.when(west).then(-1).otherwise(1) * part("zone_minute")
    seconds = 60 * (60 * hour + part("minute") - zone) + part("second")
    return (seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))
