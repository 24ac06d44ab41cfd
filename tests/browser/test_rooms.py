"""Both live activities, played by a teacher and three phones."""

import io
import re

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser import user

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}

pytestmark = pytest.mark.parametrize("scheme", ["light", "dark"])


@pytest.fixture
def teacher(new_page, scheme):
    return new_page(color_scheme=scheme, **PROJECTOR)


@pytest.fixture
def phones(new_page, scheme):
    return [new_page(color_scheme=scheme, **PHONE) for _ in range(3)]


def press(page, name):
    page.get_by_role("button", name=name).click()


def trace(page, chart, meta):
    expect(page.locator(f"#plot-{chart}.js-plotly-plot:not([aria-busy])")).to_be_visible()
    find = "(plot, meta) => plot.data.find((trace) => trace.meta === meta)"
    return page.locator(f"#plot-{chart}").evaluate(find, meta)


def assemble(teacher, phones, audit):
    """One scans the QR code, one uses the start page, and one mistypes the code at first."""
    code = teacher.locator("#code").text_content()
    [scanned] = zxingcpp.read_barcodes(Image.open(io.BytesIO(teacher.locator(".qr").screenshot())))
    phones[0].goto(scanned.text)
    phones[1].goto("/")
    phones[1].fill("#code", code.lower())
    press(phones[1], "Join")
    phones[2].goto("/join?code=oops")
    expect(phones[2].get_by_role("alert")).to_contain_text("6 letters")
    audit(phones[2])
    phones[2].fill("#code", code)
    press(phones[2], "Join")
    for phone in phones:
        expect(phone).to_have_url(teacher.url)


def fill(phone, first, second):
    phone.fill("#first", first)
    phone.fill("#second", second)


def assert_fits_its_screen(page, *, upright):
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    width, height = page.evaluate(size)
    assert width <= page.viewport_size["width"]
    assert not upright or height <= page.viewport_size["height"]


def test_guessing_together(teacher, phones, audit):
    teacher.goto("/")
    teacher.fill("#text", "x,y\n1,5.5\n2,7.5\n3,11.3")
    teacher.get_by_role("button", name="Fit", exact=True).click()
    teacher.get_by_role("link", name="Play").click()
    press(teacher, "Guess together")
    assemble(teacher, phones, audit)

    for phone, line in zip(phones, [("1", "2"), ("2", "3")], strict=False):
        expect(phone.locator(".handle")).to_have_count(2)
        fill(phone, *line)
    drawn = trace(phones[0], "guess", "guess")
    assert drawn["y"][:2] == pytest.approx([1 + 2 * x for x in drawn["x"][:2]])

    # The third drags one handle and steers the other by keyboard, all without the server.
    dragger, requests = phones[2], []
    left, right = dragger.locator(".handle").first, dragger.locator(".handle").last
    right.hover()
    dragger.on("request", lambda request: requests.append(request.url))
    box = right.bounding_box()
    dragger.mouse.down()
    dragger.mouse.move(box["x"], box["y"] - 60, steps=4)
    dragger.mouse.up()
    dragged = float(dragger.input_value("#second"))
    left.press("Shift+ArrowDown")
    assert 0 < dragged < float(dragger.input_value("#second"))
    assert not [url for url in requests if "guess=" in url]
    expect(dragger.locator("#offline")).to_be_hidden()

    for phone in phones:
        press(phone, "Send my line")
        expect(phone.locator("#sent")).to_be_in_viewport()
        expect(phone.locator("#equation")).to_have_count(0)
    expect(teacher.locator("#tally")).to_have_text("3 lines in")
    assert trace(teacher, "lines", "guesses")["x"].count(None) == 3
    for page in (teacher, dragger):
        audit(page)
        assert_fits_its_screen(page, upright=True)

    press(teacher, "Reveal the answer")
    for page in (teacher, *phones):
        expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    expect(teacher.locator("#standings tbody tr").first).to_have_text("1#20.59")
    expect(phones[0].locator("#result dd")).to_have_text(["3 of 3", "30.99", "0.54"])
    assert len(trace(teacher, "contours", "guesses")["x"]) == 3
    for page in (teacher, dragger):
        audit(page)
        assert_fits_its_screen(page, upright=True)

    expect(teacher.locator("#now-equation")).to_have_text("ahead of 0 of 3 lines")
    teacher.keyboard.press("ArrowRight")
    expect(teacher.locator("#now-step")).to_have_text("1")
    assert len(trace(teacher, "contours", "path")["x"]) == 2
    press(teacher, "Race gradient descent")
    expect(teacher.locator("#now-equation")).to_have_text("ahead of all 3 lines")


