"""Workbooks and Parquet files."""

from datetime import date
from decimal import Decimal
from io import BytesIO

import openpyxl
import polars as pl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from webapp.messages import Refusal
from webapp.settings import Limits
from webapp.tables import Reading, read_table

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
