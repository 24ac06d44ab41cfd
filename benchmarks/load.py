"""A class of students at one address, all at once, against a server on this machine.

python -m benchmarks.load [--students 300] [--workers 1]
"""

import argparse
import math
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Barrier

import numpy as np
import polars as pl

from benchmarks.client import Reply, Visitor
from benchmarks.server import running_server

PARTIAL = {"HX-Request": "true", "HX-Request-Type": "partial"}
Action = Callable[[Visitor, int], Reply]


def table(rows: int, predictors: int) -> bytes:
    chance = np.random.default_rng(rows)
    x = chance.normal(size=(rows, predictors))
    frame = pl.DataFrame(x, [f"x{i}" for i in range(predictors)], orient="row")
    y = x.sum(axis=1) + chance.normal(size=rows)
    return frame.with_columns(y=y).write_csv(float_precision=6).encode()


class Lesson:
    def __init__(self, url: str, students: int) -> None:
        self.url = url
        self.teacher = Visitor(url)
        self.students = [Visitor(url) for _ in range(students)]
        self.data = self.teacher.upload(table(350, 1)).path
        self.failures = 0

    def all_at_once(self, label: str, action: Action, expected: Sequence[int] = (200,)) -> float:
        """The seconds until the last is answered."""
        start = Barrier(len(self.students))

        def timed(student: Visitor, number: int) -> tuple[float, bool]:
            start.wait()
            began = time.perf_counter()
            try:
                failed = action(student, number).status not in expected
            except OSError, HTTPException, RuntimeError:
                failed = True
            return time.perf_counter() - began, failed

        with ThreadPoolExecutor(len(self.students)) as pool:
            seconds, failed = np.transpose(
                list(pool.map(timed, self.students, range(len(self.students))))
            )
        self.report(label, seconds, int(failed.sum()))
        return seconds.max()

    def report(self, label: str, seconds: Sequence[float], failures: int) -> None:
        self.failures += failures
        p50, p95 = 1000 * np.percentile(seconds, [50, 95])
        print(f"| {label} | {len(seconds)} | {p50:,.0f} ms | {p95:,.0f} ms | {failures} |")

    def move_slider(self, student: Visitor, number: int) -> Reply:
        """Each move has a rate of its own, so that none is answered from the cache."""
        rate = 0.05 + math.fmod(number * math.pi, 0.9)
        return student.get(f"{self.data}?view=descent&solver=gd&rate={rate:.6f}", PARTIAL)

    def open_and_slide(self) -> None:
        link = f"{self.data}?view=descent&solver=gd"
        self.all_at_once("open one link", lambda student, _: student.get(link))
        least = self.all_at_once("ask for /health", lambda student, _: student.get("/health"))
        self.slider_ratio = self.all_at_once("move a slider", self.move_slider) / least

    def fill_a_room(self) -> None:
        room = self.teacher.post("/rooms", activity="collect", x="height", y="span").path
        [code] = self.teacher.get(room).find(r'data-code="([A-Z]+)"')
        self.all_at_once(
            "join a room by its code",
            lambda student, _: student.get(student.get(f"/join?code={code}").path),
        )
        form = {**PARTIAL, "Content-Type": "application/x-www-form-urlencoded"}
        self.all_at_once(
            "send a row",
            lambda student, n: student.send(
                "POST", f"{room}/entry", f"first={n}&second={n % 7}".encode(), form
            ),
        )
        polls = [student.get(room).find(r'hx-get="([^"]+)"')[0] for student in self.students]
        self.all_at_once("poll the room", lambda student, n: student.get(polls[n]), expected=[204])
        collected = self.teacher.post(f"{room}/close").path
        kept = self.teacher.get(f"{collected}.json").json["data"]["rows"]
        self.failures += len(self.students) - kept
        print(f"| rows kept by the room | {kept} | | | {len(self.students) - kept} |")

    def work_beside_a_large_fit(self) -> None:
        """Sliders move one after another, first alone and then for as long as the fit takes."""
        raw = table(1_000_000, 10)

        def fit() -> tuple[float, bool]:
            began, visitor = time.perf_counter(), Visitor(self.url)
            page = visitor.get(f"{visitor.upload(raw).path}?formula=y~.")
            return time.perf_counter() - began, page.status != 200

        def slide_while(label: str, going: Callable[[], bool], numbers: range) -> None:
            seconds, failures = [], 0
            for number in numbers:
                began = time.perf_counter()
                failures += self.move_slider(self.teacher, number).status != 200
                seconds.append(time.perf_counter() - began)
                if not going():
                    break
            self.report(f"{label} (slowest {1000 * max(seconds):,.0f} ms)", seconds, failures)

        slide_while("move a slider, alone", lambda: True, range(10_000, 10_050))
        with ThreadPoolExecutor(1) as pool:
            large = pool.submit(fit)
            label = "move a slider, beside a million-row upload and fit"
            slide_while(label, lambda: not large.done(), range(20_000, 22_000))
        seconds, failed = large.result()
        self.report("that upload and fit", [seconds], int(failed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--workers", default="1")
    options = parser.parse_args()
    with running_server("--workers", options.workers) as server:
        lesson = Lesson(server.url, options.students)
        print("| what | times | p50 | p95 | errors |\n|---|---|---|---|---|")
        lesson.open_and_slide()
        lesson.fill_a_room()
        lesson.work_beside_a_large_fit()
    met = lesson.slider_ratio <= 2.5
    verdict = "met" if met else "MISSED"
    print(f"sliders take {lesson.slider_ratio:.1f}× as long as /health  target 2.5×: {verdict}")
    return int(lesson.failures > 0 or not met)


if __name__ == "__main__":
    sys.exit(main())
