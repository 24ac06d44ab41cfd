"""How a file is read: first the user's overrides, then what was settled on."""

from typing import Annotated, Literal

import msgspec

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}

ToldKind = Literal["number", "date", "category"]


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """None means "work it out"; in a table's own reading, "does not apply" or "still open"."""

    encoding: str | None = None  # a codec's name
    sheet: str | None = None
    table: Annotated[int, msgspec.Meta(ge=0)] | None = None  # of several, from 1; 0: all as one
    header: int | None = None  # 0: no header; N: the table's Nth non-blank row holds the names
    delimiter: str | None = None  # a character, or a name from DELIMITERS
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    kind: tuple[tuple[str, ToldKind], ...] = ()  # by column
    missing: tuple[str, ...] = ()  # further values that mark a gap
    keep: tuple[str, ...] = ()  # values that are data although they look like gaps
    summaries: Literal["kept"] | None = None  # rows such as totals and means
    spellings: Literal["merged", "apart"] | None = None  # of levels such as North and north
