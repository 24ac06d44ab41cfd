"""Numbers typed beside a table are read with its decimal mark, and shown in it."""

import pytest
from bs4 import BeautifulSoup

from tests.api import codes, json_at, upload

COMMAS = "x;y\n1,125;2,25\n2,125;4,25\n3,125;6,25\n"
POINTS = COMMAS.replace(",", ".")


def field(client, view, selector):
    page = BeautifulSoup(client.get(view).text, "html.parser")
    return [each.get("value") or each["data-address"] for each in page.select(selector)]


@pytest.mark.parametrize(
    ("table", "typed", "value"),
    [
        (COMMAS, "17.500", 17500),
        (COMMAS, "17,500", 17.5),
        (COMMAS, "1.5", 1.5),
        (POINTS, "17.500", 17.5),
        (POINTS, "17,500", 17500),
        (POINTS, "6,1", 6.1),
    ],
)
def test_predict_play_and_overlays_read_a_number_alike(client, table, typed, value):
    stored = upload(client, table)
    answer = json_at(client, f"{stored}?at.x={typed}")
    assert answer["prediction"]["fit"] == pytest.approx(2 * value)
    assert ("thousands" in codes(answer)) == (table == COMMAS and value == 17500)
    query = f"guess=0&guess={typed}&overlay=adam&overlay={typed}"
    [address] = field(client, f"{stored}?{query}", "#analysis")
    assert address.endswith(f"guess=0,{value}&also=adam,{value}")


def test_fields_are_filled_in_the_tables_notation(client):
    stored = upload(client, COMMAS)
    assert field(client, f"{stored}?view=predict", "#at-1") == ["2,125"]
    assert field(client, f"{stored}?view=guess&guess=1.125,2", "#guess-a, #guess-b") == [
        "1,125",
        "2",
    ]
