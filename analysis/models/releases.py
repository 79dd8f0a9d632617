"""Published datasets."""

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When

from corpus.models import Actor, Consent, Recording
from labs.models import Job, LabData
from studies.models import Participant, Study


class Loss(models.TextChoices):
    """Why a release is no longer served."""

    ACTOR = "actor", "An actor in this version has taken back their consent to its release."
    MOTION = "motion", "An actor has taken back their consent to the release of their motion."
    RATER = "rater", "A rater in this version has withdrawn from the study."


class Releases(models.Manager["Release"]):
    def get_queryset(self) -> models.QuerySet["Release"]:
        """Each with its `lost`: the loss on record, or else one that has happened since."""
        gone = {
            Loss.ACTOR: Release.actors.through.objects.filter(actor__consent__lt=Consent.RELEASE),
            Loss.RATER: Release.raters.through.objects.filter(participant__state="withdrawn"),
            Loss.MOTION: Release.motions.through.objects.filter(
                recording__actor__consent__lt=Consent.MOTION
            ),
        }
        since = (
            When(Exists(rows.filter(release=OuterRef("pk"))), then=Value(loss.value))
            for loss, rows in gone.items()
        )
        lost = Case(When(~Q(loss=""), then=F("loss")), *since, default=Value(""))
        return super().get_queryset().defer("clips").annotate(lost=lost)


class Release(LabData):
    """A frozen dataset. The row exists only once its files do, and outlives them."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.RESTRICT, related_name="releases")
    version = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    synthetic = models.BooleanField()  # made-up recordings
    simulated = models.BooleanField()  # made-up raters
    actors = models.ManyToManyField(Actor, related_name="+")
    raters = models.ManyToManyField(Participant, related_name="+")
    # Recordings, not actors, so that the tie follows a recording whose actor is corrected.
    motions = models.ManyToManyField(Recording, related_name="+")
    counts = models.JSONField()
    about = models.JSONField(default=dict)  # what its page shows
    settings = models.JSONField(default=dict)  # for the lab alone: `not_names` holds names
    # For the lab alone. By stimulus id: its code, its count of ratings and its `validated`.
    clips = models.JSONField(default=dict)
    folder = models.CharField(max_length=200, unique=True)
    # The chain of the job that built it, so that a job which runs twice publishes once.
    built_by = models.UUIDField(unique=True)
    files = models.JSONField()  # each one's name, bytes and sha256
    published_at = models.DateTimeField()
    loss = models.CharField(max_length=10, choices=Loss, blank=True, default="")  # never cleared

    objects = Releases()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.title}, version {self.version}"

    @property
    def withdrawn(self) -> bool:
        """Asked at each download: an actor or a rater in it has taken back their consent."""
        return bool(vars(self)["lost"])

    @property
    def why_withdrawn(self) -> str:
        return str(Loss(vars(self)["lost"]).label) if self.withdrawn else ""


class LooseFolder(models.Model):
    """A release's folder that must not stay: it is still being built, or has been withdrawn.

    The row is written before the files and deleted after them, so a crash strands none.
    """

    name = models.CharField(max_length=200, unique=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # that builds it


class ApprovedText(models.Model):
    """A rater's free text that the lab has read and lets into releases."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="approved_texts")
    key = models.CharField(max_length=64)  # a digest, so that a withdrawal leaves no text here

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="approved_once")]
