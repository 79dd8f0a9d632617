"""What a recording session leaves beside the motion: run sheets, cue logs and videos."""

import uuid
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from corpus.models.corpora import Action, Actor, Consent, Corpus, CorpusData, Emotion
from corpus.models.recordings import Recording
from labs import files, jobs
from labs.models import Job, LabData

if TYPE_CHECKING:
    from corpus.studio.videos import VideoCut


class Instruction(models.Model):
    """What an actor is told to do for an action."""

    action = models.OneToOneField(Action, models.CASCADE, related_name="instruction")
    text = models.TextField(max_length=2000)


class Music(CorpusData):
    """A piece of the lab's own, played to sustain an emotion (Bernhardt 3.2)."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="music")
    emotion = models.ForeignKey(Emotion, models.SET_NULL, null=True, related_name="music")
    name = models.TextField()
    file = models.TextField()
    duration = models.FloatField()
    start = models.FloatField(default=0)  # where the excerpt begins, in seconds

    class Meta:
        ordering = ["name", "pk"]


class RunSheet(CorpusData):
    """One actor's steps, with their texts as they stood when it was drawn up."""

    class Kind(models.TextChoices):
        SCENARIOS = "scenarios"
        MUSIC = "music"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="run_sheets")
    actor = models.ForeignKey(Actor, models.CASCADE, related_name="run_sheets")
    kind = models.CharField(max_length=10, choices=Kind)
    plan = models.JSONField()  # the settings, with the seed
    steps = models.JSONField()
    music = models.ManyToManyField(Music, related_name="run_sheets")
    created_at = models.DateTimeField(auto_now_add=True)


class CueLog(LabData):
    """One sitting at the prompter."""

    LAB = "sheet__corpus__lab"

    sheet = models.ForeignKey(RunSheet, models.CASCADE, related_name="logs")
    # Names its unsent cues in a browser, where an id could be another installation's.
    key = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Cue(models.Model):
    class Kind(models.TextChoices):
        START = "start"  # also ends the take before it
        STOP = "stop"
        DISCARD = "discard"  # of the last take
        CLAP = "clap"

    log = models.ForeignKey(CueLog, models.CASCADE, related_name="cues")
    key = models.UUIDField()  # made by the browser, so that sending twice stores once
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.FloatField()  # seconds since 1970 on the prompter's own clock
    step = models.PositiveIntegerField()  # an index into the sheet's steps
    spare = models.BooleanField(default=False)  # the spare scenario was on show

    class Meta:
        ordering = ["at", "pk"]
        constraints = [models.UniqueConstraint(fields=["log", "key"], name="cue_is_stored_once")]


class Alignment(models.Model):
    """The log that a recording was last cut by: its `cue` fell `seconds` into the recording."""

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="alignment")
    cue = models.ForeignKey(Cue, models.CASCADE, related_name="alignments")
    seconds = models.FloatField()


class ReferenceVideo(LabData):
    """A camera's view of a take (Fourati 7.3.2). Only the lab's experimenters ever see it."""

    LAB = "recording__corpus__lab"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="reference_videos")
    name = models.TextField()
    folder = models.TextField(unique=True)  # holds the original and the cuts
    duration = models.FloatField()
    rate = models.FloatField()
    timecode = models.FloatField(null=True)  # of its first frame, as `corpus.video.probe` gives it
    drop_frame = models.BooleanField(default=False)
    offset = models.FloatField()  # the video's time at the take's first frame, in seconds
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["name", "pk"]

    @property
    def original(self) -> str:
        return f"{self.folder}/original"

    @property
    def withheld(self) -> bool:
        return self.recording.actor.consent == Consent.WITHDRAWN

    @cached_property
    def cuts(self) -> "list[VideoCut]":
        from corpus.studio.videos import cuts_of

        return cuts_of(self)

    @cached_property
    def unfinished_job(self) -> Job | None:
        unfinished = Job.objects.filter(pk=self.job_id or 0).exclude(state=Job.State.DONE)
        return jobs.with_progress(unfinished).first()

    @property
    def behind(self) -> bool:
        """Whether a cut is missing that no job is there to make."""
        return not self.unfinished_job and any(not cut.ready for cut in self.cuts)


@receiver(post_delete, sender=Music)
@receiver(post_delete, sender=ReferenceVideo)
def _remove_files(instance: Music | ReferenceVideo, **_: Any) -> None:
    """A signal, since these rows also go by cascade, with their recording or corpus."""
    name = instance.file if isinstance(instance, Music) else instance.folder
    transaction.on_commit(lambda: files.remove(name))
