"""A PostgreSQL and a Redis of our own, on free loopback ports, gone afterwards.

`python -m benchmarks.services COMMAND...` runs a command, such as pytest, with both.
"""

import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _postgres_folder() -> Path:
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: float(p.parts[4])
    )
    found = debian[-1] if debian else shutil.which("initdb")
    if found is None:
        raise SystemExit("this needs PostgreSQL's initdb: on Debian, `apt-get install postgresql`")
    return Path(found).parent


@contextmanager
def postgres() -> Iterator[str]:
    """Yields the address of its database."""
    programs, port = _postgres_folder(), _free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with TemporaryDirectory(prefix="kinesphere-", dir="/tmp") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "kinesphere", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c max_connections=200"
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgres://kinesphere@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis() -> Iterator[str]:
    port = str(_free_port())
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        addresses = {"KINESPHERE_TEST_DATABASE_URL": database, "KINESPHERE_TEST_REDIS_URL": broker}
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, **addresses}))
