import hypothesis
import pytest

from webapp.settings import Settings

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


@pytest.fixture
def settings(tmp_path):
    return Settings(database=f"sqlite:///{tmp_path / 'slopewise.sqlite3'}")


@pytest.fixture
def app(settings):
    from webapp.app import create_app

    app = create_app(settings)
    yield app
    app.extensions["store"].close()


@pytest.fixture
def client(app):
    return app.test_client()