def test_collecting_data(teacher, phones, audit):
    teacher.goto("/rooms/new")
    audit(teacher)
    teacher.fill("#x", "height")
    teacher.fill("#y", "span")
    press(teacher, "Open the room")
    assemble(teacher, phones, audit)
    audit(teacher)

    for phone, row in zip(phones, [("1", "5,5"), ("2", "7.5"), ("30", "11.3")], strict=True):
        fill(phone, *row)
        phone.get_by_role("button", name="Send my row").dblclick()
        expect(phone.locator("#sent")).to_be_visible()
    expect(teacher.locator("#tally")).to_have_text("3 rows in")
    assert trace(teacher, "collected", "points")["x"] == [1, 2, 30]
    for page in (teacher, phones[0]):
        audit(page)
        assert_fits_its_screen(page, upright=True)

    stray = teacher.locator("#plot-collected .point").last.bounding_box()
    teacher.mouse.click(
        stray["x"] + stray["width"] / 2, stray["y"] + stray["height"] / 2, delay=100
    )
    expect(teacher.get_by_role("button", name="Remove 30 and 11.3")).to_be_focused()
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#equation")).to_have_text("span = 3.5 + 2 × height")
    expect(phones[2].locator("#sent")).to_have_count(0)
    expect(phones[2].locator("#removed")).to_be_in_viewport()
    fill(phones[2], "3", "11.3")
    press(phones[2], "Send it again")
    expect(teacher.locator("#equation")).to_have_text("span = 2.3 + 2.9 × height")

    press(teacher, "Close and keep the data")
    expect(teacher.locator("#analysis #equation")).to_have_text("span = 2.3 + 2.9 × height")
    link = phones[0].get_by_role("link", name="See the class’s fit")
    expect(link).to_be_visible()
    audit(phones[0])
    link.click()
    expect(phones[0]).to_have_url(teacher.url)


def open_room(teacher, label, text=user.THREE_POINTS, query="view=guess"):
    user.paste(teacher, text, query)
    teacher.get_by_role("button", name=label).dblclick()
    expect(teacher.locator("#code")).to_be_visible()


def send(phone, first, second):
    fill(phone, first, second)
    phone.locator("#send").click()
    expect(phone.locator("#sent")).to_contain_text(first)


def test_remove_takes_the_row_that_was_aimed_at(teacher, phones, audit):
    open_room(teacher, "Collect more rows")
    teacher.clock.set_fixed_time(0)
    for phone in phones:
        phone.goto(teacher.url)
    send(phones[0], "40", "14")
    send(phones[1], "50", "17")
    rows = teacher.locator("#entries tbody tr")
    expect(rows).to_have_count(2)
    first, second = (user.centre(teacher.locator(f"#remove-{number}")) for number in (1, 2))

    # One row arrives and another is corrected, both under the pointer.
    teacher.mouse.move(*second)
    send(phones[2], "6", "20")
    send(phones[1], "5", "17")
    expect(rows).to_have_text(["40 14 Remove", "5 17 Remove", "6 20 Remove"], use_inner_text=True)
    teacher.mouse.click(*second)
    expect(teacher.locator("#refusal")).to_contain_text("corrected just now")

    # A double click, and a third click once the row has gone.
    fill(phones[0], "4", "14")
    teacher.mouse.dblclick(*first, delay=120)
    expect(teacher.locator("#restore-1")).to_be_visible()
    teacher.mouse.click(*first)
    expect(phones[0].locator("#removed")).to_contain_text("Your row was removed: 40 and 14")
    expect(phones[0].locator("#first")).to_have_value("4")
    expect(teacher.locator("#tally")).to_have_text("2 rows in")
    assert trace(teacher, "collected", "points")["x"] == [5, 6]
    for page in (teacher, phones[0]):
        audit(page)

    press(teacher, "Undo 40 and 14")
    expect(teacher.locator("#tally")).to_have_text("3 rows in")
    expect(phones[0].locator("#sent")).to_contain_text("Your row is in: 40 and 14")


