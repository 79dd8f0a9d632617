"""Servers of our own, on free loopback ports, gone afterwards.

`python -m benchmarks.services COMMAND...` runs a command with a PostgreSQL and a Redis.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psutil

START_SECONDS = 120


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Service:
    """A command that can be killed, with all that it has started, and started again."""

    def __init__(
        self,
        command: Sequence[object],
        url: str = "",
        ready: Callable[[], bool] = lambda: True,
        **options: Any,
    ) -> None:
        self.url, self._ready = url, ready
        self._start = partial(
            subprocess.Popen,
            [str(word) for word in command],
            **{"stdout": subprocess.DEVNULL, "start_new_session": True, **options},
        )

    def start(self) -> Self:
        self.process = self._start()
        deadline = time.monotonic() + START_SECONDS
        while not self._ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self.process.args!r} did not start")
            time.sleep(0.05)
        return self

    def family(self) -> list[psutil.Process]:
        if self.process.poll() is not None:
            return []
        head = psutil.Process(self.process.pid)
        return [head, *head.children(recursive=True)]

    def kill(self) -> None:
        """SIGKILL. Descendants may lead groups of their own, so each is sent it by its id."""
        with suppress(ProcessLookupError):
            self.process.send_signal(signal.SIGSTOP)  # so that it starts no more of them
        family = self.family()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait()
        psutil.wait_procs(family[1:], timeout=2)

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.kill()


def _postgres_folder() -> Path:
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[4])
    )
    found = debian[-1] if debian else shutil.which("initdb")
    if found is None:
        raise SystemExit("this needs PostgreSQL's initdb: on Debian, `apt-get install postgresql`")
    return Path(found).parent


@contextmanager
def postgres_server(within: Path = Path("/tmp")) -> Iterator[Service]:
    programs, port = _postgres_folder(), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with TemporaryDirectory(prefix="kinesphere-", dir=within) as folder:
        if user:
            shutil.chown(folder, user)
        options: dict[str, Any] = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        first = ["-D", "data", "-U", "kinesphere", "-A", "trust", "-E", "UTF8", "--no-locale"]
        subprocess.run([programs / "initdb", *first, "--no-sync"], check=True, **options)
        url = f"postgres://kinesphere@127.0.0.1:{port}/postgres"
        command = [programs / "postgres", "-D", "data", "-p", port, "-k", "", "-h", "127.0.0.1"]

        def ready() -> bool:
            return not subprocess.call([programs / "pg_isready", "-d", url], **options)

        with Service(
            [*command, "-N", 200], url, ready, stderr=subprocess.DEVNULL, **options
        ) as server:
            yield server
            server.process.send_signal(signal.SIGQUIT)  # which frees its shared memory
            server.process.wait()


def redis_server() -> Service:
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    return Service(command, f"redis://127.0.0.1:{port}/0", partial(listens, port))


@contextmanager
def postgres() -> Iterator[str]:
    """Yields the address of its database."""
    with postgres_server() as server:
        yield server.url


@contextmanager
def redis() -> Iterator[str]:
    with redis_server() as server:
        yield server.url


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        addresses = {"KINESPHERE_TEST_DATABASE_URL": database, "KINESPHERE_TEST_REDIS_URL": broker}
        status = subprocess.call(sys.argv[1:], env={**os.environ, **addresses})
    sys.exit(status)
