"""Logs that hold neither users' data nor tokens."""

import logging
import re
import traceback
from typing import Any

# The servers quote the request's path and query in some of their warnings.
REQUEST_TARGET = re.compile(r"(?<![\w:/])/\S.*", re.DOTALL)


class DiscreetFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        record.message = REQUEST_TARGET.sub("/…", record.message)
        return super().formatMessage(record)

    def formatException(self, ei: Any) -> str:
        """Where it happened and its type, but not its message, which may quote a cell."""
        kind, _, stack = ei
        return "".join(traceback.format_tb(stack)) + getattr(kind, "__qualname__", "")


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "waitress.queue": {"level": "ERROR"},  # a class arriving together is no cause for alarm
        "gunicorn.error": {"level": "WARNING", "propagate": True},
        "gunicorn.access": {"level": "ERROR", "propagate": False},
    },
}
