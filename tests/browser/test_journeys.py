"""Three whole visits: a first lesson, an exercise on a phone, and a report."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.api import as_csv
from tests.browser import user
from tests.browser.user import trace

A4_TEXT_WIDTH = 688  # pixels between the page's margins


def right_edge(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"]


def spills(page):
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def test_a_first_lesson(page):
    hours, score = [1, 2, 2.5, 4, 5, 6, 7.5, 8], [52, 55, 64, 63, 74, 71, 85, 82]
    user.paste(page, as_csv(hours=hours, score=score))
    user.tab(page, "Steps")
    expect(page.locator("#handout")).to_contain_text("answer. Here x is hours and y is score. Num")

    user.tab(page, "Predict")  # a line passes through the means, where the form starts
    expect(page.locator("#at-1")).to_have_value("4.5")
    expect(page.locator("#prediction dd").first).to_have_text(str(np.mean(score)))
    expect(page.locator("#overfitting")).to_contain_text("single rows sway the line")

    user.tab(page, "Fit")
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1*")
    user.settled(page)
    assert not spills(page)
    user.tab(page, "Steps")
    expect(page.get_by_role("link", name="Leave")).to_be_in_viewport()


def test_a_machine_learning_exercise_on_a_phone(new_page):
    random = np.random.default_rng(2)
    area = random.integers(850, 4400, 47)
    rooms = area // 700 + random.integers(0, 3, 47)
    price = 90_000 + 140 * area - 9000 * rooms + random.integers(-90_000, 90_000, 47)
    X, theta = np.c_[np.ones(47), *((v - v.mean()) / v.std() for v in (area, rooms))], np.zeros(3)
    for _ in range(400):
        theta -= 0.01 * X.T @ (X @ theta - price) / 47

    page = new_page(**user.PHONE)
    user.paste(page, as_csv(area=area, rooms=rooms, price=price), "formula=price~.")
    page.get_by_text("Columns and solver").tap()
    user.choose(page, "Solver", "gd")
    user.enter(page, "Learning rate", "0.01")
    user.enter(page, "Iterations", "400")
    expect(page.locator("#short-of")).to_contain_text(f"{theta[1] / area.std():.4g} × area")
    assert right_edge(page.locator("#tabs a").last) <= 390

    user.tab(page, "Descent")
    user.click(page, "Raw columns")
    expect(page.locator("#short-of")).to_contain_text("diverged")
    assert right_edge(page.locator(".marks .limit")) <= 390

    user.tab(page, "Compare")
    assert right_edge(page.locator("#compare-qr .digits")) <= 390
    user.tab(page, "Effects")
    assert page.locator("#plot-importance .nsewdrag").bounding_box()["height"] > 40
    assert not spills(page)

    page.goto(f"{page.url}&present=1")
    for name in ("Fit", "Leave"):
        expect(page.get_by_role("link", name=name, exact=True)).to_be_in_viewport(ratio=1)


def test_a_report(page, tmp_path):
    random = np.random.default_rng(0)
    homes = pd.DataFrame(
        {
            "bedrooms_in_the_whole_district": random.integers(50, 2000, 3000).astype(float),
            "income": random.lognormal(1, 0.5, 3000),
            "distance_from_the_nearest_coast": random.choice(["WITHIN AN HOUR", "INLAND"], 3000),
        }
    ).assign(value=lambda rows: 4e6 * rows.income - 2e7 + random.normal(0, 7e6, 3000))
    homes.iloc[:30, 0] = np.nan
    expected = smf.ols("value ~ " + "+".join(homes.columns[:3]), homes).fit()
    homes.to_csv(tmp_path / "homes.csv", index=False)
    page.goto("/")
    page.locator("input[type=file]").set_input_files(tmp_path / "homes.csv")
    page.wait_for_url("**/d/**")
    user.choose(page, "Predict", "value")
    for name in homes.columns[:3]:
        page.locator(f"#predictors [value={name}]").check()
        user.settled(page)
    expect(page.locator("[data-code=rows_dropped]")).to_contain_text(
        "30 rows with gaps in bedrooms_in_the_whole_district"
    )

    user.tab(page, "Predict")
    expect(page.locator("#prediction dd").last).to_be_in_viewport()
    held_out = trace(page, "degrees", "held out")["y"]
    top = page.locator("#plot-degrees").evaluate("plot => plot.layout.yaxis.range[1]")
    assert held_out[0] > top / 3, "wild high degrees must not flatten the low ones"

    page.get_by_text("Export", exact=True).click()
    user.click(page, "Report")
    assert trace(page, "importance", "standardised")["x"][0] == pytest.approx(
        expected.params.income * homes.income[30:].std() / homes.value[30:].std(), rel=1e-4
    )
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 1000})
    low, high = expected.conf_int().loc["income"]
    expect(page.locator("#coefficients")).to_contain_text(f"{low:,.0f} to {high:,.0f}")
    for card in ("#coefficients", "#anova"):
        assert right_edge(page.locator(f"{card} table")) < right_edge(page.locator(card))
