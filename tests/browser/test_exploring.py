"""The first screen, Overview and sorted rows."""

import pytest
from playwright.sync_api import expect

from tests.browser.user import PHONE, click, part, paste, score, settled, tab, trace
from tests.views.test_models import DATA, TEXT, ols


def test_the_first_screen_has_the_scores_their_definitions_and_the_coefficients(new_page):
    page, want = new_page(viewport={"width": 1440, "height": 900}), ols("y ~ a")
    paste(page, TEXT, "y=y&x=a")
    expect(score(page, "r")).to_have_text(f"{DATA.y.corr(DATA.a):.3f}")
    expect(score(page, "s")).to_have_text(f"{want.scale**0.5:.4g}")
    expect(score(page, "n")).to_have_text("120")
    expect(page.locator("#coefficients tbody tr").last).to_be_in_viewport(ratio=1)
    page.locator("#scores").get_by_role("button", name="s", exact=True).click()
    expect(page.locator(":popover-open")).to_contain_text("RSS over n − k")
    expect(page.locator(":popover-open")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    tab(page, "Checks")
    assert sum(trace(page, "histogram", "histogram")["y"]) == 120
    tab(page, "Steps")
    expect(page.locator("#slope-from-r")).to_contain_text(f"{want.params.a:.5g}")
    tab(page, "Fit")
    page.get_by_role("button", name="Present").click()
    page.wait_for_url("**present=1*")
    page.get_by_text("Coefficients", exact=True).first.click()
    expect(page.locator("#coefficients tbody tr").last).to_contain_text(f"{want.bse.a:.4g}")
    expect(page.locator("#coefficients tbody tr").last).to_be_in_viewport()


def test_a_weak_guess_asks_and_a_scatterplot_fits_its_pair(page, audit):
    paste(page, DATA[["a", "b", "c", "secret"]].to_csv(index=False))
    expect(page.locator("#question h2")).to_have_text("What do you want to predict?")
    page.locator("#question").get_by_role("link", name="b", exact=True).click()
    settled(page)
    expect(page.locator("#equation")).to_contain_text("b =")
    expect(page.locator("#question")).to_have_count(0)
    tab(page, "Data")
    page.get_by_role("link", name="Residual").click()
    settled(page)
    residuals = page.locator("#sheet tbody td.result:nth-last-child(2)").all_inner_texts()
    values = [float(text.replace("−", "-")) for text in residuals]
    assert len(values) == 50
    assert values == sorted(values)
    part(page, "Overview")
    audit(page)
    click(page, "Plot c against a")
    expect(page.locator("#equation")).to_contain_text(f"{abs(ols('c ~ a').params.a):.4g}a")
    expect(page.locator("#chart-fit")).to_be_visible()


@pytest.mark.parametrize("view", ["fit", "overview", "models", "compare", "report"])
def test_no_table_is_cut_off_on_a_phone(new_page, view):
    page = new_page(**PHONE)
    kept = "&".join(f"versus=y~a%2B{name}" for name in ("b", "c", "d", "g", "secret"))
    paste(page, TEXT, f"formula=y~a*g%2Bsecret&{kept}&subsets=1&test=0.2&se=hc3&view={view}")
    edges = page.locator("#results :is(th, td)").evaluate_all(
        "(cells) => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert 300 < max(edges) <= 390


def test_a_rooms_code_is_entered_without_scrolling(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    expect(page.get_by_label("Join with the code")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Fit", exact=True)).to_be_in_viewport(ratio=1)
