"""Heavy work takes turns, and light work does not wait for it."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from threading import Event, Semaphore

import pytest

from tests.api import THREE_POINTS, as_csv, by_term, json_at, refusal, upload
from webapp import regression, scheduling
from webapp.settings import Limits
from webapp.views import queueing

PATIENCE = 20  # seconds
BROWSER = {"Accept": "text/html,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"}  # Chrome's
LARGE = as_csv(x=range(50), y=[row * row % 17 for row in range(50)])


@pytest.fixture
def settings(settings):
    return replace(settings, threads=8)


class Fits:
    """Makes every fit of more than ten rows heavy, and holds it until it is let go."""

    def __init__(self, monkeypatch):
        self.begun, self.count, self.finish = Semaphore(0), 0, Event()
        solve, work = regression.least_squares, regression.work

        def held(problem):
            if problem.rows > 10:
                self.count += problem.rows < 50  # not the fit to all rows, shown for comparison
                self.begun.release()
                assert self.finish.wait(PATIENCE)
            return solve(problem)

        def estimated(problem, job="fit"):
            return (
                scheduling.HEAVY_WORK if problem.rows > 10 and job == "fit" else work(problem, job)
            )

        monkeypatch.setattr(regression, "least_squares", held)
        monkeypatch.setattr(regression, "work", estimated)
        monkeypatch.setattr(queueing, "BROWSERS_PATIENCE", 0)


@pytest.fixture
def occupied(app, client, monkeypatch):
    """A stored table, while two other fits of it take every turn."""
    stored, fits = upload(client, LARGE), Fits(monkeypatch)
    with ThreadPoolExecutor(12) as fits.pool:
        fits.ask = lambda path, **more: fits.pool.submit(
            app.test_client().get, stored + path, **more
        )
        running = [fits.ask(f".json?exclude={row}") for row in (1, 2)]
        assert all(fits.begun.acquire(timeout=PATIENCE) for _ in running)
        yield fits
        fits.finish.set()
        assert [job.result().status_code for job in running] == [200, 200]


def test_a_light_fit_passes_a_heavy_one_that_waits_its_turn(client, occupied):
    waiting = occupied.ask(".json?exclude=3")
    assert by_term(json_at(client, upload(client, THREE_POINTS)))["x"] == pytest.approx(2.9)
    assert not occupied.begun.acquire(timeout=1)
    occupied.finish.set()
    assert waiting.result().json["data"]["rows_used"] == 49


@pytest.mark.parametrize("row", [1, 3], ids=["another's fit", "its own"])
def test_a_browser_is_told_that_it_is_queued_and_then_gets_its_page(occupied, row):
    queued = occupied.ask(f"?exclude={row}", headers=BROWSER).result()
    assert (queued.status_code, queued.headers["Refresh"]) == (503, "1")
    assert "is queued" in queued.text
    occupied.finish.set()
    assert occupied.ask(".json?exclude=4").result().status_code == 200
    assert occupied.ask(f"?exclude={row}", headers=BROWSER).result().status_code == 200


def test_waiting_never_takes_the_last_threads(occupied):
    jobs = [occupied.ask(f".json?exclude={row}") for row in range(3, 10)]
    refused = as_completed(jobs, PATIENCE)
    assert [next(refused).result().status_code for _ in range(3)] == [503] * 3
    occupied.finish.set()
    assert sorted(job.result().status_code for job in jobs) == [200] * 4 + [503] * 3


def test_work_is_not_started_for_a_client_that_has_gone_but_is_for_one_that_shares_it(occupied):
    gone = Event()
    leaver = {"environ_overrides": {"waitress.client_disconnected": gone.is_set}}
    left = [occupied.ask(f".json?exclude={row}", **leaver) for row in (3, 4)]
    assert not occupied.begun.acquire(timeout=0.5)
    stayer = occupied.ask(".json?exclude=4")
    assert not occupied.begun.acquire(timeout=0.5)
    gone.set()
    assert [job.result().status_code for job in left] == [503, 503]
    occupied.finish.set()
    assert stayer.result().status_code == 200
    assert occupied.count == 3


def test_a_job_that_needs_the_memory_runs_alone():
    queue = scheduling.Queue(8, memory=100)
    first, second = (scheduling.Ticket(queue, patience=0) for _ in range(2))
    queue.admit(first, 70)
    queue.admit(second, 30)
    with pytest.raises(scheduling.Busy):
        queue.admit(second, 31)
    queue.admit(first, 5000)
    queue.admit(first, 1)  # it still holds the earlier job's results
    with pytest.raises(scheduling.Busy):
        queue.admit(second, 1)
    with queue.waiting(first):  # perhaps for the other's result
        queue.admit(second, 1)


def test_a_requests_jobs_share_one_budget(app, client, settings):
    problem = regression.fit([[row] for row in range(50)], range(50)).problem
    jobs = [regression.work(problem, job) for job in ("fit", "huber")]
    app.extensions["settings"] = replace(settings, limits=Limits(work=max(jobs) + 1))
    assert "limit" in refusal(client, LARGE, {"loss": "huber"})["message"]
    app.extensions["settings"] = replace(settings, limits=Limits(work=sum(jobs)))
    assert client.post("/api/fit?loss=huber", data=LARGE).status_code == 200


def test_a_running_request_that_needs_more_memory_is_not_overtaken():
    needs, asked = [], Event()
    queue = scheduling.Queue(8, 100, needs.append)
    earlier, later = scheduling.Ticket(queue), scheduling.Ticket(queue, patience=2)
    earlier.is_gone = asked.set  # a ticket is asked this while it waits
    queue.admit(later, 90)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(queue.admit, earlier, 80)
        assert asked.wait(PATIENCE)
        queue.admit(later, 91)
        queue.release(later)
    assert needs == [90, 91, 80]
