"""Files on their way in."""

from django.db import models

from corpus.models.corpora import Corpus, CorpusData
from labs.models import Job, Lab, LabData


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
