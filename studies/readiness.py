"""What an experimenter sees before launch: the size, the cost, and what is wrong."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Avg, Count

from corpus.models import Actor, Consent
from labs.models import Job
from studies.models import Role, Study
from studies.questions import Agreement, Question, Text

VIEWINGS = 1.5  # of each clip
SECONDS_A_RESPONSE = 2.5
SECONDS_A_TEXT = 20
WORDS_A_MINUTE = 200
FEWEST_REPEATS = 3  # to judge a rater's consistency by
ADAPTIVE_SHARE = 0.4  # of the most ratings; clear clips need less


def responses(questions: list[Question]) -> int:
    """How many clicks a form takes at the least."""
    return sum(
        len(q.options) if isinstance(q, Agreement) else q.required if isinstance(q, Text) else 1
        for q in questions
    )


def _seconds(questions: list[Question]) -> float:
    texts = sum(isinstance(question, Text) for question in questions)
    return SECONDS_A_RESPONSE * responses(questions) + SECONDS_A_TEXT * texts


@dataclass(frozen=True)
class Estimate:
    clips: int
    conditions: int
    ratings: int  # for one pool, as are the next
    raters: int
    trials: int  # of one rater
    minutes: int
    reward: float
    cost: float


def estimate(study: Study) -> Estimate:
    design = study.plan
    counts = dict(study.items.filter(group=0).values_list("role").annotate(Count("pk")))
    groups, conditions = design.groups, design.groups * design.turns
    clips = counts.pop(Role.RATING, 0) * groups // conditions
    per_clip = float(design.ratings_per_clip)
    if design.allocation == "adaptive":
        per_clip = max(design.first_ratings, per_clip * ADAPTIVE_SHARE)
    in_group = ceil(clips * conditions / groups * per_clip)
    each = min(design.clips_per_rater, clips)
    raters = groups * ceil(in_group / (each or 1))
    if design.allocation == "adaptive":  # a clip that never settles needs a rater for each rating
        raters = max(raters, conditions * design.ratings_per_clip)
    if design.allocation == "blocks" and each:
        raters = ceil(clips / each) * conditions * design.ratings_per_clip
    trials = each + sum(counts.values()) + min(design.repeats, each)
    length = study.items.aggregate(mean=Avg("stimulus__duration"))["mean"] or 0
    a_trial = VIEWINGS * length + SECONDS_A_RESPONSE + _seconds(design.questions)
    reading = len(f"{design.consent} {design.instructions}".split()) / WORDS_A_MINUTE
    seconds = trials * a_trial + _seconds(design.demographics)
    minutes = ceil(reading + seconds / 60)
    reward = round(design.hourly_pay * minutes / 60, 2)
    cost = raters * reward * (1 + design.fee_percent / 100)
    return Estimate(clips, conditions, in_group * groups, raters, trials, minutes, reward, cost)


def obstacles(study: Study) -> list[str]:
    """What stands in the way of a launch."""
    found = []
    prepared = Job.objects.filter(pk=study.job_id or 0, state=Job.State.DONE).exists()
    if not prepared or study.items.filter(stimulus__duration=None).exists():
        found.append("The stimuli are not all rendered yet.")
    shown = Actor.objects.filter(recordings__segments__stimuli__studies=study)
    if lacking := shown.filter(consent__lt=Consent.RATING).distinct():
        codes = ", ".join(actor.code for actor in lacking)
        found.append(f"No consent to be shown to raters is recorded for {codes}.")
    if not study.plan.label_question and study.items.filter(role=Role.GOLD).exists():
        found.append("Gold clips need a question about emotions to be scored by.")
    return found


def doubts(study: Study) -> list[str]:
    """What is allowed, but probably not meant."""
    design, found = study.plan, []
    checks = design.instructed_checks + study.items.filter(role=Role.CATCH, group=0).count()
    if checks < 2:
        found.append("With fewer than two attention checks, a slip looks just like inattention.")
    if checks < design.failures_to_exclude:
        found.append("There are too few attention checks for anyone to fail enough to be excluded.")
    if question := design.label_question:
        offered = {value for _, value in question.items}
        intended = study.items.values_list("stimulus__segment__emotion__name", flat=True)
        if absent := sorted({name or "no label" for name in intended} - offered):
            found.append(f"Raters cannot name these intended emotions: {', '.join(absent)}.")
    if design.clips_per_rater % design.turns:
        found.append(f"A rater's clips do not divide evenly among the {design.turns} conditions.")
    if design.repeats < FEWEST_REPEATS and (design.repeats or "inconsistent" in design.exclude_for):
        found.append(f"It takes {FEWEST_REPEATS} repeats to flag a rater as inconsistent.")
    varied = {factor.name for factor in design.factors} - {"context"}
    if study.items.filter(stimulus__kind="uploaded").exists():
        found.append("Uploaded videos are not anonymised. Does their actors' consent cover that?")
        if varied:
            found.append("Uploaded videos look the same in every display and from every viewpoint.")
    if {"gold", "disagreement"} & set(design.exclude_for):
        found.append("Excluding raters for their judgements inflates recognition and agreement.")
    if not study.pools.filter(simulated=False).exists():
        found.append("There is no pool, so there will be no link for participants.")
    return found
