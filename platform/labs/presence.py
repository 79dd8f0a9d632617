"""Signs of life that need no renewing: locks, which go when their process does, however it ends.

PostgreSQL holds them for all machines. SQLite has one machine, where files do.
"""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import Error, connection

_HELD = """
    SELECT 1 FROM pg_locks
    WHERE locktype = 'advisory' AND classid = %s AND objid = %s AND objsubid = 2 AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def _key(name: str) -> list[int]:
    digest = hashlib.sha256(name.encode()).digest()
    return [int.from_bytes(digest[at : at + 4]) >> 1 for at in (0, 4)]


def _file(name: str) -> Path:
    return Path(settings.RUN_FOLDER, f"{name}.lock")


@contextmanager
def holding(name: str, alone: bool = False) -> Iterator[None]:
    """Any number may hold a name, unless one waits to hold it `alone`."""
    if connection.vendor == "sqlite":
        _file(name).parent.mkdir(exist_ok=True)
        with _file(name).open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
            yield
        return
    manner = "" if alone else "_shared"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_advisory_lock{manner}(%s, %s)", _key(name))
    session = connection.connection
    try:
        yield
    finally:
        if connection.connection is session:  # or the lock has gone with it
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock{manner}(%s, %s)", _key(name))


def is_held(name: str) -> bool:
    if connection.vendor != "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(_HELD, _key(name))
            return cursor.fetchone() is not None
    try:
        with _file(name).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def forget(name: str) -> None:
    """For a name that will not be used again."""
    _file(name).unlink(missing_ok=True)
