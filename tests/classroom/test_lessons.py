"""Lessons: making, following, changing, and carrying one in its file."""

import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Barrier

import msgspec
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from tests.api import THREE_POINTS, by_term, json_at, route, upload
from webapp.app import create_app
from webapp.examples.catalogue import EXAMPLES
from webapp.examples.lessons import LESSONS
from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, checked_snapshot, read_table, write_snapshot

MARKS = (
    "Learner,day,group,passed,hours,mark\nAda,2024-01-02,a,yes,1,52\nBo,2024-01-09,b,no,2,58\n"
    "Cy,2024-02-01,a,yes,4,71\nDi,2024-02-11,b,no,5,70\nEd,2024-03-02,a,yes,7,90"
)


@pytest.fixture
def settings(settings, database):
    return replace(settings, database=database)


def soup(client, url):
    response = client.get(url, follow_redirects=True)
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "html.parser")


def add(client, view, lesson="", **words):
    response = client.post(route(view, "/share"), data={"add": "1", "lesson": lesson, **words})
    link = BeautifulSoup(response.text, "html.parser").select_one("#share-lesson a")
    return link["href"].rpartition("/")[2]


def steps(client, lesson):
    cards = soup(client, f"/lessons/{lesson}").select(".step")
    return {card.h2.a.text: card["id"] for card in cards}


def send(client, raw):
    data = {"data": (io.BytesIO(raw), "unit.lesson.json")}
    return client.post("/data", data=data, headers={"Accept": "application/json"})


@pytest.fixture
def lesson(client):
    marks = upload(client, MARKS, "Class 4b.csv")
    token = add(client, f"{marks}?y=mark&x=hours&exclude=2", title="One", note="Why?", hide="1")
    add(client, f"{marks}?y=mark&x=day&x=group&view=checks", token, title="<b>Two")
    return add(client, upload(client, THREE_POINTS), token, title="Three")


def test_steps_are_moved_reworded_and_removed_once_however_often_asked(client, lesson):
    own, page = steps(client, lesson), f"/lessons/{lesson}"
    assert soup(client, f"/l/{lesson}/3").select_one("#lesson p").text.endswith("step 3 of 3")
    for _ in range(2):
        client.post(f"{page}/{own['Three']}/move", data={"to": 2})
        client.post(f"{page}/{own['One']}/reword", data={"title": "First", "note": "How?"})
    assert list(steps(client, lesson)) == ["First", "Three", "<b>Two"]
    first = soup(client, f"/l/{lesson}")
    assert first.select_one(".lesson").text == "FirstHow?"
    assert not first.select("#reveal")
    for _ in range(2):
        client.post(f"{page}/{own['<b>Two']}/move", data={"to": 0})
    assert soup(client, f"/l/{lesson}/3").select_one("#lesson p").text.endswith("step 2 of 2")


def test_adding_twice_adds_once(client):
    view = upload(client, THREE_POINTS)
    [token] = {add(client, view, title="One") for _ in range(2)}
    assert list(steps(client, add(client, view, token, title="One"))) == ["One"]


def test_only_its_maker_changes_a_lesson(app, client, lesson):
    student, step = app.test_client(), steps(client, lesson)["One"]
    for action in ("rename", "delete", f"{step}/move", f"{step}/reword"):
        assert student.post(f"/lessons/{lesson}/{action}").status_code == 403
    own = route(upload(student, THREE_POINTS), "/share")
    assert student.post(own, data={"add": "1", "lesson": lesson}).status_code == 403
    assert not soup(student, f"/lessons/{lesson}").select("form")
    assert len(steps(student, lesson)) == 3


def test_deleting_data_takes_its_steps_and_says_so_first(client, lesson):
    entry = soup(client, "/my").select_one("[aria-label='Class 4b.csv']")
    assert "The steps that show it leave One." in entry.text
    client.post(f"/d/{entry['id']}/delete")
    assert list(steps(client, lesson)) == ["Three"]
    client.post(f"/lessons/{lesson}/delete")
    assert client.get(f"/l/{lesson}").status_code == 404


