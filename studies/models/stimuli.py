"""Stimuli and their styles."""

from django.db import models
from django.db.models.functions import Lower

from corpus.models import Corpus, CorpusData, Segment
from labs.models import Lab, LabData
from studies.avatar.style import Style


class SavedStyle(LabData):
    """A style under a name. Stimuli keep a copy of its settings, so editing it changes none."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="styles")
    name = models.CharField(max_length=100)
    settings = models.JSONField(default=dict)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("lab", Lower("name"), name="style_name_is_unique")]

    def __str__(self) -> str:
        return self.name

    @property
    def style(self) -> Style:
        return Style(**self.settings)


class StagedAction(models.Model):
    """A staging, kept because finding it can take a pass over all of an action's clips."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    staging = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "key"], name="staged_once")]


class Stimulus(CorpusData):
    """A video, with the labels of `segment`.

    `key` stands for all that decides its frames, and names its file. Segments with the same content
    therefore share one file.
    """

    class Kind(models.TextChoices):
        RENDERED = "rendered"
        UPLOADED = "uploaded"
        CATCH = "catch"  # a copy of another, with an instruction drawn in

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="stimuli")
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="stimuli")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RENDERED)
    key = models.CharField(max_length=64, db_index=True)
    style = models.JSONField(default=dict)  # empty for an uploaded video, as is the staging
    staging = models.JSONField(default=dict)
    duration = models.FloatField(null=True)  # seconds; None until it is rendered
    size = models.PositiveBigIntegerField(default=0)  # bytes

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "key"], name="rendered_once")]

    def _stored(self, suffix: str) -> str:
        return f"labs/{self.corpus.lab_id}/stimuli/{self.key}{suffix}"

    @property
    def file_name(self) -> str:
        return self._stored(".mp4")

    @property
    def poster_name(self) -> str:
        return self._stored(".jpg")

    @property
    def motions_name(self) -> str:
        return self._stored(".npz")

    def segments(self) -> list[Segment]:
        """All that it shows, in order. For many stimuli, prefetch `sequels__segment`."""
        return [self.segment, *(sequel.segment for sequel in self.sequels.all())]


class Sequel(models.Model):
    """A further segment of a joined stimulus (Fourati 8.2.2)."""

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="sequels")
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="sequels")
    position = models.PositiveSmallIntegerField()  # from 1

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["stimulus", "position"], name="one_sequel_a_place")
        ]
