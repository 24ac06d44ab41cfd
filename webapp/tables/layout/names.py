"""Giving every column a name of its own."""

import re
from collections import Counter

from webapp.messages import Notice
from webapp.tables.wording import quoted, shortened, some

INVISIBLE = re.compile("[\x00-\x1f\x7f\u200b\ufeff]")
LONGEST_NAME = 500  # a survey's question fits; every link on a page repeats it


def default_names(count: int) -> list[str]:
    predictors = ["x"] if count == 2 else [f"x{at}" for at in range(1, count)]
    return [*predictors, "y"]


def tidy_name(written: str) -> str:
    return shortened(INVISIBLE.sub("", " ".join(written.split())), LONGEST_NAME)


def distinct_names(written: dict[int, str]) -> tuple[list[str], list[Notice]]:
    """Names for the columns at these positions, and a notice of any that had to be made up."""
    tidied = {at: tidy_name(name) for at, name in written.items()}
    taken, times = set(tidied.values()), Counter[str]()
    names, changes = [], []
    for at, original in tidied.items():
        name = original
        times[original] += 1
        if not original or times[original] > 1:
            name = stem = original or (f"column_{at + 1}" if at else "row")
            while name in taken:
                times[stem] = max(times[stem], 2)
                name = f"{stem}_{times[stem]}"
                times[stem] += name in taken
            taken.add(name)
            changes.append(f"column {at + 1} is called {quoted(name)}")
        names.append(name)
    text = f"Some names were empty or repeated, so {some(changes, len(changes))}."
    return names, [Notice("columns_renamed", text)] if changes else []
