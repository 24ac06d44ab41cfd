"""The `slopewise` command."""

import logging.config
import socket
import sys
import webbrowser
from dataclasses import Field, fields, replace
from threading import Thread
from typing import Any, get_args
from urllib.parse import urlsplit

import click
from alembic.util import CommandError
from sqlalchemy.exc import DatabaseError

from webapp.messages import Refusal
from webapp.servers import single
from webapp.servers.logs import LOGGING
from webapp.settings import Limits, Settings, http_url
from webapp.store import Store

LIMIT_PREFIX = "max_"
ABOVE_ZERO = {int: click.IntRange(min=1), float: click.FloatRange(min=0, min_open=True), str: str}


def public_url(text: str) -> str:
    url = urlsplit(text)
    if url.scheme not in {"http", "https"} or not url.netloc or url.path.strip("/") or url.query:
        raise ValueError("give a scheme and a host with no path, as in https://stats.example.edu")
    return f"{url.scheme}://{url.netloc}"


SPECIAL_TYPES = {
    "port": click.IntRange(0, 65535),
    "proxies": click.IntRange(min=0),
    "public_url": public_url,
}


def option(field: Field[Any], prefix: str = "") -> click.Option:
    name = prefix + field.name
    kind: Any = next(iter(get_args(field.type)), field.type)  # int, for `int | None`
    return click.Option(
        ["--" + name.replace("_", "-")],
        type=SPECIAL_TYPES.get(name, ABOVE_ZERO[kind]),
        default=field.default,
        help=field.metadata["help"],
        metavar="TEXT" if kind is str else "N",
        envvar=f"SLOPEWISE_{name.upper()}",
        show_default=True,
    )


@click.group()
@click.version_option(package_name="slopewise")
def main() -> None:
    """Linear regression in the browser."""


@main.command(
    params=[
        *(option(field) for field in fields(Settings) if field.name != "limits"),
        *(option(field, LIMIT_PREFIX) for field in fields(Limits)),
    ],
    epilog="Each option is also an environment variable: --max-rows is SLOPEWISE_MAX_ROWS.",
)
@click.option("--open", "show", is_flag=True, envvar="SLOPEWISE_OPEN", help="Open a browser.")
def serve(show: bool, **options: Any) -> None:
    """Serve Slopewise until it is interrupted."""
    limits = {field.name: options.pop(LIMIT_PREFIX + field.name) for field in fields(Limits)}
    settings = Settings(**options, limits=Limits(**limits))
    if settings.workers > 1 and sys.platform == "win32":
        raise click.UsageError("Windows runs one worker. Leave out --workers.")
    logging.config.dictConfig(LOGGING)
    check_database(settings)
    listener = listen(settings)
    settings = replace(settings, port=listener.getsockname()[1])  # port 0 means any free one

    def ready() -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        url = http_url(host, settings.port)
        click.echo(f"Slopewise is at {url}  (Ctrl+C stops it)")
        if show:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()

    if settings.workers == 1:
        single.serve(settings, listener, ready)
    else:
        from webapp.servers import several

        several.serve(settings, listener, ready)


def check_database(settings: Settings) -> None:
    """Fail here, once and in plain words, rather than in every worker."""
    try:
        Store(settings.database).close()
    except (Refusal, OSError, DatabaseError) as error:
        raise click.ClickException(f"Cannot open the database. {error}") from None
    except CommandError:
        raise click.ClickException("A newer Slopewise has upgraded this database.") from None


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server(
            (settings.host, settings.port),
            family=family,
            backlog=2048,
            dualstack_ipv6=settings.host == "::",
        )
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on port {settings.port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from None


if __name__ == "__main__":
    main()
