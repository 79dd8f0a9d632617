"""The faults, and what must hold after them. Import it once Django is set up."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
from django.db import Error, connection
from django.db.models import Sum

from analysis import vectors
from benchmarks.raters import Crowd
from benchmarks.stack import Stack
from corpus.importing import reading, staging
from corpus.models import Import, Recording, Segment
from corpus.motion.synthetic import write_corpus
from labs import files
from labs.models import Job
from labs.models.jobs import JobTally
from studies.avatar.style import Style
from studies.models import Stimulus
from studies.stimuli import batches, shown_motions

DOWN_SECONDS = 5
PATIENCE_SECONDS = 180
FIRST = "web at entry"
TO_KILL = ("web", "render", "analysis", "redis", "postgres")
UNDER_WAY = 500  # acknowledged ratings


def _until(happened: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if happened():
                return
        except Error:
            connection.close()
        time.sleep(0.05)
    raise TimeoutError(f"waited in vain until {what}")


def _whole(stimulus: Stimulus) -> bool:
    with suppress(OSError, ValueError, av.FFmpegError):
        video = files.path(stimulus.file_name)
        with av.open(str(video)) as container:
            frames = sum(packet.size > 0 for packet in container.demux())
        seconds = frames / stimulus.style["rate"]
        complete = abs(seconds - (stimulus.duration or 0)) < 0.02
        return complete and video.stat().st_size == stimulus.size and bool(shown_motions(stimulus))
    return False


def _opens(segment: Segment) -> bool:
    with suppress(OSError, ValueError):
        return len(segment.motion().positions) > 0
    return False


class Saboteur:
    def __init__(self, stack: Stack, crowd: Crowd, disk: Path) -> None:
        self._services, self._crowd, self._disk = stack.services, crowd, disk
        self._corpus = crowd.pool.study.corpus
        self._recordings = Recording.objects.count()
        self._stored_meanwhile: dict[str, int] = {}

    def _give_work(self, fault: str) -> None:
        """Returns once a part of it runs, for the fault to break off."""
        if fault == "analysis":
            job = vectors.start_computing(self._corpus, "extended")
        elif fault == "postgres":
            batch = Import.objects.create(corpus=staging.corpus_named(self._corpus.lab, "Further"))
            with TemporaryDirectory() as folder:
                self._recordings += write_corpus(Path(folder), actors=2, seed=1, rate=30)
                staging.stage(batch, Path(folder), lambda *_: None)
            job = reading.confirm(batch)
        else:
            actor, action = self._corpus.actors.all()[0], self._corpus.actions.all()[0]
            labels = {"actor": actor.pk, "action": action.pk}
            style = Style(angle=31 + len(self._stored_meanwhile))
            job = batches.start(self._corpus, labels, style, "Turned")
        _until(Job.objects.filter(parent=job, state=Job.State.RUNNING).exists, "a job ran")

    def _kill(self, name: str) -> None:
        service = self._services["web" if name == FIRST else name]
        service.kill()
        before = len(self._crowd.acknowledged)
        time.sleep(DOWN_SECONDS)
        self._stored_meanwhile[name] = len(self._crowd.acknowledged) - before
        service.start()

    def _fill_disk(self) -> None:
        ballast, before = self._disk / "ballast", len(self._crowd.acknowledged)
        with ballast.open("wb") as out:
            size, deadline = 0, time.monotonic() + 2 * DOWN_SECONDS
            while time.monotonic() < deadline:  # whatever is freed is taken too
                disk = os.statvfs(self._disk)
                with suppress(OSError):
                    os.posix_fallocate(out.fileno(), size, disk.f_bavail * disk.f_frsize)
                size = ballast.stat().st_size
                time.sleep(0.02)
        self._stored_meanwhile["disk"] = len(self._crowd.acknowledged) - before
        ballast.unlink()
        # PostgreSQL ends itself where it cannot write its log. Compose would restart it.
        if (database := self._services.get("postgres")) and database.process.poll() is not None:
            database.start()

    def _recovered(self) -> None:
        before = len(self._crowd.acknowledged)
        _until(lambda: len(self._crowd.acknowledged) > before + 50, "rating went on")
        _until(Job.objects.exists, "the database answered")

    def strike(self) -> None:
        """The first fault comes while raters are still entering, and the others while they rate."""
        for fault in [FIRST, *(name for name in TO_KILL if name in self._services), "disk"]:
            self._give_work(fault)
            _until(lambda: self._crowd.seconds["entry"], "someone entered")
            print(f"{fault}, at {len(self._crowd.acknowledged):,} ratings", file=sys.stderr)
            self._fill_disk() if fault == "disk" else self._kill(fault)
            self._recovered()
            _until(lambda: len(self._crowd.acknowledged) > UNDER_WAY, "rating was under way")
        connection.close()

    def audit(self) -> dict[str, Any]:
        _until(lambda: not Job.objects.filter(state__in=Job.OPEN).exists(), "every job ended")
        ends = JobTally.objects.filter(outcome="done").aggregate(all=Sum("count"))["all"]
        stimuli = Stimulus.objects.select_related("corpus", "segment__recording")
        broken = sum(not _whole(each) for each in stimuli)
        return {
            "faults": len(self._stored_meanwhile),
            "ratings_stored_during": self._stored_meanwhile,
            "jobs": Job.objects.count(),
            "jobs_run_again": Job.objects.filter(attempts__gt=1).count(),
            "jobs_not_done_once": Job.objects.exclude(state=Job.State.DONE).count()
            + abs(ends - Job.objects.count())
            + abs(Recording.objects.count() - self._recordings),
            "stimuli": stimuli.count(),
            "broken_files": broken + sum(not _opens(each) for each in Segment.objects.all()),
        }
