"""Plotly reads a number on a date axis in the viewer's time zone, and text as it stands."""

import json
from datetime import date, datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from tests.api import as_csv, upload

FIRST = date(2024, 3, 1)


@pytest.mark.parametrize("rows", [12, 6000], ids=["points", "density"])
@pytest.mark.parametrize(
    "query",
    [
        "exclude=2",
        "view=descent",
        "view=predict&at.day=2024-06-01",
        "hide=1",
        "x=z&view=effects",
        "x=z&plane=1",
    ],
)
def test_whatever_lies_on_a_date_axis_is_a_date_in_words(client, rows, query):
    days = [FIRST + timedelta(row % 90) for row in range(rows)]
    z, y = ([row**2 % prime for row in range(rows)] for prime in (7, 11))
    page = client.get(f"{upload(client, as_csv(day=days, z=z, y=y))}?y=y&x=day&{query}").text
    moments = []
    for script in BeautifulSoup(page, "html.parser").select("[data-chart] script"):
        figure = json.loads(script.string)
        axis = figure["layout"].get("scene", figure["layout"])["xaxis"]
        if axis.get("type") == "date":
            for values in (axis.get("range", []), *(trace["x"] for trace in figure["data"])):
                moments += [datetime.fromisoformat(each) for each in values if each is not None]
    assert moments
    assert all(abs(moment.date() - FIRST).days < 120 for moment in moments)
