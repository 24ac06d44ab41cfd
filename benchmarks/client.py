"""A visitor over HTTP: one cookie and one kept-alive connection, as a browser has."""

import gzip
import json
import re
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode, urlsplit

import brotli
from flask_compress.compat import compression

BOUNDARY = "slopewise-visitor-boundary"
DECODERS = {
    None: bytes,
    "gzip": gzip.decompress,
    "br": brotli.decompress,
    "zstd": compression.zstd.decompress,
}
ACCEPTED = "gzip, br, zstd"  # as Chrome and Firefox offer, except over plain http to another host


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def content(self) -> bytes:
        return DECODERS[self.headers["Content-Encoding"]](self.body)

    @property
    def json(self) -> Any:
        return json.loads(self.text)

    @property
    def path(self) -> str:
        """Where a redirect leads, without its query."""
        if self.status != 303:
            raise RuntimeError(f"Expected a redirect, got status {self.status}")
        return urlsplit(self.headers["Location"]).path

    def find(self, pattern: str) -> list[str]:
        return re.findall(pattern, self.text)


class Visitor:
    def __init__(self, url: str, cookie: str = "") -> None:
        self.cookie = cookie
        self.connection = HTTPConnection(urlsplit(url).netloc, timeout=120)

    def get(self, path: str, headers: dict[str, str] | None = None) -> Reply:
        return self.send("GET", path, None, headers or {})

    def post(self, path: str, **form: object) -> Reply:
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.send("POST", path, urlencode(form).encode(), kind)

    def upload(self, raw: bytes, path: str = "/data") -> Reply:
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="data"; filename="data.csv"'
        body = b"\r\n".join([head.encode(), b"", raw, f"--{BOUNDARY}--\r\n".encode()])
        kind = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
        return self.send("POST", path, body, kind)

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Reply:
        headers = {"Accept-Encoding": ACCEPTED, "Cookie": self.cookie, **headers}
        was_idle = self.connection.sock is not None
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
        except ConnectionError:
            self.connection.close()
            if not was_idle:
                raise
            return self.send(method, path, body, headers)  # the server had closed it meanwhile
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return Reply(response.status, response.headers, response.read())
