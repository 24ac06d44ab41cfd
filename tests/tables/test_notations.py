"""Cells that are more than plain numbers, and ordinary cells that only resemble them."""

from datetime import date, datetime
from math import nan

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from webapp.tables import Reading, read_snapshot, read_table, write_snapshot


def table_of(cells, **overrides):
    rows = "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells.split("|")))
    return read_table(f"x\ty\n{rows}".encode(), Reading(**overrides))


def column(cells, **overrides):
    return table_of(cells, **overrides).columns["y"]


def remedied(cells, remedy):
    changes = dict(remedy.changes)
    if "kind.y" in changes:
        return column(cells, kind=(("y", changes["kind.y"]),))
    return column(cells, **{name: tuple(value) for name, value in changes.items()})


def codes(column):
    return [notice.code for notice in column.notices]


@pytest.mark.parametrize(
    ("cells", "values", "code"),
    [
        ("0:30|1:00|12:05.5", [30, 60, 725.5], "durations"),
        ("59:30|1:02:10|26:00:00", [3570, 3730, 93600], "durations"),
        ("58.3|1:02.5|1:10,25|59", [58.3, 62.5, 70.25, 59], "durations"),
        ("12:15 AM|9:00 am|12:30 PM|1:05 p.m.", [15, 540, 750, 785], "durations"),
        ("9:00:30 AM|1:05:00 PM|1:06 PM", [32430, 47100, 47160], "durations"),
        ("9 AM|12 PM|1 PM", [9, 12, 13], "durations"),
        ("-0:15|0:00|0:45", [-15, 0, 45], "durations"),
        ("0 days 01:30:00|1 day, 0:00:10", [5400, 86410], "durations"),
        ("1h 30m|2h|45m|2 h 5 min", [90, 120, 45, 125], "durations"),
        ("30 min|1 hour|1.5 hours", [30, 60, 90], "durations"),
        ("5'2\"|5' 10\"|6'|5 ft 11 in|5’4”", [62, 70, 72, 71, 64], "durations"),
        ("2009-10|2010-11|2011-12", [2009, 2010, 2011], "year_spans"),
        ("1998/99|1999/00|2000/01", [1998, 1999, 2000], "year_spans"),
        ("1990–1994|1995–1999|2000–2004", [1990, 1995, 2000], "year_spans"),
        ("125 b|131|140 e|152", [125, 131, 140, 152], "flags_ignored"),
        ("12.5 p|13.1 p|14.0 p|15.2 ep|9.1", [12.5, 13.1, 14, 15.2, 9.1], "flags_ignored"),
        ("410|420|455r|470p|: c|490", [410, 420, 455, 470, nan, 490], "flags_ignored"),
        (
            "1,204,000[1]|2,310,000 [note 2]|15†|16**|17 (p)|18²",
            [1204000, 2310000, 15, 16, 17, 18],
            "flags_ignored",
        ),
        ("12.5%*|13%|4%[a][b]", [0.125, 0.13, 0.04], "flags_ignored"),
        ("$450K|$1.2M|$3bn|$900", [450e3, 1.2e6, 3e9, 900], "magnitudes"),
        ("450K €|1,2 Mio €", [450e3, 1.2e6], "magnitudes"),
        ("£2.5m|£12m", [2.5e6, 12e6], "magnitudes"),
        ("950|1.2K|34K|2.1M", [950, 1200, 34e3, 2.1e6], "magnitudes"),
        ("850|920|1.5k|990", [850, 920, 1500, 990], "magnitudes"),
        ("1.5 million|2.25 billion", [1.5e6, 2.25e9], "magnitudes"),
        (
            "1.2×10⁻³|2 x 10^4|3.5·10^(-2)|10⁵|6.02*10**23|7",
            [1.2e-3, 2e4, 0.035, 1e5, 6.02e23, 7],
            None,
        ),
        ("1.5D-03|-2.25d+02", [0.0015, -225], None),
        ("1 hour|2 hours|3 hours", [1, 2, 3], "unit"),
        ("1 year|2 years|10 years", [1, 2, 10], "unit"),
        ("70 kg|72|68 kg|75", [70, 72, 68, 75], "unit"),
        ("5K|10K|21K", [5, 10, 21], "unit"),
        ("295 K|300|310 K", [295, 300, 310], "unit"),
        ("0.1 M|0.5 M|1 M", [0.1, 0.5, 1], "unit"),
        ("5 m²|7 m²", [5, 7], "unit"),
        ("100 m|200 m|400 m", [100, 200, 400], "unit"),
    ],
)
def test_a_notation_is_read_and_told(cells, values, code):
    table = table_of(cells)
    read = table.columns["y"]
    assert (read.kind, read.question) == ("number", None)
    assert_allclose(read.values, values, rtol=1e-15)
    assert [c for c in codes(read) if c != "mistyped"] == [code] * bool(code)
    copy = read_snapshot(write_snapshot(table), Reading())
    assert_array_equal(copy.columns["y"].values, read.values)
    if code:
        assert remedied(cells, read.notices[-1].remedies[0]).kind == "category"


