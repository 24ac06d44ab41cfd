import re

import pytest
from playwright.sync_api import expect

from tests.browser import user
from tests.browser.user import trace, traces

BY_HAND = "solver=gd&scale=0&rate=0.1&iterations=5&view=descent"
# One step from zero is the rate times (mean y, mean xy).
FIRST_STEP = (0.81, 0.1 * 54.4 / 3)


def test_one_scrubber_moves_four_charts_without_a_request(page):
    user.paste(page, query=BY_HAND)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_label("Step", exact=True).fill("0")
    assert trace(page, "misses", "residuals")["y"] == pytest.approx([5.5, 7.5, 11.3], abs=1e-4)
    page.get_by_label("One step on").click()
    intercept, slope = FIRST_STEP
    moving = trace(page, "walk", "line")
    assert moving["y"] == pytest.approx([intercept + slope * x for x in moving["x"]], abs=1e-3)
    assert trace(page, "misses", "residuals")["y"][0] == pytest.approx(
        5.5 - intercept - slope, abs=1e-3
    )
    assert trace(page, "cost", "cost")["y"] == pytest.approx([7.19362])
    here = trace(page, "contours", "here")
    assert here["x"] + here["y"] == pytest.approx(FIRST_STEP, abs=1e-5)
    expect(page.locator("#now-equation")).to_have_text("y = 0.81 + 1.813x")
    page.get_by_label("Play", exact=True).click()
    expect(page.locator("#now-step")).to_have_text("5")
    assert not requests


def test_a_run_that_stops_short_is_never_passed_off_as_the_fit(page):
    user.paste(page, query=BY_HAND)
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    expect(page.locator("#now-equation")).to_have_text("y = 1.467 + 3.198x")
    expect(page.get_by_text("stopped short")).to_have_count(1)
    user.tab(page, "Fit")
    expect(page.locator("#short-of")).to_contain_text("y = 1.467 + 3.198x")
    expect(page.get_by_text("stopped short")).to_have_count(1)
    for chart in ("fit", "residuals"):
        expect(page.locator(f"#plot-{chart} .legend")).to_contain_text("Gradient descent reached")
    assert trace(page, "fit", "reached")["y"][0] == pytest.approx(1.46688 + 3.19796, abs=1e-4)


def test_a_diverging_run_is_explained_and_mended_in_one_click(page):
    user.paste(page, query="solver=gd&scale=0&view=descent")
    expect(page.locator(".marks .limit")).to_contain_text("0.361")  # 2 over (17 + √265)/6
    page.get_by_label("Learning rate slider").fill("0")
    expect(page.locator("[data-code=diverged]")).to_contain_text(
        "1 is above this data’s limit of 0.361"
    )
    user.settled(page)
    cost = trace(page, "cost", "run")["y"]
    assert cost[-1] > cost[0]
    user.click(page, "Use a stable rate")
    expect(page.locator("[data-code=diverged], #short-of")).to_have_count(0)
    assert trace(page, "cost", "run")["y"][-1] == pytest.approx(0.09)


def test_scaling_turns_the_valley_into_a_bowl(page):
    def stretch():
        ring = traces(page, "contours", "contour")[0]
        sides = [max(ring[axis]) - min(ring[axis]) for axis in "xy"]
        return max(sides) / min(sides)

    user.example(page, "Features that need scaling")
    assert stretch() > 50
    user.click(page, "Scale the columns")
    assert stretch() == pytest.approx(1, abs=0.01)


def test_clicking_the_contours_sets_the_start(page):
    user.paste(page, query="solver=gd&view=descent")
    optimum = trace(page, "contours", "optimum")
    page.mouse.click(*user.centre(page.locator("#plot-contours .point").first))
    expect(page).to_have_url(re.compile("start="))
    user.settled(page)
    path = trace(page, "contours", "whole path")
    assert path["x"][:1] + path["y"][:1] == pytest.approx(optimum["x"] + optimum["y"], abs=0.15)


def test_runs_overlay_and_any_two_parameters_can_be_seen(page):
    user.example(page, "Palmer penguins")
    user.tab(page, "Descent")
    page.get_by_label("Method").select_option("momentum")
    page.get_by_role("button", name="Add").click()
    expect(page.locator("#runs")).to_contain_text("Momentum")
    user.choose(page, "Up", "species[Gentoo]")
    expect(page.locator("#plot-contours .ytitle")).to_contain_text("species[Gentoo]")
    user.click(page, "Log")
    assert page.locator("#plot-cost").evaluate("(plot) => plot.layout.yaxis.type") == "log"


