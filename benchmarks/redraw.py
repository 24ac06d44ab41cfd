"""In Chromium, the time from an input until the charts on the screen are redrawn."""

from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.client import Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from tests.browser.chromium import system_chromium
from tests.browser.user import settled

# Each gesture: the view that it happens in, its control, its event and the values that it takes.
GESTURES = {
    "solver, one predictor": ("y=y&x=x1", "#solver", "change", ["qr", "gd", "svd", "cg", "adam"]),
    "solver, every predictor": (
        "formula=y~.",
        "#solver",
        "change",
        ["qr", "gd", "svd", "cg", "adam"],
    ),
    "response": ("formula=y~.", "#y", "change", ["x1", "x2", "x3"]),
    "rate slider": ("y=y&x=x1&solver=gd&view=descent", "#rate-slider", "input", [-1.5, -1, -0.5]),
    "simulation’s scrubber": (
        "y=y&x=x1&view=simulate&simulate=samples",
        "#scrubber",
        "input",
        [1, 25, 45],
    ),
    "scrubber": ("y=y&x=x1&solver=gd&view=descent", "#scrubber", "input", [1, 5, 9, 13, 17]),
}
TIMED = """async (control, [event, value]) => {
    const began = performance.now();
    control.value = value;
    control.dispatchEvent(new Event(event, {bubbles: true}));
    const waiting = () => [...document.querySelectorAll(".busy, .plot[aria-busy]")];
    do await new Promise(requestAnimationFrame);
    while (waiting().some((element) => element.getBoundingClientRect().top < innerHeight));
    return performance.now() - began;
}"""


def main() -> None:
    with running_server() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for rows, columns in ((100, 10), (2_500, 10), (1_000_000, 10), (2_000, 500)):
            stored = Visitor(server.url).upload(made_up_csv(rows, columns)).path
            for name, (query, control, event, values) in GESTURES.items():
                page.goto(f"{server.url}{stored}?{query}")
                settled(page)
                times = [page.locator(control).evaluate(TIMED, [event, value]) for value in values]
                print(f"{rows:>9,}×{columns:<5}{name:<26}{median(times):6.0f} ms")


if __name__ == "__main__":
    main()
