import os
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

COMMAND = str(Path(sys.executable).with_name("kinesphere"))


class Installation:
    """The real command, with a home of its own, run from a folder outside the checkout."""

    def __init__(self, folder, **services):
        self.home = folder / "home"
        environment = {**os.environ, "KINESPHERE_HOME": str(self.home), **services}
        # Other tests keep the cores busy, and workers that gave way to them would crawl.
        environment.setdefault("KINESPHERE_WORKER_NICENESS", "0")
        self.options = {"cwd": folder, "env": environment, "text": True}
        # A user's own script must not hide our package of the same name.
        (folder / "analysis.py").write_text("raise SystemExit('the wrong analysis')")

    def run(self, *arguments):
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, timeout=400, **self.options)

    def start(self, *arguments):
        return subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE, **self.options)


@pytest.fixture
def installation(tmp_path):
    """On the embedded stack or, where CI has started them, on PostgreSQL, Redis and Celery."""
    server = os.environ.get("KINESPHERE_TEST_DATABASE_URL")
    if not server:
        yield Installation(tmp_path)
        return
    name = f"test_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        # Each test process takes one of Redis's numbered databases.
        number = os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]
        redis = os.environ["KINESPHERE_TEST_REDIS_URL"].rsplit("/", 1)[0] + f"/{number}"
        database = f"{server.rsplit('/', 1)[0]}/{name}"
        yield Installation(tmp_path, DATABASE_URL=database, REDIS_URL=redis)
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")
