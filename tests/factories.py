"""Things to test with, made through the product's own functions."""

from analysis.releases.publishing import publish
from analysis.releases.rule import Rule
from corpus.importing import reading, staging
from corpus.models import Consent, Import
from labs.models import Job, User
from labs.working import run_next
from studies import designing, taking
from studies.avatar.style import Style
from studies.design import Design
from studies.models import Study, new_secret

SMALL = Style(width=128, height=128, rate=10)


def member(lab, role, name):
    user = User.objects.create(email=f"{name}@example.org")
    user.memberships.create(lab=lab, role=role)
    return user


def run_jobs(may_fail=False):
    """Do a worker's work until the queue is empty."""
    while run_next():
        pass
    assert may_fail or not list(Job.objects.filter(state="failed").values_list("kind", "error"))


def staged(lab, folder, name="Takes", **labels):
    batch = Import.objects.create(corpus=staging.corpus_named(lab, name), **labels)
    staging.stage(batch, folder, lambda *_: None)
    return batch


def imported(lab, folder, name="Takes", **labels):
    batch = staged(lab, folder, name, **labels)
    reading.confirm(batch)
    run_jobs()
    return Import.objects.get(pk=batch.pk)


def drafted(corpus, selection=None, **fields):
    fields = {"title": "Our study", "ratings_per_clip": 2, "clips_per_rater": 4, **fields}
    study = Study(corpus=corpus, **fields)
    designing.create_study(study, selection or designing.Selection(), SMALL)
    run_jobs()
    return Study.objects.get(pk=study.pk)


def launched(corpus, **fields):
    corpus.actors.update(consent=Consent.RELEASE)
    study = drafted(corpus, **fields)
    designing.launch(study)
    return study


def answers(study, perceived=(), cue=3, **others):
    design = Design.load(study.design)
    scales = {name: 5 if label in perceived else 1 for label, name in design.emotion_scales.items()}
    return {**scales, **{each.key: cue for each in design.cues}, **others}


def rate_all(participant, perceive=lambda intended: [intended], **others):
    for trial in taking.remaining(participant):
        given = answers(
            participant.pool.study, perceive(trial.stimulus.segment.emotion.name), **others
        )
        taking.rate(participant, trial, given)
    assert taking.remaining(participant) == []


def fill(pool, **how):
    """Let raters take the study until it has all that it needs."""
    while True:
        try:
            participant = taking.enrol(pool, new_secret())
        except taking.NoPlace:
            return
        rate_all(participant, **how)


def released(study, simulated=False, min_ratings=2):
    publish(study, simulated, Rule(min_ratings=min_ratings))
    run_jobs()
    return study.releases.first()
