"""Labs and the people in them."""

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
    # False for an address that someone has typed, and that nobody has vouched for since.
    confirmed = models.BooleanField(default=True)

    USERNAME_FIELD = "email"
    objects: ClassVar[Users] = Users()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(email=Lower("email")), name="email_is_lower_case")
        ]

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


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


class Link(models.Model):
    """A one-time link that opens the account of `user`, invites to `lab`, or signs `email` up."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    lab = models.ForeignKey(Lab, models.CASCADE, null=True, related_name="+")
    role = models.PositiveSmallIntegerField(choices=Role, null=True)
    made_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=100, blank=True, default="")  # whom an invitation is for
    email = models.EmailField(blank=True, default="")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=False, lab__isnull=True)
                | Q(user__isnull=True, lab__isnull=False, role__isnull=False)
                | (Q(user__isnull=True, lab__isnull=True) & ~Q(email="")),
                name="link_has_one_purpose",
            )
        ]
