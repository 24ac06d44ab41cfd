"""Several tables in one text, rows of names, and lines that label their values."""

import msgspec
import pytest

from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, preview, read_table

FIRST = "x,y\n1,2.1\n2,3.9\n3,6.2\n"
XY = {"x": "1 2 3", "y": "2.1 3.9 6.2"}


def read(text, **overrides):
    return read_table(text.encode(), Reading(**overrides))


def cells(table):
    return {name: " ".join(c.cells(range(table.rows))) for name, c in table.columns.items()}


@pytest.mark.parametrize(
    ("below", "second"),
    [
        ("\nRun 2\nm,v\n1,50\n2,41", {"m": "1 2", "v": "50 41"}),
        ("\nm,v\n1,50\n2,41", {"m": "1 2", "v": "50 41"}),
        ("m,v\n1,50\n2,41", {"m": "1 2", "v": "50 41"}),
        ("\nx,y\n1,50\n2,41", {"x": "1 2", "y": "50 41"}),
        ("Run 2\nx,y\n4,50\n5,41", {"x": "4 5", "y": "50 41"}),
        ("\nRun 2, cold\nx,y\n4,50\n5,41", {"x": "4 5", "y": "50 41"}),
        ("\nRun,2\nDate,2024-01-01\nm,v\n4,50\n5,41", {"m": "4 5", "v": "50 41"}),
        ("\nRun 2\n1,50\n2,41", {"x": "1 2", "y": "50 41"}),
        ("Source: us\n\nRun 2\n\nm,v\ng,L\n1,50\n2,41", {"m": "1 2", "v": "50 41"}),
        (
            "\na,b,c,d,e\n" + "1,2,3,4,5\n" * 9,
            {n: " ".join(v * 9) for n, v in zip("abcde", "12345", strict=True)},
        ),
        ("\nland,2019,2020\nA,1,2\nB,3,4", {"land": "A B", "2019": "1 3", "2020": "2 4"}),
        ("\n# Run 2\n# m,v\n1,50\n2,41", {"m": "1 2", "v": "50 41"}),
    ],
)
def test_a_block_with_its_own_title_or_header_is_another_table(below, second):
    first = read(FIRST + below)
    assert (cells(first), len(first.tables)) == (XY, 2)
    assert first.notices[0].remedies[0].changes["table"] == "2"
    other = read(FIRST + below, table=2)
    assert cells(other) == cells(read_table((FIRST + below).encode(), other.reading)) == second


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (FIRST + "\n4,7.8\n5,9.9", 5),
        (FIRST + "\nx,y\n4,7.8\n5,9.9", 5),
        (FIRST + "x,y\n1,7.8\n2,9.9", 5),
        (FIRST + "\n# refilled\n4,7.8\n5,9.9", 5),
        (FIRST + "\nNA,NA\n4,7.8\n5,9.9", 6),
        (FIRST + "oops\n4,7.8\n5,9.9", 6),
        ("n,x,y\na,1,2\nb,2,4\nc,absent,sick\nd,3,5\ne,4,9", 5),
        ("n,x,y\na,1,2\nb,2,4\n\nc,,\nd,3,5\ne,4,9", 5),
        ("n,g,y\na,u,2\nb,u,4\n\nc,v,\nd,v,5\ne,v,9", 5),
        ("n,x,y\n\na,1,2\n\nb,2,4\n\nc,lost,\n\nd,3,5", 4),
        ("n,x,y\na,1,2\nb,2,4\n\nc,tbd,tbd\nd,3,5", 4),
        ("Rate,100\nGain,2\nRange,0,10\n\n" + FIRST, 3),
        ("Setting,Value\nRate,100\nGain,2\n\n" + FIRST, 3),
        ("lat,lon,height\n52.5,13.4,38\n\n" + FIRST, 3),
    ],
)
def test_one_table_that_is_only_interrupted(text, rows):
    table = read(text)
    assert (table.rows, table.tables) == (rows, ())


@pytest.mark.parametrize("size", [140, 149, 400, 120_000])
def test_tables_past_the_first_rows(size):
    text = (
        'n,x,y\n"two\nlines",0,0.5\n'
        + "a,1,2.5\n" * size
        + "\nRun 2\nu,v\n1,5\n2,7\n\nw,z,t\n3,4,5\n"
    )
    assert (read(text).rows, len(read(text).tables)) == (size + 1, 3)
    assert cells(read(text, table=2)) == {"u": "1 2", "v": "5 7"}
    assert cells(read(text, table=3)) == {"w": "3", "z": "4", "t": "5"}


