"""Limits on tries, kept in the database, so that all web processes share them without Redis."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from labs.errors import InputError
from labs.models import Attempt


class Throttled(InputError):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        unit = "minute" if minutes == 1 else "minutes"
        super().__init__(f"There have been too many tries. Try again in {minutes} {unit}.")


@dataclass(frozen=True)
class Limit:
    name: str
    tries: int
    minutes: int

    def key(self, subject: str) -> str:
        """Keyed, since a plain digest of an address is undone by trying them all."""
        return salted_hmac(f"throttling {self.name}", subject, algorithm="sha256").hexdigest()


def forget_expired() -> None:
    Attempt.objects.filter(expires_at__lte=timezone.now()).delete()


def count(limits: dict[Limit, str]) -> QuerySet[Attempt]:
    """Count a try against each limit's subject, or raise `Throttled`. Call it in no transaction.

    Deleting what it returns takes the try back. A refused try does not count, so a wait ends.
    """
    keys = {limit.key(subject): limit for limit, subject in limits.items()}
    _refuse_beyond(keys, room=1)  # so that a flood of refused tries writes nothing
    forget_expired()
    now = timezone.now()
    made = Attempt.objects.bulk_create(
        Attempt(key=key, expires_at=now + timedelta(minutes=limit.minutes))
        for key, limit in keys.items()
    )
    ours = Attempt.objects.filter(pk__in=[attempt.pk for attempt in made])
    try:
        _refuse_beyond(keys, room=0)  # tries made together have all passed the first look
    except Throttled:
        ours.delete()
        raise
    return ours


def _refuse_beyond(keys: dict[str, Limit], room: int) -> None:
    now = timezone.now()
    live = Attempt.objects.filter(expires_at__gt=now).order_by("-expires_at")
    ends = [
        end
        for key, limit in keys.items()
        for end in live.filter(key=key).values_list("expires_at", flat=True)[limit.tries - room :][
            :1
        ]
    ]
    if ends:
        raise Throttled(max(ends) - now)
