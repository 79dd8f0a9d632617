"""Studies, their pools and their quotas."""

import json
import random
import secrets
from functools import cached_property, lru_cache

from django.db import models
from django.db.models import F, Q

from corpus.models import Corpus, CorpusData
from labs.models import Job, LabData
from studies.design import Design
from studies.models.stimuli import Stimulus


def new_secret() -> str:
    return secrets.token_urlsafe(16)


@lru_cache(maxsize=32)
def _checked(design: str) -> Design:
    """Every request of every participant needs it."""
    return Design.load(json.loads(design))


class Study(CorpusData):
    class State(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        PAUSED = "paused"
        CLOSED = "closed"

    corpus = models.ForeignKey(Corpus, models.RESTRICT, related_name="studies")
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    design = models.JSONField()
    selection = models.JSONField(default=dict)  # how the clips were picked
    stimuli = models.ManyToManyField(Stimulus, through="Item", related_name="studies")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def plan(self) -> Design:
        """`design`, checked and as an object."""
        return _checked(json.dumps(self.design))

    @property
    def first_ratings(self) -> int | None:
        """In an adaptive study, how many ratings every clip gets before any can stop."""
        return self.plan.first_ratings if self.plan.allocation == "adaptive" else None


class Role(models.TextChoices):
    RATING = "rating", "Rated"
    PRACTICE = "practice"
    GOLD = "gold"
    CATCH = "catch"
    REPEAT = "repeat"  # of trials only


class Item(LabData):
    """A stimulus in a study, in one condition. It keeps the stimulus from being deleted."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="+")
    role = models.CharField(max_length=10, choices=Role, default=Role.RATING)
    condition = models.JSONField(default=dict)
    # A rater gets items of one group: one combination of the conditions that vary between raters.
    group = models.PositiveSmallIntegerField(default=0)
    block = models.PositiveIntegerField(default=0)  # within its group, where blocks are fixed
    expected = models.JSONField(default=dict)  # the answers that a catch clip asks for

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "stimulus", "condition"], name="shown_once")
        ]


class Pool(LabData):
    """A source of raters, with a link and quotas of its own. Simulated raters have their own."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.CASCADE, related_name="pools")
    name = models.CharField(max_length=100)
    code = models.CharField(max_length=32, unique=True, default=new_secret)
    simulated = models.BooleanField(default=False)
    recruiter = models.CharField(max_length=20, default="open")  # see studies.recruiters
    settings = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="pool_is_unique"),
            models.CheckConstraint(
                condition=Q(simulated=False) | Q(recruiter="open"), name="simulated_pool_is_open"
            ),
        ]


class Tally(models.Model):
    """How often something happened to visitors about whom nothing else is kept."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="tallies")
    event = models.CharField(max_length=20)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "event"], name="one_tally")]


class Invitation(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="invitations")
    code = models.CharField(max_length=32, unique=True)


def draw_lot() -> float:
    return random.random()


class Quota(models.Model):
    """How many ratings of an item a pool wants, and how many are given or reserved."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="quotas")
    item = models.ForeignKey(Item, models.CASCADE, related_name="quotas")
    wanted = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)
    # Drawn anew whenever `taken` changes. It orders equals, so that an index can find the neediest.
    lot = models.FloatField(default=draw_lot)

    class Meta:
        indexes = [
            models.Index(
                fields=["pool", "taken", "lot"], condition=Q(taken__lt=F("wanted")), name="wanting"
            )
        ]
        constraints = [models.UniqueConstraint(fields=["pool", "item"], name="one_quota")]
