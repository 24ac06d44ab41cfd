"""New column and Rows, as someone uses them who knows no syntax."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.user import PHONE, choose, click, enter, paste, settled, tab, trace, unfold

LENGTHS = [0.2, 0.35, 0.5, 0.7, 0.9, 1.2]
PERIODS = [round(2 * math.pi * math.sqrt(length / 9.81), 2) for length in LENGTHS]
PENDULUM = "L,T\n" + "\n".join(map("{},{}".format, LENGTHS, PERIODS, strict=True))
CLASSES = "class,x,y\n" + "\n".join(
    f"{name},{x},{slope * x}"
    for name, slope in (("A", 2), ("B", 5), ("C", 8))
    for x in range(1, 16)
)


def add_column(page, of, change, by=None):
    unfold(page, "New column")
    page.get_by_label("Take", exact=True).select_option(of)
    page.get_by_label("As", exact=True).select_option(label=change)
    if by:
        page.get_by_label("Number", exact=True).fill(by)
    page.get_by_role("button", name="Add the column").dblclick()
    settled(page)


def test_from_a_pendulums_lengths_and_periods_to_g(page):
    paste(page, PENDULUM)
    choose(page, "Predict", "L")
    add_column(page, "T", "divided by…", "2π")
    add_column(page, "T/2π", "square, x²")
    x = (np.array(PERIODS) / (2 * np.pi)) ** 2
    g, intercept = np.polyfit(x, LENGTHS, 1)
    assert g == pytest.approx(9.81, abs=0.1)
    expect(page.locator("#equation")).to_contain_text(f"{g:.3f} × (T/2π)²")
    expect(page.locator("#definitions li")).to_have_count(2)
    assert trace(page, "fit", "fit")["x"][-1] == pytest.approx(x.max(), rel=1e-4)
    tab(page, "Predict")
    page.get_by_role("textbox", name="T", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text(f"{intercept + g / np.pi**2:.3f}")
    click(page, "Remove T/2π")
    expect(page.locator("#equation")).to_contain_text(f"{np.polyfit(PERIODS, LENGTHS, 1)[0]:.4f}T")
    expect(page.locator("#definitions")).to_have_count(0)


def test_a_mistyped_definition_is_marked_at_its_place_and_kept(page):
    paste(page, PENDULUM)
    unfold(page, "New column")
    enter(page, "Or define it", "f = 1 / t")
    expect(page.get_by_label("Or define it")).to_have_value("f = 1 / t")
    expect(page.locator("#new-column mark")).to_have_text("t")
    expect(page.locator("#new-column .error")).to_contain_text("Did you mean T?")
    expect(page.locator("#equation")).to_contain_text("T =")
    enter(page, "Or define it", "f = 1 / T")
    expect(page.get_by_label("Or define it")).to_have_value("")
    choose(page, "Predict", "f")
    slope = np.polyfit(LENGTHS, 1 / np.array(PERIODS), 1)[0]
    expect(page.locator("#equation")).to_contain_text(f"{-slope:.4f}L")


def test_rows_are_picked_by_level_and_range_and_shared_alone(new_page):
    page = new_page(**PHONE)
    paste(page, CLASSES)
    page.locator("#controls-fold > summary").click()
    unfold(page, "Rows")
    choose(page, "Filter by", "class")
    for level in "ABA":  # with no pause for the answers
        page.locator("#filter-class").get_by_label(level).click()
    settled(page)
    expect(page.locator("#equation")).to_have_text("y = 5x")
    choose(page, "Filter by", "x")
    enter(page, "from", "4")
    expect(page.locator("#rows-in-use")).to_contain_text("12 rows where class is B, and x ≥ 4")
    enter(page, "to", "2")
    expect(page.get_by_label("to", exact=True)).to_have_value("2")
    expect(page.locator("#row-options .error")).to_contain_text("There is no row where")
    expect(page.locator("#rows-in-use")).to_contain_text("12 rows")
    enter(page, "to", "1o")
    expect(page.get_by_label("to", exact=True)).to_have_attribute("aria-invalid", "true")
    enter(page, "to", "10")
    expect(page.locator("#rows-in-use")).to_contain_text(
        "7 rows where class is B, and x is from 4 to 10"
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Share").click()
    expect(page.locator("#revealed")).to_contain_text("7 rows of x and y")
    page.goto(page.get_by_label("Link", exact=True).input_value())
    expect(page.locator("#equation")).to_have_text("y = 5x")
    expect(page.locator("#bar .about")).to_contain_text("· 7 rows")
