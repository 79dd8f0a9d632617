"""What may reach a log, and in what form."""

import json
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

OURS = ("kinesphere", "labs", "corpus", "studies", "analysis", "frontend")
# All that a record may carry beside its message.
FIELDS = ("job", "kind", "queue", "outcome", "seconds", "route", "status", "at", "error", "trace")

_subject: ContextVar[dict[str, object]] = ContextVar("subject")

log = logging.getLogger(__name__)


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Add fields to whatever is logged meanwhile."""
    token = _subject.set(fields)
    try:
        yield
    finally:
        _subject.reset(token)


def _foreign(record: logging.LogRecord) -> str:
    """Another library's words, without what it has filled in."""
    if record.name.startswith("_granian"):  # it appends a traceback
        return str(record.msg).partition("\n")[0]
    if isinstance(record.msg, str) and record.args:
        return record.msg.strip().partition("\n")[0]
    return "(message withheld)"


class Discreet(logging.Filter):
    """Say where a fault arose, but not its message or address: they may hold a name or a secret."""

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        fields.update(_subject.get({}))
        if record.name.partition(".")[0] not in OURS:
            fields["at"] = f"{record.module}:{record.lineno}"
            record.msg, record.args = _foreign(record), ()
        if hasattr(record, "request"):
            match = getattr(fields["request"], "resolver_match", None)
            route = getattr(fields["request"], "META", {}).get("kinesphere.route", "other")
            fields.update(route=match.route if match else route, status=fields.get("status_code"))
            record.msg = "a request failed"
        if record.exc_info and record.exc_info[0]:
            kind, _, trail = record.exc_info
            fields["error"] = kind.__name__
            fields["trace"] = [
                f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
                for frame, line in traceback.walk_tb(trail)
            ]
            record.exc_text = "\n".join([*fields["trace"], kind.__name__])
        record.exc_info = record.stack_info = None
        return True


class Lines(logging.Formatter):
    """One JSON object a line or, for a person at a terminal, text."""

    def __init__(self, readable: bool = False) -> None:
        super().__init__()
        self.readable = readable

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {name: vars(record)[name] for name in FIELDS if vars(record).get(name) is not None}
        message = record.getMessage()
        if not self.readable:
            head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            return json.dumps({**head, "message": message, **fields}, default=str)
        trace = "".join(f"\n    {frame}" for frame in fields.pop("trace", ()))
        details = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time} {record.levelname} {record.name}: {message}{details}{trace}"


def _uncaught(*fault: Any) -> None:
    log.error("a fault was not handled", exc_info=fault)


def _stray(fault: Any) -> None:
    if fault.exc_type is not SystemExit:
        _uncaught(fault.exc_type, fault.exc_value, fault.exc_traceback)


def _warned(message: object, category: type[Warning], filename: str, lineno: int, *_: Any) -> None:
    at = f"{'/'.join(Path(filename).parts[-2:])}:{lineno}"
    log.warning("Python gave a warning", extra={"error": category.__name__, "at": at})


def take_over() -> None:
    """In a server's process, log what Python would print as it is."""
    logging.raiseExceptions = False
    sys.excepthook = _uncaught
    sys.unraisablehook = threading.excepthook = _stray
    warnings.showwarning = _warned  # type: ignore[assignment]
