"""Memory between requests, against `--cache-mb`, on a server whose memory is capped. Linux only."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter, sleep

from benchmarks.client import Visitor
from benchmarks.server import Server, running_server
from benchmarks.tables import made_up_csv, mixed_csv
from benchmarks.timing import under

CACHE_MB = 200
ALL = "?formula=y+~+x1+%2B+x2+%2B+x3+%2B+x4"
ROUTES = [
    *(f"{ALL}&view={tab}" for tab in ("fit", "descent", "checks", "predict", "data")),
    f"{ALL}&exclude=1",
    f"{ALL}&penalty=ridge",
    f".json{ALL}",
    f"/rows.csv{ALL}",
]


def memory_mb(server: Server, field: str = "VmRSS") -> float:
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1024


def at_rest(server: Server) -> float:
    sleep(4)
    return memory_mb(server)


def use(server: Server, raw: bytes) -> None:
    visitor = Visitor(server.url)
    path = visitor.upload(raw).path
    for route in ROUTES:
        assert visitor.get(path + route).status == 200, route


def main() -> bool:
    with running_server("--cache-mb", str(CACHE_MB), memory_gb=4) as server:
        use(server, made_up_csv(50))
        idle = at_rest(server)
        tables = [made_up_csv(500_000), mixed_csv(300_000), made_up_csv(3000, 300)]
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda raw: use(server, raw), [*tables, made_up_csv(1000)] * 3))
        met = [under("above idle, after a mixed run", at_rest(server) - idle, 2 * CACHE_MB, "MB")]
    with running_server("--cache-mb", "20", memory_gb=4) as server:
        visitor, raw, began = Visitor(server.url), made_up_csv(1_000_000), perf_counter()
        path = visitor.upload(raw).path
        reading = perf_counter() - began
        visitor.get(path + ALL)
        first, began = at_rest(server), perf_counter()
        for step in range(1, 11):
            assert visitor.get(f"{path}{ALL}&view=descent&rate={step / 50}").status == 200
        click = (perf_counter() - began) / 10
        met.append(
            under(
                "a click on a table past the cache, of its upload", 100 * click / reading, 20, "%"
            )
        )
        met.append(under("growth over ten such clicks", at_rest(server) - first, 40, "MB"))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
