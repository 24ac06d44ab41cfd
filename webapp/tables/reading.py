"""How a file is read: first the user's overrides, then what was settled on."""

from typing import Literal

import msgspec

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """None means "work it out"; in a table's own reading, "does not apply" or "still open"."""

    sheet: str | None = None
    header: int | None = None  # 0: no header; N: the Nth non-blank row holds the names
    delimiter: str | None = None  # a character, or a name from DELIMITERS
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    missing: tuple[str, ...] = ()  # further values that mark a gap
    spellings: Literal["merged", "apart"] | None = None  # of levels such as North and north
