import io
import re

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser import user

EDIT = "view=data&edit=1"
LONG = "x,y\n" + "".join(f"{x},{2 * x}\n" for x in range(1, 61))


def cell(page, label):
    return page.get_by_label(label, exact=True)


def save(page):
    page.get_by_role("button", name="Save as new data").click()


def paste_block(page, label, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    cell(page, label).press("ControlOrMeta+v")


def expect_row(page, number, texts):
    row = page.locator("#sheet tbody tr", has=page.locator(f'th:text-is("{number}")'))
    for place, text in enumerate(texts):
        expect(row.locator("td").nth(place)).to_have_text(text)


def test_edits_outlast_paging_controls_tabs_reload_and_back(page, audit):
    user.paste(page, LONG, f"{EDIT}&exclude=9")
    cell(page, "y, row 2").fill("400")
    user.click(page, "Next")
    expect(cell(page, "y, row 52")).to_have_value("104")
    cell(page, "y, row 55").fill("500")
    cell(page, "Name of column 1").fill("dose")
    user.choose(page, "Solver", "qr")
    expect(page.locator(".cells .changed")).to_have_count(2)
    user.tab(page, "Fit")
    expect(page.locator("[data-reminder]")).to_contain_text("3 unsaved changes")
    page.go_back()
    expect(cell(page, "y, row 55")).to_have_value("500")
    user.tab(page, "Steps")
    page.reload()
    user.click(page, "Back to editing")
    expect(page.locator("#draft-count")).to_have_text("3 unsaved changes")
    audit(page)
    save(page)
    expect(page.locator("#equation")).to_contain_text("dose")
    expect(page.locator(".about")).to_contain_text("59 of 60 rows")
    expect(cell(page, "Solver")).to_have_value("qr")
    expect_row(page, 2, ["2", "400"])
    user.click(page, "Next")
    expect_row(page, 55, ["55", "500"])
    page.go_back()
    page.go_back()
    expect(cell(page, "y, row 55")).to_have_value("110")


def test_escape_takes_back_a_cell_and_cancel_all_of_them(page):
    user.paste(page, query=EDIT)
    cell(page, "y, row 1").fill("6")
    cell(page, "y, row 2").fill("8")
    page.keyboard.press("Escape")
    expect(cell(page, "y, row 2")).to_have_value("7.5")
    expect(page.locator("#draft-count")).to_have_text("1 unsaved change")
    user.click(page, "Cancel")
    user.click(page, "Edit")
    expect(cell(page, "y, row 1")).to_have_value("5.5")


def test_a_typo_on_another_page_is_shown_and_nothing_is_lost(page):
    user.paste(page, LONG, EDIT)
    cell(page, "y, row 40").fill("8o")
    user.click(page, "Next")
    cell(page, "y, row 51").fill("7")
    save(page)
    expect(page.locator("#refusal")).to_contain_text("Row 40 of y")
    expect(cell(page, "y, row 40")).to_be_focused()
    expect(cell(page, "y, row 40")).to_be_in_viewport()
    expect(cell(page, "y, row 40")).to_have_attribute("aria-invalid", "true")
    page.keyboard.type("81")
    expect(page.locator("#refusal")).to_be_hidden()
    save(page)
    expect_row(page, 40, ["40", "81"])
    user.click(page, "Next")
    expect_row(page, 51, ["51", "7"])


@pytest.mark.parametrize("scripts", [True, False])
def test_the_answer_to_a_question_saves_the_edits(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto("/")
    page.get_by_label("Your data").fill("x\ty\n1\t1,250\n2\t2,375\n3\t3,125\n")
    page.get_by_role("button", name="Fit", exact=True).click()
    page.wait_for_url("**/d/**")
    page.goto(f"{page.url.partition('?')[0]}?{EDIT}")
    cell(page, "y, row 3").fill("3,500")
    save(page)
    page.get_by_role("button", name="decimal comma").click()
    expect(page.locator("#equation")).to_have_text("y = 0.125 + 1.125x")


def test_a_failed_save_keeps_the_draft_and_a_double_click_saves_once(page):
    user.paste(page, query=EDIT)
    cell(page, "y, row 3").fill("9.5")
    page.route("**/edit?*", lambda route: route.fulfill(status=408, body="A proxy gave up"))
    save(page)
    expect(page.locator("#refusal")).to_contain_text("nothing is saved yet")
    page.reload()
    held = []
    page.route("**/edit?*", lambda route: held.append(route))
    page.get_by_role("button", name="Save as new data").dblclick()
    expect(page.locator("#draft-count")).to_have_text("Saving…")
    (only,) = held
    only.continue_()
    expect(page.locator("#equation")).to_have_text("y = 3.5 + 2x")


def test_a_pasted_block_spreads_past_the_page_and_the_table(page):
    user.paste(page, LONG.replace(",", ";") + "0,5;1\n", EDIT)
    paste_block(page, "y, row 1", "9\n9\n")
    page.keyboard.press("ControlOrMeta+z")
    expect(cell(page, "y, row 2")).to_have_value("4")
    rows = "".join(f'{row},5\t"a ""b""\tc"\r\n' for row in range(50, 64))
    paste_block(page, "y, row 50", rows)
    cell(page, "Name of column 3").fill("note")
    user.click(page, "Last")
    expect(cell(page, "y, row 63")).to_have_value("63,5")
    expect(cell(page, "y, row 64")).to_have_value("")
    save(page)
    expect_row(page, 50, ["50", "50.5", 'a "b" c'])
    expect(page.locator("#sheet thead")).to_contain_text("note")
    user.click(page, "Last")
    expect_row(page, 63, ["", "63.5", 'a "b" c'])


def test_edits_on_every_page_of_columns_are_saved(page):
    lines = [[f"c{c}" for c in range(20)], *([str(r * c) for c in range(20)] for r in (1, 2, 4))]
    user.paste(page, "\n".join(map(",".join, lines)), f"{EDIT}&y=c2&x=c1")
    paste_block(page, "c17, row 1", "70\t80")
    user.click(page, "More columns")
    expect(cell(page, "c18, row 1")).to_have_value("80")
    page.get_by_role("button", name="Add a column").click()
    page.keyboard.type("extra")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("5")
    save(page)
    expect_row(page, 1, ["80", "19", "5"])
    user.click(page, "First columns")
    expect_row(page, 1, [*map(str, range(17)), "70"])


def test_a_blank_table_takes_a_block_with_names_and_keeps_it(new_page):
    page = new_page(**user.PHONE)
    page.goto("/type")
    paste_block(page, "x, row 1", "1\t2\n" * 5001)
    expect(page.locator("#refusal")).to_contain_text("at most 10,000 cells")
    rows = "".join(f"{h}\t{3 * h + 1},5\tAnn\n" for h in range(8))
    paste_block(page, "x, row 1", "hours\tscore\twho\n" + rows)
    page.reload()
    expect(cell(page, "Name of column 3")).to_have_value("who")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Fit").click()
    expect(page.locator("#equation")).to_have_text("score = 1.5 + 3 × hours")
    page.goto("/type")
    expect(cell(page, "x, row 1")).to_have_value("")


def test_another_sheet_has_its_own_rows_header_and_draft(page):
    book = Workbook()
    for row in [["Class", "A"], ["x", "y"], [1, 2], [2, 99], [3, 6], [4, 8]]:
        book.active.append(row)
    other = book.create_sheet("B")
    for row in [["x", "y"], [1, 5], [2, 10], [3, 15], [4, 20]]:
        other.append(row)
    book.save(file := io.BytesIO())
    page.goto("/")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "marks.xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}
    )
    page.wait_for_url("**/d/**")
    page.goto(f"{page.url.partition('?')[0]}?{EDIT}&header=2&exclude=2&move=1,0,0")
    cell(page, "y, row 3").fill("7")
    user.part(page, "Reading")
    user.choose(page, "Sheet", "B")
    user.part(page, "Rows")
    user.click(page, "Edit", exact=True)
    expect(page.locator("#equation")).to_have_text("y = 5x")
    expect(page.locator(".about")).to_have_text(re.compile("· 4 rows"))
    expect(cell(page, "y, row 3")).to_have_value("15")
    user.click(page, "Back to editing")
    expect(cell(page, "y, row 3")).to_have_value("7")
