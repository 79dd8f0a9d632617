"""Computed features, analysis runs and releases."""

import uuid

from django.db import models

from corpus.models import Actor, Consent, Corpus, CorpusData, Segment
from labs.models import LabData
from studies.models import Study


class FeatureVector(models.Model):
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="vectors")
    feature_set = models.CharField(max_length=50)
    version = models.PositiveSmallIntegerField()
    values = models.BinaryField()  # little-endian doubles, in the set's order

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["segment", "feature_set", "version"], name="computed_once"
            )
        ]


class Run(CorpusData):
    """A finished analysis, with all that is needed to repeat it."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="runs")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="runs")
    kind = models.CharField(max_length=50)
    settings = models.JSONField()  # the seed is one of them
    inputs = models.CharField(max_length=64)  # a digest of the rows that it read
    code_version = models.CharField(max_length=50)
    report = models.JSONField()  # see analysis.reports.model
    folder = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def figure_name(self, number: int) -> str:
        return f"labs/{self.corpus.lab_id}/runs/{self.folder.hex}/{number}.svg"


class Release(LabData):
    """A frozen dataset. The row exists only once its files do."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.RESTRICT, related_name="releases")
    version = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    synthetic = models.BooleanField()  # made-up recordings
    simulated = models.BooleanField()  # made-up raters
    actors = models.ManyToManyField(Actor, related_name="+")
    counts = models.JSONField()
    folder = models.CharField(max_length=200, unique=True)
    # The chain of the job that built it, so that a job which runs twice publishes once.
    built_by = models.UUIDField(unique=True)
    files = models.JSONField()  # each one's name, bytes and sha256
    published_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.title}, version {self.version}"

    @property
    def withdrawn(self) -> bool:
        """Asked at each download: an actor in it has since taken back their consent."""
        return any(actor.consent < Consent.RELEASE for actor in self.actors.all())
