"""Slopewise beside a plain pandas and statsmodels app, over HTTP, against its targets."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from urllib.parse import urljoin

from benchmarks.client import Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import report_ratio, under

PLAIN = (sys.executable, "-m", "benchmarks.plain_app")
EVERY_COLUMN = "?formula=y~."
TABS = ("fit", "effects", "descent", "checks", "predict", "steps", "compare", "data", "report")
PARTIAL = {"HX-Request-Type": "partial"}
UPLOADS = {100: (4, 20), 10_000: (3, 12), 100_000: (3, 4), 1_000_000: (4, 1)}  # target, tries
ROUNDS = 5
CHANGES = [
    "solver=normal",
    "solver=qr",
    "solver=svd",
    "solver=gd",
    "solver=momentum",
    "solver=adam",
    "solver=cg",
]
CHANGES += [f"solver=gd&rate={rate}{view}" for rate, view in ((0.05, ""), (0.2, "&view=descent"))]


def seconds(action: Callable[..., object], *arguments: object) -> float:
    began = perf_counter()
    action(*arguments)
    return perf_counter() - began


def upload_times(ours: Visitor, plain: Visitor, rows: int, tries: int) -> tuple[float, float]:
    """The two medians. The servers take turns, so that a slow spell of the machine hits both."""
    times = {(to_page, ours): [], (to_plain_page, plain): []}
    for _ in range(ROUNDS):
        tables = [made_up_csv(rows) for _ in range(tries)]
        for (upload, visitor), taken in times.items():
            sleep(0.5)  # until the other server's threads have stopped spinning
            taken += [seconds(upload, visitor, raw) for raw in tables]
    mine, theirs = map(median, times.values())
    return mine, theirs


def fetch(visitor: Visitor, path: str, headers: dict[str, str] | None = None) -> str:
    reply = visitor.get(path, headers)
    assert reply.status == 200, reply.text
    return reply.text


def to_page(visitor: Visitor, raw: bytes) -> str:
    path = visitor.upload(raw).path + EVERY_COLUMN
    fetch(visitor, path)
    return path


def to_plain_page(visitor: Visitor, raw: bytes) -> None:
    assert visitor.upload(raw).status == 200


def first_visit_kb(visitor: Visitor, path: str) -> float:
    """The page and every script, stylesheet, font and image that it loads, as sent by gzip."""
    total, waiting, seen = 0, [path], {path}
    while waiting:
        address = waiting.pop()
        reply = visitor.get(address, {"Accept-Encoding": "gzip"})
        total += len(reply.body)
        if "vendor/" not in address:
            found = reply.find(
                r'(?:src|href)="(/static/[^"]+)"|"(\./\w+\.js)"|url\((vendor/[^)]+)\)'
            )
            links = {urljoin(address, "".join(match)) for match in found} - seen
            waiting += links
            seen |= links
    return total / 1000


def peak_mb(
    command: dict[str, tuple[str, ...]], upload: Callable[[Visitor, bytes], object], raw: bytes
) -> float:
    with running_server(**command) as server:
        upload(Visitor(server.url), raw)
        status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def main() -> bool:
    met = []
    with running_server() as ours, running_server(command=PLAIN) as plain:
        visitor, other = Visitor(ours.url), Visitor(plain.url)
        sleep(2)  # until both have finished starting
        to_page(visitor, made_up_csv(50))
        to_plain_page(other, made_up_csv(50))
        for rows, (target, tries) in UPLOADS.items():
            mine, theirs = upload_times(visitor, other, rows, tries)
            met.append(report_ratio(f"upload to page, {rows:,} rows", mine, theirs, target))
        path = to_page(visitor, made_up_csv(1_000_000))
        slowest = max(seconds(fetch, visitor, f"{path}&{change}", PARTIAL) for change in CHANGES)
        met.append(
            report_ratio("slowest change of rate or solver, 1,000,000 rows", slowest, theirs, 20)
        )
        pages = [path, *(to_page(visitor, made_up_csv(*size)) for size in [(2500,), (2000, 500)])]
        views = (fetch(visitor, f"{page}&view={tab}") for page in pages for tab in TABS)
        largest = max(len(html.encode()) for html in views)
        met.append(under("largest result page, uncompressed", largest / 1000, 500, "KB"))
        met.append(under("first visit, compressed", first_visit_kb(visitor, path), 700, "KB"))
    raw = made_up_csv(1_100_000)
    bound = peak_mb({"command": PLAIN}, to_plain_page, raw)
    idle, tenth, peak = (
        peak_mb({}, to_page, table) for table in (made_up_csv(50), made_up_csv(110_000), raw)
    )
    met.append(under(f"peak memory, {len(raw) / 1e6:.0f} MB upload", peak, bound, "MB"))
    met.append(under("its growth for ten times the rows", (peak - idle) / (tenth - idle), 10, "× "))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
