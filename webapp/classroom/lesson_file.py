"""A lesson as one JSON file, with its snapshots.

This is a storage format. A change must still open older files, and raise `VERSION` if older
servers would misread new ones.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from webapp.messages import Refusal, RequestError
from webapp.query.address import Address
from webapp.query.sharing import ABOUT_THE_FILE, WORDS
from webapp.query.spec import read_spec, tidy
from webapp.settings import Limits
from webapp.store.lessons import MOST_STEPS

FORMAT, VERSION = "slopewise-lesson", 1
LONGEST_TITLE = 200
Title = Annotated[str, Meta(max_length=LONGEST_TITLE)]


class Heading(Struct):
    format: str
    version: int


class Step(Struct):
    table: Annotated[int, Meta(ge=0)]  # its place among the tables
    query: Annotated[str, Meta(max_length=2**20)]
    title: Title
    note: Annotated[str, Meta(max_length=1000)]


class SavedTable(Struct):
    name: str
    snapshot: bytes


class LessonFile(Heading):
    title: Title
    steps: Annotated[list[Step], Meta(max_length=MOST_STEPS)]
    tables: Annotated[list[SavedTable], Meta(max_length=MOST_STEPS)]


def write_lesson(title: str, steps: list[Step], tables: list[SavedTable]) -> bytes:
    lesson = LessonFile(FORMAT, VERSION, title, steps, tables)
    return msgspec.json.format(msgspec.json.encode(lesson))


def is_lesson(raw: bytes) -> bool:
    start = raw[:200]
    return b"{" in start and f'"{FORMAT}"'.encode() in start


def read_lesson(raw: bytes, limits: Limits) -> LessonFile:
    """All is checked but the snapshots, which are as they are read."""
    try:
        text = raw.decode("utf-8-sig")
        if msgspec.json.decode(text, type=Heading).version > VERSION:
            raise _refusal("A newer Slopewise saved this lesson. This server needs upgrading.")
        lesson = msgspec.json.decode(text, type=LessonFile)
    except (ValueError, RecursionError) as error:
        raise _refusal(f"This lesson’s file is damaged or incomplete: {error}.") from None
    for number, step in enumerate(lesson.steps, 1):
        if step.table >= len(lesson.tables):
            raise _refusal(f"Step {number} of this lesson lacks its table.")
        address = tidy(Address.parse(step.query)).without(*ABOUT_THE_FILE, *WORDS, "present")
        try:
            read_spec(address, limits)
        except Refusal as error:
            raise _refusal(f"Step {number} of this lesson cannot be shown: {error}") from None
        step.query = str(address)
    return lesson


def _refusal(message: str) -> RequestError:
    return RequestError(message, field="data")
