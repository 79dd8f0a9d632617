"""Labs, the people in them, their credentials and their jobs."""

import uuid
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)

    USERNAME_FIELD = "email"
    objects: ClassVar[Users] = Users()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(email=Lower("email")), name="email_is_lower_case")
        ]


class Lab(models.Model):
    name = models.CharField(max_length=100, unique=True)
    demo = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    ANALYST = 1
    EXPERIMENTER = 2
    OWNER = 3


class LabData(models.Model):
    """Something that belongs to a lab. `LAB` is the lookup that leads there."""

    LAB: ClassVar[str] = "lab"

    class Meta:
        abstract = True


class Membership(LabData):
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lab", "user"], name="one_role_a_lab")]

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER


class Token(models.Model):
    """A key to the REST API. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """A one-time link that either signs `user` in or lets somebody join `lab` in `role`."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    lab = models.ForeignKey(Lab, models.CASCADE, null=True, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role, null=True)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=False, lab__isnull=True)
                | Q(user__isnull=True, lab__isnull=False, role__isnull=False),
                name="link_signs_in_or_invites",
            )
        ]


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
    # While running, the worker's lease; while queued, when to send its message again.
    due_at = models.DateTimeField()
    cancel = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    @property
    def open(self) -> bool:
        return self.state in self.OPEN