def test_a_slight_opening_table_is_passed_over():
    table = read("channel,gain\n1,2\n2,4\n\nt,v\n" + "1,2.5\n" * 200)
    assert (list(table.columns), table.reading.table) == (["t", "v"], 2)


def test_a_header_told_alone_counts_from_the_top_and_so_chooses_its_table():
    assert cells(read(FIRST + "\nRun 2\nm,v\n1,50\n2,41", header=6)) == {"m": "1 2", "v": "50 41"}


def test_a_reading_that_was_stored_without_a_table_keeps_its_names():
    stored = msgspec.json.decode('{"header":5,"delimiter":"comma"}', type=Reading)
    raw = (FIRST + "\na,b,c\n1,2,3\n4,5,6").encode()
    assert cells(read_table(raw, stored)) == {"a": "1 4", "b": "2 5", "c": "3 6"}


def test_tables_can_be_read_as_one_and_a_missing_one_is_refused():
    assert read(FIRST + "\n" + FIRST, table=0).rows == 6
    with pytest.raises(Refusal, match="no table 3") as caught:
        read(FIRST + "\n" + FIRST, table=3)
    assert caught.value.option == "table"


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("# t v", "x1 x2 y"),
        ("; t v", "x1 x2 y"),
        ("# a b c d", "x1 x2 y"),
        ("# a b c", "a b c"),
        ("#a b c\n#yr mo knots", "a b c"),
        ("% a b c\n%\n% -----", "a b c"),
        ("// Columns: a b c", "a b c"),
        ("# Logged at noon\n# a b c", "a b c"),
        ("# Logged at noon.", "x1 x2 y"),
        ("# Some old log\n# of two\n", "x1 x2 y"),
        ("# a b c\n# s m kg", "a b c"),
        ("% Readings follow\n% taken daily", "x1 x2 y"),
        ("# Three more words\na b c", "a b c"),
    ],
)
def test_a_comment_gives_names_only_if_they_match_the_columns(above, names):
    table = read(above + "\n1 2.1 7\n2 3.9 8\n3 6.2 5")
    assert (" ".join(table.columns), table.rows) == (names, 3)


def test_a_stored_header_on_a_comment_that_does_not_match_gives_no_names():
    table = read("# t v\n1 2.1 7\n2 3.9 8", header=1, delimiter="space")
    assert (list(table.columns), table.notices[0].code) == (["x1", "x2", "y"], "names_unmatched")


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("Q1,Q2,Q3\nYour age,Your height,Your weight\nQID1,QID2,QID3", "Q1 Q2 Q3"),
        ("TOA5,Site,CR1000,1234,Std.32\nt,a,b\nTS,degC,Volts\n,Avg,Avg", "t a b"),
        ("t,a,b\nseconds,knots,fathoms", "t a b"),
        ("t,a,b\n5s,14n,14n", "t a b"),
        ("Lab 3, Hooke, Jo\nt,a,b", "t a b"),
        ("Name: Jo,Class: 3B,Day: Monday\nt,a,b", "t a b"),
        (",Before,After\nt,a,b", "t a b"),
        ("#,a,b", "# a b"),
        ("% fat,a,b", "% fat a b"),
        ("# of rooms,a,b", "# of rooms a b"),
        ("% Rig 2\n% t,a,b", "t a b"),
    ],
)
def test_of_several_header_rows_the_first_holds_the_names(above, names):
    table = read(above + "\n1,2.1,7\n2,3.9,8\n3,6.2,5")
    assert (" ".join(table.columns), table.rows) == (names, 3)


@pytest.mark.parametrize(
    "above",
    [
        "t,v\nYour age,Hours of sleep",
        "t,v\nsec,Celsius\nSmp,Avg",
        "t,v\nLatest,Latest",
        "Operator,Jo\nSamples,3\nt,v",
        "Lab 3, Hooke\nt,v",
    ],
)
def test_header_rows_and_details_over_two_columns(above):
    assert cells(read(above + "\n1,2.1\n2,3.9\n3,6.2")) == {"t": XY["x"], "v": XY["y"]}


