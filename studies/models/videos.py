"""Finished videos on their way to being stimuli."""

from django.db import models

from corpus.models import Corpus, CorpusData, ImportFile
from labs.models import Job


class VideoUpload(CorpusData):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="video_uploads")
    folder = models.TextField()  # the stored name of where the files have arrived
    pattern = models.CharField(max_length=200, blank=True)
    sheet_name = models.TextField(blank=True)
    sheet = models.BinaryField(default=b"")
    labels = models.JSONField(default=dict)  # for whatever the sheet or pattern leaves open
    missing = models.JSONField(default=list)  # in the sheet, but not among the files
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class VideoFile(models.Model):
    upload = models.ForeignKey(VideoUpload, models.CASCADE, related_name="files")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    labels = models.JSONField(default=dict)
    state = models.CharField(
        max_length=10, choices=ImportFile.State, default=ImportFile.State.PENDING
    )
    reason = models.TextField(blank=True)
    same_as = models.TextField(blank=True)  # for a duplicate, the name it is known by
