"""A calibration and a decay, from the numbers to the saved figure."""

import html
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.api import as_csv
from tests.browser.user import choose, click, download, enter, paste, settled, tab, trace, unfold

TIMES = np.arange(0, 100, 10)
COUNTS = np.array([1012, 731, 560, 398, 310, 219, 171, 118, 95, 64])
SIGMA = np.sqrt(COUNTS).round(1)


def saved(page, kind):
    page.hover("#chart-fit")
    return download(page, page.get_by_label(f"Save Fit as {kind}"))


def words_in(svg):
    return re.sub("<[^>]*>|\u200b", "", svg.decode())


def test_a_calibration_with_unknowns(page):
    x, y = np.arange(0, 12, 2), np.array([0.009, 0.131, 0.248, 0.374, 0.487, 0.612])
    slope, intercept = np.polyfit(x, y, 1)
    paste(page, as_csv(conc=x, absorbance=y))
    expect(page.locator("#constants")).to_contain_text(f"slope{slope:.4f} ± 0.0003")
    tab(page, "Predict")
    page.get_by_label("Readings, one unknown").fill("tap: 0.2 0.22\nriver\t0.5o")
    page.get_by_role("button", name="Find conc").click()
    expect(page.locator("#misread")).to_contain_text("0.5o")
    page.get_by_label("Readings, one unknown").fill("tap: 0.2 0.22\nriver\t0.7")
    page.get_by_role("button", name="Find conc").click()
    unknowns = (np.array([0.21, 0.7]) - intercept) / slope
    expect(page.locator("#found tbody tr").first).to_contain_text(f"{unknowns[0]:.2f} ± ")
    expect(page.locator("#found tbody tr").last).to_contain_text("Outside the data")
    settled(page)
    assert trace(page, "fit", "unknowns")["x"] == pytest.approx(unknowns, rel=1e-5)
    unfold(page, "Figure")
    enter(page, "Title", "Nitrate <standards>")
    enter(page, "x axis", "concentration (mg/L)")
    for switch in ("Equation", "R²"):
        page.get_by_label(switch, exact=True).check()
    tab(page, "Fit")
    text = html.unescape(words_in(saved(page, "SVG")))
    r2 = np.corrcoef(x, y)[0, 1] ** 2
    for words in ("Nitrate <standards>", "(mg/L)", f"+ {slope:.4g} × conc", f"R² = {r2:.4f}"):
        assert words in text


def test_a_decay_with_error_bars(new_page):
    page = new_page(color_scheme="dark", permissions=["clipboard-read", "clipboard-write"])
    k, a = np.polyfit(TIMES, np.log(COUNTS), 1, w=COUNTS / SIGMA)
    paste(page, as_csv(t=TIMES, counts=COUNTS, sigma=SIGMA))
    choose(page, "Shape", "exponential")
    click(page, "Use it for error bars")
    expect(page.locator("#own-units")).to_contain_text(f"Half-life {np.log(2) / -k:.1f} ± ")
    expect(page.locator("[data-code=uncertainties]")).to_contain_text("The scatter agrees")
    assert trace(page, "fit", "points")["error_y"]["array"] == pytest.approx(SIGMA)
    click(page, "Straightened")
    assert trace(page, "fit", "points")["error_y"]["array"] == pytest.approx(SIGMA / COUNTS)
    expect(page.locator("#plot-fit .ytitle")).to_have_text("ln(counts)")
    click(page, "The data’s own units")
    unfold(page, "Figure")
    for switch in ("Equation", "Log y axis", "Residual sticks", "Band for a new row"):
        page.get_by_label(switch, exact=True).check()
    settled(page)
    assert len(trace(page, "fit", "sticks")["x"]) == 30
    assert f"counts = {np.exp(a):.4g} e−{-k:.4g} t" in words_in(saved(page, "SVG"))
    image = Image.open(io.BytesIO(saved(page, "PNG")))
    assert (image.width, image.convert("RGB").getpixel((1, 1))) == (2880, (255, 255, 255))
    page.get_by_label("Copy the chart Fit").click()
    expect(page.get_by_label("Copy the chart Fit")).to_have_text("Copied")
    assert page.evaluate("async () => (await navigator.clipboard.read())[0].types") == ["image/png"]
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1*")
    expect(page.locator("#plot-fit .annotation")).to_contain_text(f"counts = {np.exp(a):.4g}")
