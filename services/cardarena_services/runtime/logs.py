"""One line for each event, carrying the match it concerns from service to service."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from cardarena.text import printable
from cardarena_services.runtime.settings import Settings

_match: ContextVar[str | None] = ContextVar("match", default=None)


@contextmanager
def about_match(match: str) -> Iterator[None]:
    outer = _match.get()
    _match.set(match)
    try:
        yield
    finally:
        _match.set(outer)


class _Formatter(logging.Formatter):
    def __init__(self, service: str, *, as_json: bool) -> None:
        super().__init__()
        self._service, self._as_json = service, as_json

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "match": _match.get(),
            "message": record.getMessage(),
            "error": self.formatException(record.exc_info) if record.exc_info else None,
        }
        if self._as_json:
            return json.dumps({key: value for key, value in entry.items() if value is not None})
        match = f" match {entry['match']}:" if entry["match"] else ""
        error = f"\n{entry['error']}" if entry["error"] else ""
        return printable(f"{self._service}:{match} {entry['message']}{error}")


def configure_logs(service: str, settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(service, as_json=settings.log_format == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("cardarena_services").setLevel(settings.log_level)


def brief(error: BaseException) -> str:
    """The cause in a line. A database error's own text would quote the whole statement."""
    cause = getattr(error, "orig", None) or error
    return f"{type(cause).__name__}: {str(cause).strip().partition(chr(10))[0]}"
