"""Multipart forms, as browsers and scripts send them."""

import pytest

from tests.api import THREE_POINTS, by_term

KIND = "multipart/form-data; boundary=edge"


def form(*parts):
    opened = (b"--edge\r\nContent-Disposition: form-data; %b\r\n\r\n%b\r\n" % p for p in parts)
    return b"".join(opened) + b"--edge--\r\n"


def test_a_browser_s_empty_file_field_leaves_the_pasted_text(client):
    body = form((b'name="text"', THREE_POINTS.encode()), (b'name="data"; filename=""', b""))
    location = client.post("/data", data=body, content_type=KIND).location
    assert by_term(client.get(f"{location}.json").json)["x"] == pytest.approx(2.9)


def test_a_file_keeps_its_name_and_its_bytes(client):
    name, raw = "Größe.csv", "länge,y\r\n1,5.5\r\n2,7.5\r\n3,11.3\r\n".encode("cp1252")
    body = form((f'name="data"; filename="{name}"'.encode(), raw))
    page = client.post("/data", data=body, content_type=KIND, follow_redirects=True).text
    assert name in page
    assert "<var>länge</var>" in page


@pytest.mark.parametrize("kind", [KIND, "multipart/form-data"])
def test_a_form_that_is_cut_off_is_refused_rather_than_fitted_in_part(client, kind):
    body = form((b'name="data"; filename="a.csv"', THREE_POINTS.encode()))[:-14]
    response = client.post("/api/fit", data=body, content_type=kind)
    assert response.status_code == 400
    assert "incomplete" in response.json["error"]["message"]
