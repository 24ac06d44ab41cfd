"""What a person does on a page, and what they then see."""

import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

THREE_POINTS = "x,y\n1,5.5\n2,7.5\n3,11.3\n"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def paste(page, text=THREE_POINTS, query=""):
    page.goto("/")
    page.get_by_label("Your data").fill(text)
    page.get_by_role("button", name="Fit", exact=True).click()
    page.wait_for_url("**/d/**")
    if query:
        page.goto(f"{page.url.partition('?')[0]}?{query}")
    settled(page)


def example(page, title):
    page.goto("/")
    page.get_by_role("button", name=title).click()
    page.wait_for_url("**/d/**")
    settled(page)


def settled(page):
    """Wait until no request is out and every chart has been drawn."""
    page.wait_for_load_state()
    expect(page.locator("body.busy")).to_have_count(0)
    expect(page.locator(".plot:not(:has(.main-svg)), .plot[aria-busy]")).to_have_count(0)


def slow_down(page, shortest, longest=None, seed=1):
    """Delay each answer to the page's own requests by so many milliseconds, from its next load."""
    page.add_init_script(
        f"""const prompt = fetch;
        let state = {seed + 1};
        window.fetch = async (...request) => {{
            state = (state * 48271) % 2147483647;
            const delay = {shortest} + (state % {(longest or shortest) - shortest + 1});
            const answer = await prompt(...request);
            await new Promise((resolve) => setTimeout(resolve, delay));
            return answer;
        }};"""
    )


def part(page, name):
    page.get_by_role("navigation", name="Parts").get_by_role("link", name=name).click()
    settled(page)


def tab(page, name):
    if owner := {"Effects": "Fit", "Compare": "Descent"}.get(name):
        tab(page, owner)
        part(page, name)
        return
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()
    settled(page)


def click(page, name, **exactly):
    page.get_by_role("link", name=name, **exactly).first.click()
    settled(page)


def choose(page, label, value):
    page.get_by_label(label, exact=True).select_option(value)
    settled(page)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")
    settled(page)


def unfold(page, name):
    if not page.locator("details[open] > summary", has_text=name).count():
        page.locator("#sidebar .controls summary", has_text=name).click()


def traces(page, chart, meta):
    """What Plotly holds for the traces of that kind."""
    return page.locator(f"#plot-{chart}").evaluate(
        """async (plot, meta) => {
            for (const _ of [1, 2]) await new Promise(requestAnimationFrame);  // moves land by then
            return plot.data.filter((trace) => trace.meta === meta);
        }""",
        meta,
    )


def trace(page, chart, meta):
    (only,) = traces(page, chart, meta)
    return only


def score(page, name):
    return page.locator(
        ":is(#scores, #model-statistics) div", has=page.get_by_text(name, exact=True)
    ).locator("dd")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def scanned(locator):
    """The address in a QR code."""
    expect(locator).to_have_js_property("complete", True)
    return zxingcpp.read_barcode(Image.open(io.BytesIO(locator.screenshot()))).text


def download(page, locator):
    with page.expect_download() as started:
        locator.click()
    return started.value.path().read_bytes()
