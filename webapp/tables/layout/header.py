"""Finding, among a grid's first rows, the column names and the start of the data."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from webapp.tables.cells.adornments import FOOTNOTE
from webapp.tables.cells.shapes import VALUES, Shape, is_value, shape_of
from webapp.tables.errors import TableError
from webapp.tables.formats.grid import Grid, Row, extent
from webapp.tables.layout.profile import Profile, is_comment, study

UNIT = re.compile(
    r"[(\[].*[)\]]|(?i:in .+|units?|years?|days?|hours?|sec(onds)?|min(utes)?|count|percent"
    r"|deg(rees)? ?[cf]?|usd|eur|gbp|ppm|lbs?|ft|in|mph|mpg|yyyy.*|dd.mm.*|mm.dd.*)"
    r"|[%$€£]|°.?|[kcmµnMG]?(m|g|s|h|L|l|N|J|W|V|A|K|Pa|Hz|Wh|mol|Ω|bar)[²³23]?(/\S+)?"
)
MARK = re.compile(r"^(?:#+|%+|//|!+|[;*>]+$) *")
RULE = re.compile(r"[-=_:+]{2,}")
YEAR = re.compile(r"(1[89]|20)[0-9]{2}|2100")


@dataclass(frozen=True)
class Layout:
    header: int  # as in Reading: counted among non-blank rows, and 0 for none
    names: Row  # one a column, as written; empty where there is none
    start: int  # the head's first row of data
    profile: Profile
    above: list[Row]  # titles and notes
    below: list[Row]  # units under the names
    row_names: bool = False
    unmatched: Row | None = None  # a comment that was told to be the names, and cannot be


def find_layout(grid: Grid, told: int | None) -> Layout:
    head = grid.head
    filled = [at for at, row in enumerate(head) if row]
    if not filled:
        raise TableError("There is no data: the table is empty. Paste or upload one.")
    if told and not 0 < told <= len(filled):
        raise TableError(
            f"Row {told} cannot hold the column names. Choose one of the first {len(filled)} "
            "rows, or 0 for no names.",
            option="header",
        )
    profile = study(head)
    first = _first_data_row(head, filled, profile)
    at = filled[0] if grid.quoted_names else _find_names(grid, first, profile)
    if told == 0:
        at = None
    elif told and filled[told - 1] != at:
        at = filled[told - 1]
        profile = study(head[at + 1 :])
    if at is None:
        return _without_names(grid, filled, first, profile, told)
    if _is_marked(grid, at) and not _matches(_names(grid, at, profile), profile):
        return replace(_without_names(grid, filled, first, study(head), None), unmatched=head[at])
    start = at + 1
    while start < len(head) and _annotates(head[start], profile):
        start += 1
    names = _names(grid, at, profile)
    row_names = _has_row_names(grid, names, head[start:], profile)
    return Layout(
        header=filled.index(at) + 1,
        names=[""] * row_names + names,
        start=start,
        profile=profile,
        above=[row for row in head[:at] if row],
        below=[row for row in head[at + 1 : start] if _has_words(row)],
        row_names=row_names,
    )


def _first_data_row(head: list[Row], filled: list[int], profile: Profile) -> int | None:
    """The first row of values that is not one of an export's details, such as "Samples, 30"."""
    begin, widest = 0, 0
    for count, (at, following) in enumerate(pairwise(filled)):
        row = head[at]
        apart = count and not head[at - 1] and count < len(filled) - count
        wider = len(row) > widest and extent(row) > widest
        fresh = (apart or wider) and _is_names(row, profile) and not profile.fit(row).values
        if fresh and not _has_own_table(head, begin, at, profile) and extent(head[following]) > 1:
            begin = at
        widest = max(widest, extent(row))
    return next((at for at in range(begin, len(head)) if profile.is_data(head[at])), None)


def _has_own_table(head: list[Row], begin: int, end: int, profile: Profile) -> bool:
    full = [row for row in head[begin:end] if extent(row) >= extent(head[end])]
    repeats = head[end] in full
    return repeats or (profile.value_columns > 1 and sum(map(profile.is_data, full)) > 1)


def _find_names(grid: Grid, first: int | None, profile: Profile) -> int | None:
    head = grid.head
    if first is None:
        rows = [at for at, row in enumerate(head) if row]
        return max(rows[:20], key=lambda at: (not is_comment(head[at]), _fits(head[at], profile)))
    candidates: list[int] = []
    for at in reversed(range(first)):
        if candidates and not head[at]:
            break
        if _is_names(head[at], profile) and _could_be_names(grid, at, first, profile):
            candidates.append(at)
    best = candidates[0] if candidates else None
    if len(candidates) > 1:
        best = max(candidates, key=lambda at: _merit(grid, at, candidates, profile))
    complete = best is not None and len(set(head[best]) - {""}) >= profile.value_columns
    if not complete and _labels_columns(head[first], head[first + 1 :], profile):
        return first
    if best is None and profile.fit(head[first]).words and _mixes_names(head[first]):
        return first
    return best


