"""Published datasets."""

from django.db import models
from django.db.models import Exists, OuterRef

from corpus.models import Actor, Consent
from labs.models import LabData
from studies.models import Participant, Study


class Releases(models.Manager["Release"]):
    def get_queryset(self) -> models.QuerySet["Release"]:
        actors = Release.actors.through.objects.filter(actor__consent__lt=Consent.RELEASE)
        raters = Release.raters.through.objects.filter(participant__state="withdrawn")
        gone = [Exists(rows.filter(release=OuterRef("pk"))) for rows in (actors, raters)]
        return super().get_queryset().annotate(has_lost_someone=gone[0] | gone[1])


class Release(LabData):
    """A frozen dataset. The row exists only once its files do."""

    LAB = "study__corpus__lab"

    study = models.ForeignKey(Study, models.RESTRICT, related_name="releases")
    version = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    synthetic = models.BooleanField()  # made-up recordings
    simulated = models.BooleanField()  # made-up raters
    actors = models.ManyToManyField(Actor, related_name="+")
    raters = models.ManyToManyField(Participant, related_name="+")
    counts = models.JSONField()
    about = models.JSONField(default=dict)  # what its page shows
    folder = models.CharField(max_length=200, unique=True)
    # The chain of the job that built it, so that a job which runs twice publishes once.
    built_by = models.UUIDField(unique=True)
    files = models.JSONField()  # each one's name, bytes and sha256
    published_at = models.DateTimeField()

    objects = Releases()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.title}, version {self.version}"

    @property
    def withdrawn(self) -> bool:
        """Asked at each download: an actor or a rater in it has since taken back their consent."""
        return bool(vars(self)["has_lost_someone"])
