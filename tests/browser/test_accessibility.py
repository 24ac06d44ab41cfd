import pytest
from playwright.sync_api import expect

from tests.browser import user

VIEWS = [
    *(f"view={name}" for name in ("fit", "checks", "predict&at.x=9", "compare", "guess", "drag")),
    *(f"view=steps&solver={name}" for name in ("closed", "svd", "gd")),
    "view=descent&solver=gd&rate=5&also=adam",
    "view=data&exclude=2",
    "view=data&edit=1",
    "view=report",
    "view=descent&present=1&title=Hello",
    "hide=1",
    "formula=y~z",
]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_page_has_a_serious_violation(new_page, audit, scheme):
    page = new_page(color_scheme=scheme)
    user.paste(page, "x,y\n" + "\n".join(f"{x},{x * x % 7 + x}" for x in range(12)))
    stored = page.url.partition("?")[0]
    for address in ("/", "/type", "/nowhere", *(f"{stored}?{query}" for query in VIEWS)):
        page.goto(address)
        user.settled(page)
        audit(page)
    user.example(page, "Palmer penguins")
    user.tab(page, "Effects")
    page.get_by_text("Export", exact=True).click()
    audit(page)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    audit(page)


def test_markup_in_users_text_stays_text_in_pages_and_charts(page):
    name, level = '<a href="/x">%{y}</a> &amp;', "<b>bold</b>"
    rows = [f"{x},{level if x % 2 else 'plain'},{x * x}" for x in range(8)]
    header = '"' + name.replace('"', '""') + '",g,y\n'
    user.paste(page, header + "\n".join(rows), "formula=y~.&title=<i>hi</i>")
    expect(page.locator(".lesson")).to_have_text("<i>hi</i>")
    expect(page.locator("#equation")).to_contain_text(name)
    expect(page.locator("#plot-fit .xtitle")).to_have_text(name)
    expect(page.locator("#plot-fit .legendtext").first).to_have_text(level)
    page.mouse.move(*user.centre(page.locator("#plot-fit .point").first))
    expect(page.locator("#plot-fit .hovertext")).to_contain_text(f"{name}: 1")
    expect(page.locator(".plot a")).to_have_count(0)
