"""A participant's way through a study, from consent to completion code or withdrawal."""

from collections.abc import Mapping
from datetime import date, timedelta
from random import Random, SystemRandom

from django.db import transaction
from django.db.models import BigIntegerField, BooleanField, CharField, DateTimeField, JSONField, Q
from django.utils import timezone

from labs import statements
from labs.errors import InputError
from labs.statements import Slot, Statement
from studies.design.model import cleaned
from studies.models import Item, Participant, Pool, Role, Study, Trial
from studies.recruiters import recruiter_of
from studies.recruiters.base import ANYONE, Arrival, Outcome, Refused
from studies.running import choosing, places, quality
from studies.running.evidence import clean_evidence
from studies.sampling.session import Step, plan_session

State = Participant.State
# Prolific's policy lets nobody be rejected for fewer, whatever the study's own rule for their data.
FAILURES_TO_REPORT = 2

_PK, _NOW = Slot("pk", BigIntegerField), Slot("now", DateTimeField)
_KNOWN = Statement(
    lambda: Participant.objects.filter(pool=_PK, token=Slot("token", CharField)).values("pk")
)
_ACTIVE = Participant.objects.filter(pk=_PK, state=State.ACTIVE)
# It comes first and locks their row, so that they cannot lapse or withdraw halfway.
_RENEW = Statement(_ACTIVE.all, seen_at=_NOW)
_DESCRIBE = Statement(_ACTIVE.all, demographics=Slot("answers", JSONField))
_RATE = Statement(
    lambda: Trial.objects.filter(
        pk=Slot("trial", BigIntegerField), rated_at=None, participant__in=_ACTIVE
    ),
    answers=Slot("answers", JSONField),
    passed=Slot("passed", BooleanField),
    playback=Slot("playback", JSONField),
    rated_at=_NOW,
)


def withdrawal_date(study: Study) -> date:
    """For someone who consents today."""
    return timezone.now().date() + timedelta(days=study.plan.withdrawal_days)


def require_open(pool: Pool) -> None:
    state = pool.study.state
    if state != Study.State.RUNNING and not pool.simulated:
        raise Refused("closed" if state == Study.State.CLOSED else "paused")


def require_room(pool: Pool) -> None:
    """Spare a visitor from reading the consent in vain."""
    if not choosing.wanting(pool).exists():
        places.release_lapsed(pool)
        if not choosing.wanting(pool).exists():
            raise Refused("full")


def known(pool: Pool, token: str, arrival: Arrival) -> Participant | None:
    """The visitor's session, if they have one. The token outlives the tie to a worker id."""
    own = pool.participants.get(token=token) if _KNOWN.rows(pk=pool.pk, token=token) else None
    if own or not arrival.worker:
        return own
    twin = pool.study.participants.filter(recruiter=pool.recruiter, worker=arrival.worker).first()
    # A worker id is no secret, so it alone opens nobody's session where a submission's comes too.
    if twin and (twin.submission, twin.pool_id) != (arrival.submission, pool.pk):
        raise Refused("taken_part")
    return twin


def take_over(participant: Participant, token: str) -> None:
    """Move an abandoned session to another browser, which may not be its owner's.

    One that is in use stays where it is, and no two browsers ever hold the key to one.
    """
    places.release_lapsed(participant.pool)
    idle = Participant.objects.filter(pk=participant.pk, state__in=(State.LAPSED, State.WITHDRAWN))
    if not idle.filter(finished_at=None).update(token=token):
        raise Refused("elsewhere")


def session_for(study: Study, rated: list[int], random: Random) -> list[Trial]:
    """Unsaved trials: the rated items, with their group's practice, gold and catch clips."""
    group = Item.objects.filter(pk=rated[0]).values("group")
    wanted = Q(pk__in=rated) | (Q(group__in=group) & ~Q(role=Role.RATING))
    items = study.items.filter(wanted).order_by("pk").in_bulk()
    extras = [Step(pk, item.role) for pk, item in items.items() if item.role != Role.RATING]
    steps = plan_session(rated, extras, study.plan.repeats, study.plan.instructed_checks, random)
    return [
        Trial(
            item=items[step.item],
            stimulus_id=items[step.item].stimulus_id,
            role=step.role,
            instructed=step.instructed,
            position=position,
        )
        for position, step in enumerate(steps, 1)
    ]


