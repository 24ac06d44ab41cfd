"""What is written after a number: a footnote mark, a flag, a power of ten, K or M, or a unit."""

from dataclasses import dataclass

import polars as pl

from webapp.tables.cells import numbers
from webapp.tables.cells.evidence import count

RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", strict=True))
FOOTNOTE = r"(?: ?(?:\[[a-z0-9 ]{1,12}\]|\([a-z]{1,2}\)|[*#†‡§¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᵖʳ]))+"
# ×10⁻³, x 10^-3, or Fortran's D-03. With no sign and nothing raised, 2x10 and 2D6 are not powers.
POWER = (
    r"(?: ?[×xX*·⋅] ?10(?:(?:\^|\*\*)[({]?([-+]?[0-9]+)[)}]?|([⁻⁺]?[⁰¹²³⁴-⁹]+)|(-[0-9]+))"
    r"|[dD]([-+][0-9]+))"
)
BARE_POWER = r"^10(\^|[⁻⁰¹²³⁴-⁹])"
MAGNITUDES = {"k": 3, "K": 3, "thousand": 3, "M": 6, "mn": 6, "million": 6, "Mio": 6}
MAGNITUDES |= {"B": 9, "bn": 9, "billion": 9, "trillion": 12}
OF_MONEY = MAGNITUDES | {"m": 6, "MM": 6, "b": 9, "T": 12}
FLAG = "^(?:[abcdefprsuvxz]{1,3}|[inEPR])$"  # none is a unit of mass, length or volume
ORDINALS = ("st", "nd", "rd", "th")
SUFFIXED = rf"[0-9%] ?({numbers.UNIT})$"
CURRENCY_LAST = rf"^([-0-9.,' ]+(?:{'|'.join(OF_MONEY)})) ?({numbers.CURRENCY})$"
_DIGITS = r"[-+]?[0-9.,' ]*[0-9]"
ADORNED_NUMBER = (
    rf"^(?:(?:{numbers.CURRENCY} ?)?{_DIGITS}%?{FOOTNOTE}|{_DIGITS}{POWER}|10\^[-+]?[0-9]+"
    rf"|10[⁻⁰¹²³⁴-⁹]+|-?{numbers.CURRENCY} ?{_DIGITS} ?(?:{'|'.join(OF_MONEY)}))$"
    rf"|{CURRENCY_LAST}"
)
SAME_SCALE = 1.5  # how far beyond one set of numbers another may reach
RARE = 0.1


@dataclass(frozen=True)
class Bare:
    text: pl.Series  # plain numbers, where the cells were numbers at all
    how: str = ""  # what was done, for a notice
    unit: str = ""


def strip(text: pl.Series, is_plain: pl.Series, has_few_levels: bool) -> Bare | None:
    """None if nothing comes off. Letters after a few repeating numbers make codes, such as 3a."""
    odd = text.filter(~is_plain)
    odd = odd.filter(odd.str.contains(r"^\W*[A-Z]{0,3}\W*[0-9]"))
    bare = None
    if odd.str.contains(f"[0-9]{POWER}$|{BARE_POWER}").any():
        bare, odd = Bare(text := _with_exponents(text)), _with_exponents(odd)
    if odd.str.contains(f"[0-9%]{FOOTNOTE}$").any():
        bare = Bare(text := text.str.replace(f"([0-9%]){FOOTNOTE}$", "${1}"), "flags")
    if odd.str.contains(CURRENCY_LAST).any():
        text, odd = (cells.str.replace(CURRENCY_LAST, "${2}${1}") for cells in (text, odd))
    suffixed = count(odd.str.contains(SUFFIXED))
    if not suffixed:
        return bare
    suffix = text.str.extract(SUFFIXED).set(is_plain, None)
    stem = text.str.strip_suffix(suffix.fill_null("")).str.strip_chars_end()
    plain = suffix.is_null() & text.str.contains("|".join(numbers.NUMBER.values()))
    found = set(suffix.drop_nulls().unique())
    in_line = _in_line(stem, suffix.is_not_null(), plain)
    is_money = bool(odd.str.contains(numbers.CURRENCY).any())
    if found <= (OF_MONEY if is_money else MAGNITUDES).keys() and (
        is_money or len(found) > 1 or (plain.any() and not in_line)
    ):
        exponent = suffix.replace_strict({k: f"e{v}" for k, v in OF_MONEY.items()}, default="")
        return Bare(stem + exponent, "magnitudes")
    is_flag = suffix.str.contains(FLAG).fill_null(False)
    set_off = count(text.filter(is_flag).str.contains(" [a-zA-Z]+$")) == count(is_flag)
    is_varied = plain.any() or suffix.filter(is_flag).n_unique() > 1
    are_flags = 2 * count(is_flag) > suffixed and (set_off or count(plain) >= count(is_flag))
    if are_flags and is_varied and not has_few_levels:
        return Bare(stem.zip_with(is_flag, text), "flags")
    return _in_one_unit(text, stem, suffix, plain) or bare


def _with_exponents(text: pl.Series) -> pl.Series:
    text = text.str.replace(BARE_POWER, "1×10${1}")
    plain = text.str.replace(f"([0-9]){POWER}$", "${1}e${2}${3}${4}${5}")
    return plain.str.replace_many(RAISED).zip_with(plain != text, text)


def _in_one_unit(
    text: pl.Series, stem: pl.Series, suffix: pl.Series, plain: pl.Series
) -> Bare | None:
    """Cells in another unit stay unread. So do those in none, unless they are of a like size."""
    written = suffix.drop_nulls().unique()
    singular = suffix.replace(
        written, written.str.strip_suffix(".").str.replace(r"^(\p{L}{2,})s$", "${1}")
    )
    usual = singular.drop_nulls().mode().sort()[0]
    has_unit = (singular == usual).fill_null(False)
    if usual in ORDINALS or count(has_unit) <= RARE * count(plain):
        return None
    unit = suffix.filter(has_unit).mode().sort()[0]
    if _in_line(stem, has_unit, plain):
        return Bare(stem.zip_with(has_unit, text), unit=unit)
    return Bare(stem.set(~has_unit, None), unit=unit) if count(has_unit) > count(plain) else None


def _in_line(stem: pl.Series, one: pl.Series, other: pl.Series) -> bool:
    """Whether the smaller of two sets of cells lies in or near the range of the larger."""
    if not other.any():
        return False
    sizes = stem.str.replace(",", ".").str.extract("[0-9]+(?:[.][0-9]+)?", 0).cast(pl.Float64)
    few, many = (
        part.to_numpy()
        for part in sorted((sizes.filter(mask).drop_nulls() for mask in (one, other)), key=len)
    )
    return bool(
        len(few) and many.min() / SAME_SCALE <= few.min() and few.max() <= many.max() * SAME_SCALE
    )
