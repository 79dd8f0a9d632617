"""The two queues, and whose turn it is."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from labs.models import Job

RENDER, ANALYSIS = QUEUES = ("render", "analysis")
# A lab or batch that was last served before this counts as new.
MEMORY = timedelta(hours=1)


def queue_of(kind: str) -> str:
    return RENDER if kind in settings.JOB_RENDER_KINDS else ANALYSIS


def jobs_in(queues: Iterable[str]) -> QuerySet[Job]:
    rendering = Q(kind__in=settings.JOB_RENDER_KINDS)
    wanted = Q()
    for queue in queues:
        wanted |= rendering if queue == RENDER else ~rendering
    return Job.objects.filter(wanted)


def due(queues: Iterable[str]) -> QuerySet[Job]:
    return jobs_in(queues).filter(state=Job.State.QUEUED, due_at__lte=timezone.now())


def next_turn(queues: Iterable[str] = QUEUES, chain: UUID | None = None) -> int | None:
    """The job to run now. Labs take turns, and within a lab its batches do."""
    queued = due(queues).filter(chain=chain) if chain else due(queues)
    heads = list(queued.values_list("lab", "chain").annotate(first=Min("pk")))
    if len(heads) < 2:
        return heads[0][2] if heads else None
    running = jobs_in(queues).filter(state=Job.State.RUNNING).values_list("lab", "chain")
    busy = Counter(owner for owners in running for owner in owners)
    long_ago = timezone.now() - MEMORY
    served: dict[int | UUID, datetime] = {}
    ended = jobs_in(queues).filter(ended_at__gt=long_ago).values_list("lab", "chain")
    for lab, batch, last in ended.annotate(last=Max("ended_at")).order_by("last"):
        served[lab] = served[batch] = last

    def claim(owner: int | UUID) -> tuple[int, datetime]:
        return busy[owner], served.get(owner, long_ago)

    first: int = min(heads, key=lambda head: (claim(head[0]), claim(head[1]), head[2]))[2]
    return first
