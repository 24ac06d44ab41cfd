"""Workbooks, and Parquet, Stata and SPSS files."""

import re
from base64 import b64decode, b64encode
from datetime import date, time, timedelta
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import polars as pl
import pyreadstat
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, preview, read_table

ROWS = [["Spring lab"], ["x", "y"], [1.125, 1 / 3], [2.375, 1e-12], ["Source: us"]]


def saved(save):
    file = BytesIO()
    save(file)
    return file.getvalue()


def xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in {**other_sheets, "Data": rows}.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    return saved(book.save)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            sheet.write(down, across, cell)
    return saved(book.save)


def ods(rows, repeats=1):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Data")
    for cells in rows:
        row = TableRow(numberrowsrepeated=repeats)
        for value in cells:
            number = {"valuetype": "float", "value": value}
            kind = {"valuetype": "string"} if isinstance(value, str) else number
            cell = TableCell(numbercolumnsrepeated=repeats, **kind)
            cell.addElement(P(text=str(value)))
            row.addElement(cell)
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_workbook_gives_its_numbers_exactly(write):
    table = read_table(write(ROWS))
    x, y = table.columns["x"], table.columns["y"]
    assert (x.values.tolist(), y.values.tolist()) == ([1.125, 2.375], [1 / 3, 1e-12])
    assert (x.notices, table.reading.sheet) == ((), "Data")


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen():
    rows = [["day", "ok", "y"], [date(2024, 1, 2), True, "#N/A"], [date(2024, 1, 5), False, 2]]
    raw = xlsx(rows, Cover=[["Topic", "Author"], ["Springs", "Jo"]])
    table = read_table(raw)
    assert [column.cells([0, 1]) for column in table.columns.values()] == [
        ["2024-01-02", "2024-01-05"],
        ["TRUE", "FALSE"],
        ["", "2"],
    ]
    assert table.sheets == ("Cover", "Data")
    cover = read_table(raw, Reading(**table.notices[0].remedies[0].changes))
    assert list(cover.columns) == ["Topic", "Author"]
    with pytest.raises(Refusal, match="no sheet “Other”"):
        read_table(raw, Reading(sheet="Other"))


def test_parquet_keeps_its_types_and_its_rows_of_gaps():
    columns = {
        "2020": [1.125, None],
        "price": [Decimal("1.125"), None],
        "day": [date(2024, 1, 2), None],
        "ok": [True, None],
        "group": pl.Series(["a", None], dtype=pl.Categorical),
        "nested": [[1], None],
    }
    table = read_table(saved(pl.DataFrame(columns).write_parquet))
    assert [(c.kind, *c.cells([0, 1]), c.notices) for c in table.columns.values()] == [
        ("number", "1.125", "", ()),
        ("number", "1.125", "", ()),
        ("date", "2024-01-02", "", ()),
        ("boolean", "TRUE", "", ()),
        ("category", "a", "", ()),
    ]
    assert "nested" in table.notices[0].text


def parquet(rows, value=1.0):
    return saved(pl.select(x=pl.repeat(value, rows)).write_parquet)


def sparse_xlsx():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return saved(book.save)


@pytest.mark.parametrize(
    ("write", "limits"),
    [
        (sparse_xlsx, Limits()),
        (lambda: ods([[1]], repeats=9000), Limits(unpacked_mb=16)),
        (lambda: xlsx([[f"{row}" * 9000] for row in range(200)]), Limits(unpacked_mb=1)),
        (lambda: parquet(100_000), Limits(rows=10)),
        (lambda: parquet(200_000), Limits(unpacked_mb=1)),
        (lambda: parquet(1000, "a" * 5000), Limits(unpacked_mb=1)),
    ],
    ids=["sparse", "repeated", "zipped", "rows", "cells", "long text"],
)
def test_a_small_file_that_unpacks_too_large_is_refused(write, limits):
    with pytest.raises(Refusal, match="which is the limit"):
        read_table(write(), limits=limits)