@pytest.mark.parametrize(
    "text",
    [
        "A = (1, 2.1)\nB = (2, 3.9)\nC = (3, 6.2)",
        "A(1, 2.1), B(2, 3.9) and C(3, 6.2)",
        "P1: (1; 2,1)\nP2: (2; 3,9)\nP3: (3; 6,2)",
        "Ann: 1, 2.1\nBo: 2, 3.9\nCy: 3, 6.2",
        "x: 1 y: 2.1\nx: 2 y: 3.9\nx: 3 y: 6.2",
        "x=1,y=2.1\nx=2,y=3.9\nx=3,y=6.2",
        "x = 1 s; y = 2,1 V\nx = 2 s; y = 3,9 V\nx = 3 s; y = 6,2 V",
        "Booting...\nx:1\ty:2.1 *C\nx:2\ty:3.9 *C\nsensor reset\nx:3\ty:6.2 *C",
        "10:00:01.5 -> x: 1 | y: 2.1\n10:00:02.5 -> x: 2 | y: 3.9\n10:00:03.5 -> x: 3 | y: 6.2",
        "x 1/3 - y: 2.1 - z: 0\nx 2/3 - y: 3.9 - z: 0\nx 3/3 - y: 6.2 - z: 1",
        "x: 1\ny: 2.1\n\nx: 2\ny: 3.9\n\nx: 3\ny: 6.2",
        "x 1: 2.1\nx 2: 3.9\nx 3: 6.2",
        "1. (1, 2.1)\n2. (2, 3.9)\n3. (3, 6.2)",
        "x = (1, 2, 3)\ny = (2.1, 3.9, 6.2)",
        "link,x,y\nhttp://a.b/?p=1&q=2,1,2.1\nhttp://a.b/?p=3&q=4,2,3.9\nhttp://a.b/?p=5&q=6,3,6.2",
        "run,x,y\nlr=1 n=2,1,2.1\nlr=2 n=2,2,3.9\nlr=3 n=4,3,6.2",
        "bin\tx\ty\n(0, 10]\t1\t2.1\n(10, 20]\t2\t3.9\n(20, 30]\t3\t6.2",
    ],
)
def test_lines_that_label_their_values_are_rows(text):
    table = read(text)
    assert cells(table).items() >= XY.items()
    assert cells(read_table(text.encode(), table.reading)) == cells(table)


@pytest.mark.parametrize(
    "text",
    [
        "(1, 2), (2, 4), (3 6), (4, 8)",
        "(1, 2), (2, 4), (3, 6, (4, 8)",
        "(1, 2)\n(2, 4)\n3, 6)\n(4, 8)",
        "[[1, 2], [2, 4], [3, 6, 1], [4, 8]]",
        "A(1, 2) B(2, 4) C(3) D(4, 8)",
    ],
)
def test_a_slip_in_a_list_of_points_is_named(text):
    with pytest.raises(Refusal, match="Point 3"):
        read(text)


def test_a_preview_shows_each_line_with_its_role_and_what_a_click_would_set():
    text = "Lab\n\nn  x    y\na  1    2.1\n# pause\nb  2    3.9\nTotal  3  6.0\n\nu v\n5 6\n7 8\n"
    shown = preview(text.encode(), Reading(), Limits())
    assert [line.text for line in shown.lines] == text.splitlines()
    assert [line.role for line in shown.lines] == [
        *["skipped", "skipped", "names", "data", "skipped", "data", "summary", "skipped"],
        *["other table"] * 3,
    ]
    assert (shown.table, len(shown.tables), shown.encoding) == (1, 2, "utf-8")
    clicked = Reading(table=shown.lines[-2].table, header=shown.lines[-2].header)
    assert list(read_table(text.encode(), clicked).columns) == ["5", "6"]
    roles = [line.role for line in preview(text.encode(), clicked, Limits()).lines]
    assert roles[-5:] == ["other table", "skipped", "skipped", "names", "data"]


@pytest.mark.parametrize(
    ("text", "overrides"),
    [("x,y\n1,950\n2,1,250", {}), ("x,y\n1,2", {"header": 9}), ("x = 1, 2, 3\ny = 4, 5", {})],
)
def test_a_preview_of_a_refused_file(text, overrides):
    shown = preview(text.encode(), Reading(**overrides), Limits())
    assert [line.text for line in shown.lines] == text.splitlines()
    with pytest.raises(Refusal) as caught:
        read(text, **overrides)
    assert shown.refusal.message == caught.value.message


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("データ", "cp932"),
        ("Температура", "cp1251"),
        ("温度计", "gb18030"),
        ("Teplotaťź", "cp1250"),
        ("é", "utf-16-le"),
    ],
)
def test_numbers_read_in_any_encoding_and_names_once_it_is_told(name, encoding):
    raw = f"x,y,{name}\n1,2.1,{name}\n2,3.9,{name}\n3,6.2,{name}\n".encode(encoding)
    assert cells(read_table(raw)).items() >= XY.items()
    assert read_table(raw, Reading(encoding=encoding)).columns[name].levels == (name,)


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "punycode", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    with pytest.raises(Refusal, match="no text encoding"):
        read(FIRST, encoding=encoding)


def test_a_very_long_cell():
    assert read(f"n,x\n{'a' * 200_000},1\nb,2").columns["x"].values.tolist() == [1, 2]
