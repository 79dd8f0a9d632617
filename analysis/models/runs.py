"""Finished analyses."""

import uuid

from django.db import models

from corpus.models import Corpus, CorpusData
from studies.models import Study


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
