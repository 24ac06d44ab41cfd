"""Has a released Slopewise fill a database of each kind, and dumps them into this folder.

Run it in that release's checkout, with the version as its argument:

    PYTHONPATH=. python PATH/TO/write.py 0.2.0
"""

import io
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from html import unescape
from pathlib import Path

import openpyxl

from tests.postgresql import find_programs, running_cluster
from webapp.app import create_app
from webapp.settings import Settings

MARKS = "Marks, term 1\nname;hours;mark\nIda;1;5,5\nBo;2;7,5\nCy;3;11,3\nDi;4;12,1\n"


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, slope in (("Class A", 2), ("Class B", 5)):
        sheet = book.create_sheet(title)
        for row in [("x", "y"), *((x, slope * x + x % 2) for x in range(1, 6))]:
            sheet.append(row)
    book.remove(book.active)
    book.save(file)
    return file.getvalue()


def fill(database):
    """Gives the maker's and a student's cookie, and each address with the fit that it showed."""
    app = create_app(Settings(database=database))
    teacher, student = app.test_client(), app.test_client()

    def upload(raw, name):
        return teacher.post("/data", data={"data": (io.BytesIO(raw), name)}).location

    def room(entries, **form):
        path = teacher.post("/rooms", data=form).location
        for client, (first, second) in zip((student, app.test_client()), entries, strict=True):
            client.get(path)
            client.post(f"{path}/entry", data={"first": first, "second": second})
        return path

    marks, book = upload(MARKS.encode(), "marks.csv"), upload(workbook(), "classes.xlsx")
    dialog = teacher.post(f"{marks}/share?y=mark&x=hours&exclude=4").text
    on_marks = {"token": marks.removeprefix("/d/"), "x": "hours", "y": "mark"}
    closed = room([(1, 2), (3, 8)], activity="collect", x="height (cm)", y="span")
    views = {
        "marks": f"{marks}?y=mark&x=hours",
        "sheet": f"{book}?sheet=Class+B",
        "copy": unescape(re.search(r'id="share-link" value="http://localhost([^"]+)"', dialog)[1]),
        "edited": teacher.post(f"{marks}/edit?y=mark&x=hours", data={"cell.1.2": "6"}).location,
        "collected": teacher.post(f"{closed}/close").location,
    }
    found = {
        "views": views,
        "fits": {
            name: teacher.get(path.replace("?", ".json?")).json["coefficients"]
            for name, path in views.items()
        },
        "guess": room([(2, 3), (1, 2)], activity="guess", **on_marks),
        "collect": room([(5, 16), (6, 17)], activity="collect", **on_marks),
        "teacher": teacher.get_cookie("slopewise").value,
        "student": student.get_cookie("slopewise").value,
    }
    app.extensions["store"].close()
    return found


def save(version, kind, found, dump):
    text = json.dumps({**found, "dump": dump}, indent=1)
    Path(__file__).with_name(f"{version}-{kind}.json").write_text(text + "\n")


def main(version):
    with tempfile.TemporaryDirectory() as folder:
        found = fill(f"sqlite:///{folder}/released.sqlite3")
        with closing(sqlite3.connect(f"{folder}/released.sqlite3")) as connection:
            save(version, "sqlite", found, list(connection.iterdump()))
    with running_cluster(programs := find_programs()) as cluster:
        found = fill(url := cluster.new_database())
        command = [programs / "pg_dump", "--inserts", "--no-owner", url]
        lines = subprocess.check_output(command, text=True).splitlines()
        kept = [line for line in lines if line and not line.startswith(("--", "\\", "SET "))]
        save(version, "postgresql", found, kept)


if __name__ == "__main__":
    main(sys.argv[1])
