"""A result that has to wait, in a real queue whose turns the test holds."""

from contextlib import ExitStack, closing
from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.browser import user
from webapp import regression, scheduling
from webapp.app import create_app
from webapp.views import queueing

TABLE = "x,z,y\n1,0,1\n2,1,5\n3,0,3\n4,1,7\n5,1,8\n"
LINE, PLANE = ["y", "x"], ["y", "x", "z"]


@pytest.fixture
def crowd(settings, monkeypatch):
    """A server on which a fit with z is heavy, and waits until the crowd is closed."""
    work = regression.work
    monkeypatch.setattr(
        regression,
        "work",
        lambda problem, *job: (
            scheduling.HEAVY_WORK if problem.parameters > 2 else work(problem, *job)
        ),
    )
    monkeypatch.setattr(queueing, "BROWSERS_PATIENCE", 0)
    app = create_app(settings)
    queue, server = app.extensions["queue"], make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    with closing(app.extensions["store"]), ExitStack() as crowd:
        for _ in range(scheduling.AT_ONCE):
            queue.admit(ticket := scheduling.Ticket(queue), 0)
            crowd.callback(queue.release, ticket)
        crowd.url = f"http://127.0.0.1:{server.port}"
        yield crowd
    server.shutdown()


@pytest.fixture
def queued(new_page, crowd):
    page = new_page(base_url=crowd.url)
    page.clock.install()
    user.paste(page, TABLE, "y=y&x=x")
    page.get_by_label("z", exact=True).check()
    expect(page.locator("#waiting")).to_contain_text("is queued")
    return page


def shows(page, names):
    expect(page.locator("#equation var:not(:empty)")).to_have_text(names)


def test_the_last_result_stays_until_the_queued_one_comes_by_itself(queued, crowd):
    for _ in range(2):
        with queued.expect_response(lambda response: response.status == 503):
            queued.clock.fast_forward("05:00")
    shows(queued, LINE)
    expect(queued.get_by_label("z", exact=True)).to_be_checked()
    expect(queued.locator("#offline")).to_be_hidden()
    crowd.close()
    shows(queued, PLANE)
    expect(queued.locator("#waiting")).to_be_hidden()


@pytest.mark.parametrize("way_out", ["#waiting button", "[name=x][value=z]"])
def test_a_queued_change_can_be_taken_back(queued, way_out):
    queued.locator(way_out).click()
    user.settled(queued)
    shows(queued, LINE)
    expect(queued.get_by_label("z", exact=True)).not_to_be_checked()
    expect(queued.locator("#waiting")).to_be_hidden()


def test_another_control_need_not_wait_behind_a_queued_one(queued):
    queued.get_by_label("x", exact=True).uncheck()
    user.unfold(queued, "Model")
    queued.get_by_label("Intercept", exact=True).uncheck()
    expect(queued.get_by_label("Formula")).to_have_value("y ~ z - 1")


def test_a_link_that_is_queued_opens_by_itself(queued, crowd):
    queued.goto(f"{queued.url}&x=z")
    expect(queued.get_by_role("heading")).to_have_text("Waiting for its turn")
    crowd.close()
    shows(queued, PLANE)


@pytest.mark.parametrize(
    ("asks", "control", "brings"),
    [
        ("**view=steps*", "#tabs a:has-text('Steps')", "#handout"),
        ("**/share?*", "button:text-is('Share')", "#share-link"),
        ("**/plotly-3d*", "a:text-is('3D plane')", "#plot-plane canvas"),
    ],
)
def test_a_long_wait_shows_that_it_is_working_and_never_gives_up(page, asks, control, brings):
    page.clock.install()
    user.paste(page, TABLE, "y=y&x=x&x=z")
    held = []
    page.route(asks, lambda route: held.append(route))
    with page.expect_request(asks):
        page.locator(control).click()
    page.wait_for_function("() => getComputedStyle(document.body, '::before').opacity === '1'")
    page.clock.fast_forward("05:00")
    page.unroute(asks)
    expect(page.locator(brings).first).to_be_visible()
    expect(page.locator(".toast:visible")).to_have_count(0)


def test_what_got_no_answer_can_be_tried_again(page):
    user.paste(page, TABLE, "y=y&x=x")
    user.unfold(page, "Model")
    page.route("**/d/*", lambda route: route.fulfill(status=408, body=""), times=1)
    user.enter(page, "Formula", "y ~ x + z")
    expect(page.locator("#offline")).to_contain_text("did not answer")
    expect(page.get_by_label("Formula")).to_have_value("y ~ x")
    page.get_by_role("button", name="Try again").click()
    shows(page, PLANE)
    expect(page.locator("#offline")).to_be_hidden()


def test_a_large_paste_stays_out_of_the_box_and_is_fitted_whole(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    rows = "".join(f"{x},{3 + 2 * x}\n" for x in range(50_000))
    page.evaluate("(text) => navigator.clipboard.writeText(text)", rows)
    box = page.get_by_label("Your data")
    box.fill("t,d\n")
    box.press("Control+v")
    expect(page.locator("#pasted")).to_contain_text("first of 50,001 lines")
    assert len(box.input_value()) < 1000
    page.get_by_role("button", name="Fit", exact=True).dblclick()
    expect(page.locator("#equation")).to_have_text("d = 3 + 2t")
    expect(page.locator("#bar")).to_contain_text("Pasted data · 50,000 rows")
    page.go_back()
    expect(box).to_be_empty()
