"""Studies, their pools and their quotas."""

import secrets

from django.db import models
from django.db.models import Q

from corpus.models import Corpus, CorpusData
from labs.models import Job, LabData
from studies.models.stimuli import Stimulus


def new_secret() -> str:
    return secrets.token_urlsafe(16)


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
