"""Data → Reading, and the way to it from a refusal."""

import io
import re
from html import unescape

import pytest

from tests.api import by_term, codes, fit, json_at, refusal, shared, upload, workbook

JSON = {"Accept": "application/json"}
RAGGED = b"year,price\n2019,950\n2020,1,250\n2021,970\n2022,980\n"
POINTS = "1,2.1\n2,3.9\n3,6.2\n4,7.8\n"


def send(client, raw, **options):
    return client.post("/data", data={"data": (io.BytesIO(raw), "a.csv")}, **options)


def link(page, label):
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', page.text)
    return next(unescape(address) for address, text in found if label in unescape(text))


@pytest.mark.parametrize(
    "raw",
    [RAGGED, b"x,y\n", b"x = 1, 2, 3\ny = 4, 5", b"(1, 2), (3 4), (5, 6)", workbook(A=[], B=[])],
    ids=["ragged", "names only", "lists", "points", "empty sheets"],
)
def test_a_refused_file_is_kept_and_leads_to_reading(client, raw):
    answer = send(client, raw, headers=JSON)
    assert answer.status_code == 422
    for address in (answer.json["location"], link(send(client, raw), "See how it was read")):
        page = client.get(address)
        assert answer.json["error"]["message"] in unescape(page.text)
        assert (page.status_code, "Read it another way" in page.text) == (422, True)
    assert client.get("/my").text.count('class="card entry"') == 2


@pytest.mark.parametrize("raw", [b"", b"%PDF-1.7", b"PK\x03\x04cut off"])
def test_a_file_that_no_reading_could_help_is_not_kept(client, raw):
    assert "location" not in send(client, raw, headers=JSON).json
    assert 'class="card entry"' not in client.get("/my").text


def test_a_kept_file_answers_on_every_route_and_fits_once_it_is_read(app, client):
    view = send(client, RAGGED, headers=JSON).json["location"]
    path = view.partition("?")[0]
    for rule in app.url_map.iter_rules():
        name = rule.rule.removeprefix("/d/<token>")
        if name != rule.rule and rule.arguments == {"token"} and name != "/delete":
            method = "GET" if "GET" in rule.methods else "POST"
            for query in ("", "?kind.x=odd", "?encoding=odd", "?header=99"):
                assert client.open(path + name + query, method=method).status_code < 500
    mended = path + link(client.get(view), "Leave out 1 such row")
    assert json_at(client, mended)["data"]["rows_used"] == 3


def test_a_reading_that_fails_still_shows_the_lines_to_choose_from(client):
    path = upload(client, f"x,y\n{POINTS}")
    page = client.get(f"{path}?header=5")
    assert "no rows of values" in page.text
    assert list(by_term(json_at(client, path + link(page, "names from x,y")))) == ["Intercept", "x"]


def test_a_refusal_of_the_data_leads_to_reading(client):
    path = upload(client, "a,b\nred,green\nblue,pink\n")
    page = client.get(path + link(client.get(path), "See how it was read"))
    assert "The file as it came" in page.text


def test_a_snapshot_shows_no_line_of_its_file_and_is_not_doubted_again(app, client):
    rows = "".join(f"{n},{-999 if n == 3 else n % 4},secret\n" for n in range(9))
    path = upload(client, f"secret title\n\nx,y,who\n{rows}")
    view = f"{path}?y=y&x=x&keep=-999&keep=secret&view=reading"
    assert "secret title" in client.get(view).text
    student = app.test_client()
    opened = student.get(shared(client, view)).location
    for more in (
        "",
        "&header=0",
        "&encoding=cp1251",
        "&table=2",
        "&kind.y=category",
        "&kind.x=date",
    ):
        page = student.get(opened + more).text
        assert ("secret" in page, "Columns" in page) == (False, True)
    assert b"secret" not in app.extensions["store"].datasets.content(opened[3:].partition("?")[0])
    assert by_term(json_at(student, opened)) == by_term(json_at(client, view))
    assert "gap_code" not in codes(json_at(student, opened))


def test_a_files_lines_stay_text(client):
    path = upload(client, f'Lab <img src=x onerror="alert(1)">\n\n<b>x,y\n{POINTS}')
    page = client.get(f"{path}?view=reading").text
    assert ("<img src=x" in page, "<b>x" in page, "&lt;img src=x" in page) == (False, False, True)


def test_every_way_out_of_a_level_for_each_row_gives_a_fit(client):
    text = "t,y,z\nweek 1,2,1\nweek 2,4,5\nweek 3,6,2\nweek 5,10,7\n"
    ways = {way["label"]: way["changes"] for way in refusal(client, text, "y=y&x=t")["remedies"]}
    answers = {label: fit(client, text, {"y": "y", "x": "t"} | ways[label]) for label in ways}
    assert by_term(answers["Read it as numbers"])["t"] == pytest.approx(2)
    assert len(answers["Fit every level"]["coefficients"]) == 4


@pytest.mark.parametrize("view", ["fit", "predict", "steps", "descent", "data", "reading"])
def test_long_names_and_levels_make_no_large_page(client, view):
    rows = "".join(f"{n},{n % 7},{'q' * 50_000}{n % 3}\n" for n in range(12))
    path = upload(client, f"{'x' * 50_000},y,g\n{rows}")
    page = client.get(f"{path}?formula=y~.&view={view}")
    assert (page.status_code, len(page.data) < 200_000) == (200, True)
    assert len(set(by_term(json_at(client, f"{path}?formula=y~.")))) == 4
