"""A room has the fit of the page that it was opened from, and gives out nothing else."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

from tests.classroom.people import POINTS

CLASS_B = pd.DataFrame(
    {
        "x": [1.5, 2, 3, 4.25, 5, 6, 7, 8, 9],
        "y": [3.1, 4.9, 8.2, 77, 11.5, 12.25, 30.5, 17.5, 21],
        "w": [1, 2, 0.5, 1, 3, 0, 1, 2, 4],
    }
)
ROWS = {
    "": lambda rows: rows,
    "missing=77&exclude=7": lambda rows: rows.drop([3, 6]),
    "exclude=1&move=2,2.5,40": lambda rows: rows.assign(
        x=rows.x.replace(2, 2.5), y=rows.y.replace(4.9, 40)
    ).drop(0),
}
LINES = {"y=y&x=x": "y ~ x", "formula=log(y)~log(x)": "np.log(y) ~ np.log(x)"}
CURVES = {"y=y&x=x&degree=2": "y ~ x + I(x**2)", "y=y&x=x&intercept=0": "y ~ x - 1"}
WEIGHTS = ["", "w"]


@pytest.fixture
def database(tmp_path):
    """What is tested here is the same on either database."""
    return f"sqlite:///{tmp_path / 'rooms.sqlite3'}"


@pytest.fixture(scope="module")
def workbook():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"x": [1, 2, 3], "y": [9, 5, 2], "SECRET": 1}).to_excel(
            book, sheet_name="SECRET A", index=False
        )
        named = CLASS_B.assign(SECRETS=[f"SECRET {letter}" for letter in "abcdefghi"])
        named.to_excel(book, sheet_name="Class B", index=False)
    return file.getvalue()


def expected(formula, rows, weights):
    return smf.wls(formula, rows, weights=rows[weights] if weights else 1.0).fit()


def in_use(edits, weights):
    rows = ROWS[edits](CLASS_B)
    return rows[rows[weights] > 0] if weights else rows


def numbers(texts):
    return [float(text.replace(",", "").replace("−", "-")) for text in texts]


def estimates(fit):
    return [term["estimate"] for term in fit["coefficients"]]


@pytest.mark.parametrize(("model", "edits", "weights"), list(product(LINES, ROWS, WEIGHTS)))
def test_a_guess_room_reveals_the_pages_fit(teacher, student, workbook, model, edits, weights):
    teacher.open_from(workbook, "guess", f"sheet=Class+B&{model}&{edits}&weights={weights}")
    rows, pupil = in_use(edits, weights), student()
    fit = expected(LINES[model], rows, weights)
    x, y = fit.model.exog[:, 1], fit.model.endog
    points = pupil.trace("points")
    assert points["x"] + points["y"] == pytest.approx([*x, *y], abs=1e-4)
    low, high, _ = pupil.trace("guess")["x"]
    assert low < x.min() < x.max() < high < x.max() + np.ptp(x) / 2

    pupil.send(1, 2)
    teacher.do("reveal")
    for person in (teacher, pupil):
        line = person.trace("fit")
        assert line["y"][:2] == pytest.approx(np.polyval(fit.params.values[::-1], line["x"][:2]))
    own = np.sum(fit.model.weights * (y - 1 - 2 * x) ** 2)
    assert numbers(pupil.reads("#result dd")[1:]) == pytest.approx([own, fit.ssr], rel=1e-3)


@pytest.mark.parametrize(
    ("model", "edits", "weights"), list(product(LINES | CURVES, ROWS, [*WEIGHTS, "x"]))
)
def test_a_class_adds_to_the_pages_fit(teacher, student, workbook, model, edits, weights):
    teacher.open_from(workbook, "collect", f"sheet=Class+B&{model}&{edits}&weights={weights}")
    formula, rows = (LINES | CURVES)[model], in_use(edits, weights)
    shown = np.abs(expected(formula, rows, weights).params.values)
    assert numbers(teacher.reads("#equation b")) == pytest.approx(shown, rel=1e-3)

    student().send(10, 19.5)
    rows = pd.concat([rows, pd.DataFrame({"x": [10], "y": [19.5], "w": [rows.w.mean()]})])
    fit = expected(formula, rows, weights)
    assert teacher.trace("points")["y"] == pytest.approx(fit.model.endog[-1:], abs=1e-4)
    assert teacher.trace("fit")["y"][-1] == pytest.approx(fit.fittedvalues.iloc[-1], abs=1e-4)
    kept = teacher.close()
    assert estimates(kept) == pytest.approx(fit.params.values)
    assert kept["data"]["rows"] == len(rows)


@pytest.mark.parametrize(
    "query", ["penalty=ridge&lambda=2", "penalty=lasso&seed=3", "loss=huber", "se=hc3&level=0.9"]
)
def test_a_collection_keeps_the_pages_estimator(teacher, workbook, query):
    query = f"sheet=Class+B&y=y&x=x&degree=2&exclude=4&{query}"
    teacher.open_from(workbook, "collect", query)
    on_the_page = teacher.fit_at(f"/d/{teacher.source}?{query}")
    assert teacher.close()["coefficients"] == [
        pytest.approx(t) for t in on_the_page["coefficients"]
    ]


@pytest.mark.parametrize("activity", ["guess", "collect"])
def test_students_find_nothing_that_the_fit_does_not_use(app, teacher, student, workbook, activity):
    teacher.upload(workbook, "SECRET.xlsx")
    view = "view=guess&title=SECRET&note=SECRET&link=SECRET&hide=1&present=1&guess=1,2&solver=gd"
    teacher.open_on(activity, f"sheet=Class+B&y=y&x=x&exclude=7&{view}")
    room = app.extensions["store"].rooms.get(teacher.room.removeprefix("/r/"))
    assert room.query == "y=y&x=x&exclude=7"

    pupil = student()
    replies = [pupil.send("?", 1), pupil.send(1, 2)]
    for action in ("reveal", "close"):
        replies += [pupil.client.get(teacher.room + path) for path in ("", "/news")]
        teacher.do(action)
    replies.append(pupil.client.get(teacher.room))
    if activity == "collect":
        result = pupil.page().select_one("#room a")["href"].partition("?")[0]
        replies += [pupil.client.get(result + end) for end in ("?view=data", ".json", "?sheet=1")]
        assert pupil.fit_at(result)["data"]["rows"] == 9  # not the row that was left out
    received = "".join(reply.text + str(reply.headers) for reply in replies)
    for secret in ("SECRET", "Class B", "Class+B", teacher.source, room.source):
        assert secret not in received


@pytest.mark.parametrize(
    ("query", "offered"),
    [
        ("y=y&x=x", ["guess", "collect", "sample"]),
        ("formula=sqrt(y)~log(x)&weights=w", ["guess", "collect", "sample"]),
        ("y=y&x=x&intercept=0", ["collect", "sample"]),
        ("y=y&x=x&penalty=ridge", ["collect"]),
        ("y=y&x=x&loss=huber", ["collect"]),
        ("y=y&x=day", ["guess", "sample"]),
        ("y=y&x=day&degree=2", []),
        ("y=y&x=x&x=w", []),
        ("formula=y~factor(w)", []),
    ],
)
def test_only_what_would_open_is_offered(teacher, query, offered):
    teacher.upload(CLASS_B.assign(day=pd.date_range("2024-01-01", periods=9)).to_csv(index=False))
    page = teacher.client.get(f"/d/{teacher.source}?view=guess&{query}").text
    buttons = BeautifulSoup(page, "html.parser").select("#open-room button")
    assert [button["value"] for button in buttons] == offered
    for activity in ("guess", "collect", "sample"):
        status = teacher.try_to_open(activity, query).status_code
        assert status == (303 if activity in offered else 422)


@pytest.mark.parametrize("query", ["degree=2", "intercept=0", "penalty=ridge&lambda=1", "x=w"])
def test_a_refusal_leads_to_a_view_that_opens(teacher, query):
    teacher.upload(CLASS_B.to_csv(index=False))
    refused = teacher.try_to_open("guess", f"y=y&x=x&exclude=4&{query}")
    remedy = BeautifulSoup(refused.text, "html.parser").select_one("a.primary")["href"]
    assert "exclude=4" in remedy
    assert teacher.try_to_open("guess", remedy.partition("?")[2]).status_code == 303


@pytest.mark.parametrize(
    ("query", "row", "reason"),
    [
        ("formula=y~log(x)", ("0", "1"), "log(x), which needs values above zero"),
        ("formula=sqrt(y)~x", ("1", "-1"), "sqrt(y), which needs values of zero or more"),
        ("y=y&x=x&degree=4", ("1e45", "1"), "x^4 too large"),
        ("y=y&x=x&weights=x", ("-1", "1"), "must be above zero"),
    ],
)
def test_a_row_that_would_stop_the_fit_is_refused(teacher, student, query, row, reason):
    teacher.open_from(CLASS_B.to_csv(index=False), "collect", query)
    reply = student().send(*row)
    assert (reply.status_code, reason in reply.text) == (422, True)
    assert teacher.reads("#tally") == ["0 rows in"]


@pytest.mark.parametrize(
    ("text", "query", "typed", "row", "shown"),
    [
        ("x;y\n1;2,5\n2;3,5\n", "", ("17.500", "1,250"), [17500, 1.25], ["17500", "1,25"]),
        ("x,y\n1,2.5\n2,3.5\n", "", ("17.500", "1,250"), [17.5, 1250], ["17.5", "1250"]),
        ("x;y\n1;1,250\n2;3,500\n", "decimal=comma", ("3", "2,125"), [3, 2.125], ["3", "2,125"]),
        ("x;y\n1;1,250\n2;3,500\n", "decimal=point", ("3", "2,125"), [3, 2125], ["3", "2125"]),
        ("x,y\n1 cm,20%\n2 cm,35%\n", "", ("3 cm", "57%"), [3, 0.57], ["3", "57%"]),
    ],
)
def test_rows_are_typed_as_the_table_is_written(teacher, student, text, query, typed, row, shown):
    teacher.open_from(text, "collect", query)
    pupil = student()
    pupil.send(*typed)
    assert teacher.trace("points")["x"] + teacher.trace("points")["y"] == row
    assert pupil.typed() == teacher.reads("#entries td")[:2] == shown


def test_a_bare_number_among_percentages_is_asked_about(teacher, student):
    teacher.open_from("x,y\n1,20%\n2,35%\n", "collect")
    assert "Write 45%" in student().send(3, 45).text


def test_a_result_is_not_read_again(teacher, student):
    teacher.open(activity="collect", x="1", y="2")
    for row in [(1, -999), (2, 1.25), (3, 950), (4, 2.375)]:
        student().send(*row)
    result = teacher.do("close").location
    line = np.polyfit([1, 2, 3, 4], [-999, 1.25, 950, 2.375], 1)[::-1]
    assert estimates(teacher.fit_at(f"{result}&decimal=comma&header=0")) == pytest.approx(line)


def test_the_form_with_a_token_opens_the_same_room(teacher):
    teacher.open_from(POINTS, "guess")
    room = teacher.room
    teacher.open(activity="guess", token=teacher.source, x="x", y="y")
    assert teacher.room == room
