"""Nothing that the user does is lost or contradicted, however late the answers come."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.api import as_csv
from tests.browser import user
from tests.browser.screen import assert_as_fresh
from tests.browser.user import trace

ROWS = range(1, 16)
TABLE = as_csv(
    a=ROWS,
    **{
        name: [row**2 * 3 % prime for row in ROWS]
        for name, prime in zip("bcy", (17, 19, 23), strict=True)
    },
)
DESCENT = "view=descent&solver=gd&rate=0.5"


@pytest.fixture
def page(page):
    user.slow_down(page, 400)
    return page


def query(page):
    return parse_qs(urlsplit(page.url).query)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda page: user.enter(page, "Learning rate", "0.4"),
        lambda page: page.get_by_label("Cost", exact=True).select_option("mse"),
        lambda page: link(page, "Log").click(),
    ],
    ids=["rate", "cost", "axis"],
)
def test_a_change_after_scrubbing_moves_caption_and_charts_together(page, new_page, change):
    user.paste(page, query=DESCENT)
    user.unfold(page, "Cost, start and seed")
    page.locator("#scrubber").fill("2")
    expect(page.locator("#now-step")).to_have_text("2")
    change(page)
    assert_as_fresh(page, new_page())


def test_play_plays_the_rate_that_was_just_typed(page, new_page):
    user.paste(page, query=f"{DESCENT}&iterations=4")
    page.get_by_label("Learning rate", exact=True).fill("0.1")
    page.locator("#play").click()
    expect(page.locator("#play[aria-pressed=true]")).to_be_visible()
    expect(page.locator("#rate-shown")).to_have_text("0.1")
    expect(page.locator("#play[aria-pressed=false]")).to_be_visible()
    expect(page.locator("#now-step")).to_have_text("4")
    assert trace(page, "cost", "cost")["y"] == pytest.approx(trace(page, "cost", "run")["y"][-1:])


@pytest.mark.parametrize("formula", ["y ~ b + c", "y ~ b +"])
def test_a_typed_formula_and_a_click_on_a_tab_both_count(page, new_page, formula):
    user.paste(page, TABLE, "y=y&x=a")
    user.unfold(page, "Model")
    page.get_by_label("Formula").fill(formula)
    link(page, "Checks").click(delay=500)  # the answer comes while the button is down
    assert_as_fresh(page, new_page())
    expect(link(page, "Checks")).to_have_attribute("aria-current", "page")
    expect(page.get_by_label("Formula")).to_have_value(formula)
    expect(page.locator("#equation var").last).to_have_text("c" if "c" in formula else "a")


def test_share_waits_for_what_was_just_asked_for(page, new_page):
    user.paste(page, TABLE, "y=y&x=a")
    page.get_by_label("b", exact=True).check()
    page.get_by_role("button", name="Share").click()
    student = new_page()
    student.goto(page.locator("#share-link").input_value())
    expect(student.locator("#equation var:not(:empty)")).to_have_text(["y", "a", "b"])


def test_two_points_moved_in_quick_succession_both_stay(page, new_page):
    user.paste(page, query="view=drag")
    for row in (1, 2):
        x, y = user.centre(page.get_by_label(f"Row {row}:"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 60, steps=2)
        page.mouse.up()
    assert_as_fresh(page, new_page())
    first, second, third = trace(page, "fit", "points")["y"]
    assert (first > 6, second > 8, third) == (True, True, 11.3)


def test_rows_pasted_under_predict_outlast_its_button(page):
    user.paste(page, query="view=predict")
    page.locator("#new-rows").fill("x\n4\n5")
    page.locator("#at-1").fill("10")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.locator("#prediction dd").first).to_have_text("31.3")
    expect(page.locator("#new-rows")).to_have_value("x\n4\n5")


@pytest.mark.parametrize(
    ("view", "field", "typo", "mended"),
    [
        ("view=guess&guess=1,2&tried=0,1&tried=1,2&present=1", "#guess-b", "6,1,", "6,1"),
        (DESCENT, "#overlay-rate", "fast", "0.2"),
        (f"{DESCENT}&start=1,1", "#start", "0", "0,0"),
        (DESCENT, "#rate", "-1", "0.2"),
    ],
)
def test_a_mistyped_field_is_marked_and_the_result_stays(page, new_page, view, field, typo, mended):
    def charts():
        return page.locator("[data-chart] script").all_text_contents()

    def send(text):
        page.locator(field).fill(text)
        page.locator(field).press("Enter")
        assert_as_fresh(page, fresh)

    user.paste(page, query=view)
    page.evaluate("document.querySelector('#more-descent')?.setAttribute('open', '')")
    before, fresh = charts(), new_page()
    send(typo)
    expect(page.locator(field)).to_have_value(typo)
    expect(page.locator(field)).to_have_attribute("aria-invalid", "true")
    expect(page.locator(field)).to_have_accessible_description(
        page.locator("p.error:visible").text_content()
    )
    assert charts() == before
    assert page.locator(".present").count() == ("present" in view)
    send(mended)
    expect(page.locator("[aria-invalid], [data-mistake]")).to_have_count(0)
    assert charts() != before


def test_controls_keep_their_meaning_when_used_without_a_pause(page):
    user.paste(page, TABLE, "formula=y~a%2Blog(a)&se=hc3")
    page.get_by_label("Penalty").select_option("ridge")
    page.get_by_label("Degree").fill("2")
    page.get_by_label("b", exact=True).check()
    page.get_by_label("Interactions").check()
    page.get_by_label("c", exact=True).check()
    page.get_by_label("Penalty").select_option("")
    user.settled(page)
    expect(page.get_by_label("Formula")).to_have_value(
        "y ~ a + a^2 + log(a) + b + c + a:b + a:c + b:c"
    )
    expect(page.locator("#coefficients thead")).to_contain_text("HC3")


def test_back_undoes_a_whole_drag_and_forward_redoes_it(page, new_page):
    user.paste(page, query="view=guess&guess=8,0")
    for _ in range(5):
        page.get_by_label("Right handle").press("ArrowUp")
    assert_as_fresh(page, fresh := new_page())
    dragged = query(page)
    page.go_back()
    expect(page.locator("#guess-b")).to_have_value("0")
    page.go_forward()
    expect(page.locator("#guess-b")).not_to_have_value("0")
    assert_as_fresh(page, fresh)
    assert query(page) == dragged


@pytest.mark.parametrize("zone", ["America/New_York", "Pacific/Auckland"])
@pytest.mark.parametrize(("view", "chart"), [("fit", "fit"), ("descent", "walk")])
def test_a_date_is_the_same_day_in_every_time_zone(new_page, zone, view, chart):
    page = new_page(timezone_id=zone)
    user.paste(page, "day,y\n2024-03-01,1\n2024-03-11,3\n2024-04-09,4\n", f"view={view}")
    days = page.locator(f"#plot-{chart}").evaluate(
        """(plot) => plot.calcdata.find(([{ trace }]) => trace.meta === "points")
            .map(({ x }) => new Date(x).toISOString())"""
    )
    assert days == [f"2024-{day}T00:00:00.000Z" for day in ("03-01", "03-11", "04-09")]
