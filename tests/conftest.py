import os
from contextlib import closing

import hypothesis
import pytest

from tests.postgresql import find_programs, running_cluster
from webapp.settings import Settings
from webapp.store import Store

# The same examples on every run, and no verdicts that depend on the machine's speed.
hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[
        hypothesis.HealthCheck.too_slow,
        hypothesis.HealthCheck.function_scoped_fixture,
    ],
)
hypothesis.settings.load_profile("repeatable")


@pytest.fixture(scope="session")
def postgresql():
    if not (programs := find_programs()):
        give_up = pytest.fail if os.environ.get("SLOPEWISE_REQUIRE_POSTGRESQL") else pytest.skip
        give_up("PostgreSQL is not installed, so the tests on it did not run")
    with running_cluster(programs) as cluster:
        yield cluster


@pytest.fixture
def settings(tmp_path):
    return Settings(database=f"sqlite:///{tmp_path / 'slopewise.sqlite3'}")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty database. A test that asks for it runs on both kinds."""
    if request.param == "postgresql":
        return request.getfixturevalue("postgresql").new_database()
    return f"sqlite:///{tmp_path / 'either.sqlite3'}"


@pytest.fixture
def store(database):
    with closing(Store(database)) as store:
        yield store


@pytest.fixture
def app(settings):
    from webapp.app import create_app

    app = create_app(settings)
    yield app
    app.extensions["store"].close()


@pytest.fixture
def client(app):
    return app.test_client()
