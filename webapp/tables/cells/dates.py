"""Dates, with or without a time of day, as people write them."""

import re
from datetime import datetime
from itertools import pairwise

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
# Hours east of UTC. Where a name has several meanings, a column's zone cancels out of its slopes.
ZONES = {
    name: float(offset)
    for offset, names in {
        -10: "hst",
        -9: "akst",
        -8: "pst akdt",
        -7: "mst pdt",
        -6: "cst mdt",
        -5: "est cdt",
        -4: "edt ast",
        -3: "adt",
        0: "z utc gmt wet",
        1: "cet mez bst west",
        2: "cest mesz eet sast",
        3: "eest msk",
        5.5: "ist",
        8: "sgt hkt awst",
        9: "jst kst",
        10: "aest",
        11: "aedt",
        12: "nzst",
        13: "nzdt",
    }.items()
    for name in names.split()
}
_TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>[01]?[0-9]|2[0-4]):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:[.,][0-9]+)?))? ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?P<zone_name>[a-z]{1,4})?"
    r"(?:(?P<zone>[-+][0-9]{1,2}?):?(?P<zone_minute>[0-9]{2})?(?: \([a-z ]+\)| utc)?)?)?"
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
LATEST_SHORT_YEAR = 2049  # where two-digit years end, if nothing else says
MICROSECONDS = pl.Datetime("us")


def survey(text: pl.Series, near: int | None = None) -> tuple[dict[str, pl.Series], Evidence]:
    """The cells as moments, read day first and month first, and what they show about the order.

    Two-digit years are put `near` a year, if one is given.
    """
    if common := survey_common(text):
        return common
    parts = _take_apart(text.drop_nulls().unique())
    year = pl.col("year").cast(pl.Int32)
    first = _first_of_century(parts["year"].unique().cast(pl.Int32).to_list(), near)
    year = pl.when(year < 100).then(first + (year - first) % 100).otherwise(year)
    day, month = pl.col("day").fill_null("1"), pl.col("month").replace(MONTHS)
    time = _time_of_day() if parts["hour"].count() else pl.duration(time_unit="us")
    usual = _date(year, month, day)
    swapped = pl.when("either").then(_date(year, day, month)).otherwise(usual)
    parsed = parts.select("cell", dmy=usual + time, mdy=swapped + time)
    cells = text.to_frame("cell").join(parsed, on="cell", how="left", maintain_order="left")
    return _weighed(text, {way: cells[way] for way in ("dmy", "mdy")})


def survey_common(text: pl.Series) -> tuple[dict[str, pl.Series], Evidence] | None:
    """The same, but only if all the cells are in one of the forms that need no taking apart."""
    if (moments := parse_iso(text)) is not None:
        return {"dmy": moments, "mdy": moments}, Evidence()
    if not (first := re.fullmatch(r"[0-9]{1,2}([-/.])[0-9]{1,2}\1[12][0-9]{3}", text[0] or "")):
        return None
    ways = {
        way: text.str.to_datetime(first[1].join(order), time_unit="us", strict=False)
        for way, order in (("dmy", ("%d", "%m", "%Y")), ("mdy", ("%m", "%d", "%Y")))
    }
    is_whole = (m.count() == text.count() and m.is_between(*YEARS).all() for m in ways.values())
    return _weighed(text, ways) if any(is_whole) else None


def _weighed(text: pl.Series, ways: dict[str, pl.Series]) -> tuple[dict[str, pl.Series], Evidence]:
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


def _take_apart(cells: pl.Series) -> pl.DataFrame:
    """A row of named parts for each cell that has some form. Most columns have just one."""
    schema = dict.fromkeys(["cell", *re.compile(_EITHER_ORDER).groupindex], pl.String)
    found = [pl.DataFrame(schema={**schema, "either": pl.Boolean})]
    patterns = [f"(?i)^{_WEEKDAY}{form}$" for form in _FORMS]
    likeliest = [p for p in patterns if len(cells) and re.match(p, cells[0][:100])][:1]
    for pattern in dict.fromkeys([*likeliest, *patterns]):
        if cells.is_empty():
            break
        matches = cells.str.contains(pattern)
        if matches.any():
            text, cells = cells.filter(matches), cells.filter(~matches)
            parts = text.str.to_lowercase().str.extract_groups(pattern).struct.unnest()
            found.append(parts.with_columns(cell=text, either=pattern == patterns[0]))
    return pl.concat(found, how="diagonal")


def _first_of_century(years: list[int], near: int | None) -> int:
    """The first of the hundred years in which the two-digit years make the shortest span."""
    short, full = (
        sorted(year for year in years if year < 100),
        [year for year in years if year >= 100],
    )
    if near or full:
        return (near or (min(full) + max(full)) // 2) - 50
    if not short:
        return 0
    latest, _ = max(pairwise([short[-1] - 100, *short]), key=lambda pair: pair[1] - pair[0])
    return LATEST_SHORT_YEAR - (LATEST_SHORT_YEAR - latest) % 100 - 99


def _date(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    iso = pl.concat_str(year, month, day, separator="-")
    return iso.str.to_date("%Y-%m-%d", strict=False).cast(MICROSECONDS)


def _time_of_day() -> pl.Expr:
    def part(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64).fill_null(0)

    hour, half = part("hour"), pl.col("half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    west = pl.col("zone").str.starts_with("-")
    zone = 60 * part("zone") + pl.when(west).then(-1).otherwise(1) * part("zone_minute")
    zone += 60 * pl.col("zone_name").fill_null("z").replace_strict(
        ZONES, default=None, return_dtype=pl.Float64
    )
    seconds = 60 * (60 * hour + part("minute") - zone) + part("second")
    return (seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us"))
