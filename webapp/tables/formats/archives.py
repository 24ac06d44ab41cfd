"""How large a zipped workbook will be once unpacked, told without unpacking it."""

import re
from io import BytesIO
from zipfile import ZipFile

BYTES_PER_SHEET_CELL = 32  # as the workbook library holds them, empty ones included
REPEATED_ROWS = re.compile(rb'number-rows-repeated="([0-9]{1,18})"')
REPEATED_CELLS = re.compile(rb'number-columns-repeated="([0-9]{1,18})"')
OPENING_BYTES = 2**23


def unpacked_size(raw: bytes) -> int | None:
    """A lower bound, to refuse plain cases before any memory is spent. None if no workbook."""
    with ZipFile(BytesIO(raw)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if "content.xml" not in archive.namelist():
            return size if any(name.startswith("xl/") for name in archive.namelist()) else None
        with archive.open("content.xml") as content:
            sheets = content.read(OPENING_BYTES).split(b"</table:table>")
    return max(size, BYTES_PER_SHEET_CELL * sum(map(_cells, sheets)))


def _cells(sheet: bytes) -> int:
    """The span of the values on an OpenDocument sheet, whose rows and cells can repeat."""
    rows = height = width = 0
    for row in sheet.split(b"<table:table-row")[1:]:
        last_value = row.rfind(b"office:value-type")
        if rows or last_value >= 0:
            rows += int((REPEATED_ROWS.findall(row) or [1])[0])
        if last_value >= 0:
            filled = row[: row.find(b">", last_value)]
            repeats = sum(int(times) - 1 for times in REPEATED_CELLS.findall(filled))
            height, width = rows, max(width, filled.count(b"<table:table-cell") + repeats)
    return height * width
