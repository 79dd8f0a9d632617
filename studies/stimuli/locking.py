"""One process at a time writes or removes a stimulus's files. A killed one's lock is freed."""

import fcntl
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import Error, connection

from labs.storage.base import LOCKS

_PAUSE = 0.02  # seconds


def holding(key: str, waiting: Callable[[], None] = lambda: None) -> AbstractContextManager[None]:
    """Wait for the key's lock."""
    no_shared_disk = settings.BUCKET and connection.vendor == "postgresql"
    return _in_database(key, waiting) if no_shared_disk else _on_disk(key, waiting)


@contextmanager
def _on_disk(key: str, waiting: Callable[[], None]) -> Iterator[None]:
    # Keys share 4,096 lock files, which stay: removing one that is waited for would make two.
    name = Path(settings.MEDIA_ROOT, LOCKS, key[:3])
    name.parent.mkdir(parents=True, exist_ok=True)
    with name.open("ab") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                waiting()
                time.sleep(_PAUSE)
        yield


def _ask(function: str, key: str) -> bool:
    number = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], signed=True)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [number])
        return bool(cursor.fetchone()[0])


@contextmanager
def _in_database(key: str, waiting: Callable[[], None]) -> Iterator[None]:
    # A transaction that has failed could not unlock, so there the lock ends with the transaction.
    inside = connection.in_atomic_block
    while not _ask("pg_try_advisory_xact_lock" if inside else "pg_try_advisory_lock", key):
        waiting()
        time.sleep(_PAUSE)
    try:
        yield
    finally:
        try:
            if not inside:
                _ask("pg_advisory_unlock", key)
        except Error:
            connection.close()  # which frees it too
