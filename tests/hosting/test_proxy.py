"""The manual's nginx example, run as it is printed, but for its addresses and certificate."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from benchmarks.client import Visitor
from benchmarks.server import running_server
from tests.api import THREE_POINTS

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
MANUAL = Path(__file__).parents[2] / "docs" / "hosting.md"
EXAMPLE = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")


@pytest.fixture
def proxied(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout stats.key -out stats.pem -subj /CN=a"
    command = ["openssl", *certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with running_server("--public-url", f"https://127.0.0.1:{port}") as server:
        site = EXAMPLE.replace("443", f"127.0.0.1:{port}").replace("/etc/ssl", str(tmp_path))
        site = site.replace("http://127.0.0.1:8000", server.url)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        # Both logs are on, as they are in Debian's nginx.conf.
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log error.log; events {} "
            f"http {{ access_log access.log; {folders} {site} }}"
        )
        with subprocess.Popen(
            [NGINX, "-p", tmp_path, "-e", "error.log", "-c", "nginx.conf"]
        ) as nginx:
            try:
                while not (tmp_path / "nginx.pid").exists():
                    assert nginx.poll() is None
                    time.sleep(0.05)
                visitor, trust = (
                    Visitor(server.url),
                    ssl.create_default_context(cafile=tmp_path / "stats.pem"),
                )
                visitor.connection = HTTPSConnection("127.0.0.1", port, context=trust, timeout=60)
                yield visitor, server
            finally:
                nginx.terminate()


def test_long_links_pass_both_ways_and_no_log_records_one(proxied, tmp_path):
    visitor, server = proxied
    query = "&".join(f"missing=mark{number}" for number in range(3000))
    reply = visitor.upload(THREE_POINTS.encode(), f"/data?{query}")
    assert (reply.status, "Secure" in reply.headers["Set-Cookie"]) == (303, True)
    assert "2.9" in visitor.get(reply.headers["Location"]).text
    server.kill()
    assert visitor.get(reply.path).status == 502
    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert reply.path not in logs