@pytest.mark.parametrize(
    "cells",
    [
        "3:1|2:0|1:1|3:1",
        "1:10|1:100|1:20|1:10",
        "70:30|60:40|50:50",
        "S|M|L|M",
        "5K|10K|Half|Full|5K|Half|10K|Full",
        "1|2|3a|3b|1|2|3a|3b",
        "2x10|2x4|2x6",
        "1D6|2D6|1D20",
        "18-24|25-34|35-44",
        "5'30\"|4'45\"|6'15\"",
    ],
)
def test_what_only_resembles_a_notation_stays_a_category(cells):
    assert column(cells).levels == tuple(sorted(set(cells.split("|")), key=str.lower))


@pytest.mark.parametrize(
    ("cells", "slip"), [("1.2|1.5|900 m|1.4", "900 m"), ("5 kg|700|6 kg", "700")]
)
def test_a_number_on_another_scale_is_a_slip(cells, slip):
    assert list(column(cells).slips.values()) == [slip]


@pytest.mark.parametrize(
    ("cells", "first", "last"),
    [
        ("3/14/55|7/21/62|2/13/90", "1955-03-14", "1990-02-13"),
        ("14/3/55|21/7/62", "1955-03-14", "1962-07-21"),
        ("31.12.98|01.01.03", "1998-12-31", "2003-01-01"),
        ("14-Mar-58|1-Jan-70|2-Feb-99|2-Feb-21", "1958-03-14", "2021-02-02"),
        ("1/31/24|1/31/30", "2024-01-31", "2030-01-31"),
        ("1/31/1925|1/31/30", "1925-01-31", "1930-01-31"),
        ("2009-10|2009-11|2010-01", "2009-10-01", "2010-01-01"),
        ("20251231|20260115|20260131", "2025-12-31", "2026-01-31"),
        ("11.2025|12.2025|01.2026", "2025-11-01", "2026-01-01"),
        ("202509|202510|202511|202512|202601|202602", "2025-09-01", "2026-02-01"),
        (
            "2024/03/01 1:05:09 PM GMT+1|2024/03/02 12:05:00 AM GMT+5:30",
            "2024-03-01 12:05:09",
            "2024-03-01 18:35",
        ),
        ("3/9/2024 11:00 p.m. EST|3/13/2024 1:00 PM EDT", "2024-03-10 04:00", "2024-03-13 17:00"),
        ("2024-03-01 10:00 +0530|2024-03-01 10:00 UTC-10", "2024-03-01 04:30", "2024-03-01 20:00"),
        (
            "Fri Mar 01 2024 10:00:00 GMT+0100 (CET)|2024-03-02T00:00:00+01",
            "2024-03-01 09:00",
            "2024-03-01 23:00",
        ),
    ],
)
def test_dates(cells, first, last):
    read = column(cells)
    first, last = datetime.fromisoformat(first), datetime.fromisoformat(last)
    assert (read.origin, read.question) == (first, None)
    assert read.values[-1] * 86400 == pytest.approx((last - first).total_seconds())


@pytest.mark.parametrize("cells", ["202512|202601", "20251231|20260101", "9.2025|10.2025|1.2026"])
def test_numbers_that_could_be_dates_are_offered_as_such(cells):
    (notice,) = column(cells).notices
    assert (column(cells).kind, notice.code) == ("number", "maybe_dates")
    assert remedied(cells, notice.remedies[0]).cells([cells.count("|")]) == [str(date(2026, 1, 1))]


@pytest.mark.parametrize(
    "cells", ["19500312|20104577|20200101", "1.2026|1.2011|1.1999", "1.2|2.2|3.2"]
)
def test_numbers_that_only_resemble_dates(cells):
    assert (column(cells).kind, codes(column(cells))) == ("number", [])


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [
        ("0:30|1:00", "1:45", 105),
        ("1h 30m|2h", "3 h", 180),
        ("5'2\"|6'0\"", "5'6\"", 66),
        ("5'2\"|6'0\"", "66", 66),
        ("3/14/35|3/14/55", "3/15/35", 1),
    ],
)
def test_a_value_can_be_typed_as_the_cells_were(cells, typed, value):
    assert column(cells).read(typed) == value