def test_worked_steps_use_the_users_numbers(page):
    def reads(selector):
        return "".join(page.locator(selector).text_content().split())

    user.paste(page, query="view=steps")
    assert (reads("#x-mean"), reads("#y-mean")) == ("x¯=∑xm=63=2", "y¯=∑ym=24.33=8.1")
    expect(page.locator("#deviations tbody tr").first.locator("td")).to_have_text(
        ["1", "5.5", "−1", "−2.6", "2.6", "1"]
    )
    assert reads("#slope").endswith("=5.82=2.9")
    assert reads("#intercept-step").endswith("=8.1−2.9×2=2.3")
    assert [reads(f"#{name}").rpartition("=")[2] for name in ("tss", "rss", "r2")] == [
        "17.36",
        "0.54",
        "0.96889",
    ]
    assert set(trace(page, "baseline", "fit")["y"]) == {8.1}

    user.choose(page, "Solver", "normal")
    expect(page.locator("#gram mtd")).to_have_text(["3", "6", "6", "14"])
    expect(page.locator("#moments mtd")).to_have_text(["24.3", "54.4"])
    user.choose(page, "Solver", "qr")
    expect(page.locator("#triangle mtd")).to_have_text(["1.7321", "3.4641", "0", "1.4142"])
    user.choose(page, "Solver", "svd")
    expect(page.locator("#singular mtd")).to_have_text(["4.07914", "0.600491"])
    page.goto(page.url.partition("?")[0] + "?" + BY_HAND.replace("descent", "steps"))
    expect(page.locator("#update-1 mtable").last.locator("mtd")).to_have_text(["0.81", "1.81333"])


def test_compare_shows_the_normal_equation_losing_digits(page):
    def digits(name):
        return float(page.locator(f"#compare-{name} .digits").text_content())

    user.example(page, "Lost digits")
    assert digits("normal") < 4 < 7 < digits("qr")
    expect(page.locator("#compare-closed")).to_contain_text("takes one predictor")
    expect(page.locator("#compare-normal")).to_contain_text("lost its digits")
    user.click(page, "Choose QR")
    expect(page.locator("#compare-qr")).to_have_attribute("aria-current", "true")
    expect(page.locator("[data-code=inaccurate]")).to_have_count(0)


@pytest.mark.parametrize(
    "query", ["solver=gd&rate=9", "solver=sgd&also=momentum&also=gd,0.1&also=adam&also=cg"]
)
def test_four_charts_fit_a_laptop_and_nothing_covers_them(new_page, audit, query):
    page = new_page(viewport={"width": 1366, "height": 768})
    user.example(page, "Palmer penguins")
    page.goto(f"{page.url}&view=descent&{query}")
    user.settled(page)
    boxes = [chart.bounding_box() for chart in page.locator("#stage .chart").all()]
    assert len(boxes) == 4
    assert all(box["height"] > 140 and box["y"] + box["height"] <= 768 for box in boxes)
    expect(page.locator("#stage .legend")).to_have_count(0)
    if "also" in query:
        key = page.locator("#runs").bounding_box()
        assert key["y"] + key["height"] <= boxes[0]["y"]
        audit(page)
        user.click(page, "Remove Adam")
        expect(page.locator("#runs li")).to_have_count(4)


@pytest.mark.parametrize(
    ("example", "queries"),
    [
        ("Lost digits", [f"degree=6&solver={name}" for name in ("normal", "qr", "svd", "cg")]),
        ("More predictors than rows", ["solver=svd"]),
        ("Palmer penguins", ["weights=bill_mm&penalty=ridge&cost=mse&solver=minibatch"]),
    ],
)
def test_nothing_in_a_handout_is_cut_off_on_a4(new_page, example, queries):
    width = round((210 - 2 * 14) / 25.4 * 96)
    page = new_page(viewport={"width": width, "height": 1000})
    user.example(page, example)
    page.emulate_media(media="print")
    model = re.sub("&(degree|solver|view)=[^&]*", "", page.url)
    for query in queries:
        page.goto(f"{model}&view=steps&{query}")
        page.evaluate("document.fonts.ready")
        edges = page.locator("#handout :is(math, table)").evaluate_all(
            "(all) => all.map((each) => each.getBoundingClientRect().right)"
        )
        assert max(edges) <= width, query
