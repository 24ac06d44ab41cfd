import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.classroom.people import POINTS, Person
from webapp.classroom import codes, rooms
from webapp.messages import RequestError
from webapp.store import counters
from webapp.store import rooms as stored_rooms


def test_a_code_works_however_typed_and_only_while_open(collecting, teacher, student):
    code, pupil = teacher.code, student()
    assert pupil.join(f" {code[:3].lower()}-{code[3:]} ").location == teacher.room
    assert code in teacher.client.get("/rooms/new").text
    assert code not in pupil.client.get("/rooms/new").text
    teacher.do("close")
    refused = pupil.join(code)
    assert refused.status_code == 404
    assert f'value="{code}"' in refused.text


def test_two_open_rooms_never_share_a_code(app, teacher, monkeypatch):
    monkeypatch.setattr(rooms, "new_code", iter(["BBBBBB", "BBBBBB", "CCCCCC"]).__next__)
    other = Person(app)
    for each in (teacher, other):
        each.open(activity="collect", x="a", y="b")
    assert (teacher.code, other.code) == ("BBBBBB", "CCCCCC")


def test_wrong_codes_stop_the_guesser_but_not_the_class(collecting, teacher, student, monkeypatch):
    monkeypatch.setattr(counters, "this_minute", lambda: 1)
    code, guesser = teacher.code, student()
    wrong = "BBBBBB" if code != "BBBBBB" else "CCCCCC"
    statuses = [guesser.join(wrong).status_code for _ in range(40)]
    assert statuses == [404] * codes.WRONG_PER_BROWSER + [429] * 30
    assert guesser.join(code).status_code == 429
    assert {student().join(code).status_code for _ in range(30)} == {303}

    # Shedding the cookie runs into the address's allowance. The QR code's link still works.
    assert [student().join(wrong).status_code for _ in range(16)] == [404] * 15 + [429]
    assert student().send(1, 2).status_code == 303
    monkeypatch.setattr(counters, "this_minute", lambda: 2)
    assert guesser.join(code).status_code == 303


@pytest.mark.parametrize("action", ["reveal", "close", "cancel", "remove/1", "restore/1"])
def test_only_its_opener_controls_a_room(app, guessing, teacher, student, action):
    pupil, stranger = student(), Person(app)
    pupil.send(1, 2)
    stranger.room = teacher.room
    assert [each.do(action).status_code for each in (pupil, stranger)] == [403, 403]
    assert teacher.reads("#tally") == ["1 line in"]


def test_nothing_that_a_phone_receives_holds_the_answer(guessing, teacher, student):
    pupil = student()
    replies = [pupil.client.get(teacher.room), pupil.send("?", 1), pupil.send(1, 2)]
    replies += [pupil.client.get(teacher.room + path) for path in ("", "?reveal=1", "/news")]
    pages = [BeautifulSoup(reply.text, "html.parser") for reply in replies]
    traces = [
        t for p in pages for s in p.select("figure script") for t in json.loads(s.text)["data"]
    ]
    assert {trace["meta"] for trace in traces} == {"squares", "points", "guess"}
    received = "".join(reply.text + str(reply.headers) for reply in replies)
    for secret in (">2.9", ">2.3", "0.969", "0.54", "30.99", teacher.source, "example.org"):
        assert secret not in received
    teacher.do("reveal")
    revealed = pupil.client.get(teacher.room).text
    assert all(part in revealed for part in (">2.9", ">2.3", "0.54", "30.99"))
    assert teacher.source not in revealed


def test_the_reveal_ranks_the_lines_and_ends_the_guessing(guessing, teacher, student):
    pupils = [student() for _ in range(3)]
    for pupil, line in zip(pupils, [(1, 2), (2, 3), (2, 3)], strict=True):
        pupil.send(*line)
    teacher.do("reveal")
    assert pupils[0].send(2.3, 2.9).status_code == 409
    assert teacher.reads("#standings tbody tr") == ["1 #2 0.59", "1 #3 0.59", "3 #1 30.99"]
    assert pupils[0].reads("#result dd") == ["3 of 3", "30.99", "0.54"]
    assert student().reads("#result dd") == ["0.54"]
    captions = json.loads(teacher.page().select_one("#film").text)["captions"]
    assert captions[0][2] == "ahead of 0 of 3 lines"
    assert captions[-1][1:] == ["0.54", "ahead of all 3 lines"]


@pytest.mark.parametrize("lines", [[], [(2.3, 2.9)], [(1e50, -1e50), (0, 0)]])
@pytest.mark.parametrize(
    "text",
    [
        POINTS,
        "x,y\n1,2\n2,4\n",
        "x,y\n1,3\n2,3\n3,3\n",
        "x,y\n2024-01-01,1\n2024-02-01,5\n2024-03-01,4\n",
    ],
)
def test_odd_data_and_odd_guesses_still_draw(teacher, student, text, lines):
    teacher.open_from(text, "guess")
    for line in lines:
        student().send(*line)
    teacher.do("reveal")
    assert len(teacher.page().select("figure")) == 2
    assert len(student().page().select("figure")) == 1