def _mixes_names(row: Row) -> bool:
    """Whether words beside numbers are names, as in "dose, 1, 2", or slips, as in "1, about 5"."""
    words = [cell for cell in row if shape_of(cell) == Shape.TEXT]
    has_fractions = any(re.search("[0-9][.,][0-9]", cell) for cell in row)
    return not any(re.search(r"[ -][0-9]|[0-9][.,]", word) for word in words) and (
        row[0] in words or not has_fractions
    )


def _is_names(row: Row, profile: Profile) -> bool:
    """Text over at least half of the columns of values; a lone cell at the left is a title."""
    if extent(row) < min(2, profile.width):
        return False
    fit = profile.fit(row)
    return fit.words > 0 and 2 * (sum(map(bool, row))) >= profile.value_columns


def _could_be_names(grid: Grid, at: int, first: int, profile: Profile) -> bool:
    fit = profile.fit(grid.head[at])
    if fit.values >= fit.words and not _mixes_names(grid.head[at]):
        return False
    names = _names(grid, at, profile)
    if _is_marked(grid, at):
        between = [row for row in grid.head[at + 1 : first] if _has_words(row)]
        is_last = all(_is_units(row) or len(row) == len(grid.head[at]) for row in between)
        return is_last and _matches(names, profile) and not names[-1].endswith(".")
    return grid.delimiter != " " or _fits(names, profile)


def _is_marked(grid: Grid, at: int) -> bool:
    """Whether the row is a comment. Between spaces, or beside another, any mark will do."""
    mark = MARK.match(grid.head[at][0])
    if not mark or is_comment(grid.head[at]) or grid.delimiter == " ":
        return bool(mark)
    beside = grid.head[max(0, at - 1) : at] + grid.head[at + 1 : at + 2]
    return any(row and row[0].startswith(mark[0][0]) for row in beside)


def _has_words(row: Row) -> bool:
    return not is_rule(row) and bool(MARK.sub("", "".join(row)))


def _matches(names: Row, profile: Profile) -> bool:
    """One name for each column."""
    return len(names) == profile.width or extent(names) == max(
        map(extent, profile.sample), default=0
    )


def _fits(row: Row, profile: Profile) -> bool:
    return len(row) >= profile.width - 1 and min(2, profile.width) <= extent(row) <= profile.width


def _merit(grid: Grid, at: int, candidates: list[int], profile: Profile) -> tuple[int, ...]:
    """Of rows that could all be the names, the first is, and the others say more about them."""
    row, is_marked = grid.head[at], _is_marked(grid, at)
    names = _names(grid, at, profile) if is_marked else row
    if is_marked:  # the last comment is the likeliest, unless they are written as #YY over #yr
        is_first = bool(re.match(r"#\w", row[0]))
    else:
        is_first = not _are_details(grid.head[: max(candidates) + 1], profile)
    is_prose = ", " in re.sub('"[^"]*"', "", grid.written(at)) and not grid.is_rewritten
    return (
        not is_marked,
        not all(map(is_value, names)),
        _fits(names, profile),
        not any(re.search(":( |$)", cell) for cell in names),
        len(set(names) - {""}) - profile.fit(names).values,
        not _is_units(names),
        not is_prose,
        is_first,
        -at if is_first else at,
    )


def _are_details(rows: list[Row], profile: Profile) -> bool:
    """Over two columns, rows such as "Operator, Jo" and "Samples, 30" may lead up to the names."""
    if not profile.width == profile.value_columns == 2:
        return False
    run = takewhile(bool, reversed(rows))
    return [name.lower() for name in rows[-1]] == ["x", "y"] or any(
        is_value(cell) for row in run for cell in row[1:]
    )


def _labels_columns(row: Row, below: list[Row], profile: Profile) -> bool:
    """Whether a row of numbers is a run of years, or of positions from 0, unlike those below."""
    below = [other for other in below if other != row]
    row = [re.sub(f"{FOOTNOTE}$", "", cell) for cell in row]
    columns = [at for at, cell in enumerate(row) if shape_of(cell) == Shape.NUMBER]
    cells = [row[at] for at in columns]
    if not all(cell.isascii() and cell.isdigit() for cell in cells) or not any(below):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(cells)}
    under = [other[at] for other in below[:12] for at in columns if at < len(other) and other[at]]
    if not all(map(YEAR.fullmatch, cells)):
        counts = steps == {1} and cells[0] in "01"
        labelled = not row[0] and cells[:1] == ["0"] and counts
        return labelled or (counts and len(cells) > 4 and not all(map(str.isdigit, under)))
    in_order = all(0 < step <= 25 for step in steps) or all(-25 <= step < 0 for step in steps)
    if len(cells) > 2 and len(steps) == 1:
        return in_order and not all(map(YEAR.fullmatch, under))
    alike = any(re.fullmatch("[0-9]{4}" if len(cells) > 1 else "[0-9]{3,4}", c) for c in under)
    return in_order and not alike and (len(cells) > 1 or len(cells) < sum(map(bool, row)))