@pytest.mark.parametrize(
    ("cells", "gaps"),
    [
        ("2.1|-999|3.9|6.2", [-999]),
        ("315.7|-99.99|317.5|-99.99|316.2", [-99.99]),
        ("52000|-999|31000|88000", [-999]),
        ("-12.5|3|-9999|8|-9999", [-9999]),
        ("34|999|51|28|45", [999]),
        ("1|5|99|3|99|2", [99]),
        ("1|5|-9|3|-9|2", [-9]),
        ("3|-99|4|-999|5|2", [-999, -99]),
        ("1|2|3|4|5|6|7|8|9|-1|-200|-200", [-200]),
    ],
)
def test_a_far_off_code_is_a_gap_with_a_way_back(cells, gaps):
    written = [float(cell) for cell in cells.split("|")]
    read = column(cells)
    assert_array_equal(read.values, [nan if value in gaps else value for value in written])
    assert codes(read) == ["gap_code"] * len(gaps)
    assert gaps[0] in remedied(cells, read.notices[0].remedies[0]).values


@pytest.mark.parametrize(
    "cells",
    [
        "-1500|-999|200|-640|1200",
        "-999|-700|-350|100|420",
        "850|999|720|910",
        "199|299|249|999",
        "45|52|99|48",
        "-1|0|1|-1|0|1",
        "-80|-80|4|20|37",
        "3|5|-9|2",
        "0|0|0|120|125|131",
    ],
)
def test_a_true_extreme_is_data(cells):
    assert column(cells).values.tolist() == [float(cell) for cell in cells.split("|")]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("AA|Aa|aa|Aa", ("AA", "Aa", "aa")),
        ("yes|Yes|no|No|No|Yes", ("No", "Yes")),
        ("North East|NorthEast|North East|1 2|12", ("1 2", "12", "North East")),
        ("Zug|Århus|apple|Banana|Évora", ("apple", "Århus", "Banana", "Évora", "Zug")),
        ("EMEA|NA|APAC|NA", ("APAC", "EMEA", "NA")),
        ("red|NA|blue", ("blue", "red")),
        ("M|NA|F", ("F", "M")),
    ],
)
def test_levels(cells, levels):
    assert (column(cells).levels, column(cells).question) == (levels, None)


@pytest.mark.parametrize(
    ("cells", "gaps"), [("ZA|NA|BW|NA", [0, 2]), ("1|2|<0.5|3|<0.5|4|<0.5|5|6", [3, 0])]
)
def test_a_guess_that_could_drop_many_rows_is_a_question(cells, gaps):
    answered = [remedied(cells, remedy) for remedy in column(cells).question.choices]
    assert [(read.gaps.sum(), read.question) for read in answered] == [(n, None) for n in gaps]


@pytest.mark.parametrize(
    ("cells", "kind", "shown"),
    [
        ("10|9|10", "category", ["10", "9", "10"]),
        ("2|2|many|many|lots", "number", ["2", "2", "many", "many", "lots"]),
        ("a|b", "number", ["a", "b"]),
        ("a|b", "date", ["a", "b"]),
        ("2020|2021", "date", ["2020-01-01", "2021-01-01"]),
    ],
)
def test_a_kind_can_be_told_of_a_file_or_a_snapshot(cells, kind, shown):
    told = Reading(kind=(("y", kind),))
    saved = read_snapshot(write_snapshot(table_of(cells)), told).columns["y"]
    for read in (column(cells, kind=told.kind), saved):
        assert (read.kind, read.cells(range(len(shown)))) == (kind, shown)


def test_a_snapshot_is_never_guessed_at():
    raw = b"g,y\nNorth,1\nnorth,-999\nb,2\nNA,3\nTotal,-993"
    table = read_table(raw, Reading(keep=("-999", "NA"), summaries="kept", spellings="apart"))
    stored = write_snapshot(table).replace(b"spellings_apart\xc3", b"spellings_apart\xc2")
    # An older snapshot has its levels in the order of their bytes, and so its baseline too.
    g, y = read_snapshot(stored.replace(b"\xa1b", b"\xa1z"), Reading()).columns.values()
    assert g.levels == ("z", "NA", "North", "north", "Total")
    assert y.values.tolist() == [1, -999, 2, 3, -993]
