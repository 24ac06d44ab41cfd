"""Light requests beside heavy ones, on a server whose memory is capped. Linux only."""

import sys
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, sleep

from benchmarks.client import Visitor
from benchmarks.memory import memory_mb
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import under

HEAVY_FITS = 8


def main() -> bool:
    with running_server(memory_gb=3) as server:
        visitor = Visitor(server.url)
        small, large = (visitor.upload(made_up_csv(*shape)).path for shape in [(100,), (3000, 100)])
        room = visitor.post("/rooms", activity="collect", x="height", y="span").path
        columns = "&".join(f"x=x{index}" for index in range(1, 101))

        def heavy(row: int) -> int:
            analyst = Visitor(server.url)
            analyst.connection.timeout = 3600
            reply = analyst.get(f"{large}.json?y=y&{columns}&degree=20&exclude={row}")
            if reply.status != 200:
                print(reply.json["error"]["message"])
            return reply.status

        waits = []
        with ThreadPoolExecutor(HEAVY_FITS) as pool:
            jobs = [pool.submit(heavy, row + 1) for row in range(HEAVY_FITS)]
            while not all(job.done() for job in jobs):
                for path in ("/health", room, f"{small}?solver=gd&iterations={len(waits) + 1}"):
                    began = perf_counter()
                    assert visitor.get(path).status == 200
                    waits.append(perf_counter() - began)
                sleep(0.5)
        failed = sum(job.result() != 200 for job in jobs)
        return all(
            [
                under(f"of {HEAVY_FITS} fits of 3,000×100 at degree 20, failed", failed, 1, ""),
                under(f"the slowest of {len(waits)} light requests", 1000 * max(waits), 1000, "ms"),
                under("peak memory", memory_mb(server, "VmHWM"), 2048, "MB"),
            ]
        )


if __name__ == "__main__":
    sys.exit(not main())
