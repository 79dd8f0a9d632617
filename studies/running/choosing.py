"""Which items a newcomer gets."""

from collections.abc import Hashable
from functools import lru_cache
from random import Random
from typing import NamedTuple

from django.db.models import Aggregate, BigIntegerField, F, Max, Q, QuerySet, Sum, Window

from corpus.models import Actor, Consent
from labs.statements import Slot, Statement
from studies.models import Item, Pool, Quota
from studies.running.places import LACKING
from studies.sampling.allocation import Candidate, allocate, session_size

# Candidates looked at for each clip that a rater gets, so that a large study costs no more.
CHOICE = 12
_CLIP = "stimulus__segment"
_ACTOR = f"{_CLIP}__recording__actor"
SHOWN = Q(**{f"{_ACTOR}__consent__gte": Consent.RATING})
_UNWILLING = Statement(
    lambda: Actor.objects.filter(
        corpus=Slot("corpus", BigIntegerField), consent__lt=Consent.RATING
    ).values("pk")
)


class _Facts(NamedTuple):
    traits: tuple[Hashable, ...]
    clip: int
    condition: Hashable


@lru_cache(maxsize=16)
def _facts(pool_code: str) -> dict[int, _Facts]:
    """Items never change under a pool that has quotas, and labels only make sessions varied."""
    labels = [f"{_CLIP}__{name}" for name in ("recording__actor", "emotion", "action")]
    items = Item.objects.filter(study__pools__code=pool_code)
    return {
        item: _Facts(tuple(traits), clip, tuple(sorted(condition.items())))
        for item, clip, condition, *traits in items.values_list("pk", _CLIP, "condition", *labels)
    }


def wanting(pool: Pool) -> QuerySet[Quota]:
    """The quotas that have a free place, less those of actors who took back their consent."""
    quotas = Quota.objects.filter(pool=pool.pk, taken__lt=F("wanted"))
    if actors := [actor for (actor,) in _UNWILLING.rows(corpus=pool.study.corpus_id)]:
        hidden = Item.objects.filter(study=pool.study_id, **{f"{_ACTOR}__in": actors})
        return quotas.exclude(item__in=hidden)
    return quotas


def _neediest(quotas: QuerySet[Quota], by: str, need: Aggregate, random: Random) -> QuerySet[Quota]:
    """The quotas of the group or block that is furthest behind. Lots are drawn among equals."""
    needs = dict(quotas.values_list(by).annotate(need=need))
    first = max(needs, key=lambda each: (needs[each], random.random()), default=None)
    return quotas.filter(**{by: first})


def _balanced_size(pool: Pool, quotas: QuerySet[Quota], seen: int, deepest: int) -> int:
    """`seen` ratings are known to be lacking. Beyond `enough`, their number changes nothing."""
    design = pool.study.plan
    enough = design.clips_per_rater * max(design.clips_per_rater, deepest)
    lacking = seen if seen >= enough else sum(quotas.values_list(LACKING, flat=True)[:enough])
    return session_size(lacking, deepest, design.clips_per_rater, design.turns)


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
    by_clip = fixed and design.turns > 1
    need = Window(Sum(LACKING), partition_by=f"item__{_CLIP}") if by_clip else LACKING
    ranked = quotas.annotate(need=need).order_by(*["-need"] * by_clip, "taken", "lot")
    rows = ranked.values_list("item", "need", "taken", "wanted")
    found = list(rows[: CHOICE * size * design.turns])
    if not found:
        return []
    facts, candidates = _facts(pool.code), []
    for item, lacking, taken, _ in found:
        traits, clip, condition = facts[item]
        rank = -lacking if fixed else taken
        candidates.append(Candidate(item, traits, rank, clip, condition, taken))
    if fixed:
        seen = sum(wanted - taken for *_, taken, wanted in found)
        size = _balanced_size(pool, quotas, seen, found[0][1])
    return allocate(candidates, size, random)
