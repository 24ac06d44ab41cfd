"""Tables that are not rows of delimited cells, rewritten as such, with tabs."""

import re
from collections.abc import Callable

from webapp.messages import counted
from webapp.tables.cells.shapes import is_value
from webapp.tables.errors import TableError
from webapp.tables.wording import quoted

LARGEST = 2**23  # bytes; these are typed or pasted
MOST_LINES = 1000  # of lists; a longer text is rows
OPENING = 1000  # bytes in which a notation shows itself

RULE = re.compile(r"(?m)^[ \t]*[|+]?[ \t]*:?[-=]+:?[ \t]*(?:[|+][ \t]*(?::?[-=]+:?[ \t]*)?)+$")
TUPLE = re.compile(r"[(\[{]([^()\[\]{}\n]*)[)\]}]")
LIST = re.compile(
    r"(?P<name>[^=:,;\t]{1,80}?) *(?:=|:|<-)\s*(?:[\w.]*[(\[{]+)?(?P<items>[^=]*[^=)\]};,\s])"
    r"[)\]};,\s]*"
)
SEPARATORS = (r"\s*[;\t]\s*", r",\s+", r"\s*,\s*", r"\s+")


def rewrite(data: bytes) -> tuple[str, bytes] | None:
    """The notation's name and the text with tabs, or None for ordinary delimited text."""
    if len(data) > LARGEST:
        return None
    notations: list[tuple[str, bytes, Callable[[str], list[str] | None]]] = [
        ("Markdown table", rb"[-=] ?:? ?[|+]", _markdown),
        ("list of points", rb"[(\[{]", _points),
        ("list of points", rb"\A\s*[-0-9].*[ ;].*\s*\Z", _bare_points),
        ("one list a line", rb"[=:<]", _lists),
    ]
    for name, sign, read in notations:
        if re.search(sign, data[:OPENING]) and (lines := read(_tightened(data))):
            return name, "\n".join(lines).encode()
    return None


def _tightened(data: bytes) -> str:
    """Without runs of white space, which mean nothing here and would make patterns slow."""
    text = re.sub(r"[^\S\n]{2,}", " ", data.decode().replace("\r", ""))
    return re.sub(r"\n\s*\n", "\n", text)


def _markdown(text: str) -> list[str] | None:
    """Also the boxes that database shells draw."""
    if not RULE.search(text, endpos=10_000):
        return None
    lines = []
    for line in RULE.sub("", text.replace("\t", " ")).split("\n"):
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        plain = "\t".join(cell.strip() for cell in cells).replace(r"\|", "|")
        lines.append(re.sub(r"(\*\*|`)([^\t*`]+)\1", r"\2", plain))
    return [line for line in lines if line]


def _points(text: str) -> list[str] | None:
    """(1, 5.5), (2, 7.5), with any brackets, and perhaps after a name or a heading."""
    start = re.match(r"\s*([^\n(\[{]*[\n=:])?\s*(?:[\w.]+\()?[\s(\[{]*[(\[{]", text)
    if not start:
        return None
    listing = text[start.end() - 1 :]
    if re.search(r"[^\s,;.()\[\]{}]", TUPLE.sub("", listing).replace("and", "")):
        return None
    points = _split_alike(TUPLE.findall(listing))
    if points is None or not any(map(is_value, points[-1])):
        return None
    heading = re.split(r"\s*[,;\t]\s*", (start[1] or "").strip())
    return ["\t".join(row) for row in [heading] * (len(heading) == len(points[0])) + points]


def _bare_points(text: str) -> list[str] | None:
    """1,5.5 2,7.5 3,11.3 on a single line."""
    points = [point.split(",") for point in re.split(r" *; *|(?<!,) +", text.strip())]
    is_pairs = len(points) > 2 and all(len(point) == 2 for point in points)
    return list(map("\t".join, points)) if is_pairs and "\n" not in text.strip() else None


def _lists(text: str) -> list[str] | None:
    """x = 1, 2, 3, also as Python and R write it."""
    if text.count("\n") > MOST_LINES:
        return None
    text = re.sub(r"(?<=[\])]) *[;,] *(?=\w+ *(=|<-))", "\n", text)
    named = []
    for line in filter(None, map(str.strip, re.sub(r",\n +", ", ", text).split("\n"))):
        found = LIST.fullmatch(line)
        starts_with_time = re.match(r"[^=:]*[0-9]:[0-9]", line)
        if found and not starts_with_time and not is_value(found["name"]):
            named.append((found["name"].strip("\"' "), found["items"].strip()))
        elif named or "," in line:
            return None
    if len(named) < 2:
        return None
    lists = _split_alike([items for _, items in named])
    if lists is None:
        _refuse_unequal(named)
        return None
    # In "Day 1: Monday, 5, 6" the colon is just part of a label.
    if not all(_is_uniform(items) for items in lists):
        return None
    columns = [[name, *items] for (name, _), items in zip(named, lists, strict=True)]
    return list(map("\t".join, zip(*columns, strict=True)))


def _split_alike(texts: list[str]) -> list[list[str]] | None:
    """Split by the first separator that gives every text the same number of items."""
    for separator in SEPARATORS:
        lists = [re.split(separator, text.strip()) for text in texts]
        if len(set(map(len, lists))) == 1 and len(lists[0]) > 1:
            if separator == SEPARATORS[-1] and any(", " in text for text in texts):
                return None
            return [[item.strip("'") or "NA" for item in items] for items in lists]
    return None


def _is_uniform(items: list[str]) -> bool:
    values = [is_value(item) for item in items[:20]]
    return values[0] or not any(values) or not re.match(r"(?!NA|nan|None)\w", items[0])


def _refuse_unequal(named: list[tuple[str, str]]) -> None:
    lists = {name: re.split(r"[,;\s]+", items) for name, items in named}
    if all(len(items) > 1 and all(map(is_value, items[:3])) for items in lists.values()):
        shortest, *_, longest = sorted(named, key=lambda pair: len(lists[pair[0]]))
        one, other = (
            f"{quoted(name)} has {counted(len(lists[name]), 'value')}"
            for name, _ in (shortest, longest)
        )
        raise TableError(
            f"The lists differ in length: {one} and {other}. Give each the same number of values, "
            "with NA for a missing one."
        )
