"""Who outside the lab may have a study's releases, and who has fetched them.

All of it but the log hangs on the study, so that it outlives a withdrawn version.
"""

import hashlib

from django.db import models
from django.db.models import Q
from django.utils import timezone

from analysis.models.releases import Release
from labs.models import LabData, User
from studies.models import Study

MAX_DAYS = 3650
MAX_AGREEMENT = 50_000
MAX_PURPOSE = 5000


class Access(models.TextChoices):
    PRIVATE = "private", "Lab only"
    OPEN = "open", "Open"
    AGREEMENT = "agreement", "On agreement"
    APPROVAL = "approval", "By approval"


RESTRICTED = (Access.AGREEMENT, Access.APPROVAL)


class Sharing(LabData):
    """A study without one is private."""

    LAB = "study__corpus__lab"

    study = models.OneToOneField(Study, models.CASCADE, related_name="sharing")
    access = models.CharField(max_length=10, choices=Access, default=Access.PRIVATE)
    agreement = models.TextField(blank=True)  # Markdown
    grant_days = models.PositiveSmallIntegerField(null=True, default=365)  # null: no end
    public_samples = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~Q(access=Access.AGREEMENT, agreement=""), name="something_to_sign"
            )
        ]

    @property
    def restricted(self) -> bool:
        return self.access in RESTRICTED

    @property
    def agreement_sha256(self) -> str:
        return hashlib.sha256(self.agreement.encode()).hexdigest()


class Applicant(LabData):
    """Someone outside the lab, as they describe themselves."""

    LAB = "study__corpus__lab"

    name = models.CharField(max_length=200)
    affiliation = models.CharField(max_length=200)

    class Meta:
        abstract = True


class Signature(Applicant):
    """The lab's record, which never changes and outlasts the account."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="signatures")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    email = models.EmailField()
    text = models.TextField()
    signed_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]


class AccessRequest(Applicant):
    class Outcome(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        DECLINED = "declined"

    study = models.ForeignKey(Study, models.CASCADE, related_name="access_requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    purpose = models.TextField()
    asked_at = models.DateTimeField(auto_now_add=True)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.PENDING)
    reply = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["study", "user"], condition=Q(outcome="pending"), name="one_open_request"
            )
        ]


class Grant(Applicant):
    study = models.ForeignKey(Study, models.CASCADE, related_name="grants")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    approved = models.BooleanField()  # by an experimenter, and not by a signature alone
    granted_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_grant")]

    @property
    def revoked(self) -> bool:
        return self.revoked_at is not None

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Download(LabData):
    """One person's fetches of one file on one day. Visitors without an account share a row."""

    LAB = "release__study__corpus__lab"

    release = models.ForeignKey(Release, models.CASCADE, related_name="downloads")
    email = models.EmailField(blank=True)
    file = models.CharField(max_length=200)
    day = models.DateField()
    first_at = models.DateTimeField(auto_now_add=True)
    times = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["release", "email", "file", "day"], name="one_row_a_day"
            )
        ]
