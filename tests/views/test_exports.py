import csv
import io

import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.api import upload
from tests.views.test_api import DATA, TEXT

NAMES = {"a": '=1+1 "a" \\ µ', "b": "it's `b`}); {{ 7 }} #", "g": "@Größe", "y": "y (€)"}
AWKWARD = (
    DATA.assign(
        g=DATA.g.map({"red": '-2+3 "red"', "green": "=cmd|' /C calc'!A0", "None": "Nøne\\"}),
        day=np.datetime64("2026-01-01") + (np.arange(90) ** 2 % 97).astype("timedelta64[D]"),
    )
    .rename(columns=NAMES)
    .to_csv(index=False)
)
A, B, G, Y = ("`" + NAMES[name].replace("`", "``") + "`" for name in "abgy")


def rows_of(response):
    return list(csv.reader(io.StringIO(response.data.decode("utf-8-sig"))))


def test_no_cell_of_an_export_can_run_in_a_spreadsheet(client):
    stored = upload(client, AWKWARD, '=evil"\r.csv')
    query = {"formula": f"{Y} ~ {A} + {G}"}
    responses = [
        client.get(f"{stored}/{name}.csv", query_string=query) for name in ("rows", "coefficients")
    ]
    responses.append(
        client.post(f"{stored}/predictions.csv", query_string=query, data={"text": AWKWARD})
    )
    for response in responses:
        assert "evil" not in str(response.headers)
        cells = [cell for row in rows_of(response) for cell in row]
        assert "'" + NAMES["a"] in cells
        for cell in filter(lambda cell: cell.startswith(tuple("=+-@")), cells):
            float(cell)


def test_exported_rows_carry_their_numbers_and_influence(client):
    header, *rows = rows_of(client.get(upload(client, TEXT) + "/rows.csv?y=y&x=a&exclude=2"))
    expected = smf.ols("y ~ a", DATA.drop(1)).fit()
    frame = expected.get_influence().summary_frame()
    assert header[:3] == ["row", "y", "a"]
    wanted = [
        frame.index + 1,
        expected.fittedvalues,
        expected.resid,
        frame.standard_resid,
        frame.hat_diag,
        frame.cooks_d,
    ]
    assert np.array(rows, float)[:, [0, 3, 4, 5, 6, 7]] == pytest.approx(np.column_stack(wanted))


def test_new_rows_are_read_on_the_scale_of_the_data(client):
    stored = upload(
        client, "day,g,y\n01/03/2026,a,1\n13/03/2026,a,13\n02/03/2026,b,102\n20/03/2026,b,120\n"
    )
    new = "g,day\nb,05/03/2026\nc,06/03/2026\na,01/04/2026\n"
    header, *rows = rows_of(
        client.post(f"{stored}/predictions.csv?formula=y~day%2Bg", data={"text": new})
    )
    fits = [row[header.index("fit")] for row in rows]
    assert (float(fits[0]), fits[1], float(fits[2])) == (pytest.approx(105), "", pytest.approx(32))
    assert "unknown level" in rows[1][-1]


def test_refused_rows_come_back_in_their_box(client):
    response = client.post(
        upload(client, TEXT) + "/predictions.csv?y=y&x=a", data={"text": "q,r\n1,2"}
    )
    assert response.status_code == 422
    assert "need a header with a" in response.text
    assert "q,r\n1,2</textarea>" in response.text


def test_one_visitors_text_never_enters_the_page_that_others_get(client):
    address = upload(client, TEXT) + "?y=y&x=a&view=predict"
    client.get(address, data={"text": "only mine"})
    assert "only mine" not in client.get(address).text


@pytest.mark.parametrize("name", ["rows.csv", "coefficients.csv", "fit.py", "fit.R"])
def test_no_shared_cache_may_keep_a_download(client, name):
    response = client.get(f"{upload(client, TEXT)}/{name}?y=y&x=a")
    assert (response.status_code, response.headers["Cache-Control"]) == (200, "private, no-cache")
