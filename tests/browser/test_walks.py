"""Seeded random walks over the controls, on a slow network and with no waiting for answers."""

import os
import random
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import Error, expect

from tests.api import as_csv
from tests.browser import user
from tests.browser.screen import assert_as_fresh

ROUNDS = int(os.environ.get("SLOPEWISE_WALK_ROUNDS", "5"))
TYPED = {
    "formula": ["y ~ a", "y ~ a + log(a)", "log(y) ~ b + g", "y ~ a * b", "y ~ a +", "y ~ nothing"],
    "degree": ["1", "2", "3", "two"],
    "rate": ["0.1", "0,3", "5", "", "fast"],
    "iterations": ["3", "40", "", "-1"],
    "start": ["0", "1,2", "1,2,3", ""],
    "lambda": ["0.5", "", "-2"],
    "level": ["0.9", "95"],
    "exclude": ["2", "3, 5", "", "99"],
    "where": ["a > 2", 'g == "u"', "", "a >", "a > 99"],
    "overlay": ["0.2", "", "-1", "quick"],
    "guess": ["1", "6,1", "-2.5", "steep"],
    "test": ["a > 6", "0.3", "a >"],
    "from.a": ["3", "", "low"],
    "caption": ["One", ""],
    "at.a": ["3", "1,5", "soon"],
}
PATIENCE = 2000  # milliseconds; an answer may take a control away before it is reached


def table():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(1, 9, (2, 14)).round(1)
    return as_csv(a=a, b=b, g=list("uv") * 7, y=(3 + 2 * a + b + rng.normal(0, 1, 14)).round(1))


class Walker:
    """Each move picks among the controls that are in sight at that moment."""

    def __init__(self, page, seed):
        self.page, self.random, self.done = page, random.Random(seed), []
        self.first_entry = page.evaluate("navigation.currentEntry.index")

    def pick(self, selector):
        found = self.page.evaluate_handle(
            """([selector, share]) => {
                for (const fold of document.querySelectorAll("#controls details")) fold.open = true;
                const all = [...document.querySelectorAll(selector)].filter((e) => e.offsetParent);
                return all[Math.floor(share * all.length)];
            }""",
            [selector, self.random.random()],
        ).as_element()
        if not found:
            raise LookupError
        return found

    def note(self, element, *more):
        name = element.evaluate("(one) => one.id || one.ariaLabel || one.textContent")
        self.done.append((name, *more))

    def click(self, selector):
        self.note(element := self.pick(selector))
        element.click(timeout=PATIENCE)

    def tick(self):
        self.click("#controls [type=checkbox]")

    def switch_tab(self):
        self.click("#tabs a")

    def follow(self):
        self.click('#results a[href^="?"]:not(#tabs *)')

    def choose(self):
        select = self.pick("[data-query=instant] select")
        values = select.evaluate("(s) => [...s].filter((o) => !o.disabled).map((o) => o.value)")
        self.note(select, value := self.random.choice(values))
        select.select_option(value, timeout=PATIENCE)

    def type(self):
        names = ",".join(f'[name="{name}"]' for name in TYPED)
        place = self.random.choice(["#results", "#analysis"])
        field = self.pick(f"{place} :is(input, textarea):is({names})")
        self.note(field, text := self.random.choice(TYPED[field.get_attribute("name")]))
        field.fill(text, timeout=PATIENCE)
        if field.evaluate("(field) => field.form.id === 'controls'") and self.random.random() < 0.3:
            self.switch_tab()
        else:
            self.page.keyboard.press("Enter")

    def nudge(self):
        self.note(handle := self.pick(".handle, #rate-slider"))
        for _ in range(3):
            handle.press(self.random.choice(["ArrowUp", "ArrowDown"]), timeout=PATIENCE)

    def scrub(self):
        """The frame is no part of the address, so a change must follow."""
        self.click("[data-step='-1'], #play")
        self.click("#scale")

    def go_back(self):
        if self.page.evaluate("navigation.currentEntry.index") > self.first_entry:
            self.done.append(("back",))
            self.page.go_back()

    def move(self):
        moves = [self.tick, self.switch_tab, self.follow, self.choose, self.scrub, self.go_back]
        for _ in range(40):
            with suppress(LookupError, Error):
                return self.random.choice([*moves, *[self.type, self.nudge] * 2])()
        raise AssertionError("No control can be used")


@pytest.mark.parametrize(
    ("seed", "view"), list(enumerate(["fit", "descent", "guess", "drag", "models"]))
)
def test_after_any_walk_the_screen_equals_a_fresh_load_of_its_address(new_page, seed, view):
    page, fresh = new_page(), new_page()
    user.slow_down(page, 20, 600, seed)
    user.paste(page, table(), f"y=y&x=a&view={view}")
    walker = Walker(page, seed)
    for _ in range(ROUNDS):
        for _ in range(4):
            walker.move()
        print(walker.done)
        walker.done.clear()
        assert_as_fresh(page, fresh)
        expect(page.locator("#offline")).to_be_hidden()
