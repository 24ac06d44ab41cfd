"""Finding the table in a text."""

import pytest

from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, read_table

POINTS = {"x": ["1", "2", "3"], "y": ["5.5", "7.5", "11.3"]}
ROWS = "1,5.5\n2,7.5\n3,11.3\n"


def read(text, **overrides):
    return read_table(text.encode(), Reading(**overrides))


def cells(table):
    return {name: column.cells(range(table.rows)) for name, column in table.columns.items()}


def codes(table):
    return [notice.code for notice in table.notices]


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        ("x,y\n" + ROWS, []),
        ("1\t5.5\r\n2\t7.5\r\n3\t11.3", []),
        ("x;y;\r1;5,5;\r2;7,5;\r3;11,3;\r;;\r", []),
        ("1 5,5\n2 7,5\n3 11,3", []),
        ("1, 5.5\n\n2, 7.5\n  \n3, 11.3", []),
        ("  x     y\n  1   5.5\n  2   7.5\n  3  11.3\n", []),
        ("x\t\ty\n1\t5.5\n2\t7.5\n3\t11.3", []),
        ("# x y\n1 5.5\n2 7.5\n3 11.3", []),
        ("sep=^\nx^y\n1^5.5\n2^7.5\n3^11.3", []),
        ("```csv\nx,y\n" + ROWS + "```", []),
        ('"x,y"\n"1,5.5"\n"2,7.5"\n"3,11.3"\n', []),
        ("| x | **y** |\n|---|--:|\n| 1 | 5.5 |\n| 2 | 7.5 |\n| 3 | 11.3 |", []),
        ("{(1, 5.5), (2, 7.5), (3, 11.3)}", []),
        ("points = [[1,5.5],\n [2,7.5],\n [3,11.3]]", []),
        ("(1; 5,5) (2; 7,5) (3; 11,3)", []),
        ("1,5.5 2,7.5 3,11.3", []),
        ("x = 1, 2, 3\ny = 5.5, 7.5, 11.3", []),
        ("x <- c(1,2,3)\ny = np.array([5.5, 7.5, 11.3])", []),
        ("x\t1\t2\t3\ny\t5.5\t7.5\t11.3", ["turned"]),
        ("Lab 3, Hooke\nx,y\n" + ROWS, ["title_skipped"]),
        ("Spring lab\n" + ROWS, ["title_skipped"]),
        ("Exported,2024-01-01\nSamples,30\n\nx,y\n" + ROWS, ["title_skipped"]),
        ("# a, b\n" * 500 + "x,y\n" + ROWS, ["title_skipped"]),
        ("x,y\ns,m\n" + ROWS, ["units_skipped"]),
        ("x,y\n-,-\n" + ROWS, ["units_skipped"]),
        ("x,y\n1,5.5\nx,y\n2,7.5\n3,11.3", ["lines_skipped"]),
        ("x,y\n1,5.5\n# paused, then resumed\n2,7.5\n3,11.3", ["lines_skipped"]),
        ("x,y\n" + ROWS + "\nSource: ONS, 2019\nAll rights reserved", ["notes_skipped"]),
        ("x,y\n" + ROWS + "\nu,v\n10,20\n", ["second_table"]),
        ("x,y\n" + ROWS + "Total,24.4\n", ["total_left_out"]),
        ("x,y\n" + ROWS + "Average,8.1\n", ["total_left_out"]),
    ],
)
def test_the_same_points_however_they_are_laid_out(text, notices):
    table = read(text)
    assert (cells(table), codes(table)) == (POINTS, notices)
    again = read_table(text.encode(), table.reading)
    assert (cells(again), again.notices) == (POINTS, table.notices)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,1,5\nb,2,7", {"x1": "a b", "x2": "1 2", "y": "5 7"}),
        ("1,\n2,7\n3,8", {"x": "1 2 3", "y": " 7 8"}),
        ("1,6..1\n2,7\n3,8", {"x": "1 2 3", "y": "6..1 7 8"}),
        ("1,about 5\n2,7\n3,8", {"x": "1 2 3", "y": "about 5 7 8"}),
        ("2001,2010\n2002,2030\n2003,2500", {"x": "2001 2002 2003", "y": "2010 2030 2500"}),
        ("land,2019,2020\nA,1,2\nB,3,4", {"land": "A B", "2019": "1 3", "2020": "2 4"}),
        (
            "n,2019,2020\nA,1.5,2\nn,2019,2020\nB,3.5,4",
            {"n": "A B", "2019": "1.5 3.5", "2020": "2 4"},
        ),
        ("n,y\na,1\nb,2\nAll Saints,3\nc,5", {"n": "a b All Saints c", "y": "1 2 3 5"}),
        ("n,x,y\na,tbd,tbd\nb,1,2\nc,3,4\nd,,", {"n": "a b c d", "x": "tbd 1 3 ", "y": "tbd 2 4 "}),
        ("Data: y x\n1 2\n3 4", {"y": "1 3", "x": "2 4"}),
        ("name,x\na,oops\nb,2\nc,3", {"name": "a b c", "x": "oops 2 3"}),
        ('"x" "y"\n"1" 5 6\n"2" 7 8', {"row": "1 2", "x": "5 7", "y": "6 8"}),
        ("x,x,,x_2\n1,2,3,4", {"x": "1", "x_3": "2", "column_3": "3", "x_2": "4"}),
        ("x^2,y\n1,2\n4,3", {"x^2": "1 4", "y": "2 3"}),
        ("x,y,z\n1,2,3\n4,5\n7,8,9", {"x": "1 4 7", "y": "2 5 8", "z": "3  9"}),
        ("a   b   c\n1   2   3\n4       6\n7   8   9", {"a": "1 4 7", "b": "2  8", "c": "3 6 9"}),
        ("city      n\nNew York  8\nParis     2", {"city": "New York Paris", "n": "8 2"}),
        ("h (cm) w (kg)\n170 65\n180 80", {"h (cm)": "170 180", "w (kg)": "65 80"}),
        ('n,x\n5" nail,1\n"open,2\nc,3', {"n": '5" nail "open c', "x": "1 2 3"}),
        ('n,x\na,1\n",2\n",3', {"n": 'a " "', "x": "1 2 3"}),
        ("y\n1\n2", {"y": "1 2"}),
        ("x,y\nNA,NA\n1,2\n\n3,4\nNA,NA", {"x": " 1 3 ", "y": " 2 4 "}),
    ],
)
def test_names_and_rows_that_are_easily_mistaken(text, expected):
    assert {name: " ".join(column) for name, column in cells(read(text)).items()} == expected


