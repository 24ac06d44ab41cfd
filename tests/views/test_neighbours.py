"""One visitor's long job must not hold up another's."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.api import THREE_POINTS, as_csv, by_term, fit
from webapp import regression

PATIENCE = 10  # seconds


@pytest.mark.parametrize(
    ("job", "query"),
    [("least_squares", ""), ("penalty_path", "penalty=lasso"), ("huber", "loss=huber")],
)
def test_a_fit_is_answered_while_another_is_under_way(client, monkeypatch, job, query):
    begun, answered, real = Event(), Event(), getattr(regression, job)

    def slow_at_first(*arguments):
        if not begun.is_set():
            begun.set()
            assert answered.wait(PATIENCE)
        return real(*arguments)

    monkeypatch.setattr(regression, job, slow_at_first)
    text = as_csv(x=range(8), y=[1, 3, 2, 5, 4, 7, 9, 8])
    with ThreadPoolExecutor(1) as pool:
        long_job = pool.submit(fit, client.application.test_client(), text, query)
        assert begun.wait(PATIENCE)
        assert by_term(fit(client, THREE_POINTS))["x"] == pytest.approx(2.9)
        answered.set()
        assert long_job.result()["data"]["rows"] == 8
