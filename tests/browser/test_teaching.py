import re

import pytest
from playwright.sync_api import expect

from tests.browser import user
from tests.browser.user import trace


def guess(page, intercept, slope):
    page.locator("#guess-a").fill(intercept)
    page.locator("#guess-b").fill(slope)
    page.get_by_role("button", name="Try it").click()
    user.settled(page)


def test_present_fills_a_projector_and_arrow_keys_step_descent(new_page):
    page = new_page(viewport={"width": 1280, "height": 720})
    user.paste(page, query="solver=gd&view=descent")
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1*")
    user.settled(page)
    expect(page.locator("#controls")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    assert trace(page, "walk", "line")["line"]["width"] > 4
    for key, step in (
        ("ArrowRight", "0"),
        ("ArrowRight", "1"),
        ("PageDown", "2"),
        ("ArrowLeft", "1"),
    ):
        page.keyboard.press(key)
        expect(page.locator("#now-step")).to_have_text(step)
    assert "present" not in user.scanned(page.locator(".corner .qr"))


def test_a_link_hides_the_answer_until_reveal(page):
    user.paste(page, query="hide=1")
    assert not re.search(r"2\.9\b|0\.969", page.locator("#analysis").inner_html())
    assert trace(page, "data", "points")["y"] == [5.5, 7.5, 11.3]
    user.click(page, "Reveal")
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")


def test_guess_the_line_by_typing_then_reveal_and_descend(page):
    user.paste(page)
    user.tab(page, "Play")
    expect(page.locator("#equation")).to_have_count(0)
    guess(page, "1", "2")
    expect(page.locator("#guess-rss")).to_have_text("30.99")
    assert trace(page, "guess", "squares")["y"][:5] == [5.5, 3, 3, 5.5, 5.5]
    outline = page.locator("#plot-guess .js-line").first.bounding_box()
    assert outline["width"] == pytest.approx(outline["height"], rel=0.02)
    guess(page, "2", "3")
    expect(page.locator("#guess-rss")).to_have_text("0.59")
    expect(page.locator("#tried tbody tr > *")).to_have_text(["y = 1 + 2x", "30.99"])
    user.click(page, "Reveal")
    expect(page.locator("#least-rss")).to_have_text("0.54")
    user.click(page, "Start descent from here")
    assert trace(page, "cost", "run")["y"][0] == pytest.approx(0.59 / 6)


def by_mouse(page, handle):
    x, y = user.centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 40, steps=4)
    page.mouse.up()


def by_touch(page, handle):
    x, y = user.centre(handle)
    screen = page.context.new_cdp_session(page)
    for kind, lift in (("touchStart", 0), ("touchMove", 20), ("touchMove", 40), ("touchEnd", None)):
        fingers = [] if lift is None else [{"x": x, "y": y - lift}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def by_keyboard(page, handle):
    for _ in range(8):
        handle.press("ArrowUp")


@pytest.mark.parametrize("lift", [by_mouse, by_touch, by_keyboard])
def test_the_line_and_the_points_can_be_dragged(new_page, lift):
    page = new_page(**user.PHONE if lift is by_touch else {})
    user.paste(page, query="view=guess&guess=8,0")
    lift(page, page.get_by_label("Right handle"))
    expect(page.locator("#guess-b")).not_to_have_value("0")
    user.settled(page)
    intercept, slope = (float(page.locator(f"#guess-{name}").input_value()) for name in "ab")
    assert slope > 0
    rss = sum((y - intercept - slope * x) ** 2 for x, y in ((1, 5.5), (2, 7.5), (3, 11.3)))
    assert float(page.locator("#guess-rss").text_content()) == pytest.approx(rss, rel=1e-3)

    user.click(page, "Drag a point")
    stored = page.url.partition("?")[0]
    lift(page, page.get_by_label("Row 3:"))
    expect(page.locator("#moved")).to_contain_text("Row 3")
    user.settled(page)
    lifted = trace(page, "fit", "points")["y"][2]
    fitted = trace(page, "fit", "fit")["y"]
    assert lifted > 11.5
    assert fitted[-1] - fitted[0] == pytest.approx(lifted - 5.5, abs=0.05)
    assert page.url.startswith(stored)
    friend = new_page()
    friend.goto(page.url)
    expect(friend.locator("#equation")).to_have_text(page.locator("#equation").text_content())
    page.locator("#reset").click()
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
