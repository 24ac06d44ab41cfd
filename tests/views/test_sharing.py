import re
from html import unescape

import pytest

from tests.api import THREE_POINTS, by_term, upload
from webapp.analysis.privacy import identifies_people
from webapp.tables import read_table

CLASS = "Full name,x,y\nIda,1,5.5\nBo,7,\nCy,2,7.5\nDi,9,0\nEd,3,11.3\n"


def shared_link(client, stored, query):
    dialog = client.post(f"{stored}/share?{query}").text
    return unescape(re.search(r'id="share-link" value="http://localhost([^"]+)"', dialog)[1])


@pytest.mark.parametrize(
    ("column", "personal"),
    [
        ("studentID\n11\n52\n73", True),
        ("E-mail\na\na\na", True),
        ("contact\na@b.org\nnone\nnone\nnone", True),
        ("Schüler\nIda\nBo\nCy", True),
        ("species\nAdelie\nAdelie\nGentoo\nGentoo", False),
        ("width\n1\n2\n3", False),
    ],
)
def test_columns_that_identify_people(column, personal):
    table = read_table(
        "\n".join(f"{line},{n or 'n'}" for n, line in enumerate(column.split("\n"))).encode()
    )
    assert identifies_people(next(iter(table.columns.values())), table.rows) == personal


def test_a_shared_copy_keeps_the_fit_and_row_numbers_and_is_made_once(client):
    stored = upload(client, CLASS)
    link = shared_link(client, stored, "y=y&x=x&exclude=4")
    answer = client.get(link.replace("?", ".json?")).json
    assert by_term(answer) == pytest.approx({"Intercept": 2.3, "x": 2.9})
    assert answer["data"]["dropped_rows"] == [2, 4]
    assert [column["name"] for column in answer["data"]["columns"]] == ["x", "y"]
    assert shared_link(client, stored, "y=y&x=x&exclude=4") == link


def test_presenting_never_shows_a_code_for_personal_data(client):
    stored = upload(client, CLASS)
    assert "qr.svg" not in client.get(f"{stored}?present=1").text
    projected = client.post(f"{stored}/present", follow_redirects=True).text
    assert "qr.svg" in projected
    assert stored not in projected


def test_only_its_maker_deletes_a_data_set_and_then_no_cached_page_remains(app, client):
    stored = upload(client, THREE_POINTS)
    assert app.test_client().post(f"{stored}/delete").status_code == 403
    assert client.get(stored).status_code == 200
    client.post(f"{stored}/delete")
    assert client.get(stored).status_code == 404
    assert app.extensions["cache"].used == 0
