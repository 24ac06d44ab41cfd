"""The main journeys in WebKit and Firefox, in New York's time zone. `.ci/browsers` runs them."""

import pytest

from tests.browser.others import drivers
from tests.browser.others.visitor import CONTROL, ENTER, SETTLED, Visitor
from tests.browser.user import THREE_POINTS


@pytest.fixture(scope="module", params=[drivers.webkit, drivers.firefox])
def started(request, server, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as send:
        yield Visitor(send, server)


@pytest.fixture
def me(started):
    yield started
    errors = started.read("sessionStorage.errors")
    started.read("sessionStorage.clear()")
    assert not errors


def test_paste_visit_every_tab_type_a_formula_and_go_back(me):
    me.paste(THREE_POINTS)
    me.sees("#equation", "y = 2.3 + 2.9x")
    for name in ("Descent", "Checks", "Predict", "Steps", "Models", "Data"):
        me.click(f"#tabs a[href*='view={name.lower()}']")
        me.sees("#tabs [aria-current]", name)
    me.click("#model-options summary")
    me.fill("#formula", "y ~ x - 1")
    me.click("#tabs a[href*='view=fit']")
    me.sees("#tabs [aria-current]", "Fit")
    me.sees("#equation", "y = 3.886x")  # 54.4 / 14
    me.until("location.search === '?y=y&x=x&intercept=0'")
    me.read("history.go(-2)")
    me.sees("#equation", "y = 2.3 + 2.9x")
    assert me.read("[$('#formula').value, $('#intercept').checked]") == ["y ~ x", True]


def test_mend_a_rate_and_play_descent(me):
    me.paste(THREE_POINTS, "view=descent&solver=gd&scale=0&iterations=5")
    me.fill("#rate", f"fast{ENTER}")
    me.sees("#controls .error", "fast")
    me.fill("#rate", "0.1")
    me.click("#play")
    me.sees("#rate-shown", "0.1")
    me.until("$('#play').getAttribute('aria-pressed') === 'false'")
    me.sees("#now-equation", "y = 1.467 + 3.198x")
    me.click("[data-step='1']")
    me.sees("#now-step", "5")


def test_a_long_drag_ends_in_the_address(me):
    me.paste(THREE_POINTS, "view=guess&guess=8,0")
    # A quick machine makes more changes in ten seconds than WebKit lets a page record.
    me.read(
        """void import($("script[type=module]").src.replace("main.js", "history.js")).then(
            ({ record }) => { for (let i = 0; i < 300; i++) record(`#${i}`, false); })"""
    )
    me.until("location.hash")
    x, y = me.centre(".handle:last-of-type")
    me.mouse((x, y), "Down", *((x, y - lift) for lift in range(2, 80, 2)), "Up")
    me.until(f"{SETTLED} && $('#guess-b').value > 0")
    intercept, slope = me.read("[$('#guess-a').value, $('#guess-b').value]")
    me.until(f"location.search.includes('guess={intercept},{slope}')")
    rss = sum(
        (y - float(intercept) - float(slope) * x) ** 2 for x, y in enumerate((5.5, 7.5, 11.3), 1)
    )
    assert float(me.read("$('#guess-rss').textContent")) == pytest.approx(rss, rel=1e-3)


def test_copy_gives_the_link_with_the_title_just_typed(me):
    me.paste(THREE_POINTS)
    me.click("form[hx-post] button")
    me.until("$('#share').open")
    me.read(
        "void $('#share-form').addEventListener('input', (e) => e.stopImmediatePropagation(), true)"
    )
    me.fill("#share-title", "week 1")  # which only Copy can now save
    me.click("[data-copy=share-link]")
    me.sees("[data-copy=share-link]", "Copied")
    me.click("#share-note")
    me.keys("v", holding=CONTROL)
    me.open(me.until("$('#share-note').value"))
    me.sees(".lesson", "week 1")
    me.click("form[action*='/present'] button")
    me.sees(".present #equation", "y = 2.3 + 2.9x")


def test_the_first_of_march_is_the_first_of_march(me):
    me.paste("day,y\n2024-03-01,1\n2024-03-11,3\n2024-04-09,4\n")
    assert me.read("new Date(2024, 2, 1).getTimezoneOffset()") == 300
    x, y = me.centre("#plot-fit .point")
    me.mouse((x + 3, y), (x, y))
    me.sees("#plot-fit .hoverlayer", "Mar 1, 2024")


def test_edit_a_cell_and_save(me):
    me.paste(THREE_POINTS, "view=data&edit=1")
    me.fill("[aria-label='y, row 3']", "9.5")
    me.click("#editor button.primary")
    me.sees("#equation", "y = 3.5 + 2x")


def test_send_a_line_to_a_room(me):
    me.paste(THREE_POINTS, "view=guess")
    me.click("#open-room button")
    room = me.until("$('.qr') && $('#code') && location.href")
    me.open(room.replace("127.0.0.1", "localhost"))  # without the teacher's cookie
    me.fill("#first", "2")
    me.fill("#second", f"3{ENTER}")
    me.sees("#sent", "intercept 2 and slope 3")
