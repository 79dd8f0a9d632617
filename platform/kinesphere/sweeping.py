"""What must happen as time passes, whether or not anyone visits."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import ForeignObjectRel, QuerySet
from django.utils import timezone

from analysis import erasing
from corpus import removal
from labs import files, jobs, outages, throttling
from labs.models import Job, Link
from studies.running import upkeep

UPKEEP_SECONDS = 5
MINUTE = 60
CLEARING_SECONDS = 3600
RECONNECT_SECONDS = 3
KEEP_JOBS = timedelta(days=30)
KEEP_PARTS = timedelta(days=1)
# Rows in one deletion, so that raters never wait long for SQLite's write lock.
AT_ONCE = 500

log = logging.getLogger(__name__)


def clear_old() -> None:
    now = timezone.now()
    old = Job.objects.filter(parent=None, ended_at__lt=now - KEEP_JOBS)
    # A study or an analysis reads its state from its job, which therefore stays.
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.related_model is not Job:
            using = relation.field.model._base_manager.exclude(**{relation.field.name: None})
            old = old.exclude(pk__in=using.values(relation.field.name))
    expired: list[QuerySet[Any]] = [
        Job.objects.filter(parent__state=Job.State.DONE, parent__ended_at__lt=now - KEEP_PARTS),
        old,
        Session.objects.filter(expire_date__lt=now),
        Link.objects.filter(expires_at__lt=now),
    ]
    for rows in expired:
        while some := list(rows.values_list("pk", flat=True)[:AT_ONCE]):
            rows.filter(pk__in=some).delete()


def _warn_of_disk() -> None:
    if outages.disk_is_short():
        log.error("the disk is nearly full; jobs wait until there is room")


class Sweep:
    def __init__(self, whole: bool = True) -> None:
        """Every machine looks after its own disk, whose cache may hold what has been withdrawn."""
        self._periods: dict[Callable[[], object], float] = {
            _warn_of_disk: MINUTE,
            files.remove_stale: UPKEEP_SECONDS,
        }
        if whole:
            self._periods |= {
                jobs.sweep: 0,
                upkeep.sweep: UPKEEP_SECONDS,
                removal.clear_leftovers: UPKEEP_SECONDS,
                erasing.sweep: MINUTE,
                throttling.forget_expired: MINUTE,
                clear_old: CLEARING_SECONDS,
            }
        self._due = dict.fromkeys(self._periods, 0.0)

    def reconnected(self) -> None:
        """Workers that have lived through an outage need a moment to renew their leases."""
        self._due[jobs.sweep] = time.monotonic() + RECONNECT_SECONDS

    def turn(self) -> None:
        for chore, period in self._periods.items():
            if time.monotonic() >= self._due[chore]:
                self._due[chore] = time.monotonic() + period
                try:
                    chore()
                except files.StorageError as fault:  # the other chores need no bucket
                    log.warning("a chore is put off, since %s", fault)
                    self._due[chore] = time.monotonic() + MINUTE
