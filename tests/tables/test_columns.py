"""Kinds, values, gaps and ambiguities."""

from datetime import datetime
from math import nan

import pytest
from numpy.testing import assert_array_equal

from webapp.messages import Refusal
from webapp.tables import Reading, read_snapshot, read_table, write_snapshot


def table_of(cells, delimiter="\t", **overrides):
    quoted = [f'"{cell}"' for cell in cells.split("|")]
    rows = "".join(f"{row}{delimiter}{cell}\n" for row, cell in enumerate(quoted))
    return read_table(f"x{delimiter}y\n{rows}".encode(), Reading(**overrides))


def column(cells, delimiter="\t", **overrides):
    return table_of(cells, delimiter, **overrides).columns["y"]


def codes(column):
    return [notice.code for notice in column.notices]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("$1,200.50|($300.25)| $ -  |-$3|$ (4.00)|4-", [1200.5, -300.25, 0, -3, -4, -4]),
        ("1.250,5 €|−2,25|1\u202f000|12,5 EUR", [1250.5, -2.25, 1000, 12.5]),
        ("1'000.5|Rs. 12,34,567|１２|+.5|1E-3|3504.", [1000.5, 1234567, 12, 0.5, 0.001, 3504]),
        ("31%|7.1 %|0|(2%)", [0.31, 0.071, 0, -0.02]),
        ("1|NA|None|#DIV/0!|-|?|***|n/a|2", [1, *[nan] * 7, 2]),
        ("0,625|1,5|2,125|3", [0.625, 1.5, 2.125, 3]),
        ("5 kg|6.5kg|8 kg", [5, 6.5, 8]),
    ],
)
def test_numbers(cells, values):
    read = column(cells)
    assert (read.kind, read.slips, read.question) == ("number", {}, None)
    assert_array_equal(read.values, values)


@pytest.mark.parametrize(
    ("cells", "slip"),
    [
        ("1|6..1|3", "6..1"),
        ("1|abc", "abc"),
        ("1.5|inf|3.5", "inf"),
        ("1.5|2,5|3.5|4.5", "2,5"),
        ("5 kg|700 g|6 kg", "700 g"),
        ("31%|45|7%", "45"),
        ("2024-02-28|2024-02-30|2024-03-01", "2024-02-30"),
        ("2024-02-28|24-02-11x|2024-03-01", "24-02-11x"),
        ("TRUE|ture|false", "ture"),
    ],
)
def test_a_slip_is_a_reported_gap(cells, slip):
    table = table_of(cells)
    read = table.columns["y"]
    assert (read.slips, read.cells([1]), read.gaps.sum()) == ({1: slip}, [slip], 1)
    assert f"“{slip}” in row 2" in read.notices[0].text
    copy = read_snapshot(write_snapshot(table), Reading()).columns["y"]
    assert_array_equal(copy.values, read.values)
    assert (copy.slips, copy.notices[0]) == (read.slips, read.notices[0])


@pytest.mark.parametrize(
    ("cells", "levels", "expected"),
    [
        ("Some|None|NA| None", ("None", "Some"), [1, 0, -1, 0]),
        ("yes|no", ("no", "yes"), [1, 0]),
        ("+|-|+", ("+", "-"), [0, 1, 0]),
        ("2|5more|3|2|3|5more", ("2", "3", "5more"), [0, 2, 1, 0, 1, 2]),
        ("1st|2nd|2nd", ("1st", "2nd"), [0, 1, 1]),
    ],
)
def test_categories(cells, levels, expected):
    read = column(cells)
    assert (read.kind, read.levels, read.codes.tolist()) == ("category", levels, expected)


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("2024-03-01|2024-03-31", 30),
        ("01/03/2024|31/03/2024", 30),
        ("3/1/24|3/31/24 6:00 PM", 30.75),
        ("1. März 2024|Sunday, March 31st, 2024", 30),
        ("2024/3/1|31-Mar-24", 30),
        ("Mar 2024|Apr-24", 31),
        ("2024-03|2024 Q2", 31),
        ("2024-03-01T00:00:00Z|2024-03-01T03:30:00-02:30", 0.25),
        ("2024-03-01 00:00:00|2024-03-01 00:00:13.5", 13.5 / 86400),
        ("2024-03-01T00:00:00.0|2024-03-01T00:00:13.5", 13.5 / 86400),
    ],
)
def test_dates_count_days_from_the_earliest(cells, days):
    read = column(cells)
    assert (read.kind, read.origin, read.question) == ("date", datetime(2024, 3, 1), None)
    assert read.values.tolist() == [0, days]


@pytest.mark.parametrize(
    ("cells", "delimiter", "first"),
    [("1,250", ",", 1250), ("1,250", ";", 1.25), ("1.250", "\t", 1.25)],
)
def test_without_evidence_the_delimiter_settles_the_decimal_mark(cells, delimiter, first):
    read = column(f"{cells}|{cells}", delimiter)
    assert (read.values[0], read.question, codes(read)) == (first, None, ["assumed_decimal"])


