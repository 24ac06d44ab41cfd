"""What an operator can set. Every field is a command-line option and an environment variable."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

MB = 2**20
PACKAGE = Path(__file__).parent
# A wheel carries static/, templates/ and docs/ inside the package; a checkout has them beside it.
ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent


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
    wrong_codes_per_minute: int = setting(600, "Wrong room codes from one address.")
    room_entries: int = setting(2_000, "Students in one live room.")


@dataclass(frozen=True)
class Settings:
    database: str = setting(
        f"sqlite:///{user_data_path('slopewise', appauthor=False) / 'slopewise.sqlite3'}",
        "SQLAlchemy URL of an SQLite or PostgreSQL database.",
    )
    host: str = setting("127.0.0.1", "Address to listen on; 0.0.0.0 opens it to the network.")
    port: int = setting(8000, "Port to listen on.")
    workers: int = setting(1, "Server processes.")
    threads: int = setting(32, "Requests that one worker handles at once, queued ones included.")
    public_url: str | None = setting(None, "The address that visitors use, behind a proxy.")
    proxies: int | None = setting(
        None, "Proxies in front of the server. Unset: 1 with an https public URL, else 0."
    )
    cache_mb: int = setting(1024, "Memory for parsed tables and fits, in each worker.")
    quota_mb: int | None = setting(None, "Total size of stored data. Unset: no quota.")
    expire_days: float | None = setting(None, "Age at which data is deleted. Unset: never.")
    limits: Limits = Limits()

    @property
    def https(self) -> bool:
        return (self.public_url or "").startswith("https://")

    @property
    def trusted_proxies(self) -> int:
        # Slopewise speaks no TLS, so an https address proves that a proxy is there.
        return int(self.https) if self.proxies is None else self.proxies


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
