"""A corpus: who was recorded, doing what, in which emotion, and how the files came in."""

from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower

from labs.models import Job, Lab, LabData

if TYPE_CHECKING:
    from corpus.motion.model import Motion


class Corpus(LabData):
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=100)
    # Set by the first recording. Made-up and real recordings never share a corpus.
    synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("lab", Lower("name"), name="corpus_name_is_unique")]

    def __str__(self) -> str:
        return self.name


class CorpusData(LabData):
    LAB = "corpus__lab"

    class Meta:
        abstract = True


class Consent(models.IntegerChoices):
    """What an actor has agreed to. From `LAB` on, each level includes those before it."""

    WITHDRAWN = 0, "Withdrawn"
    UNRECORDED = 1, "Not recorded yet"
    LAB = 2, "Use inside the lab"
    RATING = 3, "Show to raters as an avatar"
    RELEASE = 4, "Release ratings, features and avatar clips"
    MOTION = 5, "Release the retargeted motion too"


class Actor(CorpusData):
    """`name` never leaves the lab; `code` stands for it everywhere else.

    The actor with an empty name stands for whoever is in the recordings that name nobody.
    """

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="actors")
    name = models.CharField(max_length=100, blank=True)
    code = models.CharField(max_length=10)
    consent = models.PositiveSmallIntegerField(choices=Consent, default=Consent.UNRECORDED)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint("corpus", Lower("name"), name="actor_name_is_unique"),
            models.UniqueConstraint(fields=["corpus", "code"], name="actor_code_is_unique"),
        ]

    def __str__(self) -> str:
        return self.code


class Term(CorpusData):
    """A word of the corpus's vocabulary, in lower case."""

    name = models.CharField(max_length=100)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], name="%(class)s_name_is_unique")
        ]

    def __str__(self) -> str:
        return self.name


class Emotion(Term):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="emotions")
    definition = models.TextField(max_length=2000, blank=True)


class Action(Term):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="actions")


class Scenario(Term):
    """A story that helps an actor into an emotion (Fourati 7.1)."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="scenarios")
    emotion = models.ForeignKey(Emotion, models.SET_NULL, null=True, related_name="scenarios")
    text = models.TextField(max_length=2000, blank=True)


class Recording(CorpusData):
    """One source file. The original is kept byte for byte, beside its canonical motion."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="recordings")
    actor = models.ForeignKey(Actor, models.RESTRICT, related_name="recordings")
    source_name = models.TextField()
    digest = models.CharField(max_length=64)  # of the original
    companion_digest = models.CharField(max_length=64, blank=True)  # of an AMC file's ASF
    motion_digest = models.CharField(max_length=64)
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
    def clips(self, corpus: Corpus | int) -> Self:
        """What all work draws on: the current segments of actors who have not withdrawn."""
        current = self.filter(recording__corpus=corpus, current=True)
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
    def duration(self) -> float:
        return (self.stop - self.start) / self.recording.rate

    def motion(self) -> "Motion":
        return self.recording.motion(self.start, self.stop)


class Skeleton(LabData):
    """A rig whose joints could not be told by their names, and the lab's answer once it has one."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="skeletons")
    signature = models.CharField(max_length=128)
    question = models.JSONField()
    answer = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["lab", "signature"], name="skeleton_is_unique")
        ]


class Import(CorpusData):
    """A set of files on its way in: gathered, previewed with its labels, then read."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="imports")
    sheet_name = models.TextField(blank=True)
    sheet = models.BinaryField(default=b"")
    pattern = models.CharField(max_length=200, blank=True)
    ignored = models.JSONField(default=dict)  # how many other files there were, by suffix
    confirmed = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class ImportFile(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        IMPORTED = "imported"
        DUPLICATE = "duplicate"
        FAILED = "failed"

    batch = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.TextField()
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    companion_digest = models.CharField(max_length=64, blank=True)
    synthetic = models.BooleanField(default=False)
    labels = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    reason = models.TextField(blank=True)
    same_as = models.TextField(blank=True)  # for a duplicate, the name it is known by
    skeleton = models.ForeignKey(Skeleton, models.SET_NULL, null=True, related_name="files")
