"""How often a password may be tried, and an account or a mail be asked for."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme

from frontend.network import network_of
from labs.models import User
from labs.throttling import Limit

BY_ACCOUNT_AND_NETWORK = Limit("password by account and network", tries=5, minutes=15)
BY_NETWORK = Limit("password by network", tries=50, minutes=15)
BY_ACCOUNT = Limit("password by account", tries=30, minutes=60)
BY_BROWSER = Limit("password by browser", tries=10, minutes=15)
BY_SESSION = Limit("old password by account", tries=5, minutes=15)
MAIL_BY_ADDRESS = Limit("mail by address", tries=3, minutes=60)
RESET_BY_NETWORK = Limit("reset by network", tries=10, minutes=60)
SIGN_UP_BY_NETWORK = Limit("sign-up by network", tries=30, minutes=60)  # a class shares a network

# Marks a browser in which the account has been used. It has a limit of its own, so that strangers
# who use up the account's cannot lock its owner out.
BROWSER_COOKIE = "kinesphere_browser"
BROWSER_LIFE = timedelta(days=365)


def _salt(user: User) -> str:
    """Whoever knew an earlier password may have gathered any number of marks."""
    return f"{user.email} {user.password}"


def password_limits(request: HttpRequest, email: str) -> dict[Limit, str]:
    """The same whether or not the address has an account."""
    network = network_of(request)
    salt = _salt(User.objects.filter(email=email).first() or User(email=email))
    if browser := request.get_signed_cookie(BROWSER_COOKIE, None, salt, BROWSER_LIFE):
        return {BY_BROWSER: browser}
    return {BY_ACCOUNT_AND_NETWORK: f"{network} {email}", BY_NETWORK: network, BY_ACCOUNT: email}


def onward(request: HttpRequest) -> str:
    """The page of this site that the visitor was on their way to, if any."""
    address = request.GET.get("next", "")
    safe = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    return iri_to_uri(address) if safe else ""


def admit(request: HttpRequest, user: User) -> HttpResponse:
    """Sign `user` in, and send them on."""
    login(request, user)
    return marked(redirect(onward(request) or "home"), user)


def marked(response: HttpResponse, user: User) -> HttpResponse:
    response.set_signed_cookie(
        BROWSER_COOKIE,
        secrets.token_urlsafe(16),
        _salt(user),
        max_age=BROWSER_LIFE,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response
