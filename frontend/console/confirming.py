"""Showing that an account's address is one's own. It takes both its mail and its session."""

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from frontend.audit.trail import account_event
from frontend.console import guarding, mailing
from frontend.lookup import user_of
from frontend.templating import public_url
from labs import accounts, throttling
from labs.errors import InputError
from labs.models import User


def _signer(user: User) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"confirming {user.email}")


def ask(request: HttpRequest, user: User) -> None:
    throttling.count({guarding.MAIL_BY_ADDRESS: user.email})
    link = public_url(request, "confirm-address", _signer(user).sign(str(user.pk)))
    mailing.send(request, user.email, link=link, confirming=True)
    messages.success(request, f"A link to confirm your address is on its way to {user.email}.")


@require_POST
def ask_again(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        raise Http404
    ask(request, user_of(request))
    return redirect("account")


def confirm(request: HttpRequest, proof: str) -> HttpResponse:
    user = user_of(request)
    try:
        _signer(user).unsign(proof, accounts.HANDED_LIFE)
    except signing.BadSignature:
        raise InputError("This link has expired, or is for another account.") from None
    if User.objects.filter(pk=user.pk, confirmed=False).update(confirmed=True):
        account_event(request, user, "Confirmed their address")
    messages.success(request, "Your address is confirmed.")
    return redirect("account")


urls = [
    path("account/confirm/", ask_again, name="ask-to-confirm"),
    path("account/confirm/<str:proof>/", confirm, name="confirm-address"),
]
