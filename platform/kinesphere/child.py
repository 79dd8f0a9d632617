"""What the supervisor's processes run: `python -m kinesphere.child ROLE [ARGUMENT]`."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from uuid import UUID

from kinesphere import startup

GRACE_SECONDS = 5
POLL_SECONDS = 0.1


def _end_with_parent() -> None:
    """Standard input is a pipe from the supervisor, which closes however that ends."""
    os.read(0, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def web(port: str) -> None:
    from kinesphere.web import serve

    serve("127.0.0.1", int(port))


def worker(chain: str = "") -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    startup.load()
    from django.db import Error, connection

    from labs.working import run_next

    while True:
        try:
            if not run_next(UUID(chain) if chain else None):
                time.sleep(POLL_SECONDS)
        except Error:
            logging.getLogger(__name__).exception("the database cannot be reached")
            connection.close()
            time.sleep(GRACE_SECONDS)


def celery(processes: str) -> None:
    from kinesphere.celery import app

    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", f"--concurrency={processes}", *quiet])


ROLES: dict[str, Callable[..., None]] = {"web": web, "worker": worker, "celery": celery}

if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    role, *arguments = sys.argv[1:]
    ROLES[role](*arguments)
