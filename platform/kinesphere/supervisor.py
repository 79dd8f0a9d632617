"""The web server and the workers as child processes, restarted when they die."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Self
from uuid import UUID

from django.conf import settings
from django.db import Error, connection

from kinesphere.child import GRACE_SECONDS
from kinesphere.cores import cores
from kinesphere.progress import bar
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from studies.running import upkeep

SWEEP_SECONDS = 5
START_SECONDS = 60

log = logging.getLogger(__name__)


def free_port(wanted: int) -> int:
    """`wanted` if nothing listens there; with 0, any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", wanted))
        except (OSError, OverflowError):
            raise InputError(f"port {wanted} is not free: choose another with --port") from None
        return int(probe.getsockname()[1])


def _spawn(role: tuple[str, ...]) -> "subprocess.Popen[bytes]":
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    return subprocess.Popen(
        # -P: a user's own analysis.py must not hide our package of that name.
        [sys.executable, "-P", "-m", "kinesphere.child", *role],
        env={**os.environ, **one_thread, "KINESPHERE_HOME": str(settings.HOME)},
        cwd=settings.HOME,
        stdin=subprocess.PIPE,
        stdout=sys.stderr,
        start_new_session=True,
    )


def _signal(child: "subprocess.Popen[bytes]", number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)


def _reap(child: "subprocess.Popen[bytes]") -> None:
    """Wait for a child, then end what it has left of its process group."""
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    _signal(child, signal.SIGKILL)
    child.communicate()


class Supervisor:
    def __init__(self) -> None:
        self._children: dict[subprocess.Popen[bytes], tuple[str, ...]] = {}
        self._next_sweep = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            # The whole group: told alone, Celery would wait for its running jobs to end.
            _signal(child, signal.SIGTERM)
        for child in self._children:
            _reap(child)

    def _start(self, *role: str) -> "subprocess.Popen[bytes]":
        child = _spawn(role)
        self._children[child] = role
        return child

    def start_workers(self) -> None:
        if settings.REDIS_URL:
            self._start("celery", str(cores()))
        else:
            self.start_local_workers()

    def start_local_workers(self, chain: UUID | None = None) -> None:
        for _ in range(cores()):
            self._start("worker", str(chain or ""))

    def start_web(self, port: int) -> str:
        """The server's address, once it listens."""
        server = self._start("web", str(port))
        deadline = time.monotonic() + START_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                return f"http://127.0.0.1:{port}"
            time.sleep(0.05)
        raise InputError(f"the web server did not start on port {port}")

    def tend(self) -> None:
        """Call this while waiting: it replaces dead children and sweeps the queue."""
        if time.monotonic() < self._next_sweep:
            return
        self._next_sweep = time.monotonic() + SWEEP_SECONDS
        for child in [child for child in self._children if child.poll() is not None]:
            role = self._children.pop(child)
            log.warning("a %s process ended with %s; starting another", role[0], child.returncode)
            _reap(child)
            self._start(*role)
        files.remove_stale()
        try:
            jobs.sweep()
            upkeep.sweep()
        except Error:
            log.exception("the database cannot be reached")
            connection.close()

    def wait(self, job: Job, announce: bool = False) -> None:
        """Show the progress of a job and of those that follow it. Raise if one does not finish."""
        linked = Job.objects.filter(chain=job.chain).defer("params")
        chain = jobs.with_progress(linked).order_by("pk")
        step = chain.first()
        while step:
            with bar(step.title, announce) as progress:
                while step.open:
                    progress(vars(step)["progress"], step.total)
                    self.tend()
                    time.sleep(0.1)
                    step = chain.get(pk=step.pk)
                if step.state != Job.State.DONE:
                    raise InputError(f"{step.title}: {step.error or 'it was cancelled'}")
            step = chain.filter(pk__gt=step.pk).first()

    def run_until_stopped(self) -> None:
        with suppress(KeyboardInterrupt):
            while True:
                self.tend()
                time.sleep(1)
