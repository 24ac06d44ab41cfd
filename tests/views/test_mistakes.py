"""A refused name is marked and set aside, and the rest of the address is still shown."""

import pytest
from bs4 import BeautifulSoup

from tests.api import upload

TABLE = "x,z,y\n1,0,5.5\n2,3,7.5\n3,1,11.3\n4,4,12\n5,2,17\n"


@pytest.fixture
def show(client):
    stored = upload(client, TABLE)

    def show(query):
        response = client.get(f"{stored}?{query}")
        return response.status_code, BeautifulSoup(response.text, "html.parser")

    return show


def results(page):
    for notice in page.select("[data-mistake], p.error"):
        notice.decompose()
    return page.select_one("#results").get_text().split()


@pytest.mark.parametrize("present", ["", "&present=1"])
@pytest.mark.parametrize(
    ("good", "bad", "name"),
    [
        ("view=guess", "guess=1&guess=steep", "guess"),
        ("view=guess", "guess=1,2,3", "guess"),
        ("view=descent", "overlay=adam&overlay=fast", "overlay"),
        ("view=descent", "overlay=adam&overlay=-1", "overlay"),
        ("view=descent", "start=0", "start"),
        ("view=descent&solver=gd", "start=1,2,3", "start"),
        ("view=descent", "rate=0", "rate"),
        ("view=checks", "level=95%25%25", "level"),
        ("view=predict", "exclude=1,2,3,4,5", "exclude"),
        ("view=fit", "exclude=99", "exclude"),
        ("view=fit", "weights=nothing", "weights"),
        ("view=drag", "move=9,1,1", "move"),
    ],
)
def test_the_page_is_that_of_the_address_without_its_mistake(show, present, good, bad, name):
    status, page = show(f"y=y&x=x&{good}{present}&{bad}")
    assert status == 422
    assert [each["data-mistake"] for each in page.select("[data-mistake]")] == [name]
    assert results(page) == results(show(f"y=y&x=x&{good}{present}")[1])


def test_a_form_falls_back_on_the_values_that_it_had(show):
    good = "y=y&x=x&view=descent&rate=0.3&iterations=7"
    _, page = show("y=y&x=x&view=descent&rate=a&before.rate=0.3&iterations=b&before.iterations=7")
    assert [each["value"] for each in page.select("[aria-invalid]")] == ["a", "b"]
    assert results(page) == results(show(good)[1])


def test_a_control_that_does_not_apply_keeps_its_value(show):
    _, page = show("y=y&x=x&se=hc3&level=0.9&penalty=ridge&solver=cg&rate=0.2")
    sent = {each.get("name"): each.get("value") for each in page.select("#controls input")}
    assert (sent["se"], sent["level"], sent["rate"]) == ("hc3", "0.9", "0.2")
