"""Shortcuts for tests that go through the routes."""

import io

import openpyxl

THREE_POINTS = "x,y\n1,5.5\n2,7.5\n3,11.3\n"


def as_csv(**columns):
    rows = zip(*columns.values(), strict=True)
    return ",".join(columns) + "\n" + "\n".join(",".join(map(str, row)) for row in rows)


def fit(client, text, query=None):
    response = client.post("/api/fit", data=text.encode(), query_string=query)
    assert response.status_code == 200, response.text
    return response.json


def refusal(client, text, query=None):
    response = client.post("/api/fit", data=text.encode(), query_string=query)
    assert 400 <= response.status_code < 500, response.text
    return response.json["error"]


def upload(client, text, name="data.csv"):
    raw = text.encode() if isinstance(text, str) else text
    response = client.post("/data", data={"data": (io.BytesIO(raw), name)})
    assert response.status_code == 303, response.text
    return response.location


def route(view, name):
    """The address of another route of the same view, such as "/share" or ".json"."""
    path, _, query = view.partition("?")
    return f"{path}{name}?{query}"


def json_at(client, view):
    response = client.get(route(view, ".json"))
    assert response.status_code == 200, response.text
    return response.json


def shared(client, view, **form):
    """The short link to a view."""
    response = client.post(route(view, "/share"), data=form, headers={"Accept": "application/json"})
    assert response.status_code == 200, response.text
    return response.json["location"]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def by_term(answer, field="estimate"):
    return {row["term"]: row[field] for row in answer["coefficients"]}


def codes(answer):
    return {notice["code"] for notice in answer["notices"]}
