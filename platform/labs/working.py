"""Running jobs. A Celery task and the embedded worker's loop both call `run_all`."""

import logging
import threading
import time
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from labs import jobs, logs, outages, presence
from labs.errors import InputError
from labs.models import Job
from labs.models.jobs import JobTally
from labs.queues import QUEUES, next_turn

# A beat only reads, except to store new progress this often, or to renew a lease that is half over.
HEARTBEAT_SECONDS = 0.5
PROGRESS_SECONDS = 2
RETRY_SECONDS = 1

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
        stored, stored_at = self._progress, time.monotonic()
        while not self._over.wait(HEARTBEAT_SECONDS):
            row, progress = jobs.held(self.job), self._progress
            pause = jobs.LEASE.total_seconds() / 2 if progress == stored else PROGRESS_SECONDS
            try:
                if time.monotonic() >= stored_at + pause:
                    _write_lightly()
                    done, total = progress
                    row.update(done=done, total=total, due_at=timezone.now() + jobs.LEASE)
                    stored, stored_at = progress, time.monotonic()
                self._stop = not row.filter(cancel=False).exists()
            except Error:
                connection.close()  # the next beat connects anew
        connection.close()

    @contextmanager
    def beating(self) -> Iterator[None]:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        try:
            yield
        finally:
            self._over.set()
            heart.join()

    def run(self) -> Sequence[jobs.Part] | None:
        self.progress(*self._progress)
        handler = import_string(settings.JOB_HANDLERS[self.job.kind])
        parts: Sequence[jobs.Part] | None = handler(self, **self.job.params)
        return parts


def _write_lightly() -> None:
    """A beat may be lost, so it need not keep SQLite's one write lock from raters for a flush."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=NORMAL")


def _reconnect() -> None:
    if not connection.in_atomic_block:
        connection.close()


def _attempt(work: Work) -> tuple[str, Callable[[], None]]:
    """How it went, and what stores that."""
    job = work.job
    try:
        parts = work.run()
    except Stopped:
        return "cancelled", partial(jobs.end, job, Job.State.CANCELLED)
    except Exception as fault:
        if isinstance(fault, Error):
            _reconnect()  # it may be the connection that broke
        if outage := outages.behind(fault):
            log.warning("a job is put off, since %s", outage, exc_info=True)
            return "postponed", partial(jobs.hand_back, job, outage)
        if isinstance(fault, InputError):
            return "refused", partial(jobs.end, job, Job.State.FAILED, str(fault))
        log.exception("a job broke off")
        error = f"It broke off with {type(fault).__name__}: {fault}"
        return "broken", partial(jobs.try_again, job, error)
    if parts:
        return "done", partial(jobs.split, job, parts)
    return "done", partial(jobs.end, job, Job.State.DONE)


def _store(job: Job, outcome: str, conclude: Callable[[], None], seconds: float) -> None:
    """Waits out an outage, or work that is done would be done again."""
    bound = bisect_left(JobTally.BOUNDS, seconds)
    tally = JobTally.objects.filter(kind=job.kind, outcome=outcome, bound=bound)
    more = {"count": F("count") + 1, "seconds": F("seconds") + seconds}
    while True:
        try:
            with transaction.atomic():
                conclude()
                if not tally.update(**more):
                    JobTally.objects.get_or_create(kind=job.kind, outcome=outcome, bound=bound)
                    tally.update(**more)
            return
        except Job.DoesNotExist:  # its batch was deleted meanwhile
            return
        except Error as fault:
            if connection.in_atomic_block or not outages.behind(fault):
                raise
            connection.close()
            time.sleep(RETRY_SECONDS)


def run_job(pk: int) -> None:
    job = jobs.claim(pk)
    if job is None:
        return
    work, name, started = Work(job), jobs.attempt_name(job), time.monotonic()
    try:
        with logs.about(job=job.pk, kind=job.kind), presence.holding(name), work.beating():
            outcome, conclude = _attempt(work)
            seconds = time.monotonic() - started
            _store(job, outcome, conclude, seconds)
            log.info("a job has ended", extra={"outcome": outcome, "seconds": round(seconds, 3)})
    except (KeyboardInterrupt, SystemExit):
        _reconnect()  # the signal may have come in the middle of a query
        with suppress(Error):  # then the sweep takes it back
            jobs.hand_back(job)
        raise
    finally:
        presence.forget(name)


def run_next(chain: UUID | None = None, queues: Iterable[str] = QUEUES) -> bool:
    """Run one job that is due, of `chain` if given. False if there was none."""
    pk = next_turn(queues, chain)
    if pk:
        run_job(pk)
    return pk is not None


def run_all(queues: Sequence[str], chain: UUID | None = None) -> None:
    """Work until nothing is due, or until the database or the disk forbids it."""
    try:
        while not outages.disk_is_short() and run_next(chain, queues):
            pass
    except (Error, OSError):
        log.exception("a worker cannot use the database or the disk")
        connection.close()
        time.sleep(RETRY_SECONDS)
