"""A view gives one fit wherever it goes: the page, its link, both rooms and the exports."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

from tests.api import as_csv, json_at, route, shared, workbook
from tests.classroom.people import Person

ROWS = pd.DataFrame(
    {
        "x": [1.125, 2.125, 3.375, 4.625, 5.125, 6.875, 7.125, 8.375],
        "y": [3.125, 4.875, 8.125, 77.125, 11.625, 12.375, 30.625, 17.125],
        "w": [1, 2, 5, 1, 3, 0, 1, 2],
        "pupil": list("abcdefgh"),
    }
)
# Each file, the answers that it is read with, and what its x and y are then multiplied by.
FILES = {
    "second sheet": (
        workbook(A=[("x", "y", "w"), (1, 9, 1), (2, 5, 1)], B=[list(ROWS), *ROWS.values.tolist()]),
        "sheet=B",
        1,
    ),
    "decimal commas": (ROWS.to_csv(sep="\t", decimal=",", index=False), "decimal=comma", 1),
    "commas for thousands": (
        ROWS.to_csv(sep="\t", decimal=",", index=False),
        "decimal=point",
        1000,
    ),
    "another header": ("a,b,c,d\n" + as_csv(**ROWS), "header=2", 1),
}
EDITS = {
    "": lambda rows: rows,
    "exclude=7&missing=5": lambda rows: rows.replace({"w": {5: np.nan}}).drop(6),
    "exclude=1&move=2,2.5,40": lambda rows: rows.assign(
        x=rows.x.mask(rows.index == 1, 2.5), y=rows.y.mask(rows.index == 1, 40)
    ).drop(0),
}


def on_screen(html):
    page = BeautifulSoup(html, "html.parser")
    text = [each.text.replace(",", "").replace("−", "-") for each in page.select("#equation span")]
    return [float(each.replace(" ", "").removesuffix("x")) for each in text]


def estimates(client, view):
    return [term["estimate"] for term in json_at(client, view)["coefficients"]]


@pytest.mark.parametrize(("file", "edits", "weights"), list(product(FILES, EDITS, ["", "w"])))
def test_every_way_out_of_a_view_has_its_fit(app, file, edits, weights):
    content, reading, scale = FILES[file]
    rows = EDITS[edits](ROWS.assign(x=ROWS.x * scale, y=ROWS.y * scale))
    rows = rows[rows.w > 0] if weights else rows
    fit = smf.wls("y ~ x", rows, weights=rows.w if weights else 1.0).fit()
    exact, shown = pytest.approx(fit.params.tolist()), pytest.approx(fit.params.tolist(), rel=1e-3)

    teacher, student = Person(app), app.test_client()
    teacher.upload(content)
    query = f"{reading}&y=y&x=x&{edits}&weights={weights}"
    own = f"/d/{teacher.source}?{query}"
    linked = student.get(shared(teacher.client, own)).location
    for view in (own, linked, teacher.client.post(route(own, "/present")).location):
        assert on_screen(student.get(view).text) == shown
        assert estimates(student, view) == exact
        coefficients, used = (
            pd.read_csv(io.BytesIO(student.get(route(view, name)).data))
            for name in ("/coefficients.csv", "/rows.csv")
        )
        assert coefficients.estimate.tolist() == exact
        assert (used.row - 1).tolist() == rows.index.tolist()
        assert used.residual.tolist() == pytest.approx(fit.resid.tolist())
    assert student.get(route(linked, "/fit.py")).data == student.get(route(own, "/fit.py")).data

    teacher.open_on("guess", query)
    teacher.do("reveal")
    assert on_screen(student.get(teacher.room).text) == shown
    teacher.open_on("collect", query)
    assert on_screen(teacher.client.get(teacher.room).text) == shown
    assert estimates(student, teacher.do("close").location) == exact
