"""Between the store and the analysis: keeping uploads, and opening what was kept."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import cast

import msgspec
from flask import current_app, request, url_for

from webapp.messages import Refusal, RequestError
from webapp.models.memo import Memo
from webapp.query.address import Address
from webapp.query.analysis import Analysis, analyse
from webapp.query.cache import Cache
from webapp.query.names import read_part
from webapp.query.rereading import overruled
from webapp.scheduling import take_turn
from webapp.settings import MB
from webapp.store.datasets import Dataset, Outline
from webapp.tables import (
    NotATable,
    Preview,
    Reading,
    Table,
    TableError,
    TableTooLarge,
    preview,
    read_snapshot,
    read_table,
    write_snapshot,
)
from webapp.views.context import ensure_visitor, settings, store

LONGEST_NAME = 120
NAMES_IN_OUTLINE = 6
WORTH_A_THREAD = MB // 4
WORK_A_BYTE, MEMORY_A_BYTE = 1000, 4  # of reading a file


def cache() -> Cache:
    return cast(Cache, current_app.extensions["cache"])


def query() -> Address:
    return Address(request.args.items(multi=True))


def link(token: str, address: Address, endpoint: str = "results.page") -> str:
    return url_for(endpoint, token=token) + str(address).removesuffix("?")


def sent_data() -> tuple[bytes, str]:
    """The form's file or else its pasted text, and a name for it."""
    file = request.files.get("data")
    if file is not None and ((raw := file.read()) or file.filename):
        return raw, file.filename or "Uploaded data"
    return request.form.get("text", "").encode(errors="replace"), "Pasted data"


def admit_reading(size: int) -> None:
    take_turn(WORK_A_BYTE * size, MEMORY_A_BYTE * size)


class Unread(Refusal):
    """A file that was refused as it came, and stored so that it can be read another way."""

    def __init__(self, cause: TableError, token: str) -> None:
        super().__init__(cause.message)
        self.cause, self.token = cause, token


def keep(
    raw: bytes,
    name: str,
    reading: Reading | None = None,
    *,
    example: bool = False,
    even_unread: bool = False,
) -> str:
    """Store a file as a new data set of this browser's, if it can be read."""
    datasets, limits, owner = store().datasets, settings().limits, ensure_visitor()
    name, reading = name[:LONGEST_NAME], reading or Reading()
    add = partial(datasets.add, raw, name, owner=owner, example=example)
    try:
        if len(raw) < WORTH_A_THREAD:
            table = read_table(raw, reading, limits)
            token = add(_as_stored(table.reading), outline=outline_of(table))
        else:
            admit_reading(len(raw))
            with ThreadPoolExecutor(1) as pool:
                storing = pool.submit(add)
                try:
                    table = read_table(raw, reading, limits)
                except Exception:
                    datasets.discard(storing.result())
                    raise
            datasets.settle(token := storing.result(), _as_stored(table.reading), outline_of(table))
    except TableError as error:
        if even_unread and raw and _might_read_otherwise(error):
            raise Unread(error, add(_as_stored(Reading()))) from None
        raise
    cache().of(token).child(table.reading, lambda: table)
    return token


def _might_read_otherwise(error: TableError) -> bool:
    return bool(error.choices) or not isinstance(error, NotATable | TableTooLarge)


def keep_table(table: Table, name: str, example: bool = False) -> str:
    """Store a table, typed, as a new data set of this browser's, and give its token."""
    raw, outline = write_snapshot(table), outline_of(table)
    return store().datasets.add(
        raw,
        name[:LONGEST_NAME],
        "{}",
        ensure_visitor(),
        outline=outline,
        typed=True,
        example=example,
    )


def outline_of(table: Table) -> Outline:
    names = [name[:LONGEST_NAME] for name in islice(table.columns, NAMES_IN_OUTLINE)]
    return Outline(table.rows, len(table.columns), names)


def _as_stored(reading: Reading) -> str:
    return msgspec.json.encode(reading).decode()


def find_dataset(token: str) -> Dataset:
    """Always asks the store, so that a deletion on one worker holds on all of them."""
    if dataset := store().datasets.get(token):
        return dataset
    cache().forget(token)
    raise no_data()


def no_data() -> RequestError:
    message = "There is no data at this link. It may be mistyped, or its maker may have deleted it."
    return RequestError(message, status=404)


def source_of(dataset: Dataset, address: Address) -> Memo[Table]:
    reading, limits = _reading(dataset, address), settings().limits

    def read() -> Table:
        admit_reading(dataset.size)
        raw = store().datasets.content(dataset.token)
        return read_snapshot(raw, reading) if dataset.typed else read_table(raw, reading, limits)

    return cache().of(dataset.token).child(reading, read)


def preview_of(dataset: Dataset, address: Address) -> Preview:
    """The file's first lines. A snapshot has none: it holds only typed columns."""
    if dataset.typed:
        return Preview()
    reading = _reading(dataset, address)

    def look() -> Preview:
        admit_reading(dataset.size)
        return preview(store().datasets.content(dataset.token), reading, settings().limits)

    return cache().of(dataset.token).child((preview, reading), look).value


def _reading(dataset: Dataset, address: Address) -> Reading:
    stored = msgspec.json.decode(dataset.reading, type=Reading)
    return overruled(stored, read_part(Reading, address))


def analysis_of(token: str, address: Address) -> Analysis:
    return analyse(source_of(find_dataset(token), address), address, settings().limits)
