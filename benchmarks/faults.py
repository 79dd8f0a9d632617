"""A crowd rates while each service is killed in turn and the disk fills."""

import asyncio
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.stack import apart, running

DISK = "1G"
PAUSE_SECONDS = {True: 7, False: 3}  # over a clip, so that the study outlasts the faults


@contextmanager
def _small_disk() -> Iterator[Path]:
    if os.geteuid():
        raise SystemExit("this mounts a tmpfs, so it needs root")
    with TemporaryDirectory(prefix="kinesphere-", dir="/tmp") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK}", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


def _measure(production: bool) -> dict[str, Any]:
    with _small_disk() as disk, running(disk, production) as stack:
        from benchmarks import emilya
        from benchmarks.raters import Crowd
        from benchmarks.sabotage import Saboteur

        pool, raters = emilya.with_videos(production)
        crowd = Crowd(pool, stack.url, pause=PAUSE_SECONDS[production])
        saboteur = Saboteur(stack, crowd, disk)

        async def together() -> None:
            await asyncio.gather(crowd.take(raters, raters), asyncio.to_thread(saboteur.strike))

        asyncio.run(together())
        return {
            **saboteur.audit(),
            **crowd.audit(),
            "raters": crowd.finished,
            "acknowledged": len(crowd.acknowledged),
            "clips_off_target": emilya.off_target(pool),
            "requests_repeated": dict(crowd.errors),
        }


def run() -> dict[str, Any]:
    both = {"production": apart(_measure, True), "embedded": apart(_measure, False)}
    totals = ("faults", "lost_ratings", "duplicates", "jobs_not_done_once", "broken_files")
    return {key: sum(each[key] for each in both.values()) for key in totals} | both
