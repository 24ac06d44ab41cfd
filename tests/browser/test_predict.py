import csv
import io
from datetime import date, timedelta

import numpy as np
from playwright.sync_api import expect

from tests.api import as_csv
from tests.browser import user

START, DAYS = date(2026, 3, 1), [2 * n + n % 2 for n in range(30)]


def test_a_date_is_predicted_as_a_date_for_one_row_and_for_many(page):
    data = as_csv(x=range(30), day=[START + timedelta(n) for n in DAYS])
    expected = str(START + timedelta(round(np.polyval(np.polyfit(range(30), DAYS, 1), 20))))
    user.paste(page, data, "y=day&x=x&view=predict&at.x=20")
    expect(page.locator("#prediction dd").first).to_have_text(expected)
    expect(page.locator("#error-units")).to_have_text("These errors are in days.")

    page.get_by_label("Paste rows with x").fill("id,x\n007,20.0")
    raw = user.download(page, page.get_by_role("button", name="Download predictions"))
    [row] = csv.DictReader(io.StringIO(raw.decode("utf-8-sig")))
    assert (row["id"], row["x"], row["fit"]) == ("007", "20.0", expected)


def test_errors_in_logs_and_lambda_in_other_libraries_are_named(page):
    data = as_csv(x=range(10), y=[2**n + n % 3 for n in range(10)])
    user.paste(page, data, "formula=log(y)~x&penalty=ridge&lambda=0.25&view=predict")
    expect(page.locator("#error-units")).to_contain_text("in logs: they measure ln(y), not y")
    expect(page.get_by_text("scikit-learn’s Ridge(alpha=2.5)")).to_be_visible()
