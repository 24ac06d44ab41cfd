"""Numbers as people write them. The patterns serve both Python's and polars' regex engines."""

from dataclasses import replace

import polars as pl

from webapp.tables.cells.evidence import Evidence, count, weigh

LOOKALIKES = (
    dict.fromkeys("−–‐‑－", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict(zip("０１２３４５６７８９．，＋％＄￥’", "0123456789.,+%$¥'", strict=True))
)
CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿₫₴₦₱]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|kr\.?|Rs\.?|zł|Kč)"
)
AFFIXES = "+-()% $€£"  # the commonest, which can be stripped without a pattern
ACCOUNTING_ZERO = rf"{CURRENCY} *-+|-+ *{CURRENCY}"
UNIT = r"(?:°|[A-Za-zµμΩÅ‰℃℉])[A-Za-zµμΩ°/²³·]{0,11}(?:\^?[23])?\.?|[\"'″]"
ZERO_PADDED = r"^0[0-9]+$"


def _pattern(fraction: str, thousands: str) -> str:
    grouped = "|".join(rf"(?:{mark}[0-9]{{3}})+" for mark in (thousands, " ", "'"))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{grouped}){lakhs})"
    point = r"\.?" if thousands == "," else ""
    size = rf"(?:{whole}(?:{fraction}|{point})|{fraction})(?:[eE][-+]?[0-9]+)?"
    before, after = rf"(?:{CURRENCY} *)?", rf"(?: ?(?:%|{CURRENCY}))?"
    signed = rf"(?:[-+] ?{before}|{CURRENCY} *[-+]?)?{size}{after}"
    accounting = rf"{before}(?:\( ?{before}{size}{after} ?\)|{size}-){after}"
    return rf"^(?:{signed}|{accounting}|{ACCOUNTING_ZERO})$"


NUMBER = {"point": _pattern(r"\.[0-9]+", ","), "comma": _pattern(",[0-9]+", r"\.")}
WITH_UNIT = rf"^[-+]?[0-9.,' ]*[0-9] ?({UNIT})$"


def standardise(text: pl.Series) -> pl.Series:
    """Replace typographic signs, spaces and digits with their plain twins."""
    if text.str.len_bytes().sum() == text.str.len_chars().sum():
        return text
    return text.str.replace_many(LOOKALIKES)


def survey(text: pl.Series) -> tuple[pl.Series, Evidence]:
    """Which cells are numbers under either decimal mark, and what they show about the mark."""
    cell = pl.first()
    point, comma, marked = text.to_frame().select(
        point=cell.str.contains(NUMBER["point"]),
        comma=cell.str.contains(NUMBER["comma"]),
        marked=cell.str.contains("[.,][0-9]"),
    )
    evidence = weigh(text, {"point": point, "comma": comma}, marked)
    # A column of 1.250 and 2.375 is decimals nearly everywhere, but not with a 950 among them.
    if "." in evidence.example and not text.str.contains("^[^.,0-9]*[0-9]{3}[^.,0-9]*$").any():
        evidence = replace(evidence, hint="point")
    return point | comma, evidence


def parse(text: pl.Series, mark: str, all_valid: bool = False) -> pl.Series:
    """Correctly rounded values; null for a cell that is no number under this decimal mark."""
    digits = text if all_valid else text.set(~text.str.contains(NUMBER[mark]).fill_null(True), None)
    digits = digits.str.replace_all("," if mark == "point" else ".", "", literal=True)
    if mark == "comma":
        digits = digits.str.replace(",", ".", literal=True)
    values = digits.cast(pl.Float64, strict=False)
    if values.count() == digits.count():
        return values
    percent = text.str.contains("%", literal=True)
    return _without_lost_percents(_undress(digits, percent), percent)


def _undress(text: pl.Series, percent: pl.Series) -> pl.Series:
    """The values of numbers that may have a currency, spaces, brackets or a percent sign."""
    digits = text.str.strip_chars(AFFIXES)
    if (values := digits.cast(pl.Float64, strict=False)).count() < text.count():
        digits = text.str.replace_all(rf"{CURRENCY}|[ '%()]", "").str.strip_chars("+-")
        values = digits.cast(pl.Float64, strict=False)
    if percent.any():
        # Shifting the exponent rounds once, where dividing by 100 would round twice.
        hundredths = (digits + "e-2").cast(pl.Float64, strict=False).fill_null(values / 100)
        values = hundredths.zip_with(percent, values)
    if text.str.contains("[-(]").any():
        values = (-values).zip_with(text.str.contains(r"^[^0-9]*[-(]|-[^0-9]*$"), values)
        values = values.set((digits == "").fill_null(False), 0.0)
    return values


def _without_lost_percents(values: pl.Series, percent: pl.Series) -> pl.Series:
    """A bare 45 among percentages could be 0.45 or 45, so it is not read at all."""
    if percent.all() or 2 * count(percent) <= values.count():
        return values
    return values.set((~percent & (values.abs() > 1)).fill_null(False), None)
