"""Computed columns and filters, wherever a fit goes. The expected fits are statsmodels'."""

import io
import json
import re
from html import unescape
from typing import get_args
from urllib.parse import parse_qs, urlencode

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from tests.api import by_term, codes, fit, json_at, refusal, route, shared, upload
from tests.views.test_anything import GETS, sound
from webapp.query.spec import TabName

random = np.random.default_rng(18)
DATA = pd.DataFrame(
    {
        "name": [f"pupil{row:02}" for row in range(40)],
        "day": pd.date_range("2026-01-01", periods=40, freq="3D").strftime("%Y-%m-%d"),
        "g": random.choice(["red", "green", "blue"], 40),
        "a": random.uniform(1, 9, 40).round(2),
        "b": random.uniform(2, 5, 40).round(2),
    }
)
DATA["y"] = (3 + 8 / DATA.a + DATA.b + random.normal(0, 0.3, 40)).round(2)
TEXT = DATA.to_csv(index=False)
DAYS = 3.0 * DATA.index.to_series()
ALL = DATA.index >= 0
# A query; its y and terms as functions of a frame; and its rows.
VIEWS = {
    "reciprocal": ({"formula": "y ~ I(1/a)"}, lambda d: (d.y, {"1/a": 1 / d.a}), ALL),
    "hinge": (
        {"formula": "y^2 ~ a + I((a > 4) * (a - 4))"},
        lambda d: (d.y**2, {"a": d.a, "(a>4)*(a - 4)": (d.a - 4).clip(0)}),
        ALL,
    ),
    "wave": ({"formula": "1/y ~ sin(a)"}, lambda d: (1 / d.y, {"sin(a)": np.sin(d.a)}), ALL),
    "ratio": (
        {"formula": "y/b ~ log(a/b) + I(a/b)^2", "where": 'g != "red"', "exclude": "2-6,30"},
        lambda d: (d.y / d.b, {"log(a/b)": np.log(d.a / d.b), "(a/b)^2": (d.a / d.b) ** 2}),
        (DATA.g != "red") & ~DATA.index.isin([1, 2, 3, 4, 5, 29]),
    ),
    "chain": (
        {"let": ["c = a - 5", "c² = c^2", 'is red = g == "red"'], "y": "y", "x": ["c²", "is red"]},
        lambda d: (d.y, {"c²": (d.a - 5) ** 2, "is red": 1.0 * (d.g == "red")}),
        ALL,
    ),
    "one source": (
        {"let": "root = sqrt(y)", "formula": "root ~ b", "where": "2 <= a < 8 and y > 6"},
        lambda d: (np.sqrt(d.y), {"b": d.b}),
        (DATA.a >= 2) & (DATA.a < 8) & (DATA.y > 6),
    ),
    "dates": (
        {"y": "y", "x": "day", "where": 'day >= "2026-02-01"', "exclude": "1,20"},
        lambda d: (d.y, {"day": DAYS[d.index]}),
        (DATA.day >= "2026-02-01") & (DATA.index != 19),
    ),
}
each_view = pytest.mark.parametrize("name", VIEWS)


def expected(name):
    _, terms, rows = VIEWS[name]
    y, columns = terms(DATA[rows])
    return sm.OLS(y, sm.add_constant(pd.DataFrame(columns))).fit()


def estimates(result):
    return pytest.approx(result.params.rename({"const": "Intercept"}).to_dict(), rel=1e-9)


def view_of(client, query, text=TEXT):
    return f"{upload(client, text)}?{urlencode(query, doseq=True)}"


def address_after(client, view, **sent):
    """Where the page ends up once a form has been sent."""
    page = client.get(f"{view}&{urlencode(sent, doseq=True)}")
    return unescape(re.search(r'data-address="(.*?)"', page.text)[1])


def names_in(view):
    return parse_qs(view.partition("?")[2])


@each_view
def test_the_fit_on_every_tab_and_export(client, name):
    view = view_of(client, VIEWS[name][0])
    assert by_term(json_at(client, view)) == estimates(expected(name))
    for tab in get_args(TabName):
        page = client.get(f"{view}&view={tab}")
        sound(page)
        assert page.status_code == 200
    for path in GETS:
        assert client.get(route(view, path)).status_code == 200
    assert by_term(json_at(client, address_after(client, view))) == estimates(expected(name))


