import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from bs4 import BeautifulSoup
from sqlalchemy import func, select

from tests.api import THREE_POINTS, by_term, json_at, route, shared, upload, workbook
from webapp.settings import Settings
from webapp.store import schema

CLASS = "Learner,x,y\nIda,1,5.5\nBo,7,\nCy,2,7.5\nDi,9,0\nEd,3,11.3\n"
MARK = "plant3d"
ROWS = [(f"{MARK} {n}", n, 2 * n + n % 3, 77_000 + n, "ab"[n % 2]) for n in range(1, 13)]
NAMES = ("Child", "x", "y", f"{MARK}_year", "group")


def as_text(*rows):
    return "\n".join(",".join(map(str, row)) for row in rows) + "\n"


MARKED = {
    "title and footnote": (
        as_text([f"{MARK} title"], NAMES, *ROWS, [], [f"{MARK} note"]),
        "y=y&x=x",
    ),
    "a table above": (
        as_text(NAMES, *[(MARK, 0, 77_001, 77_002, MARK)] * 3, NAMES, *ROWS),
        "header=5&y=y&x=x",
    ),
    "other sheets": (
        workbook(**{f"{MARK} A": [("x", "y"), (77_001, MARK)], f"{MARK} B": [NAMES, *ROWS]}),
        f"sheet={MARK}+B&y=y&x=x",
    ),
    "an unreadable cell": (as_text(NAMES, *ROWS, (MARK, 13, MARK, 77_013, "a")), "y=y&x=x"),
    "names in the query": (
        as_text(NAMES, *ROWS),
        f"formula=y+~+.+-+Child+-+{MARK}_year&at.x=2&at.group=a&at.Child={MARK}+1"
        f"&reference.Child={MARK}+2&missing={MARK}&across={MARK}_year",
    ),
}


@pytest.fixture
def settings(database):
    return Settings(database=database)


def opened(client, link):
    response = client.get(link)
    assert response.status_code == 302
    return response.location


def page_at(client, path, method="GET", **options):
    response = client.open(path, method=method, follow_redirects=True, **options)
    assert response.status_code == 200
    return BeautifulSoup(response.text, "html.parser")


def count(app, table):
    with app.extensions["store"].database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


@pytest.mark.parametrize("case", MARKED)
def test_nothing_unused_is_on_any_route_of_a_shared_link(app, client, case):
    content, query = MARKED[case]
    stored = upload(client, content, f"{MARK}.csv")
    assert MARK in client.get(f"{stored}?{query}&view=data").text
    student = app.test_client()
    view = opened(student, shared(client, f"{stored}?{query}"))
    token = view.partition("?")[0].removeprefix("/d/")
    tabs = ("fit", "descent", "checks", "predict", "steps", "guess", "drag", "data", "report")
    queries = [
        *(f"{view}&view={tab}" for tab in tabs),
        *(
            f"/d/{token}?view=data&{other}"
            for other in ("header=0", "header=1", "sheet=0", "edit=1")
        ),
        f"/d/{token}?formula=y+~+.",
    ]
    seen = [view.encode(), app.extensions["store"].datasets.content(token)]
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/d/<token>") and rule.arguments == {"token"}:
            name = rule.rule.removeprefix("/d/<token>")
            method = "GET" if "GET" in rule.methods else "POST"
            for address in queries if not name else [view, queries[-1]]:
                form = {"all": "1", "activity": "collect"} if method == "POST" else None
                response = student.open(
                    route(address, name), method=method, data=form, follow_redirects=True
                )
                assert response.status_code < 500
                seen.append(str(response.headers).encode() + response.data)
    assert len(seen) > 30
    secrets = (MARK, "Child", stored.removeprefix("/d/"), "7700", "77,00")
    unused = re.compile("|".join(rf"(?<![\w.]){re.escape(text)}" for text in secrets).encode())
    assert not [match[0] for text in seen if (match := unused.search(text))]


def test_a_link_keeps_the_fit_and_row_numbers_and_gains_only_ticked_columns(client):
    view = f"{upload(client, CLASS)}?y=y&x=x&exclude=4"
    link = shared(client, view)
    assert re.fullmatch(r"/s/[\w-]{16}", link)
    answer = json_at(client, opened(client, link))
    assert by_term(answer) == pytest.approx({"Intercept": 2.3, "x": 2.9})
    assert answer["data"]["dropped_rows"] == [2, 4]
    for form, names in (
        ({"include": "Learner"}, ["Learner", "x", "y"]),
        ({"all": "1"}, ["Learner", "x", "y"]),
        ({}, ["x", "y"]),
    ):
        answer = json_at(client, opened(client, shared(client, view, **form)))
        assert [column["name"] for column in answer["data"]["columns"]] == names
    assert client.post(route(view, "/share"), data={"include": "Lerner"}).status_code == 422


