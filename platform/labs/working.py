"""Running one job. A Celery task and the embedded worker's loop both call `run_job`."""

import logging
import threading
from collections.abc import Sequence
from uuid import UUID

from django.conf import settings
from django.db import Error, connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from labs import jobs
from labs.errors import InputError
from labs.models import Job

HEARTBEAT_SECONDS = 0.5

log = logging.getLogger(__name__)


class Stopped(Exception):
    """The job was cancelled, or has passed to another worker."""


class Work:
    """What a handler is given, before the job's parameters. It may return parts to split into."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._progress = (0, job.total)
        self._stop = job.cancel
        self._over = threading.Event()

    def progress(self, done: int, total: int) -> None:
        """Costs nothing, so call it often: it is also where a cancelled job stops."""
        if self._stop:
            raise Stopped
        self._progress = (done, total)

    def _beat(self) -> None:
        while not self._over.wait(HEARTBEAT_SECONDS):
            done, total = self._progress
            row = jobs.held(self.job)
            try:
                row.update(done=done, total=total, due_at=timezone.now() + jobs.LEASE)
                self._stop = not row.filter(cancel=False).exists()
            except Error:
                connection.close()  # the next beat connects anew, well within the lease
        connection.close()

    def run(self) -> Sequence[jobs.Part] | None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        try:
            self.progress(*self._progress)
            handler = import_string(settings.JOB_HANDLERS[self.job.kind])
            parts: Sequence[jobs.Part] | None = handler(self, **self.job.params)
            return parts
        finally:
            self._over.set()
            heart.join()


def run_job(pk: int) -> None:
    job = jobs.claim(pk)
    if job is None:
        return
    try:
        parts = Work(job).run()
    except Stopped:
        jobs.end(job, Job.State.CANCELLED)
    except InputError as error:
        jobs.end(job, Job.State.FAILED, str(error))
    except Exception as fault:
        log.exception("job %s (%s) broke off", job.pk, job.kind)
        if isinstance(fault, Error) and not connection.in_atomic_block:
            connection.close()  # it may be the connection that broke
        jobs.try_again(job, f"It broke off with {type(fault).__name__}: {fault}")
    except (KeyboardInterrupt, SystemExit):
        jobs.hand_back(job)
        raise
    else:
        if parts:
            jobs.split(job, parts)
        else:
            jobs.end(job, Job.State.DONE)


def run_next(chain: UUID | None = None) -> bool:
    """Run one queued job, of `chain` if given. False if there was none."""
    queued = Job.objects.filter(state=Job.State.QUEUED)
    if chain:
        queued = queued.filter(chain=chain)
    # Whole jobs go before parts, so that a long batch does not hold up what was asked for after it.
    job = queued.order_by(F("parent").asc(nulls_first=True), "pk").only("pk").first()
    if job:
        run_job(job.pk)
    return job is not None
