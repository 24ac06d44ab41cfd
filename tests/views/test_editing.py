import re
from html import unescape
from html.parser import HTMLParser
from urllib.parse import parse_qs

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.api import THREE_POINTS, by_term, upload
from webapp.query.address import Address
from webapp.views.datasets import find_dataset, source_of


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


class Form(HTMLParser):
    """What a browser without scripts would send from the grid."""

    def __init__(self, html):
        super().__init__()
        self.fields, self.refused = {}, []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if attributes.get("name", "").startswith("cell.") and "disabled" not in attributes:
            self.fields[attributes["name"]] = re.sub("[\r\n]", "", attributes["value"])
            if "aria-invalid" in attributes:
                self.refused.append(attributes["name"])


def form_of(client, location, page=1):
    path = location.partition("?")[0]
    return Form(client.get(f"{path}?view=data&edit=1&page={page}").text).fields


def stored_columns(app, location):
    with app.test_request_context():
        token = location.partition("?")[0].rpartition("/")[2]
        table = source_of(find_dataset(token), Address()).value
    rows = list(range(table.rows))
    return {name: (c.cells(rows), c.values.tobytes()) for name, c in table.columns.items()}


def saved_query(client, text, cells, query):
    response = client.post(f"{upload(client, text)}/edit", query_string=query, data=cells)
    assert client.get(response.location).status_code == 200
    return parse_qs(response.location.partition("?")[2])


AWKWARD_ROW = st.tuples(
    st.sampled_from(["31%", "7,5%", "0,1%", "45", "oops", ""]),
    st.sampled_from(["02134", "10001", "00501"]),
    st.sampled_from(["17.500", "1,5", "1.250,75", "-0,001", "1e-9", "n/a"]),
    st.sampled_from(["north", "<b>&amp;", '"two\nlines"', "long " * 50, '" padded "']),
)


@hypothesis.settings(max_examples=15)
@given(st.lists(AWKWARD_ROW, min_size=1, max_size=6), st.integers(1, 60))
def test_one_change_leaves_every_other_cell_as_it_was(app, client, awkward, row):
    rows = [("12%", "02134", "2,25", "south")] * 45 + awkward * 15
    text = "n;share;zip;mass;side\n" + "".join(f"1;{';'.join(cells)}\n" for cells in rows)
    old = upload(client, text)
    form = form_of(client, old, page=(row - 1) // 50 + 1)
    assert client.post(f"{old}/edit", data=form).location == old
    new = client.post(f"{old}/edit", data=form | {f"cell.{row}.0": "8"}).location
    before, after = stored_columns(app, old), stored_columns(app, new)
    assert after.pop("n")[0] == ["8" if n == row else "1" for n in range(1, len(rows) + 1)]
    del before["n"]
    assert after == before


GROUPS = "x,xx,g,w,y\n" + "".join(
    f"{n},{n * n % 7},{'ab'[n % 2]},{n % 3 + 1},{n + n % 4}\n" for n in range(1, 13)
)


def test_the_address_follows_renamed_columns(client):
    query = {
        "formula": "log(y) ~ log(x) * g + xx",
        "weights": "w",
        "reference.g": "b",
        "at.x": "3",
        "at.xx": "4",
        "across": "log(x):g[a]",
        "up": "Intercept",
        "title": "x and y",
    }
    names = {"cell.0.0": "log", "cell.0.2": "my group", "cell.0.3": "y", "cell.0.4": "w"}
    assert saved_query(client, GROUPS, names, query) == {
        "formula": ["log(w) ~ log(log) + `my group` + xx + log(log):`my group`"],
        "weights": ["y"],
        "reference.my group": ["b"],
        "at.log": ["3"],
        "at.xx": ["4"],
        "across": ["log(log):my group[a]"],
        "up": ["Intercept"],
        "title": ["x and y"],
    }


def test_a_point_stays_moved_unless_its_row_was_edited(client):
    text = "x,y\n1,1\n2,2\n3,3\n4,4\n5,6\n"
    cells = {"cell.1.0": "", "cell.1.1": "", "cell.3.1": "9", "cell.0.0": "dose"}
    query = {"move": ["1,0,0", "3,0,0", "4,1.5,-2.25"], "exclude": "1,5"}
    after = saved_query(client, text, cells, query)
    assert after == {"y": ["y"], "x": ["dose"], "move": ["3,1.5,-2.25"], "exclude": ["4"]}


def test_a_refused_cell_is_marked_among_all_that_was_typed(client):
    old = upload(client, "x,y\n1,2\n2,4\n3,7\n")
    typed = form_of(client, old) | {"cell.0.0": "dose", "cell.2.1": "4o", "cell.4.0": "5"}
    response = client.post(f"{old}/edit", data=typed)
    assert response.status_code == 422
    assert (Form(response.text).fields, Form(response.text).refused) == (typed, ["cell.2.1"])


def test_a_new_column_of_a_saved_table_takes_an_answer(app, client):
    old = upload(client, "x\ty\n1\t2\n2\t4\n")
    saved = client.post(f"{old}/edit", data={"cell.1.1": "3"})
    path, cells = saved.location.partition("?")[0], {"cell.1.2": "1,250", "cell.2.2": "2,500"}
    assert 'name="decimal" value="comma"' in client.post(f"{path}/edit", data=cells).text
    answered = client.post(f"{path}/edit", data=cells | {"decimal": "comma"})
    assert stored_columns(app, answered.location)["column_3"][0] == ["1.25", "2.5"]


def test_a_form_that_is_sent_twice_makes_one_data_set(client):
    typed = {"cell.0.0": "x", "cell.0.1": "y"} | {
        f"cell.{row}.{column}": str(row + column) for row in (1, 2, 3) for column in (0, 1)
    }
    for path in (f"{upload(client, THREE_POINTS)}/edit", "/type"):
        other = typed | {"cell.1.1": "7"}
        first, again, third = (client.post(path, data=f).location for f in (typed, typed, other))
        assert first == again != third


def test_a_save_over_the_limit_is_refused_with_its_cells(client):
    cells = {f"cell.{row}.0": "1" for row in range(4, 10_005)}
    response = client.post(f"{upload(client, THREE_POINTS)}/edit", data=cells)
    assert response.status_code == 413
    assert "at most 10,000 cells" in response.text
    assert response.text.count('class="changed"') == len(cells)


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"header": "2"}, False),
        ({"header": "1"}, True),
        ({"delimiter": "semicolon"}, True),
        ({"decimal": "comma"}, True),
    ],
)
def test_row_choices_last_only_while_their_numbers_mean_the_same_rows(client, change, kept):
    path = upload(client, "a;b\n3;4\n5;7\n6;9\n8;9\n9;12\n")
    left = unescape(
        re.search(r'name="reread" value="(.*?)"', client.get(f"{path}?view=reading").text)[1]
    )
    query = {"exclude": "2", "move": "3,1,1", "reread": left} | change
    address = re.search(r'data-address="(.*?)"', client.get(path, query_string=query).text)[1]
    assert ("exclude=2" in address, "move=3" in address) == (kept, kept)
