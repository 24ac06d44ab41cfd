"""How the time and the peak memory of the long downloads grow with their rows. Linux only."""

import os
import sys
from pathlib import Path

from benchmarks.client import Visitor
from benchmarks.memory import at_rest, memory_mb
from benchmarks.pages import EVERY_COLUMN
from benchmarks.server import Server, running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import under

SIZES = (100_000, 1_000_000)
MOST_GROWTH = 13


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(rows: int) -> dict[str, tuple[float, float]]:
    """For each, the median of three CPU times, and the most MB above the server at rest."""
    raw, found = made_up_csv(rows), {}
    with running_server(memory_gb=4) as server:
        visitor = Visitor(server.url)
        path = visitor.upload(raw).path
        assert visitor.get(f"{path}{EVERY_COLUMN}&view=checks").status == 200
        for name in ("rows.csv", "predictions.csv"):
            address, times, before = f"{path}/{name}{EVERY_COLUMN}", [], at_rest(server)
            Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # forgets the peak so far
            for _ in range(3):
                began = cpu_seconds(server)
                reply = visitor.get(address) if name == "rows.csv" else visitor.upload(raw, address)
                times.append(cpu_seconds(server) - began)
                assert reply.content.count(b"\n") == rows + 1
            found[name] = sorted(times)[1], memory_mb(server, "VmHWM") - before
    return found


def main() -> bool:
    small, large = map(measure, SIZES)
    met = []
    for name in small:
        for what, unit, few, many in zip(
            ("CPU", "memory"), ("s", "MB"), small[name], large[name], strict=True
        ):
            label = f"{name}, {what}: {few:.3g} to {many:.3g} {unit}"
            met.append(under(label, many / few, MOST_GROWTH, "×"))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
