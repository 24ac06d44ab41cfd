"""Rows that summarise other rows, and rows of data that happen to look as if they did."""

import statistics

import numpy as np
import pytest

from webapp.tables import Reading, read_table

SHOPS = [
    ("Alder", 120, 1510.5),
    ("Birch", 95, 1180.0),
    ("Cedar", 143, 1395.2),
    ("Damson", 78, 1242.9),
    ("Elm", 167, 1610.0),
    ("Fir", 56, 990.4),
    ("Gum", 131, 1422.7),
]
STATISTICS = {
    "Yhteensä": sum,
    "Keskiarvo": statistics.mean,
    "Mediana": statistics.median,
    "標準偏差": statistics.stdev,
    "Varianz": statistics.variance,
    "Σφάλμα": lambda values: statistics.stdev(values) / len(values) ** 0.5,
    "Pienin": min,
    "Suurin": max,
    "Anzahl": len,
}


def summary(label, rows=SHOPS, shown=None):
    _, *columns = zip(*rows, strict=True)
    values = (round(STATISTICS[label](column), 2) for column in columns)
    return (label if shown is None else shown, *values)


def read(rows, header="shop,x,y", **overrides):
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    return read_table(text.encode(), Reading(**overrides))


def grouped(label, shown=None, groups=(SHOPS[:3], SHOPS[3:])):
    return [row for group in groups for row in (*group, summary(label, group, shown))]


@pytest.mark.parametrize(
    "rows",
    [
        [*SHOPS, summary("Yhteensä")],
        [*SHOPS, summary("Keskiarvo")],
        [*SHOPS, summary("標準偏差")],
        [*SHOPS, summary("Mediana")],
        [*SHOPS, summary("Yhteensä", shown="")],
        [*SHOPS, (), summary("Keskiarvo", shown="")],
        [*SHOPS, summary("Pienin"), summary("Suurin")],
        [*SHOPS, *map(summary, STATISTICS)],
        [*SHOPS, *map(summary, reversed(STATISTICS))],
        [*SHOPS, summary("Keskiarvo"), summary("標準偏差"), ("CV %", 34.6, 15.9)],
        [*SHOPS, summary("Keskiarvo", shown="Mean"), summary("標準偏差", shown="SD")],
        [summary("Yhteensä", shown="England"), *SHOPS],
        [summary("Keskiarvo"), summary("標準偏差"), *SHOPS],
        [*SHOPS[:4], summary("Yhteensä", shown="Total"), *SHOPS[4:]],
        grouped("Yhteensä"),
        grouped("Yhteensä", ""),
        grouped("Keskiarvo"),
        [*grouped("Yhteensä"), summary("Yhteensä", shown="Kaikki")],
        [*grouped("Yhteensä"), summary("Yhteensä", shown="Total"), summary("Keskiarvo")],
        grouped("Yhteensä", groups=(SHOPS[:3], SHOPS[3:6], SHOPS[6:])),
        grouped("Yhteensä", groups=(SHOPS[:2], SHOPS[2:4], SHOPS[4:])),
        grouped("Yhteensä", groups=(SHOPS[:3][::-1], SHOPS[3:][::-1]))[::-1],
        [
            r
            for g in (SHOPS[:3], SHOPS[3:])
            for r in (*g, summary("Keskiarvo", g), summary("標準偏差", g))
        ],
    ],
)
def test_summaries_are_left_out_with_a_way_back(rows):
    table = read(rows)
    assert sorted(table.columns["x"].values) == sorted(x for _, x, _ in SHOPS)
    (notice,) = table.notices
    assert read(rows, **notice.remedies[0].changes).rows == len(list(filter(None, rows)))


@pytest.mark.parametrize("labels", [["Yhteensä"], ["Keskiarvo", "標準偏差"]])
def test_summaries_among_nothing_but_numbers(labels):
    rows = [row[1:] for row in (*SHOPS, *map(summary, labels))]
    assert read(rows, "x,y").rows == len(SHOPS)


@pytest.mark.parametrize("below", ["Min,1,2.1|Max,4,7.8", "SD,1.29,2.51", "Median,2.5,5.05"])
def test_small_numbers_are_proof_enough_of_the_statistic_that_a_label_names(below):
    rows = f"a,1,2.1|b,2,3.9|c,3,6.2|d,4,7.8|{below}".split("|")
    assert read([row.split(",") for row in rows]).rows == 4


def test_a_word_in_a_column_of_numbers_marks_a_summary():
    rows = [(2020, 2.1), (2021, 3.9), (2022, 6.2), (2023, 7.8), ("Razem", 20.0)]
    assert read(rows, "year,y").rows == 4


def test_summaries_of_one_column_by_group():
    rows = [("a", 12.5), ("a", 14.1), ("b", 19.3), ("b", 17.7), ("Média", 15.9), ("DP", 3.14)]
    assert read(rows, "g,y").rows == 4


def test_a_total_under_many_rows():
    values = np.random.default_rng(0).integers(1, 1000, (20_000, 2))
    assert read([*values, values.sum(axis=0)], "x,y").rows == len(values)


@pytest.mark.parametrize(
    "text",
    [
        "1,2|2,4|3,6|6,12",
        "1,2.1|2,3.9|3,6.2|4,7.8|2.5,5.0",
        "1,2.1|2,3.9|3,6.2|4,7.8|10,20.0",
        "1,10|2,20|4,40|8,80|16,160|32,320",
        "1,1|1,2|2,3|3,5|5,8|8,13",
        "a,10,2.1|b,20,3.9|c,30,6.0",
        "a,10,2.1|b,20,3.9|c,30,6.0|d,40,8.2|e,50,9.9",
        "Ann,120,1510.5|Bo,95,1180|Cy,143,1395.2|Di,358,1242.9",
        "Ann,12,151.5|Bo,9,118|Cy,15,139.2|Di,12,124.9",
        "Ann,56,990.4|Bo,95,1180|Cy,167,1610.5|Max,168,1650",
        "s1,120,1510.5|s2,95,1180|s3,143,1395.2|s4,358,4085.7",
        "Up,293,735|Mean Girls,86,130|Total Recall,119,261|All Is Lost,6,13|Heat,67,187",
        "-1,-1,39.3|-1,1,40.0|1,-1,40.9|1,1,41.5|0,0,40.4",
        "NY,1,2.1|CA,2,3.9|TX,3,6.2|SD,2,3.9",
        "a,1,5|b,2,5|c,3,5|d,,5",
    ],
)
def test_a_coincidence_is_data(text):
    rows = [row.split(",") for row in text.split("|")]
    assert read(rows, ",".join("abc"[: len(rows[0])])).rows == len(rows)


def test_random_tables_keep_their_rows():
    random = np.random.default_rng(0)
    lost = 0
    for _ in range(300):
        size = random.integers(4, 30)
        x = random.integers(1, random.choice([6, 20, 200]), size)
        y = (x * 2 + random.normal(0, 1, size)).round(random.integers(0, 2))
        names = ["".join(random.choice(list("abcdef"), 4)) for _ in x]
        lost += read(zip(names, x, y, strict=True)).rows < size
    assert lost == 0
