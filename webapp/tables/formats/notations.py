"""Tables that are not rows of delimited cells, rewritten as such, with tabs."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from webapp.messages import counted
from webapp.tables.cells.shapes import is_value
from webapp.tables.errors import TableError
from webapp.tables.formats.labelled import labelled_values
from webapp.tables.layout.names import default_names
from webapp.tables.wording import quoted

LARGEST = 2**23  # bytes; these are typed or pasted
MOST_LINES = 1000  # of lists; a longer text is rows
OPENING = 1000  # bytes in which a notation shows itself

RULE = re.compile(r"(?m)^[ \t]*[|+]?[ \t]*:?[-=]+:?[ \t]*(?:[|+][ \t]*(?::?[-=]+:?[ \t]*)?)+$")
POINT = r"[(\[{][^()\[\]{}\n]*[)\]}]"
TUPLE = re.compile(r"[(\[{]([^()\[\]{}\n]*)[)\]}]")
NAMED_POINT = re.compile(
    r"([^\W\d][\w'′]{0,20}(?: \w{1,9})?|[0-9]{1,4}[.)]) ?[=:]? ?\(([^()\n]*)\)[\s,;.]*(?:and )?"
)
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
        ("list of points", rb"\(", _named_points),
        ("list of points", rb"[(\[{]", _points),
        ("list of points", rb"\A\s*[-0-9].*[ ;].*\s*\Z", _bare_points),
        ("labelled values", rb"[^0-9][=:]|[=:] ", labelled_values),
        ("one list a line", rb"[=:<]", _lists),
    ]
    text = cache(partial(_tightened, data))
    for name, sign, read in notations:
        if re.search(sign, data[:OPENING]) and (lines := read(text())):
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
    points = None if _stray_text(listing) else _split_alike(TUPLE.findall(listing))
    if points is None or not any(map(is_value, points[-1])):
        _refuse_slip(listing)
        return None
    heading = re.split(r"\s*[,;\t]\s*", (start[1] or "").strip())
    return ["\t".join(row) for row in [heading] * (len(heading) == len(points[0])) + points]


def _stray_text(listing: str) -> bool:
    return bool(re.search(r"[^\s,;.()\[\]{}]", TUPLE.sub("", listing).replace("and", "")))


def _refuse_slip(listing: str) -> None:
    """If this is a list of points but for a few, name the first that is not like the others."""
    if re.search(r"=|<-|: *[(\[]", listing):  # these are named lists
        return
    pieces = [
        piece for piece in re.split(f"({POINT})", listing) if _stray_text(piece.strip("()[]{}"))
    ]
    separator = ";" if any(";" in piece[1:-1] for piece in pieces[:2]) else ","
    sizes = [
        len(items) if TUPLE.fullmatch(piece) and is_value(items[-1].strip()) else 0
        for piece in pieces
        for items in [piece[1:-1].split(separator)]
    ]
    size, times = next(iter(Counter(size for size in sizes if size > 1).most_common(1)), (0, 0))
    if times < len(sizes) and 2 * times > len(sizes) and times > 1:
        at = next(at for at, other in enumerate(sizes) if other != size)
        raise TableError(
            f"Point {at + 1}, {quoted(pieces[at].strip(',; '))}, is not like the others. Give it "
            f"{size} values in brackets, as in {quoted(pieces[sizes.index(size)])}."
        )


def _named_points(text: str) -> list[str] | None:
    """A = (1, 2) or A(1, 2). With x = (1, 2) and y = (3, 4), the brackets hold lists instead."""
    first = NAMED_POINT.match(text := text.strip())
    if not first or not re.search("[0-9]", first[2]):
        return None
    named = NAMED_POINT.findall(text)
    if len(named) < 2 or any(name in ("x", "y") for name, _ in named):
        return None
    points = None if NAMED_POINT.sub("", text) else _split_alike([items for _, items in named])
    if points is None:
        if len(named) > 2:
            _refuse_slip(re.sub(r"[^\W\d][\w'′]* ?[=:]? ?(?=\()", "", text))
        return None
    if len(points[0]) > min(len(points), 3) or not any(map(is_value, points[-1])):
        return None
    return _named_rows([name for name, _ in named], points)


def _named_rows(names: list[str], points: list[list[str]]) -> list[str]:
    header = ["label", *default_names(len(points[0]))]
    return list(map("\t".join, [header, *([n, *p] for n, p in zip(names, points, strict=True))]))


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
    names = [name for name, _ in named]
    if len(names) > len(lists[0]) and "y" not in names:  # more lines than items: each is a row
        return _named_rows(names, lists)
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
