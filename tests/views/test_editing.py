import pytest

from tests.api import by_term, upload


def edited(client, text, cells, query=""):
    form = {f"cell.{row}.{column}": value for (row, column), value in cells.items()}
    response = client.post(f"{upload(client, text)}/edit?{query}", data=form)
    path, _, query = response.location.partition("?")
    return client.get(f"{path}.json?{query}").json


def test_removing_a_row_keeps_the_same_rows_left_out(client):
    text = "x,y\n9,9\n1,5.5\n5,99\n2,7.5\n,\nNA,NA\n3,11.3\n"
    gaps_as_the_form_sends_them = {(5, 0): "", (5, 1): ""}
    answer = edited(
        client, text, {(1, 0): "", (1, 1): ""} | gaps_as_the_form_sends_them, "exclude=3"
    )
    assert by_term(answer) == pytest.approx({"Intercept": 2.3, "x": 2.9})
    assert answer["data"]["dropped_rows"] == [2, 4]


def test_a_typed_date_is_read_in_the_order_of_its_column(client):
    answer = edited(
        client, "x;y\n01/03/2026;0\n21/03/2026;10\n", {(3, 0): "05/03/2026", (3, 1): "2,0"}
    )
    assert by_term(answer) == pytest.approx({"Intercept": 0, "x": 0.5})
    assert answer["data"]["rows_used"] == 3


def test_a_refused_table_comes_back_as_it_was_typed(client):
    cells = {"cell.0.0": "dose", "cell.0.1": "y", "cell.7.0": "3", "cell.7.1": "4,25"}
    response = client.post("/type", data=cells)
    assert response.status_code == 422
    for name, value in cells.items():
        assert f'name="{name}" value="{value}"' in response.text
