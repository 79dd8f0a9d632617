"""The web server and the workers as child processes, restarted when they die."""

import errno
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, connection

from kinesphere.child import GRACE_SECONDS
from kinesphere.cores import cores
from kinesphere.progress import bar
from kinesphere.sweeping import Sweep
from labs import jobs, outages, presence
from labs.errors import InputError
from labs.models import Job
from labs.queues import QUEUES

LOOPBACK = "127.0.0.1"
WEB, SWEEP = "web", "sweep"
TEND_SECONDS = 2
START_SECONDS = 60
# For a queue on one machine. Each takes up to two database connections.
MOST_WORKERS = 32

log = logging.getLogger(__name__)


def free_port(wanted: int, host: str = LOOPBACK, patience: float = 0) -> int:
    """`wanted` if nothing listens there, within `patience` seconds; with 0, any free port."""
    deadline = time.monotonic() + patience
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        while True:
            try:
                probe.bind((host, wanted))
                return int(probe.getsockname()[1])
            except (OSError, OverflowError) as error:
                if getattr(error, "errno", None) == errno.EADDRNOTAVAIL:
                    raise InputError(f"{host} is not an address of this machine") from None
                if time.monotonic() >= deadline:
                    advice = "choose another with --port"
                    raise InputError(f"port {wanted} is not free: {advice}") from None
            time.sleep(0.1)


def on_this_machine(duty: str) -> str:
    """A supervisor holds this name, and the duty's own, while it does the duty."""
    return f"{duty}@{socket.gethostname()}"


def _give_way(child: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PGRP, child.pid, settings.WORKER_NICENESS)
        if os.getsid(child.pid) == child.pid:
            Path(f"/proc/{child.pid}/autogroup").write_text(str(settings.WORKER_NICENESS))


def _spawn(role: tuple[str, ...], own_session: bool) -> "subprocess.Popen[bytes]":
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    return subprocess.Popen(
        # -P: a user's own analysis.py must not hide our package of that name.
        [sys.executable, "-P", "-m", "kinesphere.child", *role],
        env={**os.environ, **one_thread, "KINESPHERE_HOME": str(settings.HOME)},
        cwd=settings.HOME,
        stdin=subprocess.PIPE,
        stdout=sys.stderr,
        start_new_session=own_session,
        process_group=None if own_session else 0,
    )


def _signal(child: "subprocess.Popen[bytes]", number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)


def _reap(child: "subprocess.Popen[bytes]") -> None:
    """Wait for a child, then end what it has left of its process group."""
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    _signal(child, signal.SIGKILL)
    child.wait()
    if child.stdin:
        child.stdin.close()


def _refuse_to_wait_in_vain(job: Job) -> None:
    """A server's jobs wait for the disk or the bucket, but somebody is watching a command's."""
    if outages.disk_is_short():
        raise InputError(f"{job.title}: the disk of {settings.HOME} is full")
    put_off = Job.objects.filter(chain=job.chain, state=Job.State.QUEUED, error__gt="")
    if cause := put_off.exclude(error=outages.NO_DATABASE).values_list("error", flat=True).first():
        raise InputError(f"{job.title}: {cause}")


class Supervisor:
    def __init__(self, sweeps: bool = True, raters_first: bool = False) -> None:
        """With `raters_first`, workers get the processor time that the web server leaves."""
        self._children: dict[subprocess.Popen[bytes], tuple[str, ...]] = {}
        self._raters_first = raters_first
        self._sweep = Sweep(whole=sweeps)
        self._duties = {SWEEP} if sweeps else set()
        self._shown: set[str] = set()
        self._signs = ExitStack()
        self._next_turn = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._signs.close()
        for child in self._children:
            # The whole group: told alone, Celery would wait for its running jobs to end.
            _signal(child, signal.SIGTERM)
        for child in self._children:
            _reap(child)

    def _start(self, *role: str) -> "subprocess.Popen[bytes]":
        # Linux may share the processor among sessions first. In the web server's session, workers
        # give way to it, and not to every other program on the machine.
        child = _spawn(role, own_session=not (self._raters_first and WEB in self._duties))
        self._children[child] = role
        if self._raters_first and role[0] != WEB:
            _give_way(child)
        return child

    def start_workers(self, queue: str | None = None, count: int | None = None) -> None:
        """Enough that `count` jobs of a queue, by default one a core, can run at once."""
        queues, count = [queue] if queue else QUEUES, count or min(cores(), MOST_WORKERS)
        self._duties.update(queues)
        for each in queues:
            self._start(*(("celery", each, str(count)) if settings.REDIS_URL else ("worker", each)))
        if not settings.REDIS_URL:
            # Each queue has one worker to itself, and the others go where the work is.
            for _ in range(count - 1):
                self._start("worker", ",".join(queues))

    def start_local_workers(self, chain: UUID | None = None) -> None:
        for _ in range(cores()):
            self._start("worker", ",".join(QUEUES), str(chain or ""))

    def start_web(self, port: int, host: str = LOOPBACK) -> str:
        """The server's address, once it listens."""
        self._duties.add(WEB)
        server = self._start(WEB, str(port), host)
        near = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
        deadline = time.monotonic() + START_SECONDS
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((near, port), timeout=1):
                return f"http://[{near}]:{port}" if ":" in near else f"http://{near}:{port}"
            time.sleep(0.05)
        raise InputError(f"the web server did not start on port {port}")

    def tend(self) -> None:
        """Call this while waiting: it replaces dead children and sweeps the queue."""
        if time.monotonic() < self._next_turn:
            return
        self._next_turn = time.monotonic() + TEND_SECONDS
        try:
            self._replace_dead()
            self._show_duties()
            self._sweep.turn()
        except Exception as fault:  # nothing may end the process that restarts the others
            log.exception("a turn was missed, since %s", outages.behind(fault) or "of a fault")
            self._signs.close()
            self._shown.clear()
            connection.close()

    def _replace_dead(self) -> None:
        for child in [child for child in self._children if child.poll() is not None]:
            role = self._children[child]
            log.warning("a %s process ended with %s; starting another", role[0], child.returncode)
            _reap(child)
            self._start(*role)
            del self._children[child]

    def _show_duties(self) -> None:
        if self._shown and not connection.is_usable():
            raise InterfaceError
        if SWEEP in self._duties and not self._shown and connection.vendor != "sqlite":
            connection.ensure_connection()
            self._sweep.reconnected()
        for duty in self._duties - self._shown:
            for name in (duty, on_this_machine(duty)):
                self._signs.enter_context(presence.holding(name))
            self._shown.add(duty)

    def wait(self, job: Job, announce: bool = False) -> None:
        """Show the progress of a job and of those that follow it. Raise if one does not finish."""
        linked = Job.objects.filter(chain=job.chain).defer("params")
        chain = jobs.with_progress(linked).order_by("pk")
        step = chain.first()
        while step:
            with bar(step.title, announce) as progress:
                while step.open:
                    progress(vars(step)["progress"], step.total)
                    _refuse_to_wait_in_vain(step)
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
