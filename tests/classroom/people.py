"""A teacher or a student, with a browser of their own."""

import io
import json
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

POINTS = "x,y,email\n1,5.5,ann@example.org\n2,7.5,bob@example.org\n3,11.3,cy@example.org\n"


class Person:
    def __init__(self, app, room=None):
        self.client, self.room = app.test_client(), room
        if room:
            self.client.get(room)

    def open(self, **form):
        response = self.client.post("/rooms", data=form)
        assert response.status_code == 303
        self.room = response.location

    def upload(self, content, name="data.csv"):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        location = self.client.post("/data", data={"data": (file, name)}).location
        self.source = urlsplit(location).path.removeprefix("/d/")

    def try_to_open(self, activity, query):
        return self.client.post(f"/d/{self.source}/room?{query}", data={"activity": activity})

    def open_on(self, activity, query):
        response = self.try_to_open(activity, query)
        assert response.status_code == 303, response.text
        self.room = response.location

    def open_from(self, content, activity, query="y=y&x=x"):
        self.upload(content)
        self.open_on(activity, query)

    def do(self, action, **form):
        return self.client.post(f"{self.room}/{action}", data=form)

    def send(self, first, second):
        return self.do("entry", first=first, second=second)

    def page(self):
        return BeautifulSoup(self.client.get(self.room).text, "html.parser")

    def reads(self, selector):
        return [" ".join(each.get_text(" ").split()) for each in self.page().select(selector)]

    def aim(self, button):
        """The address behind a button in the list of rows, as the page has it now."""
        return self.page().select_one(f"#{button}")["formaction"]

    def trace(self, meta):
        traces = json.loads(self.page().select_one("figure script").text)["data"]
        return next(each for each in traces if each.get("meta") == meta)

    def typed(self):
        return [each["value"] for each in self.page().select("#first, #second")]

    @property
    def code(self):
        return self.page().select_one("[data-code]")["data-code"]

    def join(self, code):
        return self.client.get("/join", query_string={"code": code})

    def fit_at(self, address):
        path, _, query = address.partition("?")
        return self.client.get(f"{path}.json?{query}").json

    def close(self):
        return self.fit_at(self.do("close").location)