@pytest.mark.parametrize("write", [xlsx, xls, ods, lambda rows: parquet(len(rows))])
def test_a_cut_off_file_gets_a_plain_message(write):
    raw = write(ROWS)
    with pytest.raises(Refusal, match="cut off"):
        read_table(raw[: len(raw) // 3])


def test_an_empty_workbook_says_so():
    with pytest.raises(Refusal, match="empty"):
        read_table(xlsx([]))


def test_a_workbook_counts_durations_and_times_of_day_in_seconds():
    rows = [
        ["t", "lap", "y"],
        [time(9, 30), timedelta(hours=30), 1],
        [time(0, 0, 1, 500000), timedelta(minutes=2), 2],
    ]
    t, lap, _ = read_table(xlsx(rows)).columns.values()
    assert (t.values.tolist(), lap.values.tolist()) == ([34200, 1.5], [108000, 120])


def formatted_xlsx():
    book = openpyxl.Workbook()
    book.create_sheet("Other").row_dimensions[3].hidden = True
    sheet = book.active
    for down, row in enumerate(
        [["g", "y"], ["a", 1], [None, 2], ["b", 3], [None, "#SPILL!"]], start=2
    ):
        for across, value in enumerate(row, start=2):
            sheet.cell(down, across, value)
    sheet["C6"].data_type = "e"
    sheet.merge_cells("B3:B4")
    sheet.merge_cells("B5:B6")
    sheet.row_dimensions[4].hidden = True
    return saved(book.save)


def formatted_ods():
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Data")
    sheet.addElement(TableRow())
    for label, y in [("g", "y"), ("a", "1"), (None, "2"), ("b", "3"), (None, "#SPILL!")]:
        row = TableRow(visibility="filter" if y == "2" else "visible")
        for text, span in ((label, 1 if label == "g" else 2), (y, 1)):
            cell = (
                TableCell(valuetype="string", numberrowsspanned=span)
                if text
                else CoveredTableCell()
            )
            cell.addElement(P(text=text or ""))
            row.addElement(cell)
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


@pytest.mark.parametrize("write", [formatted_xlsx, formatted_ods])
def test_merged_labels_hidden_rows_and_a_new_kind_of_error(write):
    table = read_table(write())
    assert [c.cells(range(4)) for c in table.columns.values()] == [list("aabb"), [*"123", ""]]
    assert (
        "1 hidden or filtered row, read like the others (its own numbers: 4)"
        in table.notices[-1].text
    )


def test_a_sheet_can_hold_several_tables_and_be_previewed():
    raw = xlsx([["x", "y"], [1, 2], [3, 4], [], ["Run 2"], ["u", "v"], [5, 6.125], [7, 8]])
    assert read_table(raw, Reading(table=2)).columns["v"].values.tolist() == [6.125, 8]
    shown = preview(raw, Reading(), Limits())
    assert (shown.lines[0].text, shown.lines[0].role, shown.sheets) == ("x\ty", "names", ("Data",))


def test_parquet_with_a_period_and_a_zone_given_as_an_offset():
    month = pl.Series([0, 673]).ext.to(pl.Extension("pandas.period", pl.Int64, '{"freq": "M"}'))
    moment = pl.Series([0, 3_600_000]).cast(pl.Datetime("ms", "Etc/UTC"))
    raw = saved(pl.DataFrame({"month": month, "t": moment}).write_parquet)
    # The zone is in a schema that is stored in base 64, and polars cannot write this one.
    schema = re.search(rb"/////[A-Za-z0-9+/=]+", raw)[0]
    offset = b64decode(schema).replace(b"\7\0\0\0Etc/UTC", b"\6\0\0\0+05:30\0")
    assert b"+05:30" in offset
    table = read_table(raw.replace(schema, b64encode(offset)))
    assert [column.cells([1]) for column in table.columns.values()] == [
        ["2026-02-01"],
        ["1970-01-01 01:00:00"],
    ]


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_stata_and_spss_files_with_value_labels(write, tmp_path):
    days = [date(2024, 1, 2), None, date(2024, 1, 4)]
    frame = pl.DataFrame(
        {"sex": [2, 1, None], "age": [30, 41, 98], "day": days, "y": [1.125, None, 3]}, strict=False
    )
    labels = {"sex": {1: "male", 2: "female"}, "age": {98: "refused"}}
    write(frame, str(tmp_path / "file"), variable_value_labels=labels)
    raw = (tmp_path / "file").read_bytes()
    table = read_table(raw)
    assert [column.cells(range(3)) for column in table.columns.values()] == [
        ["female", "male", ""],
        ["30", "41", "98"],
        ["2024-01-02", "", "2024-01-04"],
        ["1.125", "", "3"],
    ]
    assert [n.remedies[0].changes for n in table.notices] == [
        {"kind.sex": "number"},
        {"missing": ["98"]},
    ]
    assert read_table(raw, Reading(kind=(("sex", "number"),))).columns["sex"].cells([0]) == ["2"]
    with pytest.raises(Refusal, match="cut off"):
        read_table(raw[: len(raw) // 3])


def test_a_refusal_gives_the_true_reason():
    with ZipFile(archive := BytesIO(), "w") as zipped:
        zipped.writestr("data.csv", "x,y")
    with pytest.raises(Refusal, match="zip archive"):
        read_table(archive.getvalue())
    with pytest.raises(Refusal, match="protected by a password"):
        read_table(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
