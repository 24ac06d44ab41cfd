"""Lines that label each of their values, as a serial monitor prints them: Time: 0 Temp: 2.1."""

import re
from collections import Counter

from webapp.tables.cells.shapes import is_value

LABEL = re.compile(r"(?<![\w./?&:])([^\W\d][\w.]{0,40}(?: ?[(\[][^()\[\]]{1,12}[)\]])?) ?[:=] ?")
COUNTED = re.compile(r"([^\W\d]+) ([0-9]+) ?[:=] (\S+(?: [^\W\d]+)?)")  # Day 1: 2.1
STAMP = re.compile(r"(?:([^\W\d]+) )?\[?([-0-9:. T]*[0-9])(?:/[0-9]+)?[\]\s:>-]*")
BREAK = re.compile(r"[,;] |[,;](?![0-9])|[\t|]| -+>? ")
NUMBER_AND_REST = re.compile(r"([-+−]?[0-9.,:]*[0-9](?:[eE][-+]?[0-9]+)?)(.*)")
LINES_TRIED = 60

Record = dict[str, str]


def labelled_values(text: str) -> list[str] | None:
    """The lines with tabs under a header. Those of another form become comments."""
    lines = text.strip().split("\n")
    tried = [record for record in _records(lines[:LINES_TRIED]) if isinstance(record, dict)]
    forms = Counter(tuple(record) for record in tried if len(record) > 1)
    names, times = next(iter(forms.most_common(1)), ((), 0))
    if times < 2 or 2 * sum(len(record) for record in tried) < len(lines[:LINES_TRIED]):
        return None
    records = _records(lines)
    rows = [one for one in records if isinstance(one, dict) and one.keys() <= set(names)]
    if 2 * len(rows) <= len(records):
        return None
    for name in names:
        _drop_shared_ending([row for row in rows if name in row], name)
    if not any(is_value(cell) for cell in rows[0].values()):
        return None
    return ["\t".join(names), *(_line(record, names) for record in records)]


def _line(record: Record | str, names: tuple[str, ...]) -> str:
    if isinstance(record, dict) and record.keys() <= set(names):
        return "\t".join(record.get(name) or "NA" for name in names)
    return "# " + " ".join(str(record).split())


def _records(lines: list[str]) -> list[Record | str]:
    """Lines with a single value each make one record, until a label comes round again."""
    records: list[Record | str] = []
    unfinished: Record | None = None
    for line in lines:
        record = _record(line.strip())
        if len(record) == 1 and unfinished and not record.keys() <= unfinished.keys():
            unfinished |= record
        elif record or any(map(str.isalnum, line)):
            unfinished = record if len(record) == 1 else None
            records.append(record or line)
    return records


def _record(line: str) -> Record:
    """Empty unless every part of the line is a labelled value, but for a leading stamp or count."""
    if counted := COUNTED.fullmatch(line):
        return {counted[1]: counted[2], "y": counted[3]}
    opening, *pieces = LABEL.split(line)
    if not pieces:
        return {}
    record: Record = {}
    *stamp, words = BREAK.split(opening)
    if re.search("[,;\t|]", opening) or re.search("[0-9]", words):
        stamp, words = [opening], ""
    if stamp and (counter := STAMP.fullmatch(stamp[0])):
        record[counter[1] or "stamp"] = counter[2]
    elif stamp:
        return {}
    for label, following in zip(pieces[::2], pieces[1::2], strict=True):
        value, *rest = BREAK.split(following)
        if any(re.search("[0-9]", piece) for piece in rest) or value.count(",") > 1:
            return {}
        record[f"{words.strip()} {label}".strip()] = value.strip()
        words = rest[-1] if rest else ""
    return record


def _drop_shared_ending(rows: list[Record], name: str) -> None:
    """What follows every number alike is a unit, or the first word of the next label."""
    parts = [(row, found) for row in rows if (found := NUMBER_AND_REST.fullmatch(row[name]))]
    if len({found[2] for _, found in parts}) == 1 and not all(is_value(f[0]) for _, f in parts):
        for row, found in parts:
            row[name] = found[1]
