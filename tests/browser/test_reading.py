import pytest
from playwright.sync_api import expect

from tests.browser import user

LAB = """Spring lab

mass,length,batch
g,cm,
1,3,7
2,5,7
3,7,8
5,11,8
Mean,6.5,

Second spring
load,stretch
1,50
2,41
3,32
"""
RAGGED = "year,price\n1,950\n2,1,250\n3,970\n4,980\n"


def choose_file(page, raw):
    page.goto("/")
    page.get_by_label("Choose a file").set_input_files(
        {"name": "data.csv", "mimeType": "text/csv", "buffer": raw}
    )
    page.wait_for_url("**/d/**")
    user.settled(page)


def click_line(page, text):
    page.mouse.click(*user.centre(page.locator("#lines td", has_text=text).first))
    user.settled(page)


@pytest.mark.parametrize(
    "options", [{}, user.PHONE | {"color_scheme": "dark"}], ids=["desk", "phone"]
)
def test_lines_are_marked_and_a_click_takes_the_names(new_page, audit, options):
    user.paste(page := new_page(**options), LAB, "y=length&x=mass")
    user.tab(page, "Data")
    user.click(page, "Reading")
    expect(page.locator("#tabs [aria-current]")).to_have_text("Data")
    expect(page.locator("#lines .names td")).to_have_text(["mass,", "length,", "batch"])
    expect(page.locator("#lines .data")).to_have_count(4)
    expect(page.locator("#lines .summary")).to_contain_text("Mean")
    expect(page.locator("#lines .other-table").first).to_contain_text("Second spring")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    audit(page)
    click_line(page, "cm")
    expect(page.locator("#kinds label").nth(1)).to_have_text("Kind of cm")
    click_line(page, "stretch")
    expect(page.locator("#equation")).to_have_text("stretch = 59 − 9 × load")
    user.choose(page, "Table", "1")
    expect(page.locator("#lines .names")).to_contain_text("length")
    user.click(page, "No line has names")
    expect(page.locator("#lines .names")).to_have_count(0)
    user.click(page, "Find the names for me")
    expect(page.locator("#lines .names")).to_contain_text("length")


def test_a_columns_kind_is_chosen_and_taken_back(page):
    user.paste(page, LAB, "y=length&x=batch&view=reading")
    user.choose(page, "Kind of batch", "category")
    expect(page.locator("#equation")).to_have_text("length = 4 + 5 × batch[8]")
    page.reload()
    expect(page.get_by_label("Kind of batch")).to_have_value("category")
    user.choose(page, "Kind of batch", "")
    expect(page.locator("#equation")).to_have_text("length = −31 + 5 × batch")
    user.enter(page, "Marks a gap", "11")
    expect(page.locator(".about")).to_contain_text("3 of 4 rows")


def test_an_encoding_puts_the_names_right(page):
    choose_file(page, "Время,Путь\n1,3\n2,5\n4,9\n".encode("cp1251"))
    user.click(page, "Choose another")
    user.choose(page, "Encoding", "cp1251")
    expect(page.locator("#lines .names td")).to_have_text(["Время,", "Путь"])
    expect(page.locator("#equation")).to_have_text("Путь = 1 + 2 × Время")


def test_a_refused_file_is_mended_without_being_sent_again(page, audit):
    choose_file(page, RAGGED.encode())
    expect(page.get_by_role("alert")).to_contain_text("Row 2 has more cells")
    expect(page.locator("#lines .data").nth(1).locator("td")).to_have_text(["2,", "1,", "250"])
    audit(page)
    user.click(page, "Leave out 1 such row")
    expect(page.locator("#equation")).to_have_text("price = 940 + 10 × year")
    user.tab(page, "Fit")
    expect(page.locator(".plot .main-svg").first).to_be_visible()
    page.go_back()
    page.go_back()
    expect(page.get_by_role("alert")).to_contain_text("Row 2 has more cells")


@pytest.mark.parametrize("scripts", [True, False])
def test_refused_text_leads_to_reading_too(new_page, scripts):
    page = new_page(java_script_enabled=scripts)
    page.goto("/")
    page.get_by_label("Your data").fill("x~y\n1~3\n2~5\n4~9")
    page.get_by_role("button", name="Fit", exact=True).click()
    page.get_by_role("button", name="See how it was read").click()
    expect(page.locator("#lines td").first).to_have_text("x~y")
    page.get_by_label("Cells part at").select_option("semicolon")
    if not scripts:
        page.locator("#ways").get_by_role("button", name="Read again").click()
    expect(page.locator("#assumed")).to_contain_text("Semicolon-separated")