def test_an_example_is_shared_whole(client):
    view = client.post("/examples", data={"example": "penguins"}).location
    assert json_at(client, opened(client, shared(client, view))) == json_at(client, view)


def test_a_snapshot_is_stored_once_whoever_asks(app, client):
    view = f"{upload(client, CLASS)}?y=y&x=x"
    with ThreadPoolExecutor(6) as pool:
        links = set(pool.map(lambda _: shared(app.test_client(), view), range(11)))
    [link] = links
    assert shared(app.test_client(), opened(client, link)) == link
    shared(client, f"{view}&solver=gd", title="Another view")
    assert count(app, schema.datasets) == count(app, schema.pieces) == 2


@pytest.mark.parametrize("ending", ["delete", "unshare"])
def test_its_maker_ends_every_link_for_good(app, client, ending):
    stored, student = upload(client, CLASS), app.test_client()
    link = shared(client, f"{stored}?y=y&x=x", include="Learner")
    view = opened(student, link)
    passed_on = shared(student, view, title="Mine")
    edited = student.post(route(view, "/edit"), data={"cell.1.1": "0"}).location
    views = [link, view, passed_on, opened(student, passed_on)]
    assert all(student.get(path, follow_redirects=True).status_code == 200 for path in views)
    for path in (stored, view):
        assert student.post(route(path, f"/{ending}")).status_code == 403
    client.post(f"{stored}/{ending}")
    if ending == "unshare":
        assert shared(client, f"{stored}?y=y&x=x", include="Learner") != link
    assert [student.get(path).status_code for path in views] == [404] * 4
    assert student.get(edited).status_code == 200


def test_a_deleted_data_set_leaves_nothing_in_the_cache_or_the_store(app, client):
    stored = upload(client, THREE_POINTS)
    client.get(shared(client, stored), follow_redirects=True)
    client.post(f"{stored}/delete")
    assert app.extensions["cache"].used == 0
    assert [count(app, table) for table in (schema.pieces, schema.links, schema.shares)] == [0] * 3


def test_words_are_saved_with_the_view_and_hold_in_present(app, client):
    view, note = f"{upload(client, CLASS)}?y=y&x=x", "<b>宿題</b>\r\n" * 100
    form = {"title": "Week 1", "note": note, "hide": "1"}
    link = page_at(client, route(view, "/share"), "POST", data=form).select_one("#share-link")[
        "value"
    ]
    assert len(opened(client, link)) < 100
    for again in (view, f"{view}&view=guess"):
        dialog = page_at(client, route(again, "/share"), "POST")
        assert dialog.select_one("#share-title")["value"] == "Week 1"
        assert dialog.select_one("#share-hide").has_attr("checked")
        for page in (
            page_at(app.test_client(), dialog.select_one("#share-link")["value"]),
            page_at(client, route(again, "/present"), "POST"),
        ):
            assert page.select_one(".lesson p").text == "<b>宿題</b>\n" * 100
            assert page.select("#reveal")
            assert not page.select("#equation, #descend")
    other_model = page_at(client, route(view.replace("y=y&x=x", "y=x&x=y"), "/share"), "POST")
    assert other_model.select_one("#share-title")["value"] == ""
    assert client.post(route(view, "/share"), data={"note": "n" * 1001}).status_code == 422


def test_leaving_present_returns_only_its_maker_to_the_whole_data(app, client):
    stored = upload(client, CLASS)
    assert "qr.svg" not in client.get(f"{stored}?present=1").text
    projected = client.post(f"{stored}/present?y=y&x=x&missing=0").location
    page = client.get(f"{projected}&view=checks").text
    assert "qr.svg" in page
    assert stored not in page
    leave = unescape(re.search(r'href="([^"]+)">Leave<', page)[1])
    assert client.get(leave).location == f"{stored}?missing=0&y=y&x=x&view=checks"
    assert app.test_client().get(leave).location.startswith(projected.partition("?")[0])


def test_a_framed_page_leads_only_to_pages_that_can_be_framed_or_out_of_the_frame(app, client):
    student = app.test_client()
    view = opened(student, shared(client, upload(client, THREE_POINTS)))
    followed = 0
    for extra in ("present=1", "present=1&view=guess", "view=data&edit=1", "view=predict", "y=z"):
        page = BeautifulSoup(student.get(f"{view}&{extra}").text, "html.parser")
        for way in page.select("a[href]:not([target]), form[method=post]:not([target])"):
            path = way.get("href") or way["action"]
            response = student.open(
                view.partition("?")[0] + path if path.startswith("?") else path,
                method="GET" if way.name == "a" else "POST",
                data={button["name"]: button["value"] for button in way.select("button[name]")},
                follow_redirects=True,
            )
            assert "frame-ancestors" not in response.headers["Content-Security-Policy"], path
            followed += 1
    assert followed > 40
