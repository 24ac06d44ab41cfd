import io

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.browser import user


def test_an_ambiguous_column_offers_each_reading(page):
    user.paste(page, "x\ty\n1\t1,250\n2\t2,375\n3\t3,125\n")
    expect(page.locator("#results")).to_contain_text("1,250")
    expect(page.get_by_role("link", name="decimal point")).to_be_visible()
    user.click(page, "decimal comma")
    expect(page.locator("#equation")).to_have_text("y = 0.375 + 0.9375x")
    user.tab(page, "Data")
    user.click(page, "Reading")
    user.choose(page, "Decimal mark", "point")
    expect(page.locator("#equation")).to_have_text("y = 375 + 937.5x")


def test_a_gap_code_is_a_gap_and_the_rows_say_why(page):
    rows = [f"{x},{-999 if x in (4, 60, 61) else 2 * x}" for x in range(1, 71)]
    user.paste(page, "x,y\n" + "\n".join(rows))
    expect(page.locator("#equation")).to_have_text("y = 2x")
    user.tab(page, "Data")
    user.click(page, "Next")
    expect(page.locator(".cells tbody th").first).to_have_text("51")
    user.click(page, "Unused rows")
    expect(page.locator(".cells tbody th")).to_have_text(["4", "60", "61"])
    expect(page.locator(".cells tbody tr").first).to_contain_text("gap in y")
    user.click(page, "Keep −999 as data")
    expect(page.locator(".about")).to_have_text("Pasted data · 70 rows")


def test_a_workbook_has_a_sheet_picker(page):
    book = Workbook()
    book.remove(book.active)
    for name, columns, slope in (("Spring", ["x", "y"], 2), ("Autumn", ["rain", "crop"], 5)):
        sheet = book.create_sheet(name)
        for row in [columns, *([x, 1 + slope * x] for x in (2, 3, 5))]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    page.goto("/")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "seasons.xlsx", "mimeType": "application/octet-stream", "buffer": file.getvalue()}
    )
    user.tab(page, "Data")
    user.click(page, "Reading")
    user.choose(page, "Sheet", "Autumn")
    expect(page.locator("#equation")).to_have_text("crop = 1 + 5 × rain")
    user.click(page, "Spring")
    expect(page.locator("#equation")).to_have_text("y = 1 + 2x")


def test_a_file_that_is_no_table_gets_a_plain_message(page):
    page.goto("/")
    page.get_by_label("Your data").fill("half typed")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "essay.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n\x00\x01"}
    )
    expect(page.get_by_role("alert")).to_contain_text("PDF")
    expect(page.get_by_label("Your data")).to_have_value("half typed")


def test_editing_saves_new_data_and_leaves_the_old_link_whole(page):
    user.paste(page, query="view=data")
    old = page.url
    user.click(page, "Edit")
    page.get_by_label("y, row 3").fill("9,5")
    page.get_by_label("x, row 4").fill("4")
    page.get_by_label("y, row 4").fill("11.5")
    expect(page.get_by_label("x, row 5")).to_be_visible()
    page.get_by_role("button", name="Save as new data").click()
    expect(page.locator("#equation")).to_have_text("y = 3.5 + 2x")
    expect(page.locator(".about")).to_contain_text("4 rows")
    page.goto(old)
    expect(page.locator("#equation")).to_have_text("y = 2.3 + 2.9x")


def test_points_can_be_typed_with_the_keyboard_alone(page):
    page.goto("/")
    page.get_by_role("link", name="Type in a table").click()
    page.get_by_label("Name of column 1").fill("hours")
    page.get_by_label("x, row 1").focus()
    for hours in range(7):
        page.keyboard.type(f"{hours}\n{3 * hours + 1},5\n")
    page.get_by_role("button", name="Fit").click()
    expect(page.locator("#equation")).to_have_text("y = 1.5 + 3 × hours")
    expect(page.locator(".about")).to_contain_text("7 rows")


def test_two_spellings_are_one_level_until_one_click(page):
    user.paste(page, "side,y\nnorth,1\nNorth,5\nnorth,3\nsouth,10\nsouth,12\n", "y=y&x=side")
    expect(page.locator("[data-code=merged_levels]")).to_contain_text("“North” counts as “north”")
    expect(page.locator("#equation")).to_have_text("y = 3 + 8 × side[south]")
    user.click(page, "Keep them apart")
    expect(page.locator("#equation")).to_have_text("y = 5 − 3 × side[north] + 6 × side[south]")
    user.tab(page, "Data")
    user.click(page, "Reading")
    user.choose(page, "Similar spellings", "")
    expect(page.locator("#equation")).to_have_text("y = 3 + 8 × side[south]")
