"""The manual, as the app serves it."""

from urllib.parse import urldefrag

from playwright.sync_api import expect

from tests.browser import user
from webapp.views.manual import PAGES


def test_every_link_in_the_manual_leads_somewhere_on_a_phone(new_page, audit):
    page, links = new_page(**user.PHONE), set()
    page.goto("/")
    page.get_by_role("link", name="guide").click()
    for title in PAGES.values():
        page.get_by_role("navigation").get_by_role("link", name=title).click()
        expect(page.locator("nav [aria-current]")).to_have_text(title)
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        links |= set(page.locator("main a").evaluate_all("links => links.map((a) => a.href)"))
    audit(page)
    for url, anchor in map(urldefrag, links):
        assert page.goto(url).ok
        expect(page.locator(f"[id='{anchor}']" if anchor else "h1")).to_have_count(1)


def test_a_result_page_leads_to_the_guide(page):
    user.paste(page)
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Guide").click()
    expect(opened.value.locator("h1")).to_have_text("Guide")
