"""The Models tab, and robust errors, through the controls."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.user import choose, click, enter, paste, settled, tab, trace, unfold
from tests.views.test_models import DATA, TEXT, ols


def tick(page, *names):
    for name in names:
        page.locator("#predictors").get_by_title(name, exact=True).click()
    settled(page)


def test_a_joint_test_and_its_table_on_the_clipboard(new_page):
    page = new_page(permissions=["clipboard-read"])
    paste(page, TEXT, "y=y&x=a")
    tab(page, "Models")
    page.get_by_role("link", name="Keep this model").dblclick()
    settled(page)
    tick(page, "c", "g")
    small, large = (ols(formula, DATA.dropna()) for formula in ("y ~ a", "y ~ a + c + g"))
    expect(page.locator("#kept li")).to_have_count(2)
    expect(page.locator("#nested")).to_contain_text(
        f"F(3, 113) = {large.compare_f_test(small)[0]:.3g}"
    )
    expect(page.locator("#journal-notes")).to_contain_text("same 118 rows, which have no gap in c")
    expect(page.locator("#term-tests")).to_contain_text("F(2, 113)")
    page.get_by_role("button", name="Copy for Word or Docs").click()
    html = page.evaluate(
        "async () => (await (await navigator.clipboard.read())[0].getType('text/html')).text()"
    )
    assert "<table" in html
    assert f"{small.params.a:.4g}***" in html
    click(page, "Use model 1")
    expect(page.locator("#kept li")).to_have_count(1)


def test_a_best_subset_is_found_and_adopted(page):
    paste(page, TEXT, "formula=y~a%2Bb%2Bg%2Bd%2Bsecret&view=models")
    click(page, "Find the best subsets")
    best = ols("y ~ a + b + g")
    expect(page.locator("#subsets tr", has_text="least BIC")).to_contain_text("a, b, g")
    assert trace(page, "bic", "bic")["y"][2] == pytest.approx(best.bic + np.log(120), rel=1e-6)
    expect(page.locator("#search")).to_contain_text("flatter")
    click(page, "Use the best 3")
    expect(page.locator("#kept code")).to_have_text("y ~ a + b + g")


def test_a_test_set_by_share_and_by_condition(page):
    paste(page, TEXT, "y=y&x=a&view=models")
    click(page, "25%")
    held = np.array(trace(page, "fit", "test")["customdata"]) - 1
    errors = DATA.y[held] - ols("y ~ a", DATA.drop(held)).predict(DATA.iloc[held])
    rmse = np.mean(errors**2) ** 0.5
    expect(page.locator("#test-errors tbody tr").last).to_contain_text(f"Test30{rmse:.4g}")
    assert trace(page, "learning", "test")["y"][-1] == pytest.approx(rmse)
    enter(page, "Or the rows where", "frm > 30")
    expect(page.get_by_label("Or the rows where")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#test-errors")).to_contain_text(f"{rmse:.4g}")
    enter(page, "Or the rows where", "firm > 30")
    tab(page, "Fit")
    expect(page.locator("#held-out")).to_contain_text("27 rows where firm > 30")


def test_errors_are_clustered_from_the_controls_or_from_a_check(page):
    want = ols("y ~ a", cov_type="cluster", cov_kwds={"groups": DATA.firm}, use_t=True)
    paste(page, TEXT, "y=y&x=a")
    unfold(page, "Model")
    choose(page, "Standard errors", "cluster")
    choose(page, "Clustered by", "firm")
    expect(page.locator("#coefficients")).to_contain_text(f"{want.bse.a:.4g}")
    expect(page.locator("#caveat")).to_contain_text("clustered by firm, in 40 clusters")
    expect(page.locator("#chart-fit figcaption")).to_contain_text("on clustered errors")
    choose(page, "Standard errors", "classic")
    tab(page, "Checks")
    click(page, "Cluster the errors by firm")
    expect(page.get_by_label("Clustered by")).to_have_value("firm")