def enrol(pool: Pool, token: str, arrival: Arrival = ANYONE) -> Participant:
    """Admit someone who has consented, and reserve their clips. Nobody is admitted twice."""
    places.release_lapsed(pool)
    with transaction.atomic():
        if arrival.worker:  # who may be arriving in another pool too
            Study.objects.select_for_update(no_key=True).only("pk").get(pk=pool.study_id)
        places.lock(pool)
        if participant := known(pool, token, arrival):
            return participant
        require_open(pool)
        random = SystemRandom()
        rated = choosing.choose_items(pool, random)
        if not rated:
            raise Refused("full")
        participant = pool.participants.create(
            study=pool.study,
            token=token,
            recruiter=pool.recruiter,
            worker=arrival.worker,
            submission=arrival.submission,
            seen_at=timezone.now(),
            withdraw_by=withdrawal_date(pool.study),
        )
        trials = session_for(pool.study, rated, random)
        for trial in trials:
            trial.participant = participant
        Trial.objects.bulk_create(trials)
        places.count_places(pool, rated, +1)
    return participant


def _store(participant: Participant, answer: Statement, **values: object) -> None:
    """Renew their reservation and store an answer, unless they have finished or withdrawn."""
    values |= {"pk": participant.pk, "now": timezone.now()}
    if not statements.update(_RENEW, answer, **values):
        with transaction.atomic():
            with places.changing(participant):
                places.come_back(participant)
            statements.update(_RENEW, answer, **values)


def describe(participant: Participant, raw: Mapping[str, object]) -> None:
    _store(participant, _DESCRIBE, answers=cleaned(participant.plan.demographics, raw))


def rate(participant: Participant, trial: Trial, raw: Mapping[str, object]) -> None:
    """Store a trial's answers. Sending them again changes nothing: the first answers stand."""
    answers = cleaned(participant.plan.questions, raw)
    passed = quality.passes(participant.plan, trial, answers, raw.get("instructed"))
    playback = clean_evidence(raw.get("_playback"))
    _store(participant, _RATE, trial=trial.pk, answers=answers, passed=passed, playback=playback)


def outcome_of(participant: Participant) -> Outcome:
    needed = max(FAILURES_TO_REPORT, participant.plan.failures_to_exclude)
    return "failed_checks" if participant.failed_checks >= needed else "completed"


def finish(participant: Participant) -> None:
    """Check their answers and give them their code, once they have nothing left to rate."""
    if participant.state not in (State.ACTIVE, State.LAPSED):
        return
    with places.changing(participant):
        places.come_back(participant)
        if participant.state == State.ACTIVE:
            # Clips that could not be shown go to others, should their actor consent again.
            participant.trials.filter(rated_at=None).delete()
            participant.state, participant.finished_at = State.FINISHED, timezone.now()
            quality.assess(participant)
            recruiter = recruiter_of(participant.pool)
            participant.completion_code = recruiter.code(outcome_of(participant))


def remaining(participant: Participant) -> list[Trial]:
    """The trials still to rate. Once there are none, the participant has finished."""
    unrated = participant.trials.filter(choosing.SHOWN, rated_at=None)
    trials = list(unrated.order_by("position").select_related("item", "stimulus__segment__action"))
    if not trials:
        finish(participant)
    return trials


def may_withdraw(participant: Participant) -> bool:
    return timezone.now().date() <= participant.withdraw_by


def withdraw(participant: Participant) -> None:
    """Erase all that they answered. Their claim to payment stays."""
    if not may_withdraw(participant):
        raise InputError("The date for withdrawing has passed.")
    with places.changing(participant):
        participant.trials.all().delete()
        participant.state, participant.demographics = State.WITHDRAWN, None
        participant.flags, participant.decisions, participant.exclusion = [], [], ""
