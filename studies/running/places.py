"""Quotas: which items a newcomer gets, and what happens to their places when they go.

Whatever changes a pool's quotas takes the pool's lock first, and only then a participant's row.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from corpus.models import Consent
from studies.models import Participant, Pool, Quota, Role, Trial
from studies.ratings import valid_ratings
from studies.sampling.allocation import Candidate, allocate
from studies.sampling.stopping import ratings_wanted

# Candidates looked at for each clip that a rater gets, so that a large study costs no more.
CHOICE = 12
SHOWN_WITH = "stimulus__segment__recording__actor__consent__gte"


def lock(pool: Pool) -> None:
    Pool.objects.select_for_update(no_key=True).only("pk").get(pk=pool.pk)


def open_quotas(pool: Pool) -> None:
    study = pool.study
    wanted = study.first_ratings or study.plan.ratings_per_clip
    items = study.items.filter(role=Role.RATING).values_list("pk", flat=True)
    quotas = [Quota(pool=pool, item_id=item, wanted=wanted) for item in items]
    Quota.objects.bulk_create(quotas, batch_size=1000)


def _neediest(wanting: QuerySet[Quota], *fields: str) -> QuerySet[Quota]:
    """The quotas of the group or block that lacks the most ratings."""
    needs = wanting.values(*fields).annotate(need=Sum(F("wanted") - F("taken")))
    first = needs.order_by("-need", *fields).first() or {}
    return wanting.filter(**{field: first.get(field) for field in fields})


def choose_items(pool: Pool, random: Random) -> list[int]:
    """The items for the next rater, with the pool locked. None if there is no place."""
    design = pool.study.plan
    wanting = pool.quotas.filter(taken__lt=F("wanted"), **{f"item__{SHOWN_WITH}": Consent.RATING})
    if design.allocation == "blocks":
        return list(_neediest(wanting, "item__block", "item__group").values_list("item", flat=True))
    if not all(factor.within for factor in design.factors):
        wanting = _neediest(wanting, "item__group")
    labels = [f"item__stimulus__segment__{x}" for x in ("recording__actor", "emotion", "action")]
    rows = wanting.order_by("taken", "?").values_list(
        "item", "taken", "item__stimulus__segment", "item__condition", *labels
    )
    # Conditions weigh three times, so that they are balanced before actors, emotions and actions.
    candidates = [
        Candidate(item, (*traits, *[tuple(sorted(condition.items()))] * 3), taken, clip)
        for item, taken, clip, condition, *traits in rows[
            : CHOICE * design.clips_per_rater * 2 ** len(design.factors)
        ]
    ]
    return allocate(candidates, design.clips_per_rater, random)


def _placed(participant: Participant) -> QuerySet[Trial]:
    return participant.trials.filter(role=Role.RATING, spare=False)


def count_places(participant: Participant, step: int) -> None:
    quotas = Quota.objects.filter(pool=participant.pool_id)
    quotas.filter(item__in=_placed(participant).values("item")).update(taken=F("taken") + step)


@contextmanager
def changing(participant: Participant) -> Iterator[Participant]:
    """Yields the participant, fresh and locked, then saves them and keeps the quotas true."""
    pool = participant.pool
    with transaction.atomic():
        lock(pool)
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update())
        participant.pool = pool
        items = list(_placed(participant).values_list("item", flat=True))
        if participant.holds_places:
            count_places(participant, -1)
        yield participant
        participant.save()
        if participant.holds_places:
            count_places(participant, +1)
        _adapt(pool, items)


def _adapt(pool: Pool, items: list[int]) -> None:
    design = pool.study.plan
    if design.allocation != "adaptive":
        return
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
    for participant in pool.participants.filter(state=Participant.State.ACTIVE, seen_at__lt=limit):
        with changing(participant):
            # They may have answered since they were listed.
            if participant.state == Participant.State.ACTIVE and participant.seen_at < limit:
                participant.state = Participant.State.LAPSED


def come_back(participant: Participant) -> None:
    """Nobody is cut off. Where their place has gone to someone else, their rating is a spare."""
    with changing(participant):
        if participant.state == Participant.State.LAPSED:
            full = participant.pool.quotas.filter(taken__gte=F("wanted"))
            _placed(participant).filter(item__in=full.values("item")).update(spare=True)
            participant.state, participant.seen_at = Participant.State.ACTIVE, timezone.now()
