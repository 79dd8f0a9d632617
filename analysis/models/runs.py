"""Finished analyses."""

import uuid

from django.db import models

from corpus.models import Corpus
from labs.models import Lab, LabData
from studies.models import Study


class Run(LabData):
    """A finished analysis, with all that is needed to repeat it. `analysis.runs.store` saves it."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="runs")
    # Ratings from elsewhere have neither a corpus nor a study.
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="runs")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="runs")
    kind = models.CharField(max_length=50)
    title = models.TextField()
    settings = models.JSONField()  # the seed is one of them
    inputs = models.CharField(max_length=64)  # a digest of the rows that it read
    code_version = models.CharField(max_length=50)
    summary = models.JSONField(default=dict)  # the report's, for lists, which defer the report
    report = models.JSONField()  # see analysis.reports.model
    folder = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def file_name(self, name: str = "") -> str:
        """The stored name of one of its files, or of their folder."""
        return f"labs/{self.lab_id}/runs/{self.folder.hex}/{name}"
