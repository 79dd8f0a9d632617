"""The queue's rows."""

import uuid

from django.db import models

from labs.models.people import Lab, LabData


class Job(LabData):
    """Work for a worker. A job may split into parts, and then waits for them."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        WAITING = "waiting", "Running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.QUEUED, State.RUNNING, State.WAITING)

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=50)
    title = models.CharField(max_length=300)
    params = models.JSONField(default=dict)
    # Shared by a job, its parts and the jobs that follow it.
    chain = models.UUIDField(default=uuid.uuid4, db_index=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # While running, the worker's lease; while queued, the time from which it may run.
    due_at = models.DateTimeField()
    cancel = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, db_index=True)

    @property
    def open(self) -> bool:
        return self.state in self.OPEN


class JobTally(models.Model):
    """How many attempts took up to a bound in seconds, on all machines. It outlasts their jobs."""

    BOUNDS = (0.1, 1, 3, 10, 30, 100, 300, 1000, 3600, 86400)

    kind = models.CharField(max_length=50)
    outcome = models.CharField(max_length=20)
    # An index into BOUNDS, or one past its end.
    bound = models.PositiveSmallIntegerField()
    count = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "outcome", "bound"], name="one_job_tally")
        ]
