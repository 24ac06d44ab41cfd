"""Shortcuts for tests that go through the routes."""

import io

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
    response = client.post("/data", data={"data": (io.BytesIO(text.encode()), name)})
    assert response.status_code == 303, response.text
    return response.location


def by_term(answer, field="estimate"):
    return {row["term"]: row[field] for row in answer["coefficients"]}


def codes(answer):
    return {notice["code"] for notice in answer["notices"]}