def test_subtotals_are_left_out_with_the_total():
    table = read("n,y\na,1\nb,3\nSubtotal,4\nc,1\nd,2\nSubtotal,3\nGrand total,7")
    assert cells(table)["n"] == ["a", "b", "c", "d"]


@pytest.mark.parametrize("last", ["Total,50,60", ",6,9"])
def test_a_doubtful_total_is_kept_with_a_way_to_leave_it_out(last):
    table = read(f"n,x,y\na,1,2\nb,2,3\nc,3,4\n{last}")
    assert table.rows == 4
    assert table.notices[0].remedies[0].changes == {"exclude": "4"}


def test_the_header_and_the_delimiter_can_be_overruled():
    assert read("2019,2020\n1,2\n3,4", header=0).rows == 3
    assert cells(read("note\n\n5,6\n1,2\n3,4", header=2)) == {"5": ["1", "3"], "6": ["2", "4"]}
    assert cells(read("y\n1,5\n2,5", delimiter="semicolon")) == {"y": ["1.5", "2.5"]}


@pytest.mark.parametrize(
    ("raw", "overrides", "field", "cause"),
    [
        (b"", {}, "data", "empty"),
        (b" \n,,\n", {}, "data", "empty"),
        (b"x,y\n", {}, "data", "no rows"),
        (b"x,y\n1,950\n2,1,250\n3,2,100", {}, "data", "Row 2 has more cells"),
        (b"x,y\n1,1,250\n2,2,375", {}, "data", "Row 1 has more cells"),
        (b"1,950\n2,1,250\n3,2,100", {}, "data", "Row 2 has more cells"),
        (b"x = 1, 2, 3\ny = 4, 5", {}, "data", "differ in length"),
        (b"%PDF-1.7\n1 0 obj", {}, "data", "a PDF"),
        (b"\x89PNG\r\n\x1a\n", {}, "data", "an image"),
        (bytes(range(256)), {}, "data", "neither text nor a workbook"),
        (b"x,y\n1,2", {"header": 9}, "header", "Row 9"),
        (b"x,y\n1,2", {"delimiter": "ab"}, "delimiter", "cannot separate"),
    ],
)
def test_refusals_name_the_cause(raw, overrides, field, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        read_table(raw, Reading(**overrides))
    assert (caught.value.option or "data") == field


@pytest.mark.parametrize(
    ("raw", "limits", "cause"),
    [
        (b"1,2\n" * 6, Limits(rows=5), "5 rows"),
        (b"1,2\n" * 5000, Limits(rows=5), "5 rows"),
        (b"1,2,3\n" * 6, Limits(columns=2), "2 columns"),
        (b"a," * 999 + b"b\n" + b"1,2\n" * 5000, Limits(unpacked_mb=1), "1 MB"),
    ],
    ids=["a row over", "far over", "columns", "short rows under a long header"],
)
def test_limits(raw, limits, cause):
    with pytest.raises(Refusal, match=cause):
        read_table(raw, limits=limits)


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ("café,7,2.5", ["café", "7", "2.5"]),
        ("a,7.5,6..1", ["a", "7.5", "6..1"]),
        ("\na,,2.5", ["a", "", "2.5"]),
        ('5" a,7,"1,250"', ['5" a', "7", "1250"]),
        ("a,7,1,250", ["", "", ""]),
    ],
)
def test_trouble_far_down_a_large_file(late, expected):
    many = "a,1,0.5\n" * 120_000
    table = read_table(f"n,x,y\n{many}{late}\nb,2,1.5\n".encode("cp1252"))
    found = [column.cells([120_000, 120_001]) for column in table.columns.values()]
    assert list(map(list, zip(*found, strict=True))) == [expected, ["b", "2", "1.5"]]
    assert codes(table) == ([] if any(expected) else ["ragged_rows"])


def test_ditto_marks_far_down_do_not_swallow_rows():
    table = read("n,x\n" + "a,1\n" * 500 + '",2\n",3\n')
    assert table.columns["x"].values[500:].tolist() == [2, 3]
