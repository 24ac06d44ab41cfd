import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from webapp import cli
from webapp.servers import single


@pytest.fixture
def serve(settings, monkeypatch):
    """Runs the command up to the moment of serving, and prints the settings that it arrived at."""

    def report(chosen, listener, ready):
        listener.close()
        print(chosen)

    monkeypatch.setattr(single, "serve", report)
    monkeypatch.setattr(cli.logging.config, "dictConfig", lambda _: None)
    base = {"SLOPEWISE_DATABASE": settings.database, "SLOPEWISE_PORT": "0"}
    return lambda *options, **env: CliRunner().invoke(cli.main, ["serve", *options], env=base | env)


def test_settings_come_from_options_and_then_the_environment(serve):
    result = serve("--max-rows", "7", SLOPEWISE_MAX_ROWS="8", SLOPEWISE_QUOTA_MB="9")
    assert "rows=7," in result.output
    assert "quota_mb=9," in result.output
    assert "host='127.0.0.1'" in result.output


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--workers", "0"], "x>=1"),
        (["--public-url", "stats.example"], "https://"),
        (["--public-url", "https://example.org/stats"], "no path"),
        (["--database", "nonsense"], "sqlite:///"),
    ],
)
def test_a_bad_setting_gets_advice(serve, options, advice):
    result = serve(*options)
    assert result.exit_code != 0
    assert advice in result.output


def test_a_database_of_the_wrong_kind_gets_advice(serve, settings):
    path = Path(settings.database.removeprefix("sqlite:///"))
    serve()
    with closing(sqlite3.connect(path)) as database:
        database.executescript("UPDATE alembic_version SET version_num = 'later'")
    assert "newer Slopewise" in serve().output
    path.write_text("not a database " * 100)
    assert "Cannot open the database" in serve().output


def test_a_taken_port_gets_advice(serve):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in serve("--port", str(taken.getsockname()[1])).output


def test_every_setting_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert [option.opts for option in cli.serve.params if f"`{option.opts[0]}`" not in manual] == []


def test_the_command_leaves_numpy_and_polars_for_its_workers_to_load():
    program = "import sys, webapp.cli; sys.exit(bool({'numpy', 'polars'} & sys.modules.keys()))"
    assert subprocess.call([sys.executable, "-c", program], cwd=Path(__file__).parents[2]) == 0
