"""A participant's way through a study, from consent to completion code."""

import secrets
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from random import SystemRandom

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from corpus.models import Consent
from labs.errors import InputError
from studies.design import Design
from studies.models import Participant, Pool, Study, Trial
from studies.sampling.allocation import Candidate, allocate

RESERVATION = timedelta(minutes=30)  # since the participant's last answer
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"
_MAY_BE_SHOWN = {"stimulus__segment__recording__actor__consent__gte": Consent.RATING}


class NoPlace(InputError):
    """The study takes nobody now."""


def _lock(pool: Pool) -> None:
    """Whatever changes a pool's quotas holds this first, and only then a participant's row."""
    Pool.objects.select_for_update(no_key=True).get(pk=pool.pk)


def _count(pool: Pool, trials: QuerySet[Trial], step: int) -> None:
    by_times: dict[int, list[int]] = {}
    for stimulus, times in Counter(trials.values_list("stimulus", flat=True)).items():
        by_times.setdefault(times, []).append(stimulus)
    for times, stimuli in by_times.items():
        pool.quotas.filter(stimulus__in=stimuli).update(taken=F("taken") + step * times)


def _release_lapsed(pool: Pool) -> None:
    lapsed = pool.participants.select_for_update().filter(reserved_until__lt=timezone.now())
    if ids := list(lapsed.values_list("pk", flat=True)):
        _count(pool, Trial.objects.filter(participant__in=ids, rated_at=None), -1)
        Participant.objects.filter(pk__in=ids).update(reserved_until=None)


@transaction.atomic
def enrol(pool: Pool, token: str) -> Participant:
    """Admit someone who has consented, and reserve their clips. A token is admitted only once."""
    _lock(pool)
    if known := pool.participants.filter(token=token).first():
        return known
    study = pool.study
    if study.state != Study.State.RUNNING:
        raise NoPlace("This study is closed.")
    _release_lapsed(pool)
    labels = (f"stimulus__segment__{label}" for label in ("recording__actor", "emotion", "action"))
    wanting = pool.quotas.filter(taken__lt=study.ratings_per_clip, **_MAY_BE_SHOWN)
    candidates = [
        Candidate(stimulus, tuple(traits), taken)
        for stimulus, taken, *traits in wanting.values_list("stimulus", "taken", *labels)
    ]
    stimuli = allocate(candidates, study.clips_per_rater, SystemRandom())
    if not stimuli:
        raise NoPlace("This study has all the participants that it needs at the moment.")
    participant = pool.participants.create(token=token, reserved_until=timezone.now() + RESERVATION)
    Trial.objects.bulk_create(
        Trial(participant=participant, stimulus_id=stimulus, position=position)
        for position, stimulus in enumerate(stimuli, 1)
    )
    _count(pool, participant.trials.all(), +1)
    return participant


def showable(participant: Participant) -> QuerySet[Trial]:
    """Their trials, less those of actors who have taken back their consent."""
    return participant.trials.filter(**_MAY_BE_SHOWN).order_by("position")


def remaining(participant: Participant) -> list[Trial]:
    """The trials still to rate. Once there are none, the participant has a completion code."""
    unrated = showable(participant).filter(rated_at=None)
    trials = list(unrated.select_related("stimulus__segment__action"))
    if not trials and not participant.finished_at:
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
        Participant.objects.filter(pk=participant.pk, finished_at=None).update(
            finished_at=timezone.now(), completion_code=code
        )
        participant.refresh_from_db(fields=["finished_at", "completion_code"])
    return trials


@transaction.atomic
def rate(participant: Participant, trial: Trial, raw: Mapping[str, object]) -> None:
    """Store a trial's answers. Sending them again changes nothing: the first answers stand."""
    answers = Design.load(participant.pool.study.design).clean(raw)
    now, row = timezone.now(), Participant.objects.filter(pk=participant.pk)
    if not row.exclude(reserved_until=None).update(reserved_until=now + RESERVATION):
        # Back after a long pause. Nobody is cut off, so their clips may end above target.
        _lock(participant.pool)
        if row.filter(reserved_until=None).update(reserved_until=now + RESERVATION):
            _count(participant.pool, participant.trials.filter(rated_at=None), +1)
    Trial.objects.filter(pk=trial.pk, rated_at=None).update(answers=answers, rated_at=now)
