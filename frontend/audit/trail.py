"""What the request in hand has done so far. No view need call this, but one may, to say more."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from django.db.models import Model
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from labs.models import Event, LabData, User

_WRITE = re.compile(r'\s*(INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?\w+')
_BOOKKEEPING = re.compile(r'(django_session|labs_attempt|UPDATE "labs_token)$')


@dataclass
class Trail:
    changed: bool = False
    refused: bool = False  # so what it changed was rolled back
    told: bool = False  # its entry is written already
    said: str = ""
    created: Model | None = None

    def watch(
        self,
        execute: Callable[..., Any],
        sql: str,
        params: Any,
        many: bool,
        context: dict[str, Any],
    ) -> Any:
        """Sees every statement, so that no way of writing a row goes unnoticed."""
        result = execute(sql, params, many, context)
        if (write := _WRITE.match(sql)) and not _BOOKKEEPING.search(write[0]):
            self.changed |= write[1].startswith("INSERT") or context["cursor"].rowcount != 0
        return result


current: ContextVar[Trail | None] = ContextVar("trail", default=None)


def say(text: str) -> None:
    """Word the entry. Name no actor, file, worker or answer."""
    if trail := current.get():
        trail.said = text


def refused() -> None:
    if trail := current.get():
        trail.refused = True


def route_of(request: HttpRequest) -> str:
    """The pattern, since an address itself may hold a key or a name."""
    return f"{request.method} /{request.resolver_match.route if request.resolver_match else ''}"


def account_event(request: HttpRequest, user: User, text: str, lab: int | None = None) -> None:
    """For the log of `lab`, or else of each lab that `user` belongs to."""
    if trail := current.get():
        trail.told = True
    entry = {"who": user.email, "kind": Event.Kind.ACCOUNT, "route": route_of(request)}
    labs = [lab] if lab else user.memberships.values_list("lab", flat=True)
    Event.objects.bulk_create(Event(lab_id=each, text=text, **entry) for each in labs)


@receiver(post_save)
def _note_creation(instance: Model, created: bool, **_: Any) -> None:
    trail = current.get()
    if trail and created and trail.created is None and isinstance(instance, LabData):
        trail.created = instance