@each_view
def test_a_link_has_the_same_fit_and_only_the_rows_that_pass(client, name):
    query = VIEWS[name][0]
    view = client.get(shared(client, view_of(client, query))).location
    answer = json_at(client, view)
    assert by_term(answer) == estimates(expected(name))
    passing = fit(client, TEXT, {"y": "y", "x": "a", "where": query.get("where", "")})
    assert answer["data"]["rows"] == passing["data"]["rows_used"]
    assert "pupil" not in client.get(f"{view}&view=data").text


def test_nothing_of_the_filtered_rows_is_stored_or_named_in_a_link(app, client):
    view = view_of(client, {"y": "y", "x": "a", "where": 'name != "pupil07" and g != "red"'})
    plain = client.get(shared(client, view)).location
    assert "pupil" not in plain + client.get(f"{plain}&view=data").text
    whole = client.get(shared(client, view, all="1")).location
    stored = app.extensions["store"].datasets.content(whole.split("?")[0].split("/")[-1])
    kept = DATA.name[(DATA.name != "pupil07") & (DATA.g != "red")]
    assert re.findall(r"pupil\d\d", stored.decode("latin-1")) == list(kept)
    assert "g is not red" in client.get(whole).text


@pytest.mark.parametrize(
    ("name", "back"),
    [("reciprocal", 1), ("hinge", 0.5), ("wave", -1), ("ratio", 1), ("chain", 1)],
)
def test_predictions_take_the_original_columns(client, name, back):
    new = pd.DataFrame({"a": [6.5], "b": [3.0], "g": ["red"], "y": [1.0]})
    X = pd.DataFrame({"const": [1.0], **VIEWS[name][1](new)[1]})
    frame = expected(name).get_prediction(X).summary_frame().iloc[0] ** back
    wanted = [frame["mean"], *sorted([frame.obs_ci_lower, frame.obs_ci_upper])]
    view = view_of(client, VIEWS[name][0])
    point = json_at(client, f"{view}&at.a=6.5&at.b=3&at.g=red")["prediction"]
    assert [point["fit"], point["low"], point["high"]] == pytest.approx(wanted)
    many = client.post(route(view, "/predictions.csv"), data={"text": "g,a,b\nred,6.5,3\nred,,3"})
    rows = pd.read_csv(io.BytesIO(many.data))
    assert rows.loc[0, ["fit", "low", "high"]].tolist() == pytest.approx(wanted)
    assert np.isnan(rows.fit[1])


def test_a_computed_column_can_be_given_itself(client):
    view = view_of(client, {"let": "c = 2 * a", "y": "y", "x": "c"})
    by_a, by_c = (json_at(client, f"{view}&{at}")["prediction"] for at in ("at.a=2", "at.c=4"))
    assert by_a == by_c


@pytest.mark.parametrize(
    "query",
    [
        {"formula": "y ~ I(1/x)"},
        {"formula": "y ~ I(y/x)"},
        {"let": "z = log(x) > 0", "y": "y", "x": "z"},
        {"let": ["w = 1/x", "z = 1/w"], "y": "y", "x": "z"},
        {"let": "w = 1/x", "y": "y", "x": "x", "weights": "w"},
        {"where": "1/x < 5", "y": "y", "x": "x"},
    ],
)
def test_an_undefined_result_is_refused_only_on_a_row_in_use(client, query):
    text = "x,y\n1,2\n0,3\n2,5\n4,6\n0,\n5,9\n"
    error = refusal(client, text, query)
    assert "x is 0" in error["message"]
    assert "in row 2." in error["message"]
    assert error["remedies"][0]["changes"] == {"exclude": "2"}
    assert fit(client, text, {**query, "exclude": "2"})["data"]["rows_used"] == 4
    guarded = f"x != 0 and {query.get('where', 1)}"
    assert fit(client, text, {**query, "where": guarded})["data"]["rows_used"] == 4


def test_a_level_that_is_not_there_is_pointed_out(client):
    assert "unknown_level" in codes(fit(client, TEXT, {"where": 'g != "Red"'}))
    assert "blue, green and red" in refusal(client, TEXT, {"where": 'g == "Red"'})["message"]


@pytest.mark.parametrize("rows", ["5-3", "1-200000", "1-", "1-2-3"])
def test_a_bad_range_of_rows_is_refused(client, rows):
    assert refusal(client, TEXT, {"exclude": rows})["field"] == "exclude"


