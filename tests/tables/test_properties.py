"""Random tables in random dialects, and random bytes."""

import csv
from datetime import date
from decimal import Decimal
from io import StringIO

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, preview, read_snapshot, read_table, write_snapshot

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

NAMES = ["x", "y", "Größe (µm)", "price, net", 'width "in"', "a;b", "Body mass", "durée €"]
WORDS = ["red", "None", "New York", "Smith, Jo", '5" nail', "a;b", "two\nlines", "café"]
CELLS = {
    "number": st.integers(-(10**9), 10**9).map(lambda cents: Decimal(cents).scaleb(-2)),
    "date": st.dates(date(1950, 1, 1), date(2050, 1, 1)),
    "boolean": st.booleans(),
    "category": st.sampled_from(WORDS),
}
DIALECTS = st.fixed_dictionaries(
    {
        "delimiter": st.sampled_from(",;\t|"),
        "marks": st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ",")]),
        "amount": st.sampled_from(["{}", "${}", "{} €", " {} "]),
        "negative": st.sampled_from(["-{}", "({})"]),
        "date": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y"]),
        "gap": st.sampled_from(["", "NA", "#N/A", "?"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "above": st.sampled_from([[], [["Spring lab"], []], [["# made by a logger"]]]),
        "below": st.sampled_from([[], [[], ["Source: our survey"]]]),
        "trailing": st.sampled_from([[], [""]]),
    }
)


@st.composite
def tables(draw):
    """Columns by name. The first has no gaps, and a 31st proves the order of each date column."""
    kinds = ["number", *draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=3))]
    rows = draw(st.integers(3, 12))
    table = {}
    for name, kind in zip(draw(st.permutations(NAMES)), kinds, strict=False):
        cells = draw(st.lists(CELLS[kind], min_size=rows, max_size=rows))
        if table and draw(st.booleans()):
            cells[draw(st.integers(0, rows - 1))] = None
        if kind == "date":
            cells[1] = date(2020, 1, 31)
        table[name] = kind, cells
    return table


def spell(cell, dialect):
    if cell is None:
        return dialect["gap"]
    if isinstance(cell, date):
        return cell.strftime(dialect["date"])
    if isinstance(cell, Decimal):
        marks = str.maketrans(dict(zip(",.", dialect["marks"], strict=True)))
        amount = dialect["amount"].format(f"{abs(cell):,.2f}".translate(marks))
        return dialect["negative"].format(amount.strip()) if cell < 0 else amount
    return str(cell)


def write(table, dialect):
    spelt = [[spell(cell, dialect) for cell in cells] for _, cells in table.values()]
    rows = [[*row, *dialect["trailing"]] for row in [table, *zip(*spelt, strict=True)]]
    text = StringIO()
    writer = csv.writer(text, delimiter=dialect["delimiter"], quoting=dialect["quoting"])
    writer.writerows([*dialect["above"], *rows, *dialect["below"]])
    return text.getvalue().replace("\r\n", dialect["line_end"]).encode(dialect["encoding"])


def shown(cell):
    if isinstance(cell, Decimal):
        return repr(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).upper() if isinstance(cell, bool) else str(cell)


def assert_same(one, other):
    assert list(one.columns) == list(other.columns)
    for name, column in one.columns.items():
        assert_array_equal(column.values, other.columns[name].values)


def assert_survives_a_snapshot(table):
    copy = read_snapshot(stored := write_snapshot(table), Reading())
    assert_same(table, copy)
    assert write_snapshot(copy) == stored
    rows = range(table.rows)
    for name, column in table.columns.items():
        assert copy.columns[name].cells(rows) == column.cells(rows)
        assert (copy.columns[name].levels, copy.columns[name].origin) == (
            column.levels,
            column.origin,
        )


@settings(seeded, max_examples=150)
@given(tables(), DIALECTS)
def test_any_table_in_any_dialect_is_read_back(written, dialect):
    raw = write(written, dialect)
    spelt = {shown(cell) for _, cells in written.values() for cell in cells}
    nines = tuple(sorted(text for text in spelt if "9" in text and set(text) <= set("-9.")))
    table = read_table(raw, Reading(keep=nines))
    assert {
        name: (column.kind, column.cells(range(table.rows)), column.question)
        for name, column in table.columns.items()
    } == {name: (kind, list(map(shown, cells)), None) for name, (kind, cells) in written.items()}
    again = read_table(raw, table.reading)
    assert_same(table, again)
    assert (again.reading, again.notices) == (table.reading, table.notices)
    assert_survives_a_snapshot(table)


@settings(seeded, max_examples=60)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2), st.booleans())
def test_every_double_is_read_exactly(values, with_slip):
    lines = [f"1,{value!r}\n" for value in values] + ["1,oops\n"] * with_slip
    read = read_table(("x,y\n" + "".join(lines)).encode()).columns["y"].values
    assert read[: len(values)].tolist() == values


PIECES = [
    *'\n\n\n,,,;\t "|()[]=:#-.%$0123\r\0é−',
    *["x", "y", "NA", "1,250", "2.5", "Total", "01/02/2024", "2024-01-31", "TRUE", "1e999", "5 kg"],
    *["1:30", "-999", "$4K", "7 b", "2009-10", "20260131", "\n\nu,v\n", "\n1,2\n3,4\n", "t: 1 "],
]
ANY_BYTES = st.binary() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(
    str.encode
)
READINGS = st.just(Reading()) | st.builds(
    Reading,
    header=st.none() | st.integers(-1, 4),
    delimiter=st.sampled_from([None, "comma", "space", "tab", "\\", "^", '"', "", "é"]),
    table=st.none() | st.integers(0, 2),
    kind=st.sampled_from([(), *((("y", kind),) for kind in ("number", "date", "category"))]),
    decimal=st.sampled_from([None, "point", "comma"]),
    missing=st.lists(st.sampled_from(PIECES), max_size=2).map(tuple),
)


@settings(seeded, max_examples=600)
@given(ANY_BYTES, READINGS)
def test_any_bytes_give_a_whole_table_or_a_refusal(raw, reading):
    shown = preview(raw, reading, Limits())
    try:
        table = read_table(raw, reading)
    except Refusal as refusal:
        assert refusal.option in (None, *Reading.__struct_fields__)  # noqa: PT017
        assert shown.refusal
        return
    assert list(shown.kinds) == list(table.columns)
    again = read_table(raw, table.reading)
    assert_same(table, again)
    assert again.notices == table.notices
    for name, column in table.columns.items():
        assert len(column.values) == len(column.cells(range(table.rows))) == table.rows
        assert not np.isinf(column.values).any()
        assert column.gaps[list(column.slips)].all()
        assert column.codes.max() == len(column.levels) - 1
        assert column.notices == again.columns[name].notices
    if not any(column.question for column in table.columns.values()):
        assert_survives_a_snapshot(table)
