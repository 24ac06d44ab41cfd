"""A first visit to a shared link on a slow phone, until its points are drawn.

The baseline is a bare plotly.express page, with the same points, sent by gzip.
"""

import gzip
import io
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median
from threading import Thread

import pandas as pd
import plotly.express as px
from playwright.sync_api import Browser, sync_playwright

from benchmarks.client import Visitor
from benchmarks.server import running_server
from benchmarks.tables import made_up_csv
from benchmarks.timing import report_ratio
from tests.browser.chromium import system_chromium
from tests.browser.user import PHONE

NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 200_000,
    "uploadThroughput": 90_000,
}
WATCH = """new MutationObserver(() => {
    if (document.querySelector(".scatterlayer .point")) window.drawnAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""


def seconds_to_points(browser: Browser, url: str) -> float:
    # Over plain http, as in a classroom, a browser accepts only gzip.
    with browser.new_context(**PHONE, extra_http_headers={"Accept-Encoding": "gzip"}) as context:
        page = context.new_page()
        page.add_init_script(WATCH)
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", NETWORK)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        page.goto(url, wait_until="commit")
        page.locator(".scatterlayer .point").first.wait_for()
        return page.evaluate("() => window.drawnAt") / 1000


def bare_page(raw: bytes) -> ThreadingHTTPServer:
    body = gzip.compress(px.scatter(pd.read_csv(io.BytesIO(raw)), "x1", "y").to_html().encode())

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return server


def main() -> bool:
    raw = made_up_csv(200, 1)
    with running_server() as server, bare_page(raw) as bare, sync_playwright() as playwright:
        browser, teacher = (
            playwright.chromium.launch(executable_path=system_chromium()),
            Visitor(server.url),
        )
        [link] = set(teacher.post(f"{teacher.upload(raw).path}/share").find(r"/s/[\w-]{16}"))
        urls = server.url + link, f"http://127.0.0.1:{bare.server_port}"
        rounds = [[seconds_to_points(browser, url) for url in urls] for _ in range(3)]
        ours, theirs = map(median, zip(*rounds, strict=True))
    return report_ratio("first visit on a slow phone", ours, theirs, 3)


if __name__ == "__main__":
    sys.exit(not main())