def _annotates(row: Row, profile: Profile) -> bool:
    """Whether a row under the names says more about the columns instead of holding data."""
    if is_rule(row) or set(row) <= {"", "-"}:  # a dash is the unit of what has none
        return True
    fit = profile.fit(row)
    if is_comment(row) and not fit.values:
        return True
    cells = [cell for cell in row if cell]
    if all(shape_of(cell) == Shape.MEASURE for cell in cells):  # formats such as 14n, or 125 b
        return not fit.values and not any(" " in cell for cell in cells)
    # "Ann, tbd, tbd" is a row that is yet to be filled.
    describes = fit.words > 1 and (len(set(row[-fit.words :])) > 1 or profile.shapes[0] in VALUES)
    return not fit.values and fit.words > 0 and (describes or _is_units(row))


def is_rule(row: Row) -> bool:
    return all(RULE.fullmatch(cell) for cell in row if cell) and len("".join(row)) > 2 * len(row)


def _is_units(row: Row) -> bool:
    cells = [cell for cell in row if shape_of(cell) > Shape.GAP]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _names(grid: Grid, at: int, profile: Profile) -> Row:
    names = list(grid.head[at])
    if grid.delimiter == " " and MARK.fullmatch(names[0]):
        names = names[1:]
    elif _is_marked(grid, at) and not re.fullmatch("[#%]( of .*)?", names[0]):
        is_glued = re.match(r"#\w", names[0]) and grid.delimiter != " " and not at  # as in #rooms
        names[0] = names[0] if is_glued else MARK.sub("", names[0])
    if grid.delimiter == " " and len(names) > profile.width:
        names = re.sub(r"\n(?=[(\[])", " ", "\n".join(names)).split("\n")  # Height (cm)
    if len(names) > profile.width and names[0].endswith((":", "#")):
        return names[1:]
    # A name that spans two header rows is written in the upper one.
    upper = grid.head[at - 1] if at else []
    if sum(map(bool, upper)) > 1 and len(upper) == len(names) and not is_comment(upper):
        return [name or above for name, above in zip(names, upper, strict=True)]
    return names


def _has_row_names(grid: Grid, names: Row, rows: list[Row], profile: Profile) -> bool:
    """R writes no name over its row names. Between commas, that could also be a split 1,250."""
    if len(names) != profile.width - 1 or not any(row[-1] for row in profile.sample):
        return False
    rows = [row for row in rows if profile.is_data(row)]
    labels = [row[0] for row in rows]
    if any(len(row) != profile.width for row in rows) or len(set(labels)) < len(labels):
        return False
    split_number = all(row[-1].replace(".", "").isdigit() for row in rows) and (
        any(map(is_value, labels)) or all(len(row[-1].split(".")[0]) == 3 for row in rows)
    )
    return grid.delimiter != "," or grid.quoted_names or not split_number


def _without_names(
    grid: Grid, filled: list[int], first: int | None, profile: Profile, told: int | None
) -> Layout:
    head = grid.head
    start = filled[0] if first is None else first
    # Rows with gaps or slips may come before the first whole one, as may names that were overruled.
    for at in reversed([at for at in filled if at < start]):
        fit = profile.fit(head[at])
        is_row = extent(head[at]) > 1 and (told == 0 or not fit.words)
        if is_comment(head[at]) or len(head[at]) != profile.width:
            break
        if not (is_row or fit.values or shape_of(head[at][0]) == Shape.GAP):
            break
        start = at
    above = [row for row in head[:start] if row]
    return Layout(0, [""] * _width(grid, start, profile), start, profile, above, [])


def _width(grid: Grid, start: int, profile: Profile) -> int:
    """The usual width, unless the longer rows owe their length to commas between thousands."""
    rows = [row for row in grid.head[start:] if len(row) > 1]
    lengths = Counter(map(len, rows))
    if grid.delimiter == "," and len(lengths) > 1:
        least = min(lengths)
        tails = [cell for row in rows for cell in row[least:]]
        if all(re.fullmatch(r"[0-9]{3}(\.[0-9]+)?", cell) for cell in tails):
            return least
    return profile.width
