import re

from bs4 import BeautifulSoup

from tests.api import THREE_POINTS, shared, upload


def library(client, path="/my"):
    return BeautifulSoup(client.get(path).text, "html.parser")


def names(client):
    return [link.text for link in library(client).select(".entry h2 a")]


def private_link(client):
    return library(client).select_one("#private-link")["value"]


def test_every_data_set_is_listed_once_and_no_snapshot(app, client):
    stored = [upload(client, THREE_POINTS, f"{number}.csv") for number in range(60)]
    shared(client, stored[0])
    listed, path = [], "/my"
    while path:
        page = library(client, path)
        listed += [link["href"] for link in page.select(".entry h2 a")]
        path = (page.find("a", string="Older") or {}).get("href")
    assert listed == stored[::-1]
    assert names(app.test_client()) == []


def test_an_entry_reopens_its_makers_last_good_view_under_its_new_name(app, client):
    stored = upload(client, THREE_POINTS)
    client.get(f"{stored}?solver=gd&view=descent")
    client.get(f"{stored}?y=nothing")
    app.test_client().get(f"{stored}?view=data")
    assert app.test_client().post(f"{stored}/rename", data={"name": "Theirs"}).status_code == 403
    client.post(f"{stored}/rename", data={"name": " <i>Week</i>\n1 "})
    link = library(client).select_one(".entry h2 a")
    assert (link.text, link["href"]) == (
        "<i>Week</i> 1",
        f"{stored}?y=y&x=x&solver=gd&view=descent",
    )
    page = library(client, f"{stored}?solver=gd&view=descent")
    assert page.title.text.startswith("<i>Week</i> 1")


def test_a_private_link_makes_another_browser_the_maker_until_it_leaves(app, client):
    stored, podium = upload(client, THREE_POINTS, "laptop.csv"), app.test_client()
    upload(podium, THREE_POINTS, "podium.csv")
    link = private_link(client)
    assert podium.get(link).status_code == 200
    assert names(podium) == ["podium.csv"]
    podium.post(link)
    podium.post(f"{stored}/rename", data={"name": "Renamed"})
    assert names(podium) == names(client) == ["Renamed"]
    podium.post("/me/leave")
    assert names(podium) == ["podium.csv"]
    assert podium.post(f"{stored}/delete").status_code == 403


def test_replacing_the_private_link_shuts_other_browsers_out(app, client):
    stored, podium = upload(client, THREE_POINTS), app.test_client()
    short = shared(client, stored)
    podium.post(old := private_link(client))
    client.post("/me/renew")
    assert podium.post(f"{stored}/delete").status_code == 403
    assert podium.post(old).status_code == 404
    assert library(client).find("a", href=re.compile(short))
