import re
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser import user

CLASS = (
    "Child,email,x,y\nIda,ida@example.org,1,5.5\nBo,bo@example.org,2,7.5\nCy,cy@example.org,3,11.3"
)


def share(page):
    page.get_by_role("button", name="Share").click()
    return page.get_by_label("Link", exact=True)


def test_title_note_and_hide_reach_the_phone_by_dialog_and_by_present(page, new_page):
    user.paste(page, CLASS, "y=y&x=x&solver=qr")
    own, link = page.url, share(page)
    expect(page.locator("#reach")).to_contain_text("slopewise serve --host 0.0.0.0")
    expect(page.locator("#mixed-content")).to_contain_text("will block")
    for edit in (
        lambda: page.get_by_label("Title, if you like").fill("Lesson one"),
        lambda: page.get_by_label("A note for the class").fill("Look closely. " * 70),
        lambda: page.get_by_label("Hide the answer").check(),
    ):
        before = link.input_value()
        edit()
        expect(link).not_to_have_value(before)
    short = link.input_value()
    assert user.scanned(page.locator("#share .qr")) == short
    page.get_by_role("button", name="Close").click()
    page.reload()
    expect(share(page)).to_have_value(short)
    expect(page.get_by_label("Title, if you like")).to_have_value("Lesson one")
    page.get_by_role("button", name="Close").click()

    page.get_by_role("button", name="Present").click()
    expect(page.locator("#reveal")).to_be_visible()
    assert user.scanned(page.locator(".corner .qr")) == short
    user.tab(page, "Play")
    expect(page.get_by_text("Start descent from here")).to_have_count(0)
    student = new_page(**user.PHONE)
    student.goto(user.scanned(page.locator(".corner .qr")))
    expect(student.locator(".lesson h2")).to_have_text("Lesson one")
    expect(student.locator("#guess-rss")).to_be_visible()
    expect(student.locator("#equation")).to_have_count(0)
    user.click(page, "Leave")
    page.wait_for_url(f"{own}&view=guess")


@pytest.mark.parametrize("secure", [True, False])
def test_copy_gives_the_link_of_what_was_just_typed(page, new_page, secure):
    if not secure:
        page.add_init_script("Object.defineProperty(navigator, 'clipboard', {value: undefined})")
    user.paste(page)
    share(page).wait_for()
    page.route("**/share?*", lambda route: (time.sleep(0.4), route.continue_()))
    page.get_by_label("Title, if you like").fill("Just now")
    page.locator("[data-copy=share-link]").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    note = page.get_by_label("A note for the class")
    note.press("Control+V")
    student = new_page()
    student.goto(note.input_value())
    expect(student.locator(".lesson")).to_have_text("Just now")


def test_a_refused_link_is_not_copied_and_keeps_what_was_typed(page):
    user.paste(page)
    share(page).wait_for()
    page.request.post(page.url.partition("?")[0] + "/delete")
    page.get_by_label("Title, if you like").fill("Too late")
    expect(page.locator("#share-error")).to_contain_text("no data at this link")
    page.locator("[data-copy=share-link]").click()
    expect(page.locator("[data-copy=share-link]")).to_have_text("Copy")
    expect(page.get_by_label("Title, if you like")).to_have_value("Too late")


def test_the_dialog_previews_the_columns_that_a_student_gets(page, new_page):
    user.paste(page, CLASS, "view=data")
    link, student = share(page), new_page()
    for box, names in (
        (None, ["x", "y"]),
        ("Child", ["Child", "x", "y"]),
        ("All columns", ["Child", "email", "x", "y"]),
    ):
        if box:
            page.locator("#share").get_by_label(box, exact=True).check()
        expect(page.locator("#share-preview th")).to_have_text(names)
        student.goto(link.input_value())
        expect(student.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
        assert ("Ida" in student.content()) == ("Child" in names)
        assert ("example.org" in student.content()) == ("email" in names)


def test_an_embedded_view_stays_usable_in_its_frame(page, tmp_path):
    user.paste(page)
    share(page)
    snippet = page.get_by_label("For a course page").input_value()
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as course:
        Thread(target=course.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{course.server_port}/")  # another site than 127.0.0.1
        course.shutdown()
    frame = page.frame_locator("iframe")
    expect(frame.locator("#equation")).to_have_text("y = 2.3 + 2.9x")
    frame.get_by_role("link", name="Leave").click()
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Slopewise").click()
    expect(opened.value.get_by_label("Your data")).to_be_visible()
    expect(frame.locator("#equation")).to_have_text("y = 2.3 + 2.9x")


def test_my_data_on_a_phone_from_renaming_to_deleting(new_page, audit):
    page = new_page(**user.PHONE, timezone_id="Asia/Kathmandu", locale="en-GB")
    user.paste(page, CLASS, "y=y&x=x&view=steps")
    short = share(page).input_value()
    for _ in range(4):
        user.paste(page)
    page.goto("/")
    page.get_by_role("link", name="My data").click()
    entry = page.get_by_role("article").last
    expect(entry).to_contain_text("3 rows · 4 columns: Child, email, x, y")
    expect(entry).to_contain_text(short)
    utc = entry.locator("time").get_attribute("datetime")
    minutes = (int(utc[11:13]) * 60 + int(utc[14:16]) + 345) % 1440
    expect(entry.locator("time")).to_contain_text(f"{minutes // 60:02}:{minutes % 60:02}")
    entry.get_by_label("Rename").click()
    entry.get_by_label("New name").fill("Week 1")
    entry.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Week 1")).to_have_attribute("href", re.compile("steps"))
    entry.get_by_label("Delete Week 1").click()
    confirm = entry.get_by_role("button", name="Delete for good")
    expect(confirm).to_be_in_viewport(ratio=1)
    audit(page)
    confirm.dblclick()
    expect(page.get_by_role("article")).to_have_count(4)
    assert page.goto(short).status == 404


def test_the_private_link_brings_my_data_to_the_rooms_computer(page, new_page):
    user.paste(page)
    page.goto("/my")
    page.get_by_text("Use this data on another computer").click()
    podium = new_page()
    podium.goto(page.get_by_label("Private link").input_value())
    podium.get_by_role("button", name="Use it here").click()
    expect(podium.get_by_role("link", name="Pasted data")).to_be_visible()
    podium.get_by_role("button", name="Sign out").click()
    expect(podium.get_by_text("has stored no data yet")).to_be_visible()
