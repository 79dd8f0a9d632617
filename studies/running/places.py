"""Quotas: the places that participants hold, and what happens to them when they go.

Quotas change under their pool's lock. A participant's row is locked before it, never after, so that
those who only answer or finish need not wait for those who arrive.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import BigIntegerField, DateTimeField, F, Q
from django.db.models.functions import Random
from django.utils import timezone

from labs.statements import Slot, Statement
from studies.models import Participant, Pool, Quota, Role, Trial
from studies.ratings import valid_ratings
from studies.sampling.stopping import ratings_wanted

LACKING = F("wanted") - F("taken")
_PK = Slot("pk", BigIntegerField)
_LOCK = Statement(lambda: Pool.objects.select_for_update(no_key=True).filter(pk=_PK).values("pk"))
_PLACED = Q(role=Role.RATING, spare=False)
_ITEMS = Statement(lambda: Trial.objects.filter(_PLACED, participant=_PK).values("item"))
_SILENT = Statement(
    lambda: Participant.objects.filter(
        pool=_PK, state=Participant.State.ACTIVE, seen_at__lt=Slot("limit", DateTimeField)
    )
)


def lock(pool: Pool) -> None:
    _LOCK.rows(pk=pool.pk)


def lock_whole(pool: Pool) -> None:
    """Before deleting it."""
    list(pool.participants.select_for_update().order_by("pk").values("pk"))
    lock(pool)


def open_quotas(pool: Pool) -> None:
    study = pool.study
    wanted = study.first_ratings or study.plan.ratings_per_clip
    items = study.items.filter(role=Role.RATING).values_list("pk", flat=True)
    quotas = [Quota(pool=pool, item_id=item, wanted=wanted) for item in items]
    Quota.objects.bulk_create(quotas, batch_size=1000)


def _held(participant: Participant) -> set[int]:
    rows = _ITEMS.rows(pk=participant.pk) if participant.holds_places else ()
    return {item for (item,) in rows}


def count_places(pool: Pool, items: Collection[int], step: int) -> None:
    if items:
        pool.quotas.filter(item__in=items).update(taken=F("taken") + step, lot=Random())


@contextmanager
def changing(participant: Participant) -> Iterator[Participant]:
    """Yields the participant, fresh and locked, then saves them and keeps the quotas true."""
    pool = participant.pool
    with transaction.atomic():
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update())
        participant.pool = pool
        before = _held(participant)
        yield participant
        participant.save()
        after = _held(participant)
        adaptive = pool.study.plan.allocation == "adaptive"
        if before != after or adaptive:
            lock(pool)
        count_places(pool, before - after, -1)
        count_places(pool, after - before, +1)
        if adaptive:
            _adapt(pool, before | after)


def _adapt(pool: Pool, items: set[int]) -> None:
    design = pool.study.plan
    votes: dict[int, Counter[str | None]] = {item: Counter() for item in items}
    ratings = valid_ratings().filter(participant__pool=pool, item__in=items)
    for item, answers in ratings.values_list("item", "answers"):
        votes[item][(answers or {})[design.label_key]] += 1
    by_wanted: dict[int, list[int]] = {}
    for item, given in votes.items():
        counts = [count for answer, count in given.items() if answer is not None]
        limits = (design.first_ratings, design.ratings_per_clip)
        by_wanted.setdefault(ratings_wanted(counts, given.total(), *limits), []).append(item)
    for wanted, ids in by_wanted.items():
        pool.quotas.filter(item__in=ids).update(wanted=wanted)


def release_lapsed(pool: Pool) -> None:
    """Give up the places of those who have been silent for too long."""
    limit = timezone.now() - timedelta(minutes=pool.study.plan.reservation_minutes)
    for participant in _SILENT.objects(pk=pool.pk, limit=limit):
        participant.pool = pool
        with changing(participant):
            # They may have answered since they were listed.
            if participant.state == Participant.State.ACTIVE and participant.seen_at < limit:
                participant.state = Participant.State.LAPSED


def come_back(participant: Participant) -> None:
    """Nobody is cut off. Where their place has gone to someone else, their rating is a spare.

    Call it while they are `changing`.
    """
    if participant.state == Participant.State.LAPSED:
        lock(participant.pool)
        full = participant.pool.quotas.filter(taken__gte=F("wanted"))
        participant.trials.filter(_PLACED, item__in=full.values("item")).update(spare=True)
        participant.state, participant.seen_at = Participant.State.ACTIVE, timezone.now()
