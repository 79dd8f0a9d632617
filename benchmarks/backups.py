"""Backup and restore of a made-up installation, ten times Emilya's size.

Each step is the real command, in a process of its own. Its CPU time leaves out the server's.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.large import CLIPS, RATINGS, STIMULI
from benchmarks.services import postgres
from kinesphere import startup


def _timed(home: Path, database: str, *arguments: str | Path) -> dict[str, float]:
    command = [Path(sys.executable).with_name("kinesphere"), *arguments, "--json"]
    settings = {**os.environ, "KINESPHERE_HOME": str(home), "DATABASE_URL": database}
    start = time.perf_counter()
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE) as child:
        assert child.stdout
        outcome = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    return {
        "rows": outcome["rows"],
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def run() -> dict[str, Any]:
    with TemporaryDirectory() as name, postgres() as database:
        folder = Path(name)
        os.environ.update(KINESPHERE_HOME=f"{name}/a", DATABASE_URL="", KINESPHERE_S3_URL="")
        startup.open_database()
        from benchmarks.large.installation import fill

        fill(CLIPS, STIMULI, RATINGS)
        return {
            "backup_sqlite": _timed(folder / "a", "", "backup", folder / "a.tar"),
            "restore_postgres": _timed(folder / "b", database, "restore", folder / "a.tar"),
            "backup_postgres": _timed(folder / "b", database, "backup", folder / "b.tar"),
            "restore_sqlite": _timed(folder / "c", "", "restore", folder / "b.tar"),
            "archive_mb": (folder / "a.tar").stat().st_size // 10**6,
        }
