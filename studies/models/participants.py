"""The people who rate, and their trials."""

from django.db import models
from django.db.models import Q

from studies.models.stimuli import Stimulus
from studies.models.studies import Pool, new_secret


class Participant(models.Model):
    """Someone who has consented. Nothing about their device or address is kept."""

    pool = models.ForeignKey(Pool, models.RESTRICT, related_name="participants")
    token = models.CharField(max_length=32, unique=True, default=new_secret)
    consented_at = models.DateTimeField(auto_now_add=True)
    # Until when their unrated trials are held for them; None once they are not.
    reserved_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    completion_code = models.CharField(max_length=16, blank=True)

    class Meta:
        indexes = [models.Index(fields=["pool", "reserved_until"])]


class Trial(models.Model):
    """One stimulus for one participant. With its answers, it is a rating."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="trials")
    position = models.PositiveSmallIntegerField()  # from 1
    answers = models.JSONField(null=True)
    rated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial_a_place"),
            models.UniqueConstraint(fields=["participant", "stimulus"], name="seen_once"),
            models.CheckConstraint(
                condition=Q(answers__isnull=True, rated_at__isnull=True)
                | Q(answers__isnull=False, rated_at__isnull=False),
                name="answers_have_a_time",
            ),
        ]