@pytest.mark.parametrize("more", [{}, {"intercept": 0}, {"penalty": "ridge"}, {"loss": "huber"}])
def test_r_is_the_datas_whatever_the_estimator(client, more):
    answer = fit(client, TEXT, {"y": "y", "x": "a", **more})
    assert answer["model"]["r"] == pytest.approx(DATA.y.corr(DATA.a), rel=1e-12)
    assert fit(client, TEXT, {"y": "y", "x": ["a", "b"], **more})["model"]["r"] is None


@pytest.mark.parametrize(
    ("change", "by", "values"),
    [
        ("reciprocal", "", 1 / DATA.a),
        ("square", "", DATA.a**2),
        ("root", "", DATA.a**0.5),
        ("log", "", np.log(DATA.a)),
        ("log10", "", np.log10(DATA.a)),
        ("centre", "", DATA.a - DATA.a[DATA.b > 3].mean()),
        ("standardise", "", (DATA.a - DATA.a[DATA.b > 3].mean()) / DATA.a[DATA.b > 3].std()),
        ("multiply", "-2,5", DATA.a * -2.5),
        ("divide", "2π", DATA.a / (2 * np.pi)),
        ("subtract", "1/4", DATA.a - 0.25),
    ],
)
def test_a_picked_change_takes_its_columns_place_and_removing_it_goes_back(
    client, change, by, values
):
    before = view_of(client, {"y": "y", "x": "a", "where": "b > 3"})
    sent = {"new.of": "a", "new.as": change, "new.by": by}
    after = address_after(client, before, **sent)
    line = np.polyfit(values[DATA.b > 3], DATA.y[DATA.b > 3], 1)[::-1]
    assert list(by_term(json_at(client, after)).values()) == pytest.approx(line, rel=1e-6)
    assert names_in(address_after(client, after, **sent)) == names_in(after)  # a double click
    assert names_in(address_after(client, after, drop=names_in(after)["x"])) == names_in(before)


def test_removing_a_column_removes_what_rests_on_it(client):
    lets = ["c = a / b", "d = c + 1", "e = b * 2"]
    query = {"let": lets, "y": "y", "x": ["d", "e"], "weights": "c", "where": "d > 1 and a > 2"}
    after = address_after(client, view_of(client, query), drop="c")
    assert names_in(after) == {"let": lets[2:], "y": ["y"], "x": ["e"], "where": ["a > 2"]}


@pytest.mark.parametrize(
    ("drawn", "sent", "where"),
    [
        ("", {"only.g": ["red", "blue"]}, 'g == "red" or g == "blue"'),
        ("a>2", {"only.g": ["red", "blue"]}, '(g == "red" or g == "blue") and a > 2'),
        ("g=='red' & b>=3", {"only.g": "red", "from.b": "3"}, "g=='red' & b>=3"),
        ("g=='red' & b>=3", {"from.b": "-1", "to.b": "4,5"}, "b >= -1 and b <= 4.5"),
        ("b >= 3", {"to.day": "2026-03-01"}, 'day <= "2026-03-01"'),
        ("b >= 3", {"from.b": "4", "where": "a < 7"}, "a < 7"),
    ],
)
def test_pickers_edit_their_own_clauses_and_typed_text_wins(client, drawn, sent, where):
    view = view_of(client, {"y": "y", "x": "a"})
    form = {"drawn": drawn, "where": drawn, "picking": ["g", "b", "day"], **sent}
    assert names_in(address_after(client, view, **form))["where"] == [where]


def test_renaming_in_the_editor_reaches_every_expression(client):
    query = {"let": "c = a * b", "formula": "y ~ I(1/a) + c + I(a/b)", "where": "a > 2"}
    view = view_of(client, query)
    edited = client.post(route(view, "/edit"), data={"cell.0.3": "arm span"}).location
    before, after = (by_term(json_at(client, each)) for each in (view, edited))
    assert list(after) == ["Intercept", "1/arm span", "c", "arm span/b"]
    assert list(after.values()) == list(before.values())


def test_another_sheet_drops_only_what_it_has_no_columns_for(client):
    from tests.api import workbook

    rows = [[1, 2, 5], [2, 3, 1], [4, 9, 2], [5, 9, 7]]
    book = workbook(A=[["x", "y", "z"], *rows], B=[["x", "y", "w"], *rows])
    view = view_of(client, {"let": "c = x^2", "y": "y", "x": "c", "where": "z > 1"}, book)
    after = names_in(address_after(client, view, sheet="B", reread=json.dumps({"sheet": "A"})))
    assert after == {"sheet": ["B"], "let": ["c = x^2"], "y": ["y"], "x": ["c"]}
