"""Recordings and their segments."""

from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import F, Q

from corpus.models.corpora import (
    Action,
    Actor,
    Consent,
    Corpus,
    CorpusData,
    Emotion,
    Scenario,
)
from labs.models import LabData

if TYPE_CHECKING:
    from corpus.motion.model import Motion


class Recording(CorpusData):
    """One source file. The original is kept byte for byte, beside its canonical motion."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="recordings")
    actor = models.ForeignKey(Actor, models.RESTRICT, related_name="recordings")
    source_name = models.TextField()
    digest = models.CharField(max_length=64)  # of the original
    companion_digest = models.CharField(max_length=64, blank=True)  # of an AMC file's ASF
    motion_digest = models.CharField(max_length=64, blank=True)  # empty for a finished video
    rate = models.FloatField()
    frames = models.PositiveIntegerField()
    oriented = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    flagged = models.BooleanField(default=False)  # a note is a warning
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "digest"], name="recording_is_unique"),
            models.CheckConstraint(condition=Q(rate__gt=0, frames__gt=0), name="recording_moves"),
        ]

    @property
    def duration(self) -> float:
        return self.frames / self.rate

    def motion(self, start: int = 0, stop: int | None = None) -> "Motion":
        from corpus.storage import load_motion

        return load_motion(self, start, stop)


class Segments(models.QuerySet["Segment"]):
    def clips(self, corpus: Corpus | int, videos: bool = False) -> Self:
        """What all work draws on: the current segments of actors who have not withdrawn.

        With `videos`, also those that were uploaded as finished videos, and so have no motion.
        """
        current = self.filter(recording__corpus=corpus, current=True)
        if not videos:
            current = current.exclude(recording__motion_digest="")
        return current.exclude(recording__actor__consent=Consent.WITHDRAWN)

    def with_labels(self) -> Self:
        return self.select_related("recording__actor", "emotion", "action", "scenario")


class Segment(LabData):
    """A labelled range of a recording's frames. The current ones are the corpus's clips.

    A range never changes, since stimuli and features rest on it: moving a boundary makes a new
    segment. Each recording has one that is `whole`, current until the recording is cut.
    """

    LAB = "recording__corpus__lab"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="segments")
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    whole = models.BooleanField(default=False)
    current = models.BooleanField(default=True)
    emotion = models.ForeignKey(Emotion, models.RESTRICT, null=True, related_name="segments")
    action = models.ForeignKey(Action, models.RESTRICT, null=True, related_name="segments")
    scenario = models.ForeignKey(Scenario, models.RESTRICT, null=True, related_name="segments")
    take = models.CharField(max_length=100, blank=True)

    objects = Segments.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(stop__gt=F("start")), name="segment_has_frames"),
            models.UniqueConstraint(
                fields=["recording"], condition=Q(whole=True), name="one_whole_segment"
            ),
        ]

    @property
    def begins(self) -> float:
        """Seconds into the recording."""
        return self.start / self.recording.rate

    @property
    def ends(self) -> float:
        return self.stop / self.recording.rate

    @property
    def duration(self) -> float:
        return (self.stop - self.start) / self.recording.rate

    def motion(self) -> "Motion":
        return self.recording.motion(self.start, self.stop)
