import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import user
from tests.browser.user import trace, traces


def terms(page):
    return page.locator("#coefficients tbody th")


def test_pickers_and_formula_stay_in_step(page):
    user.example(page, "Palmer penguins")
    assert [one["name"] for one in traces(page, "fit", "fit")] == ["Adelie", "Chinstrap", "Gentoo"]
    user.unfold(page, "Model")
    formula = page.get_by_label("Formula")
    user.choose(page, "Take mass_g", "log")
    page.get_by_label("Interactions").check()
    expect(formula).to_have_value("log(mass_g) ~ flipper_mm + species + flipper_mm:species")

    user.enter(page, "Formula", "mass_g ~ bill_mm + bill_mm^2 + sex")
    expect(page.get_by_label("bill_mm", exact=True)).to_be_checked()
    expect(page.get_by_label("flipper_mm", exact=True)).not_to_be_checked()
    expect(page.get_by_label("Degree")).to_have_value("2")
    user.choose(page, "Baseline of sex", "male")
    expect(terms(page)).to_have_text(["Intercept", "bill_mm", "bill_mm^2", "sex[female]"])
    page.get_by_label("Intercept", exact=True).uncheck()
    expect(formula).to_have_value("mass_g ~ bill_mm + bill_mm^2 + sex - 1")
    expect(page.locator("#scores")).to_contain_text("uncentred")


def test_a_formula_error_points_at_its_place(page):
    user.paste(page)
    user.unfold(page, "Model")
    user.enter(page, "Formula", "y ~ x + sinh(x)")
    expect(page.locator("#controls .error")).to_contain_text("no function “sinh”")
    expect(page.locator("#controls mark")).to_have_text("s")
    expect(page.get_by_label("Formula")).to_have_value("y ~ x + sinh(x)")
    user.click(page, "Use y ~ x")
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    user.enter(page, "Formula", "y ~ x + x^2")
    expect(page.locator("#equation")).to_have_text("y = 5.3 − 0.7x + 0.9x²")


def test_weights_and_robust_errors(page):
    user.paste(page, "x,y,w\n0,0,1\n1,1,1\n2,4,2\n")
    user.unfold(page, "Model")
    user.choose(page, "Weights", "w")
    expect(page.locator("#equation")).to_have_text("y = −0.3636 + 2.091x")  # −4/11 and 23/11
    user.choose(page, "Standard errors", "hc3")
    expect(page.locator("#coefficients thead")).to_contain_text("Std. error (HC3)")


def test_two_predictors_give_importance_partial_effects_and_a_plane(page):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    user.paste(page, "a,b,y\n0,0,1\n1,0,3\n0,1,-4\n1,1,-2\n2,1,0\n", "y=y&x=a&x=b")
    expect(page.locator("#chart-fit figcaption")).to_contain_text("Observed against predicted")
    user.tab(page, "Effects")
    expect(page.locator("#plot-importance .ytick text")).to_have_text(["b", "a"])
    effect = trace(page, "effect-1", "fit")
    assert np.polyfit(effect["x"], effect["y"], 1) == pytest.approx([2, 1 - 5 * 0.6], abs=1e-4)
    user.tab(page, "Fit")
    assert not any("gl3d" in url for url in loaded)
    user.click(page, "3D plane")
    expect(page.locator("#plot-plane canvas").first).to_be_visible()
    surface = page.locator("#plot-plane").evaluate("(plot) => plot.data[0]")
    assert (surface["z"][0][0], surface["z"][0][-1], surface["z"][-1][0]) == (1, 5, -4)
    user.click(page, "Observed against predicted")
    assert trace(page, "fit", "points")["x"] == [1, 3, -4, -2, 0]


def test_one_click_ticks_every_column_of_numbers(page):
    user.example(page, "Palmer penguins")
    expect(page.locator("#baselines")).to_have_text("Each species is compared with Adelie.")
    page.get_by_role("button", name="Tick all numbers").click()
    user.settled(page)
    assert not page.locator("[name=x][data-kind=number]:not(:checked)").count()
    expect(page.locator("#coefficients")).to_contain_text("bill_depth_mm")
    expect(page.locator("#coefficients")).to_contain_text("species[Gentoo]")
    expect(page.locator("#coefficients")).not_to_contain_text("sex")
    expect(page.get_by_role("button", name="Tick all numbers")).to_have_count(0)


def test_a_row_left_out_of_group_means_stays_in_sight(page):
    user.paste(page, "g,y\na,1\na,3\nb,4\nb,6\nb,50\n", "y=y&x=g&exclude=5")
    assert trace(page, "fit", "fit")["y"] == [2, 5]
    assert trace(page, "fit", "left out")["y"] == [50]


def test_lasso_draws_its_path_and_shows_no_inference(page):
    user.example(page, "More predictors than rows")
    expect(page.locator("[data-code=underdetermined]")).to_contain_text("smallest")
    user.unfold(page, "Model")
    user.choose(page, "Penalty", "lasso")
    assert traces(page, "path", "coefficient")
    assert len(trace(page, "validation", "error")["x"]) > 20
    expect(page.locator("#coefficients thead th")).to_have_text(["Term", "Estimate"])
    expect(page.locator("#solver option[value=qr]")).to_be_disabled()
    user.enter(page, "Strength λ", "1000")
    expect(page.locator("#equation")).not_to_contain_text("gene")


def test_huber_is_drawn_beside_least_squares(page):
    user.example(page, "Anscombe")
    page.goto(page.url.partition("?")[0] + "?y=y3&x=x3&solver=qr&loss=huber")
    expect(page.locator("#controls .error")).to_contain_text("Choose Automatic")
    user.click(page, "Use the automatic solver")
    slopes = [
        np.polyfit(one["x"], one["y"], 1)[0]
        for one in (trace(page, "fit", m) for m in ("fit", "rival"))
    ]
    assert slopes == pytest.approx([0.346, 0.5], abs=2e-3)


def test_a_dependent_column_is_named_in_words(page):
    user.paste(page, "a,b,c,y\n1,0,1,2\n2,1,3,3\n3,0,3,7\n4,2,6,9\n5,1,6,9\n", "formula=y~.")
    expect(page.locator("[data-code=collinear]")).to_contain_text("c is a combination of a and b")
    expect(page.locator("#coefficients tbody tr").last).to_contain_text("left out")
