"""Predictions for many rows: read as the data were, and returned as they came."""

import csv
import io
import re
import tracemalloc
from contextlib import ExitStack
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.api import THREE_POINTS, as_csv, json_at, route, shared, upload, workbook
from tests.views.test_api import DATA, TEXT
from tests.views.test_exports import rows_of
from webapp import scheduling
from webapp.exports import safe_csv
from webapp.models import prediction
from webapp.views import datasets, exports

ROOMS = "rooms,y\n1,10\n2,20\n3+,30\n1,10\n2,20\n3+,30\n"
DOUBLE = "x,y\n1,2\n2,4\n3,6\n"
DATED = as_csv(x=range(30), day=[date(2026, 3, 1) + timedelta(2 * n + n % 2) for n in range(30)])


def post(client, view, new):
    raw = new.encode() if isinstance(new, str) else new
    return client.post(route(view, "/predictions.csv"), data={"data": (io.BytesIO(raw), "new")})


def predicted(client, view, new):
    response = post(client, view, new)
    assert response.status_code == 200, response.text
    header, *rows = rows_of(response)
    return {name: [row[at] for row in rows] for at, name in enumerate(header)}


def fits(client, view, new):
    return [round(float(cell), 6) if cell else None for cell in predicted(client, view, new)["fit"]]


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


READINGS = {
    "a level that looks like a number": (ROOMS, "", "rooms\n3+\n1\n2\n", [30, 10, 20]),
    "only such levels": (ROOMS, "", "rooms\n2\n1\n", [20, 10]),
    "such levels without a header": (ROOMS, "", "3+\n1\n", [30, 10]),
    "one such level alone": (ROOMS, "", "3+", [30]),
    "an unknown level": (ROOMS, "", "rooms\n4\n1\n", [None, 10]),
    "codes": ("g,y\n007,1\n7,2\n007,1\n7,2\n", "&kind.g=category", "g\n7\n007\n", [2, 1]),
    "levels like dates": ("g,y\n1/2,1\nall,2\n1/2,1\nall,2\nx,3\n", "", "g\n1/2\n1/2\n", [1, 1]),
    "levels like truth": ("g,y\ntrue,1\nmaybe,2\nfalse,3\ntrue,1\n", "", "g\nfalse\ntrue", [3, 1]),
    "a kept NA": ("g,y\nNA,1\nEU,2\nNA,1\nEU,2\n", "&keep=NA", "g\nEU\nNA\n", [2, 1]),
    "another spelling": ("g,y\nNorth,1\nSouth,2\nNorth,1\n", "", "g\n south\nNORTH\n", [2, 1]),
    "decimal commas": ("x;y\n1,5;3\n2,5;5\n3,5;7\n", "", "x\n1.500\n2,25\n", [3000, 4.5]),
    "those without a header": ("x;y\n1,5;3\n2,5;5\n3,5;7\n", "", "2,5\n3,5\n", [5, 7]),
    "thousands": ('x,y\n"1,000",2\n"2,000",4\n"3,000",6\n', "", 'x\n"4,000"\n', [8]),
    "bare thousands": (DOUBLE, "", "x\n4,000\n12,500.5\n", [8000, 25001]),
    "a unit": ("x,y\n1 kg,2\n2 kg,4\n3 kg,6\n", "", "x\n4 kg\n5 kg\n", [8, 10]),
    "money": ("x,y\n$1,2\n$2,4\n$3,6\n", "", "x\n$4\n5\n", [8, 10]),
    "percentages": ("x,y\n10%,1\n20%,2\n30%,3\n", "", "x\n40%\n", [4]),
    "durations": ("x,y\n1:00,60\n1:30,90\n2:00,120\n", "", "x\n2:30\n", [150]),
    "truth": ("x,y\nTRUE,1\nFALSE,0\nTRUE,1\n", "", "x\nfalse\nTRUE\n1\n", [0, 1, 1]),
    "months first": ("x,y\n3/1/2026,1\n3/13/2026,13\n3/20/2026,20\n", "", "x\n3/4/2026\n", [4]),
    "slips and gaps": (DOUBLE, "", "x,id\n4,a\nfour,b\n,c\nNA,d\n5,e\n", [8, None, None, None, 10]),
    "a row like a total": (DOUBLE, "", "id,x\na,1\nb,2\nc,4\nTotal,7\n", [2, 4, 8, 14]),
    "a title": (DOUBLE, "", "New rows\n\nid,x\na,1\nb,2\n", [2, 4]),
    "spaces": (DOUBLE, "", "id x\na 1\nb 2\n", [2, 4]),
    "Latin-1": ("g,y\né,1\ne f,2\né,1\n", "", "g,n\né,1\ne f,1\n".encode("latin-1"), [1, 2]),
    "a workbook": (ROOMS, "", workbook(new=[["rooms"], [2], ["3+"], [1]]), [20, 30, 10]),
    "Parquet": ("x;y\n1,5;3\n2,5;5\n3,5;7\n", "", parquet(x=[1.125, 2.0], id=[1, 2]), [2.25, 4]),
    "a level of two words": ("g,y\nNew York,1\nRome,2\nRome,2\n", "", "New York\nNew York", [1, 1]),
    "numbers in a workbook": (
        "x;y\n1,5;3\n2,5;5\n3,5;7\n",
        "",
        workbook(new=[["x"], [1.125]]),
        [2.25],
    ),
}


