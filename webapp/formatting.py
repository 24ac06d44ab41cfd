"""Numbers and lists as a textbook prints them."""

import math
from collections.abc import Iterable, Sequence

UNDEFINED = "—"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def parts(value: float, digits: int = 4) -> tuple[str, int]:
    """Significant digits without trailing zeros, and a power of ten (0 for everyday sizes)."""
    mantissa, _, exponent = f"{float(value) + 0.0:.{digits}g}".partition("e")
    power = int(exponent or 0)
    return (f"{value:.0f}", 0) if 0 < power < digits + 4 else (mantissa, power)


def number(value: float | None, digits: int = 4) -> str:
    if value is None or not math.isfinite(value):
        return UNDEFINED
    mantissa, power = parts(value, digits)
    if abs(value) >= 1e4 and "." not in mantissa:
        mantissa = f"{int(mantissa):,}"
    scale = f"×10{str(power).translate(SUPERSCRIPTS)}" if power else ""
    return mantissa.replace("-", "−") + scale


def rounded(value: float, digits: int) -> float:
    """What `number` prints, as a number."""
    mantissa, power = parts(value, digits)
    return float(f"{mantissa}e{power}" if power else mantissa)


def digits_for(value: float, spread: float) -> int:
    """Four digits, or more for a value that is large beside the spread that matters."""
    if not 0 < 10 * spread < abs(value) < math.inf:
        return 4
    return min(15, 3 + int(math.log10(abs(value)) - math.log10(spread)))


def digits_apart(value: float, other: float, fewest: int = 3) -> int:
    """Enough digits that two different numbers do not read the same."""
    differing = (d for d in range(fewest, 16) if number(value, d) != number(other, d))
    return next(differing, fewest)


def plain(value: float, digits: int = 15) -> str:
    """For an address, a form field or another program."""
    return f"{value + 0.0:.{digits}g}"


def share(value: float) -> str:
    """A proportion such as R², with enough places that nearly 1 does not read as 1."""
    if not math.isfinite(value) or abs(value) >= 10:
        return number(value)
    places = next((places for places in range(3, 10) if round(value, places) != 1), 3)
    return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def percent(value: float) -> str:
    return number(100 * value, 2 if abs(value) < 0.99 else 4) + "%"


def p_value(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else number(value, 2 if value < 0.1 else 3)


def listed(items: Iterable[object], most: int = 5, last: str = "and") -> str:
    every = items if isinstance(items, Sequence) else list(items)
    words = [str(item) for item in every[:most]]
    if len(every) > most:
        words.append(f"{len(every) - most:,} more")
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def row_list(numbers: Sequence[int]) -> str:
    return f"row{'' if len(numbers) == 1 else 's'} {listed(numbers)}"


def plus_minus(value: float, error: float) -> str:
    """As a lab writes it: the error to one digit, or two if it starts with 1, and no more."""
    if not (math.isfinite(value) and 1e-15 * abs(value) < error < math.inf):
        return number(value)
    leading, _, exponent = f"{error:.1e}".partition("e")
    last = int(exponent) - 1 if leading < "2" else int(f"{error:.0e}".partition("e")[2])
    size = math.floor(math.log10(max(abs(value), error)))
    power = 0 if -5 < size < 6 else size
    pair = (round(each / 10.0**power, power - last) + 0.0 for each in (value, error))
    text = " ± ".join(f"{each:.{max(0, power - last)}f}" for each in pair).replace("-", "−")
    return f"({text})×10{str(power).translate(SUPERSCRIPTS)}" if power else text
