"""The system's own WebKit and Firefox, which Playwright cannot drive.

Both take WebDriver's commands: WebKit over HTTP, and Firefox over its Marionette socket.
"""

import json
import os
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress

from benchmarks.server import DIRECT

PATIENCE = 30  # seconds
ZONE = "America/New_York"
# Marionette's name for each command, and its path in WebDriver.
COMMANDS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}


class DriverError(Exception):
    pass


def eventually(attempt, explain=lambda: "Gave up waiting"):
    deadline, failure = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if found := attempt():
                return found
        except (DriverError, OSError) as error:  # not listening yet, or between two pages
            failure = error
        time.sleep(0.05)
    raise AssertionError(explain()) from failure


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(home, *command):
    environment = {**os.environ, "TZ": ZONE, "HOME": str(home)}
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            command, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def webkit(home):
    port = free_port()

    def post(path, body):
        request = urllib.request.Request(
            f"http://127.0.0.1:{port}/{path}", json.dumps(body).encode()
        )
        try:
            with DIRECT.open(request, timeout=2 * PATIENCE) as response:
                return json.load(response)["value"]
        except urllib.error.HTTPError as error:
            raise DriverError(error.read().decode()) from None

    screen = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x1000x24")
    with running(home, *screen, "WebKitWebDriver", f"--port={port}"):
        session = eventually(lambda: post("session", {"capabilities": {}}))["sessionId"]
        yield lambda name, **body: post(f"session/{session}/{COMMANDS[name]}", body)


@contextmanager
def firefox(home):
    port = free_port()
    (home / "user.js").write_text(f'user_pref("marionette.port", {port});')

    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(name, **body):
        message = json.dumps([0, 0, f"WebDriver:{name}", body])
        connection.sendall(f"{len(message)}:{message}".encode())
        _, _, error, answer = receive()
        if error:
            raise DriverError(error["message"])
        return answer and answer.get("value")

    with (
        running(home, "firefox-esr", "--headless", "--marionette", "--profile", home),
        eventually(
            lambda: socket.create_connection(("127.0.0.1", port), 2 * PATIENCE)
        ) as connection,
        connection.makefile("rb") as stream,
    ):
        receive()  # its greeting
        send("NewSession")
        yield send
