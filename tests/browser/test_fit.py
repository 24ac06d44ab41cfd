import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import user
from tests.browser.user import THREE_POINTS, trace


def test_three_points_from_paste_to_shared_link(page, new_page):
    page.context.grant_permissions(["clipboard-read"])
    user.paste(page)
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    for name, value in {"R²": "0.969", "RSS": "0.54", "TSS": "17.36", "MSE": "0.18"}.items():
        expect(user.score(page, name)).to_have_text(value)
    slope = page.locator("#coefficients tbody tr").last
    expect(slope.locator("> *")).to_have_text(
        ["x", "2.9", "0.5196", "5.58", "0.113", "−3.702 to 9.502"]
    )

    assert trace(page, "fit", "points")["y"] == [5.5, 7.5, 11.3]
    fitted = trace(page, "fit", "fit")
    assert fitted["y"] == pytest.approx(2.3 + 2.9 * np.array(fitted["x"]), abs=1e-4)
    # At x = 1 the band reaches t(0.975, 1) × √(0.54 × 5/6) below the line.
    assert trace(page, "fit", "band")["y"][0] == pytest.approx(5.2 - 12.7062 * 0.45**0.5, abs=1e-3)
    assert trace(page, "residuals", "points")["y"] == pytest.approx([0.3, -0.6, 0.3])
    cost = trace(page, "cost", "run")["y"]
    assert 30 <= len(cost) <= 100
    assert (cost[0], cost[-1]) == pytest.approx((214.19 / 6, 0.09), rel=1e-5)
    expect(page.locator("#chart-cost figcaption")).to_contain_text("same minimum")
    for chart in ("fit", "residuals", "cost"):
        expect(page.locator(f"#chart-{chart}")).to_be_in_viewport(ratio=1)

    user.choose(page, "Solver", "gd")
    expect(page).to_have_url(re.compile(r"\?y=y&x=x&solver=gd$"))
    expect(page.locator("#chart-cost figcaption")).to_contain_text("Gradient descent converged")

    page.get_by_role("button", name="Share").click()
    page.locator("[data-copy=share-link]").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    visitor = new_page()
    visitor.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(visitor.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    expect(visitor.get_by_label("Solver", exact=True)).to_have_value("gd")


def test_back_and_reload_keep_the_view_and_a_change_keeps_focus(page):
    user.paste(page)
    page.get_by_label("Solver", exact=True).focus()
    user.choose(page, "Solver", "qr")
    expect(page.get_by_label("Solver", exact=True)).to_be_focused()
    user.choose(page, "Predict", "x")
    expect(page.locator("#equation")).to_contain_text("x = −0.7062 + 0.3341y")
    page.go_back()
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    expect(page.get_by_label("Predict", exact=True)).to_have_value("y")
    page.reload()
    expect(page.get_by_label("Solver", exact=True)).to_have_value("qr")


def test_hovering_a_point_gives_its_row(page):
    user.paste(page, "x,y\n1,2\n2,\n3,7\n5,9\n")
    expect(page.locator("[data-code=rows_dropped]")).to_contain_text("row 2")
    page.mouse.move(*user.centre(page.locator("#plot-fit .point").nth(1)))
    expect(page.locator("#plot-fit .hovertext")).to_contain_text("Row 3")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("\n", "empty|no data"), ("x,y\n3,1\n3,2\n3,4", "do not vary"), ("1\n2\n3", "one column")],
)
def test_bad_input_stays_in_its_box(page, text, cause):
    page.goto("/")
    page.get_by_label("Your data").fill(text)
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile(cause, re.I))
    expect(page.get_by_label("Your data")).to_have_value(text)


def test_a_bad_rate_is_named_beside_its_control(page):
    user.paste(page, query="solver=gd")
    user.enter(page, "Learning rate", "fast")
    expect(page.locator("#controls .error")).to_contain_text("“rate” must be a number above 0")
    expect(page.locator("#rate")).to_have_value("fast")
    user.click(page, "Use the default")
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")


def test_a_large_upload_shows_progress_then_density(page):
    random = np.random.default_rng(0)
    x = random.normal(size=20_000)
    y = 1 + 2 * x + random.normal(size=20_000)
    y[123] = 40
    text = "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True))
    page.goto("/")
    held = []
    page.route("**/data", lambda route: held.append(route))
    page.get_by_label("Choose a file").set_input_files(
        {"name": "big.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.unroute("**/data")
    page.wait_for_url("**/d/**")
    user.settled(page)
    expect(page.locator("#chart-fit figcaption")).to_contain_text("Density of 20,000 rows")
    assert 124 in trace(page, "fit", "points")["customdata"]
    expect(page.locator("#equation")).to_contain_text(f"{np.polyfit(x, y, 1)[0]:.4g}x")


def test_a_dropped_file_is_fitted(page):
    page.goto("/")
    dropped = page.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "points.csv"));
            return transfer;
        }""",
        THREE_POINTS,
    )
    page.get_by_label("Your data").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    expect(page.locator(".about")).to_contain_text("points.csv · 3 rows")


def test_the_forms_work_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_label("Your data").fill("a,b,y\n1,0,1\n2,1,5\n3,0,3\n4,1,7\n5,1,8\n")
    page.get_by_role("button", name="Fit", exact=True).click()
    for name in "ab":
        page.get_by_label(name, exact=True).check()
    page.get_by_role("button", name="Update").click()
    expect(page.locator("#coefficients tbody th")).to_have_text(["Intercept", "b", "a"])
    expect(page.locator("#chart-fit")).to_contain_text("R² is 1.000")


def test_on_a_phone_the_controls_fold_and_nothing_spills(new_page):
    page = new_page(**user.PHONE)
    user.example(page, "Palmer penguins")
    expect(page.get_by_label("Solver", exact=True)).to_be_hidden()
    for name in ("Descent", "Checks", "Predict", "Steps", "Compare", "Data", "Fit"):
        user.tab(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
    page.get_by_text("Columns and solver").tap()
    user.choose(page, "Solver", "svd")
    expect(page.locator("#coefficients thead")).to_contain_text("SVD")


def test_recent_data_is_this_browsers_own_and_can_be_deleted(page, new_page):
    user.paste(page)
    link, stranger = page.url, new_page()
    stranger.goto("/")
    expect(stranger.get_by_text("Your recent data")).to_have_count(0)
    page.goto("/")
    expect(page.get_by_role("link", name="Pasted data")).to_be_visible()
    page.get_by_role("link", name="My data").click()
    page.get_by_label("Delete Pasted data").click()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_role("link", name="Paste some data").click()
    expect(page.get_by_text("Your recent data")).to_have_count(0)
    stranger.goto(link)
    expect(stranger.get_by_role("alert")).to_contain_text("no data at this link")


def test_a_failed_request_leaves_the_result_and_says_why(page):
    user.paste(page)
    page.request.post(page.url.partition("?")[0] + "/delete")
    user.choose(page, "Solver", "qr")
    expect(page.locator("#offline")).to_contain_text("no data at this link")
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
