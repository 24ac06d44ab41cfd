"""Typed cells become a new data set. A stored one never changes."""

import csv
import io
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

from webapp.analysis.address import Address
from webapp.tables import Cells


def typed_table(cells: Cells) -> bytes:
    """Cells typed from nothing. Tabs part them, so that a decimal comma stays one."""
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in sorted(cells.items()):
        rows[row][column] = text.strip()
    columns = sorted({c for row, cells in rows.items() if row for c in cells if cells[c]})
    file = io.StringIO()
    csv.writer(file, "excel-tab").writerows(
        [row.get(c, "") for c in columns] for row in rows.values()
    )
    return file.getvalue().encode()


def renumbered(address: Address, removed: Sequence[int]) -> Address:
    """Keeps the same rows left out after others have been removed."""
    rows = [int(row) for row in re.findall("[0-9]{1,9}", address.get("exclude"))]
    moved = (str(row - bisect(removed, row)) for row in rows if row not in removed)
    return address.changed({"exclude": ",".join(moved)})
