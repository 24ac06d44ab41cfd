"""Text, pasted or in a file, as a grid."""

import re
from contextlib import suppress

import numpy as np
import polars as pl
from bs4 import UnicodeDammit

from webapp.messages import Refusal
from webapp.settings import MB, Limits
from webapp.tables.bounds import SPARE_LINES, check_size
from webapp.tables.delimiters import find_delimiter, from_name, name_of, split
from webapp.tables.grid import HEAD_ROWS, Grid, Request
from webapp.tables.notations import rewrite
from webapp.tables.quotes import STRAY, mend_quotes
from webapp.tables.spaces import aligned_to_tabs, single_spaced

NOT_TABLES = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*",
    "a compressed archive": rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|svg)",
    "JSON": rb'(\xef\xbb\xbf)?[\s\[]*\{\s*"[^"]*"\s*:',
    "formatted text": rb"\{\\rtf",
}
HEAD_BYTES, FEWEST_HEAD_ROWS, LONGEST_HEAD = 2**17, 8, 16 * MB
SPARE_COLUMNS = 2
# A spreadsheet that opened a CSV file as one column saves each of its lines in quotes.
QUOTED_LINES = re.compile(rb'(?=.*\n.*[0-9][,;]-?[0-9])(?:"(?=.*[,;])(?:[^"\n]|"")*+"\s*)++')


def read_text(raw: bytes, told: str | None, limits: Limits) -> Grid:
    data = _unwrapped(_as_utf8(raw))
    lines = _count_lines(data)
    check_size(lines - SPARE_LINES, 1, limits)
    if hint := re.match(rb'"?sep=([\t -~])"?[,;\t]*\r?\n', data):
        data, told = data[hint.end() :], told or hint[1].decode()
    if told is None and (notation := rewrite(data)):
        return _grid(notation[1], "\t", limits, source=notation[0])
    if QUOTED_LINES.fullmatch(_head(data)):
        data = re.sub(rb'(?m)^"|"(?=\r?$)', b"", data).replace(b'""', b'"')
    delimiter = find_delimiter(_head(data)) if told is None else from_name(told)
    source = f"{name_of(delimiter)}-separated text"
    if delimiter != " ":
        return _grid(data, delimiter, limits, source, delimiter, lines)
    if aligned := aligned_to_tabs(data):
        return _grid(aligned, "\t", limits, "space-aligned text", delimiter, lines)
    return _grid(single_spaced(data), delimiter, limits, source, delimiter, lines)


def _as_utf8(raw: bytes) -> bytes:
    for kind, signature in NOT_TABLES.items():
        if re.match(signature, raw[:1000]):
            raise not_a_table(f"This is {kind}, not a table.")
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if re.search("[\x00-\x08\x0e-\x19]", text[:2000]):
        raise not_a_table("This file is neither text nor a workbook, so no table can be read.")
    return decoded.markup if decoded.original_encoding == "utf-8" else text.encode()


def not_a_table(cause: str) -> Refusal:
    return Refusal(
        f"{cause} Upload a CSV, Excel, OpenDocument or Parquet file, or paste the cells.",
        field="data",
    )


def _unwrapped(data: bytes) -> bytes:
    """Without lone carriage returns, a DOS end-of-file mark or a Markdown code fence."""
    if b"\r" in data and re.search(rb"\r(?!\n)", data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"```" in data[:1000]:
        data = re.sub(rb"(?m)^```.*\n?", b"", data)
    return data.rstrip(b"\x1a\0")


def _count_lines(data: bytes) -> int:
    """Several times as quick as bytes.count."""
    codes = np.frombuffer(data, np.uint8)
    blocks = (codes[start : start + HEAD_BYTES] for start in range(0, len(codes), HEAD_BYTES))
    return 1 + sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)


def _head(data: bytes) -> bytes:
    """The first lines past any opening comments: many short ones, or a few long ones."""
    opening = re.match(rb"(?:(?:#.*|[\r\t ,;]*)\n){0,5000}", data)
    end = start = opening.end() if opening else 0
    for lines in range(HEAD_ROWS):
        if end - start > HEAD_BYTES and lines >= FEWEST_HEAD_ROWS:
            break
        end = data.find(b"\n", end) + 1 or len(data)
    return data[: min(end, LONGEST_HEAD)]


def _grid(
    data: bytes,
    separator: str,
    limits: Limits,
    source: str,
    delimiter: str | None = None,
    lines: int | None = None,
) -> Grid:
    head = _head(data)
    whole = len(head) == len(data)
    if not whole and head.count(b'"') % 2 and (closing := data.find(b'"', len(head))) > 0:
        # The head may end inside a cell that spans lines.
        head = data[: min(data.find(b"\n", closing) + 1 or len(data), len(head) + HEAD_BYTES)]
    mended = mend_quotes(head, separator)
    numbered = list(split(mended, separator))
    rows = [row for _, row in numbered]
    check_size(1, max(map(len, rows), default=0) - SPARE_COLUMNS, limits)

    def load(request: Request) -> pl.DataFrame:
        check_size((lines or _count_lines(data)) - SPARE_LINES, len(request.types) - 1, limits)
        skip = numbered[request.start][0] if request.start < len(rows) else head.count(b"\n") + 1
        return _parse(data, separator, skip, request, quotes_in_order=mended == head)

    quoted_names = _has_quoted_names(mended, separator)
    return Grid(source, rows, load, whole, delimiter, quoted_names)


def _has_quoted_names(head: bytes, separator: str) -> bool:
    """R and pandas quote names but not numbers, which settles where the names are."""
    if not head.startswith(b'"'):
        return False
    first, second = [*re.sub(rb'(?:"[^"]*")+', b'"', head).split(b"\n", 2), b""][:2]
    names, cells = (line.strip().split(separator.encode()) for line in (first, second))
    bare = [cell for cell in cells if cell not in (b'"', b"")]
    fits = len(names) == len(cells) or len(names) == len(cells) - 1 > 1
    return set(names) == {b'"'} and fits and bool(bare)


def _parse(
    data: bytes, separator: str, skip: int, request: Request, quotes_in_order: bool
) -> pl.DataFrame:
    """Ask the most of the parser first, and less each time that the text proves messier."""
    if data.startswith((b"x^", b"x\x01", b"x\xda")):  # polars would take these for zlib's
        data, skip = b"\n" + data, skip + 1

    def attempt(data: bytes, types: list[type[pl.DataType]], ragged: bool) -> pl.DataFrame:
        return pl.read_csv(
            data,
            has_header=False,
            separator=separator,
            skip_lines=skip,
            schema={str(at): dtype for at, dtype in enumerate(types)},
            decimal_comma=request.decimal_comma and separator != ",",
            missing_columns="insert",
            extra_columns="ignore" if ragged else "raise",
            truncate_ragged_lines=ragged,
        )

    as_text: list[type[pl.DataType]] = [pl.String] * (len(request.types) + SPARE_COLUMNS)
    if quotes_in_order:
        # Told of decimal commas, polars still accepts points, and would misread 1.250.
        if not (request.decimal_comma and (separator == "," or b"." in data)):
            with suppress(pl.exceptions.PolarsError):
                return attempt(data, list(request.types), ragged=False)
        with suppress(pl.exceptions.PolarsError):
            return attempt(data, as_text, ragged=True)
    try:
        frame = attempt(mend_quotes(data, separator), as_text, ragged=True)
    except pl.exceptions.PolarsError:
        raise not_a_table("The quotes in this text do not pair up into cells.") from None
    return frame.select(pl.all().str.replace_all(STRAY, '"', literal=True))
