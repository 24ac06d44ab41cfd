"""What a result page shows, as plain data that two pages can be compared by."""

from tests.browser import user

SCREEN = """async () => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);  // moves land by then
    const all = (selector) => [...document.querySelectorAll(`#analysis ${selector}`)];
    const words = document.getElementById("analysis").cloneNode(true);
    for (const part of words.querySelectorAll(".plot, script, textarea")) part.remove();
    // A guess is drawn from edge to edge, and its squares are square in pixels.
    const drawn = ({ meta, name, x, y, z }) => {
        if (meta === "guess") return [meta, +((y[1] - y[0]) / (x[1] - x[0])).toPrecision(6)];
        return [meta, name, meta === "squares" ? null : x, y, z];
    };
    return {
        words: words.textContent.trim().split(/\\s*\\n\\s*/),
        fields: all(":is(input, select, textarea)").map((field) => [
            field.name || field.id, field.value, field.checked, field.getAttribute("aria-invalid"),
        ]),
        links: all("a").map((link) => link.getAttribute("href")),
        charts: Object.fromEntries(all(".plot").map((plot) => [plot.id, plot.data.map(drawn)])),
        handles: all(".handle").map(({ point }) => point[1].toPrecision(2)),
    };
}"""


def assert_as_fresh(page, fresh):
    """The rule: the screen equals a fresh load of its address."""
    user.settled(page)
    page.wait_for_function(
        "() => new URL(analysis.dataset.address, location.href).href === location.href"
    )
    fresh.goto(page.url)
    user.settled(fresh)
    shown, loaded = page.evaluate(SCREEN), fresh.evaluate(SCREEN)
    for part in shown:
        assert shown[part] == loaded[part], f"{part} at {page.url}"
