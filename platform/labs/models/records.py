"""What is noted about people's use of the server."""

from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from labs.models.people import Lab, LabData

_FINAL = "the audit log can only be added to"


class Attempt(models.Model):
    """One try that counts against a limit. See `labs.throttling`."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)


class Events(models.QuerySet["Event"]):
    def update(self, **_: Any) -> NoReturn:
        raise TypeError(_FINAL)

    def delete(self) -> NoReturn:
        raise TypeError(_FINAL)


class Event(LabData):
    """An entry of a lab's audit log. It is all text, so that it outlives what it names."""

    class Kind(models.TextChoices):
        CHANGE = "change", "Changes"
        EXPORT = "export", "Exports"
        ACCOUNT = "account", "Accounts and members"

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="events")
    at = models.DateTimeField(default=timezone.now)
    who = models.EmailField()
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    subject = models.CharField(max_length=100, blank=True)  # such as "study 12"
    route = models.CharField(max_length=300)  # the method and the address's pattern

    objects = Events.as_manager()

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["lab", "at"])]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(_FINAL)
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(_FINAL)

    @property
    def through_api(self) -> bool:
        return " /api/" in self.route
