"""Typing what a page shows."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent
INSTALLING = ("python3 -m venv ", "source ", "pip install ", "make ")


class Shell:
    """A reader's terminal after installing, with `folder` as their clone and their home."""

    def __init__(self, folder):
        (folder / ".venv").mkdir()
        (folder / ".venv" / "bin").symlink_to(BIN)
        ours = ("KINESPHERE_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        environment = {key: value for key, value in os.environ.items() if not key.startswith(ours)}
        environment |= {"HOME": str(folder), "PATH": f"{BIN}:{environment['PATH']}"}
        # Other tests keep the cores busy, and workers that gave way to them would crawl.
        environment["KINESPHERE_WORKER_NICENESS"] = "0"
        self._options = {"cwd": folder, "env": environment, "text": True}
        self._lasting = []

    def _bash(self, line):
        return ["bash", "-ec", "\n".join([*self._lasting, line])]

    def run(self, line):
        done = subprocess.run(self._bash(line), capture_output=True, timeout=300, **self._options)
        assert done.returncode == 0, f"{line}: {done.stderr}"
        if line.startswith(("cd ", "export ")):
            self._lasting.append(line)
        return done.stdout

    @contextmanager
    def serving(self, line):
        """On a free port. Yields the server's `url` and `owner_link`."""
        command = self._bash(f"exec {line} --port 0 --json")
        with subprocess.Popen(command, stdout=subprocess.PIPE, **self._options) as server:
            try:
                yield json.loads(server.stdout.readline())
            finally:
                server.terminate()


def typed(lines):
    return [line for line in lines if not line.startswith(INSTALLING)]
