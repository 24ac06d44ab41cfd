"""A real Slopewise server on 127.0.0.1, for benchmarks and tests."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
COMMAND = (sys.executable, "-m", "webapp.cli")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[str]
    log_file: Path

    @property
    def pid(self) -> int:
        return self.process.pid

    def kill(self) -> None:
        """End the server and its workers with no warning."""
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()


@contextmanager
def running_server(
    *options: str,
    database: str | None = None,
    command: Sequence[str] = COMMAND,
    cwd: Path = CHECKOUT,
    memory_gb: int | None = None,
) -> Iterator[Server]:
    """Serve on a free port, by default from an empty database, for the length of the block."""
    with tempfile.TemporaryDirectory(prefix="slopewise-") as folder:
        database = database or f"sqlite:///{folder}/slopewise.sqlite3"
        log_file = Path(folder, "log")
        with log_file.open("w") as log:
            process = subprocess.Popen(
                [*command, "serve", "--port", "0", "--database", database, *options],
                cwd=cwd,
                env={k: v for k, v in os.environ.items() if not k.startswith("SLOPEWISE_")},
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
        with process:
            assert process.stdout
            announced = re.search(r"http://\S+", process.stdout.readline())
            server = Server(announced[0] if announced else "", process, log_file)
            try:
                if not announced:
                    raise RuntimeError(f"The server did not start:\n{log_file.read_text()}")
                DIRECT.open(f"{server.url}/health", timeout=60).close()
                if memory_gb:
                    import resource  # which Windows lacks

                    resource.prlimit(server.pid, resource.RLIMIT_DATA, (memory_gb * 2**30,) * 2)
                yield server
            finally:
                if process.poll() is None:
                    server.kill()
