"""What the supervisor's processes run: `python -m kinesphere.child ROLE [ARGUMENT...]`."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from uuid import UUID

from kinesphere import startup
from labs import logs

GRACE_SECONDS = 5
# An idle worker is woken for a new job. It looks by itself for those that were put off.
IDLE_SECONDS = 2
CHAIN_SECONDS = 0.1


def _end_with_parent() -> None:
    """Standard input is a pipe from the supervisor, which closes however that ends."""
    os.read(0, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def web(port: str, host: str = "127.0.0.1") -> None:
    from granian.log import LOGGING_CONFIG

    from kinesphere.settings.logs import LOGGING
    from kinesphere.web import serve

    LOGGING_CONFIG.update(LOGGING)
    serve(host, int(port))


def worker(queues: str = "render,analysis", chain: str = "") -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    startup.load()
    from labs.waking import Bell
    from labs.working import run_all

    # One that serves a single command must not answer a call that is meant for the server's.
    bell = Bell([] if chain else queues.split(","))
    while True:
        run_all(queues.split(","), UUID(chain) if chain else None)
        bell.wait(CHAIN_SECONDS if chain else IDLE_SECONDS)


def celery(queue: str, processes: str) -> None:
    from kinesphere.celery import app

    # Celery prints its farewells there, which are no lines of a log.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    own = [f"--queues={queue}", f"--concurrency={processes}", f"--hostname={queue}@%h"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "--skip-checks", "worker", *own, *quiet])


ROLES: dict[str, Callable[..., None]] = {"web": web, "worker": worker, "celery": celery}

if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logs.take_over()
    role, *arguments = sys.argv[1:]
    ROLES[role](*arguments)
