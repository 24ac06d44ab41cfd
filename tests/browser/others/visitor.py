"""What a person does in one of those browsers, with real mouse and key events."""

from tests.browser.others.drivers import eventually

ENTER, CONTROL = "\ue007", "\ue009"
WATCH = """if (!window.watched) {
    window.watched = true;
    const note = (error) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${error}\\n`);
    addEventListener("error", ({ message }) => note(message));
    addEventListener("unhandledrejection", ({ reason }) => note(reason));
    addEventListener("securitypolicyviolation", ({ violatedDirective }) => note(violatedDirective));
}"""
SETTLED = """document.readyState === "complete"
    && !$("body.busy, .plot:not(:has(.main-svg)), .plot[aria-busy]")"""


class Visitor:
    def __init__(self, send, server):
        self.send, self.server = send, server
        send("SetWindowRect", width=1400, height=950)

    def read(self, expression):
        """Evaluates JavaScript, in which `$` finds an element."""
        script = f"{WATCH} const $ = (css) => document.querySelector(css); return {expression};"
        return self.send("ExecuteScript", script=script, args=[])

    def until(self, expression):
        return eventually(lambda: self.read(expression), lambda: f"Never true: {expression}")

    def sees(self, css, text):
        shown = f"$({css!r})?.textContent"
        eventually(
            lambda: self.read(f"{shown}.includes({text!r})"),
            lambda: f"{css} says {self.read(shown)}",
        )
        self.until(SETTLED)

    def open(self, address):
        self.send("Navigate", url=self.server + address if address[0] == "/" else address)
        self.until(SETTLED)

    def centre(self, css):
        return self.until(
            f"""[$({css!r})].filter(Boolean).map((element) => {{
                element.scrollIntoView({{ block: "nearest" }});
                const {{ x, y, width, height }} = element.getBoundingClientRect();
                return [Math.round(x + width / 2), Math.round(y + height / 2)];
            }})[0]"""
        )

    def mouse(self, *steps):
        """Each step is a place to move to, "Down" or "Up"."""
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": step[0], "y": step[1], "duration": 0}
            for step in steps
        ]
        self.send(
            "PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )

    def keys(self, text, holding=""):
        events = [("keyDown", key) for key in holding]
        events += [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        events += [("keyUp", key) for key in holding]
        actions = [{"type": kind, "value": key} for kind, key in events]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, css):
        self.mouse(self.centre(css), "Down", "Up")

    def fill(self, css, text):
        self.click(css)
        self.keys("a", holding=CONTROL)
        self.keys(text)

    def paste(self, table, query=""):
        self.open("/")
        self.read(f"$('#text').value = {table!r}")
        self.click("#upload button.primary")
        self.sees("#equation", "=")
        if query:
            self.open(f"{self.read('location.pathname')}?{query}")
