"""Static files: compressed once, and cached for good under a fingerprint of them all.

The fingerprint is a folder in the URL, so relative imports and font URLs carry it too.
Flask's own static route would compress a file at every request, at the pages' low level.
"""

import gzip
import hashlib
import mimetypes
from functools import cache
from pathlib import Path
from threading import Lock

import brotli
from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

COMPRESSORS = {"br": lambda raw: brotli.compress(raw, quality=9), "gzip": gzip.compress}
# Stated outright, because Windows' registry may call JavaScript plain text.
TEXT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def serve_assets(app: Flask, folder: Path) -> None:
    one_at_a_time = Lock()  # a class that arrives together waits for one compression

    @cache
    def body(path: Path, encoding: str | None, _modified: float) -> bytes:
        return COMPRESSORS[encoding](path.read_bytes()) if encoding else path.read_bytes()

    @app.get(f"/static/{fingerprint(folder)}/<path:filename>")
    def static(filename: str) -> Response:
        path = Path(safe_join(str(folder), filename) or abort(404))
        try:
            text_type = TEXT_TYPES.get(path.suffix)
            encoding = request.accept_encodings.best_match(COMPRESSORS) if text_type else None
            with one_at_a_time:
                content = body(path, encoding, path.stat().st_mtime)
        except OSError, ValueError:
            abort(404)
        kind = text_type or mimetypes.guess_type(path)[0] or "application/octet-stream"
        response = Response(content, mimetype=kind)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        if encoding:
            response.content_encoding = encoding
        return response
