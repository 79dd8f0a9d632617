"""Stimuli and their styles."""

from django.db import models

from corpus.models import Corpus, CorpusData, Segment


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
