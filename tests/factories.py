"""Things to test with, made through the product's own functions."""

from dataclasses import asdict
from unittest.mock import patch

from analysis.releases.publishing import publish
from analysis.releases.settings import Settings
from corpus.importing import reading, staging
from corpus.models import Consent, Import
from labs.models import Job, User
from labs.working import run_next
from studies import designing, taking
from studies.avatar.style import Style
from studies.design import from_template
from studies.models import Study, new_secret
from studies.recruiters.base import Refused
from studies.selection import Selection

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


def drafted(corpus, selection=None, template="emilya", title="Our study", **changes):
    """Small, and without checks or demographics unless `changes` brings them."""
    plain = {"instructed_checks": 0, "catch_clips": 0, "demographics": [], "style": asdict(SMALL)}
    changes = {"ratings_per_clip": 2, "clips_per_rater": 4, **plain, **changes}
    design = from_template(template, designing.emotions_of(corpus)).changed(**changes)
    study = designing.create_study(corpus, title, design, selection or Selection())
    run_jobs()
    return Study.objects.get(pk=study.pk)


def launched(corpus, **fields):
    corpus.actors.update(consent=Consent.RELEASE)
    study = drafted(corpus, **fields)
    designing.launch(study)
    return study


def answers(study, perceived=(), cue=3, **others):
    """`cue` goes on every bipolar scale and slider."""
    given = {}
    for question in study.plan.questions:
        if question.type == "agreement":
            given |= {name: 5 if value in perceived else 1 for name, value in question.items}
        elif question.type == "multiple":
            given |= {name: value in perceived for name, value in question.items}
        elif question.type == "single":
            given[question.key] = next(iter(perceived), question.items[0][1])
        elif question.type != "text":
            given[question.key] = cue
    return given | others


def rate_all(participant, perceive=lambda intended: [intended], attentive=True, **others):
    for trial in taking.remaining(participant):
        perceived = perceive(trial.stimulus.segment.emotion.name)
        given = answers(participant.pool.study, perceived, **others)
        if attentive:
            given |= trial.item.expected | {"instructed": trial.instructed}
        taking.rate(participant, trial, given)
    assert taking.remaining(participant) == []
    return participant


def fill(pool, **how):
    """Let raters take the study until it has all that it needs."""
    while True:
        try:
            participant = taking.enrol(pool, new_secret())
        except Refused:
            return
        rate_all(participant, **how)


def released(study, simulated=False, min_ratings=2, whole_report=False, **settings):
    """Its report has two sections unless `whole_report`: the rest is most of a small build."""
    from analysis.reports import perception

    run_jobs()
    publish(study, simulated, Settings(min_ratings=min_ratings, before_deadline=True, **settings))
    brief = perception.recognition.by_clip, perception.methods.methods
    with patch.object(perception, "_SECTIONS", perception._SECTIONS if whole_report else brief):
        run_jobs()
    return study.releases.first()