@pytest.mark.parametrize("is_shared", [False, True], ids=["own", "shared"])
@pytest.mark.parametrize("case", READINGS)
def test_new_rows_are_read_as_the_data_were(client, case, is_shared):
    data, query, new, expected = READINGS[case]
    view = f"{upload(client, data)}?formula=y~.{query}"
    if is_shared:
        view = client.get(shared(client, view)).location
    assert fits(client, view, new) == expected


def test_an_expression_takes_the_original_columns(client):
    view = upload(client, "T,y\n1,12\n2,6\n4,3\n") + "?let=u%3D1/T&formula=y~u"
    assert fits(client, view, "T\n3\n0\n6") == [4, None, 2]


def test_a_mark_for_gaps_marks_them_in_new_rows_too(client):
    assert fits(client, upload(client, DOUBLE) + "?y=y&x=x&missing=99", "x\n99\n4") == [None, 8]


NUMBER_LIKE = ["007", "1.50", "1e3", "-999", "+5", "3+", "5%", "12345678901234567890", "01/02/2026"]
WORDS = ["NA", "", " a ", "true", 'say "a, b"', "é", "two\nlines", "Total", "# 1"]
CELLS = st.sampled_from(NUMBER_LIKE + WORDS)


@settings(max_examples=60)
@given(
    rows=st.lists(st.tuples(CELLS, st.sampled_from(["01", "2.50", "3"]), CELLS), min_size=1),
    delimiter=st.sampled_from(",;\t"),
)
def test_every_cell_comes_back_as_it_was_written(client, rows, delimiter):
    csv.writer(new := io.StringIO(), delimiter=delimiter).writerows([("id", "x", "note"), *rows])
    found = predicted(client, upload(client, DOUBLE) + "?y=y&x=x", new.getvalue())
    assert [*zip(found["id"], found["x"], found["note"], strict=True)] == rows
    assert [*map(float, found["fit"])] == pytest.approx([2 * float(x) for _, x, _ in rows])


@pytest.mark.parametrize(
    "new",
    [
        "id x\n007 1.50\nNA 2",
        "| id | x |\n|---|---|\n| 007 | 1.50 |\n| NA | 2 |",
        'id\tx\tsize\n007\t1.50\t5" nail\nNA\t2\t6',
        "Title\r\rid;x\r007;1.50\rNA;2\r\r",
        '"id" "x"\n"1" "007" 1.50\n"2" "NA" 2',
        "id,x\n007,1.50\nNA,2".encode("utf-16"),
    ],
)
def test_so_it_does_in_any_layout(client, new):
    found = predicted(client, upload(client, DOUBLE) + "?y=y&x=x", new)
    assert (found["id"], found["x"]) == (["007", "NA"], ["1.50", "2"])
    assert [*map(float, found["fit"])] == pytest.approx([3, 4])


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        ("x\n", "no rows"),
        ("", "no data"),
        ("X\n1", "need a header with x"),
        ("1,2\n3,4", "2 and no header"),
        ("id,x\na,1\nb,2,5\nc,3", "Row 2 has more cells"),
    ],
)
def test_rows_that_cannot_be_matched_are_refused(client, new, fault):
    response = client.post(upload(client, DOUBLE) + "/predictions.csv?y=y&x=x", data={"text": new})
    assert response.status_code == 422
    assert fault in re.search('id="many-mistake".*', response.text)[0]