def test_a_guess_that_cannot_be_sent_stays_in_its_form(teacher, browser, scheme):
    open_room(teacher, "Guess together")
    # In a context of its own, since a failed request is an error in the console.
    with browser.new_context(color_scheme=scheme, **PHONE) as context:
        phone, crashes = context.new_page(), []
        phone.on("pageerror", lambda error: crashes.append(error))
        phone.goto(teacher.url)
        expect(phone.locator(".handle")).to_have_count(2)

        def is_refused(reason, *typed):
            fill(phone, *typed)
            phone.locator("#send").click()
            expect(phone.locator("#refusal")).to_contain_text(reason)
            assert (phone.input_value("#first"), phone.input_value("#second")) == typed

        context.set_offline(True)
        is_refused("the server did not answer", "1.5", "2")
        expect(phone.locator("#offline")).to_be_visible()
        context.set_offline(False)
        expect(phone.locator("#offline")).to_be_hidden()
        is_refused("Slope: Could not read “2o”", "1.5", "2o")
        phone.route(
            "**/entry", lambda route: route.fulfill(status=502, body="Bad gateway"), times=1
        )
        is_refused("the server did not answer", "1.5", "2")

        held = []
        phone.route("**/entry", lambda route: held.append(route), times=1)
        with phone.expect_request("**/entry"):
            phone.locator("#send").click()
        fill(phone, "7", "8")  # while a slow network still has the earlier line
        held[0].continue_()
        expect(phone.locator("#sent")).to_contain_text("intercept 1.5 and slope 2")
        expect(phone.locator("#refusal")).to_be_hidden()

        press(teacher, "Reveal the answer")
        expect(phone.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
        expect(phone.locator("#late")).to_contain_text("Not sent")
        expect(phone.locator("#late").get_by_label("Intercept")).to_have_value("7")
        assert not crashes


def test_a_line_is_typed_and_dragged_in_the_tables_notation(teacher, new_page):
    open_room(teacher, "Guess together", "x;y\n1,5;15.000,5\n2,5;17.250,0\n3,5;21.100,5\n")
    phone = new_page(**PHONE)
    phone.goto(teacher.url)
    expect(phone.locator(".handle")).to_have_count(2)
    fill(phone, "17.500", "0,5")
    drawn = user.trace(phone, "guess", "guess")
    assert drawn["y"][:2] == pytest.approx([17500 + 0.5 * x for x in drawn["x"][:2]])
    phone.locator("#send").click()
    expect(phone.locator("#sent")).to_contain_text("intercept 17500 and slope 0,5")

    open_room(teacher, "Guess together", "x;y\n1,5;0,15\n2,5;0,17\n3,5;0,21\n")
    phone.goto(teacher.url)
    expect(phone.locator("#first")).to_have_value("0,18")
    phone.locator(".handle").last.press("Shift+ArrowUp")
    expect(phone.locator("#second")).to_have_value(re.compile(r"^0,0\d+$"))


def test_a_room_is_opened_from_present_left_and_closed_unrevealed(teacher, new_page, audit):
    user.paste(teacher, query="view=guess&present=1&hide=1")
    presented = teacher.url
    expect(teacher.get_by_role("button", name="Guess together")).to_be_in_viewport(ratio=1)
    press(teacher, "Guess together")
    expect(teacher.locator("#code")).to_be_visible()
    room, phone = teacher.url, new_page(**PHONE)
    phone.goto(room)
    send(phone, "1", "2")

    teacher.get_by_role("link", name="Leave").click()
    expect(teacher).to_have_url(presented)
    press(teacher, "Guess together")
    expect(teacher).to_have_url(room)
    teacher.get_by_text("Close without revealing").dblclick()
    audit(teacher)
    press(teacher, "Close the room")
    for page in (teacher, phone):
        expect(page.get_by_role("heading", name="This room is closed")).to_be_visible()
        expect(page.locator("#equation, #late:visible")).to_have_count(0)
        audit(page)