def test_a_file_gives_the_same_lesson_on_another_server_and_no_more(
    client, lesson, settings, tmp_path
):
    raw = client.get(f"/l/{lesson}/file").data
    held = raw + b"".join(base64.b64decode(each["snapshot"]) for each in json.loads(raw)["tables"])
    assert not any(secret in held for secret in (b"Learner", b"Class 4b", lesson.encode()))
    fresh = create_app(replace(settings, database=f"sqlite:///{tmp_path}/other.db"))
    with closing(fresh.extensions["store"]):
        other = fresh.test_client()
        copy = send(other, raw).json["location"].rpartition("/")[2]
        assert other.get(f"/l/{copy}/file").data == raw
        for number in (1, 2, 3):
            here, there = (
                json_at(each, each.get(f"/l/{token}/{number}").location)
                for each, token in ((client, lesson), (other, copy))
            )
            assert here == there


def test_a_file_of_version_1_opens(client):
    raw = Path(__file__).with_name("first.lesson.json").read_bytes()
    token = send(client, raw).json["location"].rpartition("/")[2]
    assert list(steps(client, token)) == ["One", "<b>Two", "Three"]
    assert by_term(json_at(client, client.get(f"/l/{token}/3").location))["x"] == pytest.approx(2.9)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"version": 1', b'"version": 2', "newer Slopewise"),
        (b'"table": 2', b'"table": 9', "Step 3"),
        (b"view=checks", b"view=nothing", "Step 2"),
        (b'"title": "Three"', b'"title": 3', "damaged"),
        (b'"snapshot": "', b'"snapshot": "AAAA', "damaged"),
        (b"\n}", b"", "incomplete"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(app, client, lesson, old, new, words):
    raw, other = client.get(f"/l/{lesson}/file").data, app.test_client()
    response = send(other, raw.replace(old, new))
    assert response.status_code == 422
    assert words in response.json["error"]["message"]
    assert "stored no data" in other.get("/my").text


SNAPSHOT = write_snapshot(read_table(MARKS.encode(), Reading(), Limits()))


@given(st.integers(0, len(SNAPSHOT) - 1), st.integers(0, 255))
def test_a_damaged_snapshot_is_refused_or_is_a_whole_table(place, byte):
    try:
        table = checked_snapshot(SNAPSHOT[:place] + bytes([byte]) + SNAPSHOT[place + 1 :], Limits())
    except Refusal:
        return
    assert all(len(column.cells(range(5))) == 5 for column in table.columns.values())
    assert checked_snapshot(write_snapshot(table), Limits()).rows == 5


def test_a_snapshot_is_held_to_the_limits():
    with pytest.raises(Refusal, match="more than 4 rows"):
        checked_snapshot(SNAPSHOT, Limits(rows=4))
    uneven = msgspec.msgpack.decode(SNAPSHOT)
    uneven["columns"][-1]["cells"] = bytes(8)
    with pytest.raises(Refusal, match="damaged"):
        checked_snapshot(msgspec.msgpack.encode(uneven), Limits())


@pytest.mark.parametrize("key", LESSONS)
def test_each_built_in_step_is_shown_as_written(client, key):
    start = client.post("/lessons", data={"lesson": key}).location
    for number, step in enumerate(LESSONS[key].steps, 1):
        page = soup(client, f"{start}/{number}")
        assert page.select_one(".lesson p").text == step.note
        assert "?" in step.note
        assert not page.select("#analysis [role=alert]")
        assert "Reset this step" not in page.select_one("#lesson").text


def test_half_of_the_examples_are_real():
    assert 2 * sum(not each.credit.startswith("Made") for each in EXAMPLES.values()) >= len(
        EXAMPLES
    )


def test_requests_that_arrive_together_begin_one_lesson(app, client):
    view, together = upload(client, THREE_POINTS), Barrier(6)
    cookie = client.get_cookie("slopewise").value

    def click(_):
        same_browser = app.test_client()
        same_browser.set_cookie("slopewise", cookie)
        together.wait()
        return add(same_browser, view, title="One")

    with ThreadPoolExecutor(6) as pool:
        [token] = set(pool.map(click, range(6)))
    assert list(steps(client, token)) == ["One"]
    assert add(client, view, title="Two") != token
