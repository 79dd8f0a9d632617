"""The job queue. The database row is the truth; a message only wakes a worker."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.module_loading import import_string

from labs import outages, presence, queues, waking
from labs.models import Job, Lab

LEASE = timedelta(seconds=15)
PAUSE = timedelta(seconds=10)
MAX_ATTEMPTS = 3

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
        job.due_at = timezone.now()
    Job.objects.bulk_create(jobs)
    _announce(jobs)
    return jobs


def _announce(jobs: list[Job]) -> None:
    for queue, count in Counter(queues.queue_of(job.kind) for job in jobs).items():
        transaction.on_commit(partial(waking.wake, queue, count))


def _part(parent: Job, kind: str, params: dict[str, Any], size: int) -> Job:
    shared = {"lab_id": parent.lab_id, "title": parent.title, "chain": parent.chain}
    return Job(kind=kind, params=params, total=size, parent=parent, **shared)


@transaction.atomic
def claim(pk: int) -> Job | None:
    # Two workers may be after one job: the one whose update finds it queued has it.
    taken = Job.objects.filter(pk=pk, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE, error=""
    )
    return Job.objects.select_related("lab").get(pk=pk) if taken else None


def held(job: Job) -> QuerySet[Job]:
    """The job's row, unless this attempt has lost it to another."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)


def attempt_name(job: Job) -> str:
    """Its worker holds this for as long as it lives, even when it cannot renew the lease."""
    return f"job-{job.pk}-{job.attempts}"


@transaction.atomic
def split(job: Job, parts: Sequence[Part]) -> None:
    total = sum(part.size for part in parts)
    if held(job).filter(cancel=False).update(state=Job.State.WAITING, done=0, total=total):
        _create([_part(job, part.kind, part.params, part.size) for part in parts])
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
    elif held(job).update(state=Job.State.QUEUED, due_at=timezone.now()):
        _announce([job])


def hand_back(job: Job, outage: str = "") -> None:
    """Return a job that a shutdown or an outage has stopped. That is no failed attempt."""
    later = {"due_at": timezone.now() + (PAUSE if outage else timedelta()), "error": outage}
    held(job).update(state=Job.State.QUEUED, attempts=F("attempts") - 1, **later)


@transaction.atomic
def _take_back(job: Job) -> None:
    """Its worker has died. If that happens twice to a part, each of its items is tried alone."""
    if job.parent_id:
        Job.objects.select_for_update().get(pk=job.parent_id)
    if not held(job).select_for_update().filter(due_at__lt=timezone.now()).exists():
        return
    log.warning("a job has lost its worker", extra={"job": job.pk, "kind": job.kind})
    name = settings.JOB_SHARES.get(job.kind, "")
    items = job.params.get(name, ())
    if job.cancel:
        end(job, Job.State.CANCELLED)
    elif job.parent and job.attempts > 1 and len(items) > 1:
        _create([_part(job.parent, job.kind, {**job.params, name: [item]}, 1) for item in items])
        held(job).delete()
    elif job.attempts >= MAX_ATTEMPTS and job.kind in settings.JOB_LAST_RESORTS:
        import_string(settings.JOB_LAST_RESORTS[job.kind])(**job.params)
        end(job, Job.State.DONE)
    else:
        try_again(job, "Its worker stopped each time it ran.")


@transaction.atomic
def cancel(chain: UUID) -> None:
    """Drop what is queued; what runs stops at its next report of progress."""
    jobs = Job.objects.filter(chain=chain)
    parents = list(jobs.select_for_update().filter(state=Job.State.WAITING))
    jobs.filter(state__in=Job.OPEN).update(cancel=True, error="")
    jobs.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, ended_at=timezone.now())
    for parent in parents:
        _settle(parent)


def resume(job: Job) -> None:
    """Run a failed or cancelled job again. Jobs are idempotent, so it does only what is left."""
    with transaction.atomic():
        stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
        fresh = {"attempts": 0, "done": 0, "error": "", "cancel": False, "ended_at": None}
        if stopped.update(state=Job.State.QUEUED, due_at=timezone.now(), **fresh):
            job.parts.all().delete()
            _announce([job])


def sweep() -> None:
    """Take back jobs whose worker has died, and repeat calls that may have been lost."""
    for job in Job.objects.filter(state=Job.State.RUNNING, due_at__lt=timezone.now()):
        if not presence.is_held(attempt_name(job)):
            _take_back(job)
            presence.forget(attempt_name(job))
    if settings.REDIS_URL:
        for queue in queues.QUEUES:
            if count := queues.due([queue]).count():
                waking.wake(queue, count)


def delay_of(job: Job) -> str:
    """Why it stands still, if that is for more than its turn."""
    own = Job.objects.filter(chain=job.chain).filter(Q(pk=job.pk) | Q(parent=job))
    queued = own.filter(state=Job.State.QUEUED)
    if outage := queued.exclude(error="").values_list("error", flat=True).first():
        return outage
    overdue = queued.filter(due_at__lt=timezone.now() - PAUSE).values_list("kind", flat=True)
    if (kind := overdue.first()) is None or own.filter(state=Job.State.RUNNING).exists():
        return ""
    if outages.disk_is_short():
        return outages.FULL_DISK
    queue = queues.queue_of(kind)
    return "" if presence.is_held(queue) else f"no worker of the {queue} queue is running"


def with_progress(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The jobs that users see, without their parts, each with `progress` out of `total`."""
    of_parts = Coalesce(Sum("parts__done"), 0)
    progress = Case(When(state=Job.State.DONE, then=F("total")), default=F("done") + of_parts)
    return jobs.filter(parent=None).annotate(progress=progress)
