"""The job queue. The database row is the truth; a Celery message only wakes a worker."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, QuerySet, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from labs.models import Job, Lab

LEASE = timedelta(seconds=30)
RESEND_AFTER = timedelta(seconds=60)
MAX_ATTEMPTS = 3
TASK = "kinesphere.run_job"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    """A share of a job that another worker can take. `size` counts towards its progress."""

    kind: str
    params: dict[str, Any]
    size: int


def shared_out(kind: str, name: str, items: list[Any], size: int, **params: Any) -> list[Part]:
    """Parts that each get up to `size` of the items, as their parameter `name`."""
    shares = (items[at : at + size] for at in range(0, len(items), size))
    return [Part(kind, {name: share, **params}, len(share)) for share in shares]


@transaction.atomic
def enqueue(lab: Lab, kind: str, title: str, **params: Any) -> Job:
    """Queue a job, unless the same one is queued already and so will see today's data."""
    same = Job.objects.filter(lab=lab, kind=kind, params=params, cancel=False)
    # Locked, so that no worker starts it before the caller's changes are committed.
    queued = same.select_for_update().filter(state=Job.State.QUEUED).first()
    return queued or _create([Job(lab=lab, kind=kind, title=title, params=params)])[0]


def _create(jobs: list[Job]) -> list[Job]:
    for job in jobs:
        job.due_at = timezone.now() + RESEND_AFTER
    Job.objects.bulk_create(jobs)
    _announce([job.pk for job in jobs])
    return jobs


def _announce(ids: list[int]) -> None:
    if settings.REDIS_URL and ids:
        transaction.on_commit(lambda: _publish(ids))


def _publish(ids: list[int]) -> None:
    from celery import Celery
    from kombu.exceptions import OperationalError

    try:
        with Celery(config_source=settings.CELERY, set_as_current=False) as app:
            for pk in ids:
                app.send_task(TASK, [pk], retry=False)
    except OperationalError:
        log.warning("Redis cannot be reached; queued jobs will be sent again")


def claim(pk: int) -> Job | None:
    # Two workers may be after one job: the one whose update finds it queued has it.
    taken = Job.objects.filter(pk=pk, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE
    )
    return Job.objects.select_related("lab").get(pk=pk) if taken else None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, unless this attempt has lost it to another."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


@transaction.atomic
def split(job: Job, parts: Sequence[Part]) -> None:
    total = sum(part.size for part in parts)
    if held(job).filter(cancel=False).update(state=Job.State.WAITING, done=0, total=total):
        shared = {"lab": job.lab, "title": job.title, "chain": job.chain, "parent": job}
        _create([Job(kind=p.kind, params=p.params, total=p.size, **shared) for p in parts])
    else:
        end(job, Job.State.CANCELLED)


@transaction.atomic
def end(job: Job, state: Job.State, error: str = "") -> None:
    if job.parent_id:
        # Two last parts ending together must not each see the other as open.
        Job.objects.select_for_update().get(pk=job.parent_id)
    if _close(held(job), job, state, error) and job.parent:
        _settle(job.parent)


def _close(row: QuerySet[Job], job: Job, state: Job.State, error: str) -> bool:
    finished = {"done": F("total")} if state == Job.State.DONE else {}
    if not row.update(state=state, error=error, ended_at=timezone.now(), **finished):
        return False
    if state == Job.State.DONE and job.kind in settings.JOB_FOLLOWERS:
        kind, title = settings.JOB_FOLLOWERS[job.kind]
        params = {"corpus": job.params["corpus"]}
        _create([Job(lab=job.lab, kind=kind, title=title, params=params, chain=job.chain)])
    return True


def _settle(parent: Job) -> None:
    if parent.parts.filter(state__in=Job.OPEN).exists():
        return
    worst = parent.parts.exclude(state=Job.State.DONE).order_by("-error").first()
    state, error = (Job.State(worst.state), worst.error) if worst else (Job.State.DONE, "")
    _close(Job.objects.filter(pk=parent.pk, state=Job.State.WAITING), parent, state, error)


def try_again(job: Job, error: str) -> None:
    """Queue an attempt that broke off once more, or fail the job at the cap."""
    if job.attempts >= MAX_ATTEMPTS:
        end(job, Job.State.FAILED, error)
    elif held(job).update(state=Job.State.QUEUED, due_at=timezone.now() + RESEND_AFTER):
        _announce([job.pk])


def hand_back(job: Job) -> None:
    """Return a job whose worker is shutting down. That is no failed attempt."""
    held(job).update(state=Job.State.QUEUED, attempts=F("attempts") - 1, due_at=timezone.now())


@transaction.atomic
def cancel(chain: UUID) -> None:
    """Drop what is queued; what runs stops at its next report of progress."""
    jobs = Job.objects.filter(chain=chain)
    parents = list(jobs.select_for_update().filter(state=Job.State.WAITING))
    jobs.filter(state__in=Job.OPEN).update(cancel=True)
    jobs.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, ended_at=timezone.now())
    for parent in parents:
        _settle(parent)


def resume(job: Job) -> None:
    """Run a failed or cancelled job again. Jobs are idempotent, so it does only what is left."""
    with transaction.atomic():
        stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
        fresh = {"attempts": 0, "done": 0, "error": "", "cancel": False, "ended_at": None}
        if stopped.update(state=Job.State.QUEUED, due_at=timezone.now() + RESEND_AFTER, **fresh):
            job.parts.all().delete()
            _announce([job.pk])


def sweep() -> None:
    """Take back jobs whose worker has died, and send again messages that may have been lost."""
    overdue = Job.objects.filter(due_at__lt=timezone.now())
    for job in overdue.filter(state=Job.State.RUNNING):
        try_again(job, "Its worker stopped each time it ran.")
    if settings.REDIS_URL:
        ids = list(overdue.filter(state=Job.State.QUEUED).values_list("pk", flat=True))
        overdue.filter(state=Job.State.QUEUED).update(due_at=timezone.now() + RESEND_AFTER)
        _announce(ids)


def with_progress(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The jobs that users see, without their parts, each with `progress` out of `total`."""
    of_parts = Coalesce(Sum("parts__done"), 0)
    progress = Case(When(state=Job.State.DONE, then=F("total")), default=F("done") + of_parts)
    return jobs.filter(parent=None).annotate(progress=progress)
