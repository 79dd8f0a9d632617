"""Stimuli, the studies that show them, and the people who rate them."""

import secrets

from django.db import models
from django.db.models import Q

from corpus.models import Corpus, CorpusData, Segment
from labs.models import Job, LabData


def new_secret() -> str:
    return secrets.token_urlsafe(16)


class Stimulus(CorpusData):
    """A video of a segment. `key` stands for all that decides its frames, and names its file."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="stimuli")
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="stimuli")
    key = models.CharField(max_length=64)
    style = models.JSONField()
    staging = models.JSONField()
    duration = models.FloatField(null=True)  # seconds; None until it is rendered

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "key"], name="rendered_once")]

    @property
    def file_name(self) -> str:
        return f"labs/{self.corpus.lab_id}/stimuli/{self.key}.mp4"


class Study(CorpusData):
    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        CLOSED = "closed"

    corpus = models.ForeignKey(Corpus, models.RESTRICT, related_name="studies")
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    design = models.JSONField()  # see studies.design
    selection = models.JSONField(default=dict)  # how the stimuli were picked
    stimuli = models.ManyToManyField(Stimulus, through="Item", related_name="studies")
    ratings_per_clip = models.PositiveSmallIntegerField(default=24)
    clips_per_rater = models.PositiveSmallIntegerField(default=16)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(ratings_per_clip__gt=0, clips_per_rater__gt=0), name="study_has_work"
            )
        ]

    def __str__(self) -> str:
        return self.title


class Item(models.Model):
    """A stimulus in a study, which keeps it from being deleted."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "stimulus"], name="shown_once")]


class Pool(LabData):
    """A source of raters, with a link and quotas of its own. Simulated raters have their own."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.CASCADE, related_name="pools")
    name = models.CharField(max_length=100)
    code = models.CharField(max_length=32, unique=True, default=new_secret)
    simulated = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="pool_is_unique")]


class Quota(models.Model):
    """How many of a pool's trials of a stimulus are rated or reserved."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="quotas")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="+")
    taken = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "stimulus"], name="one_quota")]


class Participant(models.Model):
    """Someone who has consented. Nothing about their device or address is kept."""

    pool = models.ForeignKey(Pool, models.RESTRICT, related_name="participants")
    token = models.CharField(max_length=32, unique=True, default=new_secret)
    consented_at = models.DateTimeField(auto_now_add=True)
    # Until when their unrated trials are held for them; None once they are not.
    reserved_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    completion_code = models.CharField(max_length=16, blank=True)

    class Meta:
        indexes = [models.Index(fields=["pool", "reserved_until"])]


class Trial(models.Model):
    """One stimulus for one participant. With its answers, it is a rating."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="trials")
    position = models.PositiveSmallIntegerField()  # from 1
    answers = models.JSONField(null=True)
    rated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial_a_place"),
            models.UniqueConstraint(fields=["participant", "stimulus"], name="seen_once"),
            models.CheckConstraint(
                condition=Q(answers__isnull=True, rated_at__isnull=True)
                | Q(answers__isnull=False, rated_at__isnull=False),
                name="answers_have_a_time",
            ),
        ]
