"""While a backup runs, it keeps a copy of whatever is removed or replaced: its snapshot of the
database may name that file. Nothing else can reach these copies, and they go when it ends."""

import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from labs.storage.base import BACKUPS, Store

RUNNING, HELD = f"{BACKUPS}/running", f"{BACKUPS}/held"
RENEW_SECONDS = 30
LAPSE_SECONDS = 600


@contextmanager
def hold(store: Store) -> Iterator[str]:
    """Yields the folder in which the copies appear, under their own names."""
    backup, over = uuid.uuid4().hex, threading.Event()

    def announce() -> None:
        # A full disk must not prevent a backup, which notices if it has lost a file.
        with suppress(OSError):
            store.mark(f"{RUNNING}/{backup}")

    def renew() -> None:
        while not over.wait(RENEW_SECONDS):
            announce()

    announce()
    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        yield f"{HELD}/{backup}"
    finally:
        over.set()
        renewing.join()
        with suppress(OSError):  # the sweep does it later
            store.remove(f"{RUNNING}/{backup}")
            store.remove(f"{HELD}/{backup}")


def keep(store: Store, names: Iterable[str]) -> None:
    """Call it before these files or folders are removed or replaced."""
    backups = [mark.name.removeprefix(f"{RUNNING}/") for mark in store.under(RUNNING)]
    for name in names if backups else ():
        for entry in [file] if (file := store.entry(name)) else store.under(name):
            for backup in backups:
                copy = f"{HELD}/{backup}/{entry.name}"
                with suppress(OSError):  # a withdrawal goes before a backup
                    if not store.entry(copy):
                        store.copy(entry.name, copy)


def remove_lapsed(store: Store) -> None:
    """What a killed backup has left."""
    ended = {entry.name.split("/")[2] for entry in store.under(HELD)}
    for mark in list(store.under(RUNNING)):
        if mark.stamp < (time.time() - LAPSE_SECONDS) * 10**9:
            store.remove(mark.name)
        else:
            ended.discard(mark.name.removeprefix(f"{RUNNING}/"))
    for backup in ended:
        store.remove(f"{HELD}/{backup}")
