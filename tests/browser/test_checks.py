import csv
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import user
from tests.browser.user import trace


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_from_upload_through_diagnosis_remedy_and_prediction_to_export(page):
    x = np.linspace(0, 10, 60)
    y = 2 + x + 0.5 * x**2 + np.random.default_rng(1).normal(size=60)
    text = "x,y\n" + "\n".join(f"{a},{b}" for a, b in zip(x, y, strict=True))
    curve = np.polyfit(x, y, 2)
    page.goto("/")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "lab.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    user.tab(page, "Checks")
    expect(page.locator("#check-linearity")).to_have_attribute("data-status", "problem")
    user.click(page, "Add a square")
    expect(page.locator("#check-linearity")).to_have_attribute("data-status", "fine")

    user.tab(page, "Predict")
    page.locator("#at-1").fill("12")
    page.get_by_role("button", name="Predict", exact=True).click()
    expect(page.locator("#prediction dd").first).to_have_text(f"{np.polyval(curve, 12):.4g}")
    expect(page.locator("[data-code=extrapolation]")).to_contain_text("outside the data")
    user.settled(page)
    assert trace(page, "fit", "prediction")["y"] == pytest.approx([np.polyval(curve, 12)])

    page.get_by_label("Paste rows with x").fill("x\n1\n20\n")
    many = rows_of(user.download(page, page.get_by_role("button", name="Download predictions")))
    assert [float(row["fit"]) for row in many] == pytest.approx(np.polyval(curve, [1, 20]))
    assert [row["note"] for row in many] == ["", "outside the data's range"]

    page.get_by_text("Export", exact=True).click()
    exported = rows_of(user.download(page, page.get_by_role("link", name="Coefficients")))
    assert [float(row["estimate"]) for row in exported] == pytest.approx(curve[::-1])


def test_a_point_can_be_left_out_and_put_back(page):
    user.paste(page, "x,y\n1,1\n2,2\n3,9\n4,4\n5,5\n")
    for offer, equation in (("Leave row 3 out", "y = 1x"), ("Put row 3 back", "y = 1.2 + 1x")):
        point = page.locator("#plot-fit .point").nth(2 if "Leave" in offer else 4)
        page.mouse.move(*user.centre(point))
        expect(page.locator("#plot-fit .hovertext")).to_contain_text("Row 3")
        page.mouse.click(*user.centre(point))
        page.get_by_role("button", name=offer).click()
        expect(page.locator("#equation")).to_have_text(equation)
        user.settled(page)
        if "Leave" in offer:
            assert trace(page, "fit", "points")["customdata"] == [1, 2, 4, 5]
            assert trace(page, "fit", "before")["y"][0] == pytest.approx(2.2)
            expect(page.locator("[data-code=rows_excluded]")).to_contain_text("y = 1.2 + 1x")


def test_the_overfitting_example_shows_the_u(page):
    user.example(page, "Overfitting")
    training, held_out = (trace(page, "degrees", name)["y"] for name in ("training", "held out"))
    assert training == sorted(training, reverse=True)
    assert held_out[0] > 1.3 * min(held_out)
    assert held_out[-1] > 1.3 * min(held_out)
    user.click(page, re.compile("Use degree"))
    expect(page.get_by_label("Degree", exact=True)).to_have_value("3")  # one period of a sine


def test_charts_equation_and_report_export(page):
    user.paste(page)
    assert user.download(page, page.get_by_label("Save Fit as PNG")).startswith(b"\x89PNG")
    assert b">residual<" in user.download(page, page.get_by_label("Save Residuals as SVG"))
    page.get_by_text("Export", exact=True).click()
    expect(page.get_by_label("Equation as text")).to_have_value("y = 2.3 + 2.9 * x")
    expect(page.get_by_label("Equation as LaTeX")).to_have_value(r"y = 2.3 + 2.9\,x")
    user.click(page, "Report")
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Print")).to_be_hidden()
    expect(page.locator("#words")).to_contain_text("One more unit of x goes with 2.9 more y")
    expect(page.locator("#anova tbody tr").first).to_contain_text("16.82")
