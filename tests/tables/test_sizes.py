"""Tables that are very wide, cells that are very long, and many small files."""

import io
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from tests.api import workbook
from tests.tables.test_binary import sparse_xlsx
from webapp.tables import NotATable, TableTooLarge, read_table
from webapp.tables.cells import pooling
from webapp.tables.formats import isolation, unpacker

CELLS = {
    "named dates": lambda n: f"{date(2001, 1, 1) + timedelta(n):%d %b %Y}",
    "day first": lambda n: f"{date(2001, 1, 1) + timedelta(n):%d/%m/%Y}",
    "money": lambda n: f"${n / 4:.2f}",
    "durations": lambda n: f"{n // 60}:{n % 60:02}",
    "units": lambda n: f"{n} kg",
    "words": lambda n: ["red", "Red", "blue"][n % 3],
    "regions": lambda n: ["EU", "AS", "red"][n % 3],
}


@pytest.mark.parametrize("kind", CELLS)
def test_columns_judged_together_read_as_they_would_alone(kind, monkeypatch):
    random = np.random.default_rng(3)
    cells = np.vectorize(CELLS[kind], otypes=[object])(random.integers(1, 3000, (14, 30)))
    cells[random.random(cells.shape) < 0.04] = "NA"
    cells[random.random(cells.shape) < 0.02] = "soon"
    cells[6:, 7], cells[:, 8] = "later", "NA"
    raw = "\n".join(map("\t".join, [[f"c{n}" for n in range(30)], *cells])).encode()

    def described():
        return [
            (c.kind, c.cells(range(14)), dict(c.slips), bool(c.question))
            for c in read_table(raw).columns.values()
        ]

    alone = described()
    monkeypatch.setattr(pooling, "MANY_COLUMNS", 5)
    assert described() == alone


@pytest.mark.parametrize("row", [0, 1, 149, 299])
@pytest.mark.parametrize("cell", ["a" * 200_000, 'a, "b"\n' * 30_000], ids=["line", "lines"])
def test_a_very_long_cell_is_read_wherever_it_is(cell, row):
    notes = [cell.strip() if at == row else "short" for at in range(300)]
    frame = pl.DataFrame({"x": range(300), "note": notes, "y": np.arange(300) / 4})
    columns = read_table(frame.write_csv().encode()).columns
    assert columns["y"].values.tolist() == frame["y"].to_list()
    assert columns["note"].cells([row]) == [notes[row]]


def test_long_names_are_cut_and_stay_distinct():
    names = list(read_table(f"{'q' * 9000}a,{'q' * 9000}b\n1,2\n3,5".encode()).columns)
    assert names == ["q" * 500 + "…", "q" * 500 + "…_2"]


def book(number):
    return workbook(Data=[["x", "y"], [1, number], [2, 0.5]])


def test_small_files_share_one_process_and_each_gets_its_own_table(monkeypatch):
    isolation.shared.close()
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(1) or start(*a, **k))
    with ThreadPoolExecutor(8) as pool:
        tables = list(pool.map(read_table, map(book, range(24))))
    assert [table.columns["y"].values[0] for table in tables] == list(range(24))
    assert len(started) == 1


def test_a_file_that_explodes_or_is_damaged_does_not_spoil_the_next():
    for raw, error in ((sparse_xlsx(), TableTooLarge), (b"PAR1\0\0\0\0PAR1", NotATable)):
        with pytest.raises(error):
            read_table(raw)
        assert read_table(book(7)).columns["y"].values[0] == 7


def test_a_small_file_that_is_slow_moves_to_a_process_of_its_own(monkeypatch):
    monkeypatch.setattr(isolation, "SECONDS_SHARED", 0)
    assert read_table(book(7)).columns["y"].values[0] == 7


def test_a_table_sent_in_parts_keeps_its_columns_in_order():
    rows = unpacker.CELLS_A_MESSAGE // 2
    pl.select(pl.repeat(n, rows).alias(f"c{n}") for n in range(5)).write_parquet(
        file := io.BytesIO()
    )
    columns = read_table(file.getvalue()).columns
    assert {name: c.values[-1] for name, c in columns.items()} == {f"c{n}": n for n in range(5)}
