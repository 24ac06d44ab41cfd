"""A unit on inference: simulating, sampling as a class, and lessons."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.server import running_server
from tests.api import as_csv
from tests.browser import user
from tests.browser.user import PHONE, trace

X, NOISE = np.random.default_rng(2).normal(size=(2, 400)).round(3)
TEXT = as_csv(x=X, y=(2 * X + NOISE).round(3))
SLOPE = np.polyfit(X, 2 * X + NOISE, 1)[0]


def in_bars(page):
    return sum(trace(page, "slopes", "bars")["y"]) / 2


def test_draws_add_up_and_replay(page, audit):
    user.slow_down(page, 150)
    user.paste(page, TEXT)
    user.tab(page, "Checks")
    user.part(page, "Simulate")
    user.click(page, "What would other samples give?")
    first = page.locator("#now-cost").text_content()
    page.get_by_role("link", name="Draw 1", exact=True).dblclick()
    page.get_by_role("link", name="Draw 10", exact=True).click()
    expect(page.locator("#now-step")).to_have_text("13")
    user.settled(page)
    assert (in_bars(page), len(trace(page, "draws", "fan")["y"])) == (13, 3 * 13)
    page.locator("#scrubber").fill("0")
    expect(page.locator("#now-cost")).to_have_text(first)
    drawn = trace(page, "draws", "drawn")
    assert np.polyfit(drawn["x"], drawn["y"], 1)[0] == pytest.approx(float(first), abs=0.01)
    assert (in_bars(page), len(drawn["x"])) == (1, 30)
    user.click(page, "Draw 1,000")
    expect(page.locator("#now-step")).to_have_text("1,013")
    expect(page.locator("#finding")).to_contain_text(f"missed the true slope, {SLOPE:.3g}")
    said = page.locator("#finding").text_content()
    audit(page)
    user.enter(page, "Rows a sample", "4000")
    expect(page.get_by_role("alert").first).to_contain_text("more than the 400 rows")
    expect(page.locator("#finding")).to_have_text(said)
    user.click(page, "Could it be chance?")
    expect(page.locator("#finding")).to_contain_text("0 of 1 shuffle as steep")


@pytest.mark.parametrize(("scheme", "draw"), [("samples", "sample"), ("permutation", "shuffle")])
def test_three_phones_sample_together(page, new_page, audit, scheme, draw):
    user.paste(page, TEXT, f"y=y&x=x&view=simulate&simulate={scheme}&level=0.5&size=8")
    page.get_by_role("button", name="Sample together").click()
    phones, slopes = [new_page(**PHONE) for _ in range(3)], []
    for number, phone in enumerate(phones, 1):
        phone.goto(user.scanned(page.locator("#invitation .qr")))
        phone.get_by_role("button", name=f"Draw my {draw}").dblclick()
        expect(phone.locator("#sent")).to_contain_text(f"{draw} #{number}")
        user.settled(phone)
        assert not user.traces(phone, "draws", "fit")
        drawn = trace(phone, "draws", "drawn")
        slopes.append(np.polyfit(drawn["x"], drawn["y"], 1)[0])
    expect(page.locator("#tally")).to_have_text(f"3 {draw}s in")
    user.settled(page)
    assert not user.traces(page, "draws", "fit") + user.traces(page, "slopes", "theory")
    fan = trace(page, "draws", "fan")
    rises = np.subtract(fan["y"][1::3], fan["y"][::3]) / (fan["x"][1] - fan["x"][0])
    assert rises == pytest.approx(slopes, abs=1e-3)
    page.get_by_role("button", name="Reveal the").click()
    expect(page.locator("h1")).to_contain_text(f"slope is {SLOPE:.3g}")
    missed = []
    for number, phone in enumerate(phones, 1):
        verdict = phone.locator("#verdict").text_content()
        if scheme == "permutation":
            assert verdict == "Your shuffle was not as steep."
            continue
        ends = re.search(r"from (\S+) to (\S+)\.$", phone.locator("#sent").text_content()).groups()
        low, high = (float(end.replace("−", "-")) for end in ends)
        if min(abs(low - SLOPE), abs(high - SLOPE)) > 0.01:  # else rounding decides
            assert ("caught" in verdict) == (low < SLOPE < high)
        missed += [f"#{number}"] * ("missed" in verdict)
    expect(page.locator("#finding")).to_contain_text(f"{len(missed)} of 3")
    expect(page.locator("#flagged b")).to_have_text([", ".join(missed)] if missed else [])
    user.settled(page)
    audit(page)
    audit(phones[0])


def add_step(page, title, number, hide=False):
    page.get_by_role("button", name="Share").click()
    page.get_by_label("Title, if you like").fill(title)
    page.get_by_label("Hide the answer").set_checked(hide)
    page.get_by_role("button", name="Add to a lesson").dblclick()
    expect(page.locator("#share-lesson")).to_contain_text(f"This is step {number}.")


def test_a_lesson_is_made_presented_and_carried_to_a_fresh_server(page, new_page, audit, tmp_path):
    user.paste(page, query="view=descent")
    add_step(page, "Descend", 1)
    user.paste(page, TEXT)
    add_step(page, "Guess", 2, hide=True)
    page.get_by_role("link", name="Open the lesson").click()
    page.get_by_role("button", name="Move step 2 up").click()
    page.get_by_label("Reword step 2").click()
    second = page.get_by_role("article", name="Step 2")
    second.get_by_label("Note").fill("Why <i>slower</i>?")
    second.get_by_role("button", name="Save").click()
    expect(page.locator(".step h2 a")).to_have_text(["Guess", "Descend"])
    audit(page)
    file = tmp_path / "unit.json"
    file.write_bytes(user.download(page, page.get_by_role("link", name="Download")))

    with running_server() as fresh:
        teacher, student = new_page(base_url=fresh.url), new_page(**PHONE)
        teacher.goto("/")
        teacher.get_by_label("Choose a file").set_input_files(file)
        user.click(teacher, "Present")
        student.goto(user.scanned(teacher.locator(".corner .qr")))
        teacher.keyboard.press("PageDown")
        expect(teacher.locator("#equation")).to_contain_text(f"{SLOPE:.4g}")
        user.settled(teacher)
        teacher.keyboard.press("PageDown")
        expect(teacher.locator(".lesson p")).to_have_text("Why <i>slower</i>?")
        user.settled(teacher)
        teacher.keyboard.press("PageDown")
        expect(teacher.locator("#play")).to_have_attribute("aria-pressed", "true")
        teacher.keyboard.press("PageUp")
        expect(teacher.locator("#lesson")).to_contain_text("step 1 of 2")
        user.settled(teacher)

        user.click(student, "Next")
        expect(student.locator("#lesson")).to_contain_text("step 2 of 2")
        user.tab(student, "Steps")
        user.click(student, "Reset this step")
        expect(student.locator("#tabs [aria-current]")).to_have_text("Descent")
        user.settled(student)
        audit(student)


def test_a_built_in_lesson_opens_from_the_start_page(page):
    user.example(page, "Is the slope real?")
    expect(page.locator("#lesson")).to_contain_text("step 1 of 6")
    for number in (2, 3):
        user.click(page, "Next")
        expect(page.locator("#lesson")).to_contain_text(f"step {number} of 6")
    expect(page.locator("#finding")).to_contain_text("The t test gives p = 0.073")
