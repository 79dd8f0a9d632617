"""Classifier analyses, the models that they save and what those models make of new clips."""

from django.db import models

from analysis.models.runs import Run
from corpus.models import Actor, Corpus, CorpusData, Recording
from labs.models import Job, LabData


class Analysis(CorpusData):
    """A request for one of `analysis.reports.learning.ANALYSES`. Its job ends in its run."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="analyses")
    kind = models.CharField(max_length=30)
    options = models.JSONField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    run = models.OneToOneField(Run, models.CASCADE, null=True, related_name="analysis")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]


class Classifier(CorpusData):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="classifiers")
    run = models.OneToOneField(Run, models.CASCADE, related_name="classifier")
    name = models.CharField(max_length=100)
    method = models.CharField(max_length=30)
    feature_sets = models.JSONField()  # pairs of name and version, in the order of its columns
    classes = models.JSONField()
    # What it learnt from. Actors outlast removed recordings, and recordings may change actors.
    actors = models.ManyToManyField(Actor, related_name="+")
    recordings = models.ManyToManyField(Recording, related_name="classifiers")
    synthetic = models.BooleanField()
    simulated = models.BooleanField()  # it learnt what simulated raters perceived
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def teachers(self) -> models.QuerySet[Actor]:
        now, then = self.recordings.values("actor"), self.actors.values("pk")
        return Actor.objects.filter(models.Q(pk__in=now) | models.Q(pk__in=then))

    @property
    def file_name(self) -> str:
        return self.run.file_name("model.skops")


class Labelling(LabData):
    """A model's answers on a corpus's clips, or on uploaded files. It changes no label."""

    LAB = "classifier__corpus__lab"

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="labellings")
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    answers = models.JSONField(null=True)  # see analysis.classifying.labelling.Answer
    failed = models.JSONField(default=list)  # each has `file` and `reason`
    synthetic = models.BooleanField()  # the model's clips or these are made up
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
