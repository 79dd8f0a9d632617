"""Quotas: which items a newcomer gets, and what happens to their places when they go.

Whatever changes a pool's quotas takes the pool's lock first, and only then a participant's row.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import Aggregate, F, Max, QuerySet, Sum, Window
from django.utils import timezone

from corpus.models import Consent
from studies.models import Participant, Pool, Quota, Role, Trial
from studies.ratings import valid_ratings
from studies.sampling.allocation import Candidate, allocate, session_size
from studies.sampling.stopping import ratings_wanted

# Candidates looked at for each clip that a rater gets, so that a large study costs no more.
CHOICE = 12
SHOWN_WITH = "stimulus__segment__recording__actor__consent__gte"
LACKING = F("wanted") - F("taken")
_CLIP = "item__stimulus__segment"


def lock(pool: Pool) -> None:
    Pool.objects.select_for_update(no_key=True).filter(pk=pool.pk).exists()


def open_quotas(pool: Pool) -> None:
    study = pool.study
    wanted = study.first_ratings or study.plan.ratings_per_clip
    items = study.items.filter(role=Role.RATING).values_list("pk", flat=True)
    quotas = [Quota(pool=pool, item_id=item, wanted=wanted) for item in items]
    Quota.objects.bulk_create(quotas, batch_size=1000)


def wanting(pool: Pool) -> QuerySet[Quota]:
    """The quotas that have a free place."""
    return pool.quotas.filter(taken__lt=F("wanted"), **{f"item__{SHOWN_WITH}": Consent.RATING})


def _neediest(quotas: QuerySet[Quota], by: str, need: Aggregate, random: Random) -> QuerySet[Quota]:
    """The quotas of the group or block that is furthest behind. Lots are drawn among equals."""
    needs = dict(quotas.values_list(by).annotate(need=need))
    first = max(needs, key=lambda each: (needs[each], random.random()), default=None)
    return quotas.filter(**{by: first})


def choose_items(pool: Pool, random: Random) -> list[int]:
    """The items for the next rater, with the pool locked. None if there is no place."""
    design, quotas = pool.study.plan, wanting(pool)
    if design.groups > 1:
        quotas = _neediest(quotas, "item__group", Sum(LACKING), random)
    if design.allocation == "blocks":
        block = _neediest(quotas, "item__block", Max(LACKING), random)
        return list(block.values_list("item", flat=True))
    # A rater sees a clip once, so the clip that lacks most, in all conditions, needs most raters.
    # What an adaptive study lacks is not known yet.
    fixed, size = design.allocation == "balanced", design.clips_per_rater
    progress = Window(Sum(-LACKING), partition_by=_CLIP) if fixed else F("taken")
    ranked = quotas.annotate(progress=progress, lacking=Window(Sum(LACKING)))
    labels = [f"{_CLIP}__{name}" for name in ("recording__actor", "emotion", "action")]
    fields = ("lacking", "item", "progress", _CLIP, "item__condition", "taken", *labels)
    rows = ranked.order_by("progress", "taken", "?").values_list(*fields)
    found = list(rows[: CHOICE * size * design.turns])
    candidates = [
        Candidate(item, tuple(traits), rank, clip, tuple(sorted(condition.items())), taken)
        for _, item, rank, clip, condition, taken, *traits in found
    ]
    if fixed and found:
        size = session_size(found[0][0], -candidates[0].taken, size, design.turns)
    return allocate(candidates, size, random)


def _placed(participant: Participant) -> QuerySet[Trial]:
    return participant.trials.filter(role=Role.RATING, spare=False)


def _held(participant: Participant) -> set[int]:
    return set(
        _placed(participant).values_list("item", flat=True) if participant.holds_places else ()
    )


def count_places(pool: Pool, items: Collection[int], step: int) -> None:
    if items:
        pool.quotas.filter(item__in=items).update(taken=F("taken") + step)


@contextmanager
def changing(participant: Participant) -> Iterator[Participant]:
    """Yields the participant, fresh and locked, then saves them and keeps the quotas true."""
    pool = participant.pool
    with transaction.atomic():
        lock(pool)
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update())
        participant.pool = pool
        before = _held(participant)
        yield participant
        participant.save()
        after = _held(participant)
        count_places(pool, before - after, -1)
        count_places(pool, after - before, +1)
        _adapt(pool, before | after)


def _adapt(pool: Pool, items: set[int]) -> None:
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
    """Nobody is cut off. Where their place has gone to someone else, their rating is a spare.

    Call it while they are `changing`.
    """
    if participant.state == Participant.State.LAPSED:
        full = participant.pool.quotas.filter(taken__gte=F("wanted"))
        _placed(participant).filter(item__in=full.values("item")).update(spare=True)
        participant.state, participant.seen_at = Participant.State.ACTIVE, timezone.now()
