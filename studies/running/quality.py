"""Checks, flags and exclusion. None of it decides payment."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from django.db import transaction
from django.db.models import BigIntegerField, F
from django.utils import timezone

from labs.errors import InputError
from labs.statements import Slot, Statement
from studies.design import Design
from studies.models import Participant, Role, Study, Trial
from studies.questions import Agreement, Bipolar, Slider
from studies.questions.columns import Answers
from studies.readiness import FEWEST_REPEATS, responses
from studies.running import places
from studies.running.agreement import crowd_agreement

FLAGS = {
    "speeding": "Speeding",
    "straight-lining": "Straight-lining",
    "inconsistent": "Inconsistent repeats",
    "gold": "Missing gold clips",
    "disagreement": "Disagreeing with the crowd",
}
RULES = "the study's rules"
FASTEST_MS = 300  # for one response
SLIDER_SLACK = 5
FEWEST_TRIALS = 6  # to judge a pattern by
LEAST_CORRELATION = 0.1

_RATED = Statement(
    lambda: (
        Trial.objects.filter(participant=Slot("pk", BigIntegerField), rated_at__isnull=False)
        .select_related("stimulus")
        .only("item", "role", "answers", "passed", "playback", "stimulus__duration")
    )
)

Scores = dict[str, float]


def passes(design: Design, trial: Trial, answers: Answers, instructed: object) -> bool | None:
    if trial.instructed:
        return str(instructed) == str(trial.instructed)
    if trial.role == Role.GOLD and (question := design.label_question):
        chosen = question.chosen(answers)
        return str(trial.stimulus.segment.emotion) in chosen and len(chosen) < len(question.options)
    if trial.role != Role.CATCH:
        return None
    sliders = {question.key for question in design.questions if isinstance(question, Slider)}

    def obeys(name: str, wanted: int) -> bool:
        given = answers[name]
        near = name in sliders and isinstance(given, int) and abs(given - wanted) <= SLIDER_SLACK
        return near or given == wanted

    return all(obeys(name, wanted) for name, wanted in trial.item.expected.items())


def _speeding(design: Design, participant: Participant, trials: Sequence[Trial]) -> bool:
    times = [trial.playback["answer_ms"] for trial in trials if "answer_ms" in trial.playback]
    if times and median(times) < FASTEST_MS * responses(design.questions):
        return True
    # The server's own clock, which a browser cannot bend. Simulated raters do not wait.
    taken = (participant.seen_at - participant.consented_at).total_seconds()
    return not participant.pool.simulated and taken < sum(t.stimulus.duration or 0 for t in trials)


def _straight_lining(design: Design, scores: Sequence[Scores]) -> bool:
    """One answer for every clip, or one column down the whole form on nearly every clip."""
    if len(scores) < FEWEST_TRIALS or not design.columns():
        return False
    if all(each == scores[0] for each in scores):
        return True
    scales = [q for q in design.questions if isinstance(q, Agreement | Bipolar)]
    names = [column.name for question in scales for column in question.own_columns()]
    rows = [[each[name] for name in names if name in each] for each in scores]
    return sum(len(row) >= 5 and len(set(row)) == 1 for row in rows) >= 0.8 * len(rows)


def _distance(one: Scores, other: Scores) -> float:
    shared = one.keys() & other.keys()
    return fmean(abs(one[name] - other[name]) for name in shared) if shared else 0


def _inconsistent(first: dict[int, Scores], again: dict[int, Scores]) -> bool:
    """Their second answers are no closer to their first than to those on other clips.

    Careful raters often change their mind about an unclear clip, so no fixed gap would be fair.
    """
    same = [_distance(scores, first[item]) for item, scores in again.items() if item in first]
    if len(same) < FEWEST_REPEATS:
        return False
    others = (_distance(again[a], first[b]) for a in again for b in first if a != b)
    return 0 < fmean(same) >= fmean(others)


def assess(participant: Participant) -> None:
    """Set a finished participant's flags from their own answers, and apply the study's rules."""
    design = participant.pool.study.plan
    trials: list[Trial] = _RATED.objects(pk=participant.pk)
    scores, again = (
        {t.item_id: design.scores(t.answers or {}) for t in trials if t.role == role}
        for role in (Role.RATING, Role.REPEAT)
    )
    gold = [bool(trial.passed) for trial in trials if trial.role == Role.GOLD]
    found = {
        "speeding": _speeding(design, participant, trials),
        "straight-lining": _straight_lining(design, list(scores.values())),
        "inconsistent": _inconsistent(scores, again),
        "gold": bool(gold) and fmean(gold) < 0.5,
    }
    participant.flags = [flag for flag, raised in found.items() if raised]
    participant.failed_checks = sum(t.passed is False and t.role != Role.GOLD for t in trials)
    _apply_rules(design, participant)


def _apply_rules(design: Design, participant: Participant) -> None:
    """They never overrule a person's decision."""
    reasons = [FLAGS[flag] for flag in participant.flags if flag in design.exclude_for]
    if participant.failed_checks >= design.failures_to_exclude:
        reasons.insert(0, f"Failed attention checks: {participant.failed_checks}")
    if reasons and not participant.decisions:
        _record(participant, "; ".join(reasons), RULES)


def _record(participant: Participant, reason: str, by: str) -> None:
    participant.exclusion = reason
    at = timezone.now().isoformat(timespec="seconds")
    participant.decisions = [*participant.decisions, {"at": at, "by": by, "reason": reason}]


def exclude(participant: Participant, reason: str, by: str) -> None:
    """Leave their ratings out, and offer their clips to new raters."""
    if not 0 < len(reason.strip()) <= 300:
        raise InputError("An exclusion needs a reason, of 300 characters at most.")
    with places.changing(participant):
        _record(participant, reason.strip(), by)


def refilled(participant: Participant) -> int:
    """How many of an excluded participant's clips have gone to others."""
    items = participant.trials.filter(role=Role.RATING, spare=False).values("item")
    return participant.pool.quotas.filter(item__in=items, taken__gte=F("wanted")).count()


def reinstate(participant: Participant, by: str) -> None:
    """Count their ratings again. Clips that were refilled meanwhile end above their target."""
    with places.changing(participant):
        _record(participant, "", by)


def compare_with_crowd(study: Study) -> None:
    """Flag those who disagree with the others. This needs the crowd, so it waits for the close."""
    agreement = {
        rater: correlation
        for simulated in (False, True)
        for rater, correlation in crowd_agreement(study, simulated, FEWEST_TRIALS).items()
    }
    finished = study.participants.filter(state=Participant.State.FINISHED)
    changed: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for pk, flags in finished.values_list("pk", "flags"):
        disagrees = agreement.get(pk, 1) < LEAST_CORRELATION
        if disagrees != ("disagreement" in flags):
            others = [flag for flag in flags if flag != "disagreement"]
            changed[tuple(others + ["disagreement"] * disagrees)].append(pk)
    with transaction.atomic():
        # As payment does, which also changes many participants at once.
        Study.objects.select_for_update(no_key=True).only("pk").get(pk=study.pk)
        for flags, ids in changed.items():
            finished.filter(pk__in=ids).update(flags=list(flags))
    if "disagreement" in study.plan.exclude_for:
        flagged = finished.filter(flags__icontains="disagreement", decisions=[])
        for participant in flagged.prefetch_related("pool__study"):
            with places.changing(participant):
                _apply_rules(study.plan, participant)
