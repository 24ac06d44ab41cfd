"""Both live activities, played by a teacher and three phones."""

import io

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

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
    expect(teacher.get_by_role("button", name="Remove 30, 11.3")).to_be_focused()
    teacher.keyboard.press("Enter")
    expect(teacher.locator("#equation")).to_have_text("span = 3.5 + 2 × height")
    expect(phones[2].locator("#sent")).to_have_count(0)
    fill(phones[2], "3", "11.3")
    press(phones[2], "Send my row")
    expect(teacher.locator("#equation")).to_have_text("span = 2.3 + 2.9 × height")

    press(teacher, "Close and keep the data")
    expect(teacher.locator("#analysis #equation")).to_have_text("span = 2.3 + 2.9 × height")
    link = phones[0].get_by_role("link", name="See the class’s fit")
    expect(link).to_be_visible()
    audit(phones[0])
    link.click()
    expect(phones[0]).to_have_url(teacher.url)