@pytest.mark.parametrize(
    ("cells", "delimiter", "cause", "readings"),
    [
        ("1,250|2,375", "\t", "decimal", [2375, 2.375]),
        ("1.250|2.375", ";", "decimal", [2.375, 2375]),
        ("950|2.375", "\t", "decimal", [2.375, 2375]),
        ("03/04/2026|03/05/2026", ",", "day or the month", [30, 1]),
    ],
)
def test_an_ambiguity_is_a_question_with_a_remedy_for_each_reading(
    cells, delimiter, cause, readings
):
    table = table_of(cells, delimiter)
    question = table.columns["y"].question
    assert cause in question.message
    answered = [column(cells, delimiter, **remedy.changes) for remedy in question.choices]
    assert [(read.values[1], read.question) for read in answered] == [(r, None) for r in readings]
    with pytest.raises(Refusal, match=cause):
        write_snapshot(table)


def test_one_column_settles_another():
    table = read_table(b"a\tb\tc\td\n1,5\t1.250\t13/01/2024\t01/02/2024\n2,5\t2.375\t\t01/03/2024")
    assert (table.reading.decimal, table.reading.dates) == ("comma", "dmy")
    assert table.columns["b"].values.tolist() == [1250, 2375]
    assert table.columns["d"].values.tolist() == [0, 29]


def test_columns_that_disagree_keep_their_own_marks_and_settle_nothing():
    a, b, c = read_table(b"a;b;c\n1.5;2,5;1,250\n2.5;3,5;2,375").columns.values()
    assert (a.values[0], b.values[0]) == (1.5, 2.5)
    assert "decimal" in c.question.message


def test_a_gap_code_is_pointed_out_and_can_be_made_a_gap():
    cells = "-200|12,5|-200,0|14,5|13"
    (notice,) = column(cells).notices
    assert (notice.code, notice.prominent) == ("gap_code", True)
    mended = column(cells, missing=tuple(notice.remedies[0].changes["missing"]))
    assert (mended.gaps.tolist(), mended.notices) == ([True, False, True, False, False], ())


@pytest.mark.parametrize("cells", ["0|0|1|1", "0|0|5|7|9", "97|98|99|99|90", "1|2|3|500"])
def test_ordinary_extremes_are_no_gap_codes(cells):
    assert codes(column(cells)) == []


def test_a_word_can_mark_a_gap():
    assert column("1|skip|skip|skip|2", missing=("skip",)).gaps.sum() == 3


def test_what_surrounds_numbers_is_told():
    assert codes(column("$5|6 €")) == ["mixed_currencies"]
    zips = column("02134|10001")
    assert (codes(zips), zips.cells([0])) == (["leading_zeros"], ["02134"])


def test_a_copy_keeps_numeric_names_and_rows_of_gaps():
    table = read_table(b"n,7,8\na,1,2\nb,,\nc,3,4\nd,NA,NA", Reading(header=1))
    copy = read_snapshot(write_snapshot(table), Reading())
    assert copy.columns["7"].cells(range(copy.rows)) == ["1", "", "3", ""]


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [
        ("1.5|2.5", "3,5", 3.5),
        ("1.5|2.5", "1,250", 1250),
        ("1,5|2,5", "1,250", 1.25),
        ("1,5|2,5", "17.500", 17500),
        ("1,5|2,5", "17.5", 17.5),
        ("1|2", "31%", 0.31),
        ("5 kg|6 kg", "7 kg", 7),
        ("2024-03-01|2024-03-31", "29 Feb 2024", -1),
        ("01/03/2024|31/03/2024", "02/03/2024", 1),
        ("TRUE|FALSE", "true", 1),
    ],
)
def test_a_typed_value(cells, typed, value):
    assert column(cells).read(typed) == value


@pytest.mark.parametrize(
    ("cells", "typed"),
    [("1|2", "abc"), ("1|2", "inf"), ("1|2", ""), ("2024-03-01|2024-03-31", "02/03/2024")],
)
def test_an_unreadable_value_is_refused(cells, typed):
    with pytest.raises(Refusal, match="Could not read"):
        column(cells).read(typed)


@pytest.mark.parametrize(
    "odd", ["São luís", "São  Luís", "São Luís.", "Sa\u0303o Luís", "\uff33ão Luís"]
)
def test_a_level_typed_another_way_is_merged_unless_kept_apart(odd):
    cells = f"{odd}|São Luís|Natal|NA|São Luís"
    merged = column(cells)
    assert (merged.levels, merged.codes.tolist()) == (("Natal", "São Luís"), [1, 1, 0, -1, 1])
    assert codes(merged) == ["merged_levels"]
    apart = column(cells, **merged.notices[0].remedies[0].changes)
    assert (len(apart.levels), codes(apart)) == (3, [])


def test_levels_that_really_differ_are_left_alone():
    assert codes(column("A|A+|A-|B|v1.1|v11|.|A")) == []
