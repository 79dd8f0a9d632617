"""Following a one-time link. Only a POST spends one, since mail scanners fetch them."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from frontend.audit.trail import account_event
from frontend.console import confirming
from frontend.console.guarding import SIGN_UP_BY_NETWORK, admit
from frontend.console.passwords import ChooseForm, NewAccountForm
from frontend.forms import explaining
from frontend.network import network_of
from labs import accounts, throttling
from labs.errors import InputError
from labs.models import Link, User


def _open_account(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    form = ChooseForm(request.POST or None) if user.has_password else None
    if form is None and request.method == "POST":
        accounts.spend(link)
        account_event(request, user, "Signed in by a link")
        return admit(request, user)
    if form and form.is_valid():
        accounts.reset(link, form.given_to(user))
        account_event(request, user, "Reset their password by a link, which revoked their tokens")
        response = admit(request, user)
        done = "Your password is set. Your other sessions are over and your API tokens revoked."
        messages.success(request, done)
        return response
    return render(request, "console/link.html", {"email": user.email, "form": form, "reset": True})


def _sign_up(request: HttpRequest, link: Link) -> HttpResponse:
    form = ChooseForm(request.POST or None)
    if form.is_valid():
        with explaining(form):
            accounts.finish_sign_up(link, user := form.given_to(User()))
            return admit(request, user)
    return render(request, "console/link.html", {"email": link.email, "form": form})


def _join(request: HttpRequest, link: Link) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    if isinstance(request.user, User):
        if request.method == "POST":
            return _accept(request, link, request.user)
        return render(request, "console/join.html", {"link": link})
    if form.is_valid():
        email = form.cleaned_data["email"]
        with explaining(form):
            # The answer tells whether an address has an account.
            throttling.count({SIGN_UP_BY_NETWORK: network_of(request)})
            response = _accept(request, link, user := form.given_to(User(email=email)))
            if settings.SENDS_MAIL and not user.confirmed:
                with suppress(InputError):  # their account's page offers it again
                    confirming.ask(request, user)
            return response
    return render(request, "console/join.html", {"link": link, "form": form})


def _accept(request: HttpRequest, link: Link, user: User) -> HttpResponse:
    accounts.join(link, user)
    joined = f"Accepted an invitation for an {link.get_role_display().lower()}"
    account_event(request, user, joined, link.lab_id)
    return admit(request, user)


@login_not_required
def follow(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        link = accounts.find_link(secret)
        if link.user:
            response = _open_account(request, link, link.user)
        else:
            response = _join(request, link) if link.lab else _sign_up(request, link)
    except InputError as error:
        response = render(request, "console/link.html", {"spent": str(error)}, status=400)
    response["Referrer-Policy"] = "strict-origin"  # the address is the key
    return response


urls = [path("link/<slug:secret>/", follow, name="link")]
