"""Searches for actions in raw takes, what they propose, and actions' master descriptions."""

from django.db import models

from analysis.models.runs import Run
from corpus.models import Action, Corpus, CorpusData, Recording
from labs.models import Job, LabData


class Search(CorpusData):
    """One pass over the corpus's raw takes. Its job ends in its run."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="searches")
    order = models.JSONField(default=list)  # the actions of every take, if they are known
    count = models.PositiveSmallIntegerField(null=True)
    adaptation = models.PositiveSmallIntegerField(default=0)  # M0 to M3
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]


class Proposal(LabData):
    """What the last search found in a take. It changes no clip until someone accepts it."""

    LAB = "recording__corpus__lab"

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="proposal")
    # Each has `start`, `end`, `label` and `votes`, which has a number for each of `emotions`.
    segments = models.JSONField(default=list)
    lanes = models.JSONField(default=dict)  # the upper and the lower body's spans, read apart
    emotions = models.JSONField(default=list)
    problem = models.TextField(blank=True)


class Master(LabData):
    """An action's clips, aligned. See `analysis.sequences.alignment`."""

    LAB = "action__corpus__lab"

    action = models.ForeignKey(Action, models.CASCADE, related_name="masters")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    template = models.JSONField(null=True)  # `mean` and `spread`
    energy = models.JSONField(null=True)  # its quartiles over the clips, at each step
    warps = models.JSONField(default=dict)  # by segment id
    phases = models.JSONField(default=list)  # pairs of the step at which one begins and its name

    class Meta:
        ordering = ["-pk"]