def test_a_whole_class_double_tapping_at_once_counts_once_each(collecting, teacher, student):
    pupils = [student() for _ in range(40)]
    with ThreadPoolExecutor(16) as pool:
        sent = pool.map(lambda tap: pupils[tap // 2].send(tap // 2, (tap // 2) ** 2), range(80))
    assert {reply.status_code for reply in sent} == {303}
    assert "full" in student().send(1, 1).text
    fit = teacher.close()
    assert fit["data"]["rows"] == 40
    assert fit["coefficients"][1]["estimate"] == pytest.approx(39)


def test_rows_can_be_corrected_and_removed_and_end_as_a_data_set(collecting, teacher, student):
    pupils = [student() for _ in range(4)]
    for pupil, row in zip(pupils, [(1, 55), (2, "7,5"), (3, 11.3), (999, 1)], strict=True):
        pupil.send(*row)
    pupils[0].send(1, 5.5)
    remove = teacher.aim("remove-4")
    teacher.client.post(remove)
    assert teacher.reads("#equation") == ["span = 2.3 + 2.9 × height"]
    pupils[3].send(2, 8.1)
    teacher.client.post(remove)  # a double tap, which must not take the row that came since
    fit = teacher.close()
    assert [column["name"] for column in fit["data"]["columns"]] == ["height", "span"]
    assert fit["data"]["rows"] == 4
    assert [term["estimate"] for term in fit["coefficients"]] == pytest.approx([2.3, 2.9])
    result = teacher.do("close").location
    assert pupils[0].page().select_one("#room a.button")["href"] == result
    assert teacher.client.get("/").text.count(f'href="{urlsplit(result).path}"') == 1
    assert pupils[0].send(1, 1).status_code == 409


def test_a_class_can_add_to_a_data_set_without_its_other_columns(teacher, student):
    teacher.open_from(POINTS, "collect")
    student().send(4, 20)
    fit = teacher.close()
    assert [column["name"] for column in fit["data"]["columns"]] == ["x", "y"]
    slope = np.polyfit([1, 2, 3, 4], [5.5, 7.5, 11.3, 20], 1)[0]
    assert fit["coefficients"][1]["estimate"] == pytest.approx(slope)


@pytest.mark.parametrize(("x", "y"), [("1", "2"), ("y", "x"), ('<b>"a", b</b>', "=1+1 # c")])
def test_odd_column_names_stay_text_and_keep_their_roles(teacher, student, x, y):
    teacher.open(activity="collect", x=x, y=y)
    for row in [(1, 5.5), (2, 7.5), (3, 11.3)]:
        student().send(*row)
    assert student().reads("label") == [x, y]
    assert teacher.reads("#equation var")[::2] == [y, x]
    location = urlsplit(teacher.do("close").location)
    fit = teacher.client.get(f"{location.path}.json?{location.query}").json
    assert fit["coefficients"][1]["estimate"] == pytest.approx(2.9)


def test_rows_outlast_a_failure_to_store_them(app, collecting, teacher, student, monkeypatch):
    def full(*_, **__):
        raise RequestError("No room.", status=507)

    for row in [(1, 2), (2, 5)]:
        student().send(*row)
    with monkeypatch.context() as patch:
        patch.setattr(app.extensions["store"].datasets, "add", full)
        assert teacher.do("close").status_code == 507
    assert teacher.reads("form button") == ["Keep the data"]
    assert teacher.close()["data"]["rows"] == 2


def test_a_poll_is_empty_until_something_changes_for_the_asker(collecting, teacher, student):
    def ask(person, url):
        return person.client.get(url)

    pupil = student()
    pupil.send(1, 2)
    board, desk = (each.page().select_one(".poll")["hx-get"] for each in (teacher, pupil))
    assert ask(teacher, board).status_code == ask(pupil, desk).status_code == 204
    student().send(3, 4)
    assert ask(teacher, board).text.lstrip().startswith('<main id="room"')
    assert ask(pupil, desk).status_code == 204
    teacher.client.post(teacher.aim("remove-1"))
    assert "Your row was removed" in ask(pupil, desk).text


def test_refusals_keep_what_was_typed(app, collecting, teacher, student):
    reply = student().send("171.5", "a lot")
    assert reply.status_code == 422
    assert all(
        text in reply.text for text in ('value="171.5"', 'value="a lot"', "span: Could not read")
    )
    reply = teacher.client.post("/rooms", data={"activity": "collect", "x": "age", "y": "age"})
    assert (reply.status_code, reply.text.count('value="age"')) == (422, 2)
    cookieless = app.test_client(use_cookies=False)
    reply = cookieless.post(f"{teacher.room}/entry", data={"first": 1, "second": 2})
    assert "Allow cookies" in reply.text
    assert teacher.reads("#tally") == ["0 rows in"]


@pytest.mark.parametrize(
    "change", [{"x": "email"}, {"x": "nothing"}, {"y": ""}, {"token": "gone"}, {"activity": "quiz"}]
)
def test_a_room_needs_a_straight_line_in_real_data(guessing, teacher, change):
    form = {"activity": "guess", "token": teacher.source, "x": "x", "y": "y"} | change
    assert teacher.client.post("/rooms", data=form).status_code in (404, 422)


def test_a_removed_row_keeps_its_place_and_can_be_put_back(collecting, teacher, student):
    pupils = [student() for _ in range(4)]
    for pupil, row in zip(pupils, [(1, 5.5), (2, 7.5), (3, 11.3)], strict=False):
        pupil.send(*row)
    remove = teacher.aim("remove-2")
    pupils[3].send(4, 20)
    for _ in range(2):
        teacher.client.post(remove)
    assert teacher.reads("#entries tbody tr") == [
        "1 5.5 Remove",
        "2 7.5 Undo Removed",
        "3 11.3 Remove",
        "4 20 Remove",
    ]
    assert teacher.reads("#tally") == ["3 rows in"]
    assert teacher.trace("points")["x"] == [1, 3, 4]
    assert [bool(pupil.reads("#removed")) for pupil in pupils] == [False, True, False, False]
    assert pupils[1].typed() == ["2", "7.5"]

    teacher.client.post(teacher.aim("restore-2"))
    assert not pupils[1].reads("#removed")
    late = teacher.aim("remove-1")
    teacher.client.post(teacher.aim("remove-4"))
    assert [term["estimate"] for term in teacher.close()["coefficients"]] == pytest.approx(
        [2.3, 2.9]
    )
    assert teacher.client.post(late).status_code == 409


def test_a_row_corrected_after_it_was_aimed_at_stays(collecting, teacher, student):
    pupil = student()
    pupil.send(1715, 0.1 + 0.2)
    remove = teacher.aim("remove-1")
    pupil.send(171.5, 0.1 + 0.2)
    refused = teacher.client.post(remove)
    assert (refused.status_code, "corrected just now" in refused.text) == (409, True)
    assert teacher.do("remove/1").status_code == 409
    assert teacher.reads("#tally") == ["1 row in"]
    teacher.client.post(teacher.aim("remove-1"))
    assert teacher.reads("#tally") == ["0 rows in"]


def test_a_removed_row_frees_its_seat(collecting, teacher, student):
    for number in range(40):
        student().send(number, 1)
    assert student().send(1, 1).status_code == 409
    teacher.client.post(teacher.aim("remove-7"))
    assert student().send(1, 1).status_code == 303


def test_opening_twice_in_a_lesson_gives_one_room(app, teacher, monkeypatch):
    def opened(activity="guess", query="y=y&x=x"):
        return teacher.try_to_open(activity, query).location

    teacher.upload(POINTS)
    with ThreadPoolExecutor(4) as pool:
        [first] = set(pool.map(lambda _: opened(), range(4)))
    assert opened(query="y=y&x=x&present=1") == first
    teacher.room = first
    assert teacher.page().select_one("#exits a")["href"].endswith("present=1")
    teacher.do("reveal")
    others = [opened(), opened("collect"), opened(query="y=y&x=x&exclude=1")]
    monkeypatch.setattr(stored_rooms, "LESSON", 0)
    assert len({first, *others, opened()}) == 5


@pytest.mark.parametrize("action", ["cancel", "close"])
def test_a_room_closed_before_the_reveal_never_reveals(guessing, teacher, student, action):
    pupil, code = student(), teacher.code
    pupil.send(1, 2)
    for each in (action, "reveal", "close"):
        teacher.do(each)
        assert pupil.reads("#room > p") == ["It was closed without revealing the answer."]
        assert not pupil.page().select("figure, #equation, #result")
        assert not teacher.page().select("#equation")
    assert pupil.join(code).status_code == 404


def test_rows_that_were_not_shared_can_still_be_kept(collecting, teacher, student):
    pupils = [student(), student()]
    for pupil, row in zip(pupils, [(1, 2), (2, 5)], strict=True):
        pupil.send(*row)
    teacher.do("cancel")
    result = teacher.do("close").location
    assert teacher.fit_at(result)["coefficients"][1]["estimate"] == pytest.approx(3)
    for path in ("", "/news"):
        assert "/d/" not in pupils[0].client.get(teacher.room + path).text


@pytest.mark.parametrize(
    ("activity", "ending"),
    [("guess", "reveal"), ("guess", "cancel"), ("collect", "close"), ("collect", "cancel")],
)
def test_what_comes_too_late_stays_in_its_form(teacher, student, activity, ending):
    teacher.open_from(POINTS, activity)
    pupil = student()
    teacher.do(ending)
    reply = pupil.send("1,5", "77")
    late = BeautifulSoup(reply.text, "html.parser").select("#late:not([hidden]) input")
    assert (reply.status_code, [each["value"] for each in late]) == (409, ["1,5", "77"])


def test_the_result_outlasts_its_source(teacher, student):
    teacher.open_from(POINTS, "collect")
    student().send(4, 20)
    result = teacher.do("close").location
    teacher.client.post(f"/d/{teacher.source}/delete")
    assert teacher.client.get(teacher.room).status_code == 404
    assert teacher.fit_at(result)["data"]["rows"] == 4
