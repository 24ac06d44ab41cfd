import errno
import gzip
import re
from dataclasses import replace

import brotli
import pytest
from flask import url_for

from webapp.settings import MB, ROOT, Limits
from webapp.store import counters
from webapp.views.assets import fingerprint

POINTS = "x,y\n1,5.5\n2,7.5\n3,11.3\n"


@pytest.fixture
def settings(settings, request):
    limits = Limits(upload_mb=2, uploads_per_minute=3)
    return replace(settings, limits=limits, **getattr(request, "param", {}))


def behind_a_proxy(test):
    proxied = [{"public_url": "https://stats.example"}]
    return pytest.mark.parametrize("settings", proxied, indirect=True, ids=["proxy"])(test)


def upload(client, text=POINTS, **options):
    return client.post("/data", data={"text": text}, content_type="multipart/form-data", **options)


@pytest.mark.parametrize("path", ["/", "/nowhere", "/join", "/health"])
def test_responses_forbid_scripts_frames_referrers_and_robots(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert policy.get("script-src", policy["default-src"]) == "'self'"
    assert policy["frame-ancestors"] == "'none'"
    assert headers["Referrer-Policy"] == "same-origin"
    assert "noindex" in headers["X-Robots-Tag"]
    assert "private" in headers["Cache-Control"]


def test_a_result_page_can_be_framed(client):
    page = client.get(upload(client).location)
    assert "frame-ancestors" not in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 303),
        ({"Sec-Fetch-Site": "same-origin"}, 303),
        ({"Origin": "http://localhost"}, 303),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://localhost"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_other_sites_are_refused_a_write(client, headers, status):
    assert upload(client, headers=headers).status_code == status


def test_the_cookie_is_lasting_hidden_from_scripts_and_cannot_be_forged(client):
    response = upload(client)
    path = response.location.partition("?")[0]
    assert re.search(r"Expires=.*HttpOnly.*SameSite=Lax", response.headers["Set-Cookie"])
    assert path in client.get("/").text
    unsigned = client.get_cookie("slopewise").value.rpartition(".")[0]
    client.set_cookie("slopewise", unsigned + ".forged")
    assert path not in client.get("/").text


@behind_a_proxy
def test_the_public_url_is_our_own_origin_and_secures_the_cookie(client):
    response = upload(client, headers={"Origin": "https://stats.example"})
    assert response.status_code == 303
    assert "Secure" in response.headers["Set-Cookie"]


def test_pasted_text_may_be_as_large_as_a_file(client):
    assert upload(client, POINTS + "4,12\n" * (MB // 4)).status_code == 303
    refused = upload(client, POINTS + "4,12\n" * (MB // 2))
    assert refused.status_code == 413
    assert "2 MB" in refused.text


def statuses_from(client, monkeypatch, addresses):
    monkeypatch.setattr(counters, "this_minute", lambda: 1)
    return [upload(client, headers={"X-Forwarded-For": each}).status_code for each in addresses]


def test_a_claimed_address_does_not_escape_the_upload_limit(client, monkeypatch):
    claims = [f"127.0.0.{last}" for last in range(2, 6)]
    assert statuses_from(client, monkeypatch, claims) == [303, 303, 303, 429]


@behind_a_proxy
def test_behind_a_proxy_each_address_has_its_own_upload_limit(client, monkeypatch):
    one_visitor = [f"127.0.0.{claim}, 2001:db8::{claim}" for claim in range(1, 5)]
    statuses = statuses_from(client, monkeypatch, [*one_visitor, "127.0.0.3"])
    assert statuses == [303, 303, 303, 429, 303]


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (ValueError("a private cell"), 500, "went wrong"),
        (OSError(errno.ENOSPC, "a private cell"), 507, "disk is full"),
        (MemoryError("a private cell"), 503, "memory"),
    ],
)
def test_a_crash_is_told_in_plain_words(app, error, status, words):
    @app.get("/crash")
    @app.get("/api/crash")
    def crash():
        raise error

    page, answer = app.test_client().get("/crash"), app.test_client().get("/api/crash")
    assert page.status_code == answer.status_code == status
    assert words in page.text
    assert words in answer.json["error"]["message"]
    assert "private cell" not in page.text + answer.text


def test_http_errors_are_json_where_json_was_asked_for(client):
    assert "link" in client.get("/nowhere.json").json["error"]["message"]
    response = client.delete("/api/fit")
    assert (response.status_code, "POST" in response.allow) == (405, True)
    assert response.json["error"]["message"]


def static_url(app, filename):
    with app.test_request_context():
        return url_for("static", filename=filename)


@pytest.mark.parametrize(
    ("encoding", "unpack"), [("br", brotli.decompress), ("gzip", gzip.decompress), ("", bytes)]
)
def test_static_files_are_compressed_and_cached_for_good(app, client, encoding, unpack):
    response = client.get(static_url(app, "js/main.js"), headers={"Accept-Encoding": encoding})
    assert unpack(response.data) == (ROOT / "static/js/main.js").read_bytes()
    assert response.mimetype == "text/javascript"
    assert "immutable" in response.headers["Cache-Control"]
    assert "Accept-Encoding" in response.vary


@pytest.mark.parametrize("filename", ["missing.js", "js", "../pyproject.toml", "a\0.js"])
def test_only_static_files_are_served(app, client, filename):
    response = client.get(static_url(app, filename))
    assert response.status_code == 404
    assert "immutable" not in response.headers["Cache-Control"]


def test_any_change_to_a_static_file_changes_the_fingerprint(tmp_path):
    (tmp_path / "js").mkdir()
    seen = set()
    for text in "ab":
        (tmp_path / "js" / "main.js").write_text(text)
        seen.add(fingerprint(tmp_path))
    assert len(seen) == 2


def test_pages_are_compressed(client):
    response = client.get("/", headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(response.data) == client.get("/").data