def test_a_workbook_keeps_its_codes(client):
    new = workbook(new=[["id", "x"], ["007", 1], ["010", 2.125]])
    found = predicted(client, upload(client, DOUBLE) + "?y=y&x=x", new)
    assert (found["id"], found["x"]) == (["007", "010"], ["1", "2.125"])


def test_blocks_join_into_the_intervals_of_statsmodels(client, monkeypatch):
    monkeypatch.setattr(safe_csv, "CELLS_IN_A_BLOCK", 100)
    monkeypatch.setattr(prediction, "ROWS_IN_A_BLOCK", 7)
    new = DATA.assign(a=DATA.a.where(DATA.index % 20 > 8))
    found = predicted(client, upload(client, TEXT) + "?formula=y~a*g", new.to_csv(index=False))
    expected = smf.ols("y ~ a * g", DATA).fit().get_prediction(DATA).summary_frame()
    expected = expected.drop(columns="mean_se").where(new.a.notna(), axis=0)
    cells = [[float(cell or "nan") for cell in found[name]] for name in prediction.FIELDS]
    assert np.transpose(cells) == pytest.approx(expected.to_numpy(), nan_ok=True)


def test_a_date_is_predicted_as_a_date(client):
    view = upload(client, DATED) + "?y=day&x=x"
    line = np.polyfit(range(30), [2 * n + n % 2 for n in range(30)], 1)
    expected = str(date(2026, 3, 1) + timedelta(round(np.polyval(line, 100))))
    found = predicted(client, view, "x\n100\n1e30\n")
    assert found["fit"] == [expected, ""]
    assert found["low"][0] < expected < found["high"][0]
    assert fits(client, view.replace("y=day&x=x", "formula=sin(day)~x"), "x\n1")[0] < 1
    answer = json_at(client, view + "&at.x=100")
    assert answer["prediction"]["dates"] == {name: found[name][0] for name in prediction.FIELDS}
    assert "day counts in days from 2026-03-01." in [each["text"] for each in answer["notices"]]


@pytest.mark.parametrize(("y", "is_said"), [("log(y)", True), ("log10(y)", True), ("y", False)])
def test_an_error_in_logs_says_so(client, y, is_said):
    stored = upload(client, as_csv(x=range(9), y=[2**n + n % 3 for n in range(9)]))
    page = client.get(stored, query_string={"formula": f"{y} ~ x", "view": "predict"})
    assert ("These errors are in logs" in page.text) == is_said


def test_a_long_file_is_never_held_whole(client, monkeypatch):
    monkeypatch.setattr(safe_csv, "CELLS_IN_A_BLOCK", 5000)
    rows = pl.DataFrame(np.random.default_rng(0).normal(size=(50_000, 2)), ["x", "y"]).write_csv()
    view = upload(client, rows) + "?y=y&x=x"
    for response in (client.get(route(view, "/rows.csv")), post(client, view, rows)):
        tracemalloc.start()
        sent = sum(map(len, response.iter_encoded()))
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert sent > 5e6 > 10 * peak


class TestOnABusyServer:
    @pytest.fixture
    def settings(self, settings):
        return replace(settings, threads=4)

    def test_only_a_large_prediction_needs_a_turn(self, app, client, monkeypatch):
        view, queue = upload(client, THREE_POINTS) + "?y=y&x=x", app.extensions["queue"]
        monkeypatch.setattr(scheduling, "HEAVY_WORK", 1e6)
        few, many = "x\n1\n", "x\n" + "1\n" * 1000
        assert post(client, view, few).status_code == 200
        with ExitStack() as others:
            for _ in range(3):
                others.enter_context(queue.waiting(scheduling.Ticket(queue)))
            assert [post(client, view, new).status_code for new in (few, many)] == [200, 503]
            monkeypatch.setattr(datasets, "WORK_A_BYTE", 0)
            assert post(client, view, "x\n" + "1\n" * 10_000).status_code == 503
        assert len(fits(client, view, many)) == 1000

    def test_long_downloads_leave_a_thread_free(self, client, monkeypatch):
        monkeypatch.setattr(exports, "MANY_CELLS", 20)
        stored = upload(client, THREE_POINTS)
        downloads = [client.get(f"{stored}/rows.csv") for _ in range(4)]
        assert [each.status_code for each in downloads] == [200, 200, 200, 503]
        assert client.get(f"{stored}/coefficients.csv").status_code == 200
        downloads[0].close()
        assert len(rows_of(client.get(f"{stored}/rows.csv"))) == 4
