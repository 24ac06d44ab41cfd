"""The limits on a table's size."""

from webapp.settings import MB, Limits
from webapp.tables.errors import TableError, TableTooLarge

BYTES_PER_CELL = 8
# Titles, notes and blank lines are only told from rows once the file is parsed.
SPARE_LINES = 1000


def check_size(rows: int, columns: int, limits: Limits) -> None:
    if rows > limits.rows:
        raise too_large(f"has more than {limits.rows:,} rows")
    if columns > limits.columns:
        raise too_large(f"has more than {limits.columns:,} columns")
    if rows * columns * BYTES_PER_CELL > limits.unpacked_mb * MB:
        raise too_large_unpacked(limits)


def too_large_unpacked(limits: Limits) -> TableError:
    return too_large(f"takes more than {limits.unpacked_mb:,} MB once unpacked")


def too_large(fault: str) -> TableError:
    return TableTooLarge(
        f"This table {fault}, which is the limit here. Keep only the rows and columns you need."
    )
