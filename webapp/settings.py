"""What an operator can set. Every field is a command-line option and an environment variable."""

from dataclasses import dataclass, field
from typing import Any

MB = 2**20


def setting(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Limits:
    """Bounds on one request. The field `rows` is the option `--max-rows`."""

    upload_mb: int = setting(256, "Size of one upload.")
    unpacked_mb: int = setting(1024, "Size of a workbook or Parquet file once unpacked.")
    rows: int = setting(20_000_000, "Rows in a table.")
    columns: int = setting(20_000, "Columns in a table.")
    terms: int = setting(20_000, "Terms in a model, after categories and powers expand.")
    formula_length: int = setting(4_000, "Characters in a formula.")
    formula_nesting: int = setting(20, "Depth of brackets in a formula.")
    degree: int = setting(20, "Highest power of a column.")
    iterations: int = setting(1_000_000, "Steps in one descent.")
    work: float = setting(1e12, "Estimated arithmetic operations for one request.")
    uploads_per_minute: int = setting(600, "Uploads from one address.")


@dataclass(frozen=True)
class Settings:
    database: str
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    cache_mb: int = 1024
    limits: Limits = Limits()
