"""How a choice is declared: once, beside its type. `query/names.py` derives the rest from that."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

HUGE = 1e152  # its square is still a float
Finite = Annotated[float, Meta(ge=-HUGE, le=HUGE)]
Count = Annotated[int, Meta(ge=1, le=sys.maxsize)]
Rate = Annotated[float, Meta(ge=1e-300, le=HUGE)]
Line = tuple[Finite, Finite]  # intercept and slope
MOST_IN_RANGES = 100_000

Tie = Literal["terms", "columns", "rows", "tab"]


@dataclass(frozen=True, eq=False)
class Option:
    label: str = ""  # of its control, if it has one
    blank: str = ""  # what leaving it empty means
    expects: str = ""  # in words, where its type does not say it well enough
    choices: Mapping[str, str] = field(default_factory=dict)  # each value's label
    tied_to: tuple[Tie, ...] = ()  # it loses its meaning when these change
    limited: bool = False  # by the field of `Limits` that has its name
    takes_ranges: bool = False  # such as 15-17
