import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from tests.tables.test_properties import DIALECTS, tables, write
from webapp.tables import (
    CellError,
    Reading,
    UnreadableValue,
    edit,
    editable_cells,
    read_number,
    read_snapshot,
    read_table,
    write_snapshot,
)

MIXED = "share;zip;mass;day\n31%;02134;1,5;01/03/2026\n45;10001;2,25;21/03/2026\n7,5%;00501;3;\n"


def grid(table):
    """Every cell, as the editor's form sends it."""
    return {
        (row + 1, index): text
        for index, column in enumerate(table.columns.values())
        for row, text in enumerate(editable_cells(column, list(range(table.rows))))
    }


def saved(table, cells):
    return read_snapshot(write_snapshot(edit(table, cells).table), Reading())


def test_the_editor_shows_cells_in_their_columns_notation():
    shown = grid(read_table(MIXED.encode()))
    assert [shown[row, 0] for row in (1, 2, 3)] == ["31%", "45", "7,5%"]
    assert [shown[1, index] for index in (1, 2, 3)] == ["02134", "1,5", "2026-03-01"]


@pytest.mark.parametrize("whole_page", [True, False])
def test_only_the_changed_cell_changes(whole_page):
    table = read_table(MIXED.encode())
    copy = saved(table, (grid(table) if whole_page else {}) | {(1, 2): "17.500"})
    assert grid(copy) == grid(table) | {(1, 2): "17500"}
    assert_array_equal(copy.columns["share"].values, [0.31, np.nan, 0.075])
    assert copy.columns["mass"].values.tolist() == [17500, 2.25, 3]
    assert saved(copy, {(2, 2): "1.250"}).columns["mass"].values[1] == 1250


@given(tables(), DIALECTS, st.data())
def test_retyping_a_cell_into_another_row_copies_its_value(written, dialect, data):
    table = read_table(write(written, dialect))
    before = grid(table)
    row, index = data.draw(st.sampled_from(sorted(key for key in before if before[key])))
    other = data.draw(st.integers(1, table.rows))
    change = {(other, index): before[row, index]}
    assert grid(saved(table, before | change)) == before | change


@pytest.mark.parametrize("text", ["x;y\n1;2,5\n2;3\n", "x;y\n1;2.5\n2;3\n", "x;y\n1;2\n2;3\n"])
def test_a_pasted_block_reads_as_its_cells_would_one_by_one(text):
    table = read_table(text.encode())
    block = ["7", "17.500", "171,5", "171.5", "−2", "0,125", "1e3", "1.250,5", "1,250.5", "45%"]
    edited = edit(table, {(row, 1): cell for row, cell in enumerate(block, 1)})
    assert edited.table.columns["y"].values.tolist() == list(map(table.columns["y"].read, block))


def test_rows_and_columns_are_added_renamed_and_removed():
    table = read_table(b"x,y\n1,007\n2,oops\n3,008\n4,9\n")
    cells = {(0, 0): " dose ", (1, 0): "", (1, 1): "", (9, 1): "010", (0, 5): "z", (2, 5): "1.5"}
    edited = edit(table, cells)
    assert (edited.renamed, edited.removed) == ({"x": "dose"}, [1])
    assert {name: column.cells(range(4)) for name, column in edited.table.columns.items()} == {
        "dose": ["2", "3", "4", ""],
        "y": ["oops", "008", "9", "010"],
        "z": ["1.5", "", "", ""],
    }


def test_mending_its_last_word_makes_numbers_of_a_column():
    table = read_table(b"x,y\n1,five\n2,six\n3,7\n", Reading(header=1))
    assert saved(table, {(1, 1): "5"}).columns["y"].kind == "category"
    assert saved(table, {(1, 1): "5", (2, 1): "6"}).columns["y"].values.tolist() == [5, 6, 7]


@pytest.mark.parametrize(
    ("cell", "text", "cause"),
    [((1, 0), "46", "Write 46%"), ((3, 2), "1,2,3", "such as 3,5"), ((0, 1), "share", "Two col")],
)
def test_a_cell_that_cannot_be_read_is_named(cell, text, cause):
    with pytest.raises(CellError, match=cause) as refused:
        edit(read_table(MIXED.encode()), {cell: text})
    assert refused.value.cell == cell


@pytest.mark.parametrize(
    ("typed", "by_point", "by_comma", "unknown"),
    [
        (" 171.5 ", 171.5, 171.5, 171.5),
        ("171,5", 171.5, 171.5, 171.5),
        ("−2", -2, -2, -2),
        ("0,125", 0.125, 0.125, 0.125),
        ("1e3", 1000, 1000, 1000),
        ("17.500", 17.5, 17500, 17.5),
        ("1.250,5", 1250.5, 1250.5, 1250.5),
    ],
)
def test_a_typed_number_follows_the_mark_only_where_it_must(typed, by_point, by_comma, unknown):
    values = [read_number(typed, mark) for mark in ("point", "comma", None)]
    assert values == [by_point, by_comma, unknown]


def test_a_comma_that_could_be_either_is_not_guessed_at():
    assert [read_number("1,250", mark) for mark in ("point", "comma")] == [1250, 1.25]
    with pytest.raises(UnreadableValue, match=r"Write 1250 or 1\.250"):
        read_number("1,250", None)


@pytest.mark.parametrize("typed", ["", "tall", "170 cm", "nan", "-inf", "1e999", "1,2,3"])
def test_anything_else_is_no_number(typed):
    with pytest.raises(UnreadableValue, match="Could not read"):
        read_number(typed, None)
