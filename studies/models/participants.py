"""The people who rate, their trials and their payment."""

from functools import cached_property

from django.db import models
from django.db.models import Q

from labs.models import LabData
from studies.design import Design
from studies.models.stimuli import Stimulus
from studies.models.studies import Item, Pool, Role, Study, new_secret


class Payout(LabData):
    """A file of approvals or of bonuses that was exported. Nobody is in two of a kind."""

    LAB = "pool__study__corpus__lab"

    class Kind(models.TextChoices):
        APPROVALS = "approvals"
        BONUSES = "bonuses"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="payouts")
    kind = models.CharField(max_length=10, choices=Kind)
    size = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)


class Participant(LabData):
    """Someone who has consented. Nothing about their network address is kept."""

    LAB = "study__corpus__lab"

    class State(models.TextChoices):
        ACTIVE = "active", "Rating"
        LAPSED = "lapsed", "Dropped out"
        FINISHED = "finished"
        WITHDRAWN = "withdrawn"

    study = models.ForeignKey(Study, models.RESTRICT, related_name="participants")
    pool = models.ForeignKey(Pool, models.RESTRICT, related_name="participants")
    token = models.CharField(max_length=32, unique=True, default=new_secret)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    consented_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    withdraw_by = models.DateField()
    demographics = models.JSONField(null=True)  # None until answered

    failed_checks = models.PositiveSmallIntegerField(default=0)
    flags = models.JSONField(default=list)
    exclusion = models.CharField(max_length=300, blank=True)  # the reason; empty if included
    decisions = models.JSONField(default=list)  # when, by whom and what, about the exclusion

    # These tie the row to a person. They are erased once the date has passed and payment is done.
    recruiter = models.CharField(max_length=20)
    worker = models.CharField(max_length=200, blank=True)
    submission = models.CharField(max_length=200, blank=True)
    completion_code = models.CharField(max_length=40, blank=True)

    withheld = models.BooleanField(default=False)  # payment
    approval = models.ForeignKey(Payout, models.RESTRICT, null=True, related_name="approved")
    bonus = models.DecimalField(max_digits=8, decimal_places=2, default=0)
    bonus_payout = models.ForeignKey(Payout, models.RESTRICT, null=True, related_name="rewarded")

    class Meta:
        indexes = [models.Index(fields=["pool", "state", "seen_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "recruiter", "worker"], condition=~Q(worker=""), name="no_twins"
            ),
            models.CheckConstraint(condition=Q(bonus__gte=0), name="bonus_is_not_negative"),
        ]

    @cached_property
    def plan(self) -> Design:
        return self.pool.study.plan

    @property
    def holds_places(self) -> bool:
        """Whether their trials count towards the quotas."""
        return self.state in (self.State.ACTIVE, self.State.FINISHED) and not self.exclusion


class Trial(models.Model):
    """One stimulus for one participant. With its answers, it is a rating."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    item = models.ForeignKey(Item, models.RESTRICT, related_name="trials")
    stimulus = models.ForeignKey(Stimulus, models.RESTRICT, related_name="trials")
    role = models.CharField(max_length=10, choices=Role, default=Role.RATING)
    position = models.PositiveSmallIntegerField()  # from 1
    instructed = models.PositiveSmallIntegerField(null=True)  # the point that its check asks for
    # Its place went to someone else while the participant was away: it is kept, but not counted.
    spare = models.BooleanField(default=False)
    answers = models.JSONField(null=True)
    passed = models.BooleanField(null=True)  # None where nothing was checked
    playback = models.JSONField(default=dict)  # see studies.running.evidence
    rated_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial_a_place"),
            models.UniqueConstraint(fields=["participant", "stimulus", "role"], name="seen_once"),
            models.CheckConstraint(
                condition=Q(answers__isnull=True, rated_at__isnull=True)
                | Q(answers__isnull=False, rated_at__isnull=False),
                name="answers_have_a_time",
            ),
        ]
